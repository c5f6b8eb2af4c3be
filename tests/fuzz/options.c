/* The command line, one word a line. It is parsed, and nothing is run. */
#include "base/delay.h"
#include "fuzz/fuzz.h"

#define WORD_LIMIT 128

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
	char *text = fuzz_text(data, size), *rest = text, *words[WORD_LIMIT + 1] = { 0 }, *owned[WORD_LIMIT];
	struct pcmtop_error error;
	struct options options;
	int count = 0;

	for (; rest && count < WORD_LIMIT; count++)
		words[count] = owned[count] = strdup(strsep(&rest, "\n"));
	if (options_parse(&options, count, words, size % 2, &error)) {
		fuzz_check_error(&error);
		REQUIRE(error.code == ERROR_USAGE);
	} else if (options.action == ACTION_MONITOR) {
		REQUIRE(!options.delay_ns ||
			(options.delay_ns >= SHORTEST_DELAY_NS && options.delay_ns <= LONGEST_DELAY_NS));
		REQUIRE(options.screen || options.text || options.csv || options.json || options.listen ||
			options.record);
		REQUIRE(!options.command || options.command[0]);
		REQUIRE(options.n_events <= NAMED_LIMIT && !options.choices.show[METRIC_LIMIT - 1]);
	}
	while (count > 0)
		free(owned[--count]);
	free(text);
	return 0;
}
