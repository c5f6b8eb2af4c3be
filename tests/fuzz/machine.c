/* Discovery, planning and sampling over any sysfs. The first byte chooses the log; the rest is the tree. */
#include "fuzz/fuzz.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
	struct options options = fuzz_options(size ? data[0] : 0);
	char *text = fuzz_text(data, size);
	struct host *host = fuzz_tree(text);

	options.choices.tasks = false;
	fuzz_measure(host, &options);
	host->destroy(host);
	free(text);
	return 0;
}
