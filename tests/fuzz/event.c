/* The values of -e, one a line, on a scripted machine: parsed, planned, counted and logged. */
#include "fuzz/fuzz.h"
#include "support/scripted_host.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
	static struct scripted *scripted;
	struct options options = fuzz_options(size % 4);
	char *text = fuzz_text(data, size), *rest = text;

	if (!scripted)
		scripted = scripted_new(
			(struct script){ .sockets = 2, .cores = 1, .threads = 1, .channels = 2 });
	options.choices.show[0] = METRIC_IPC;
	while (rest && options.n_events < NAMED_LIMIT)
		options.events[options.n_events++] = strsep(&rest, "\n");
	fuzz_measure(&scripted->host, &options);
	REQUIRE(scripted->open_handles == 0);
	free(text);
	return 0;
}
