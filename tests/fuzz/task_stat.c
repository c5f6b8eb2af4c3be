/* /proc/ID/stat. A process chooses its own name, and no name may change what is read around it. */
#include "base/buffer.h"
#include "fuzz/fuzz.h"
#include "source/census.h"

#define LONGEST_NAME 64

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
	char *text = fuzz_text(data, size);
	struct buffer line = { 0 };
	struct task_stat stat;

	if (task_stat_parse(text, &stat))
		REQUIRE(stat.id > 0 && stat.parent >= 0);
	buffer_printf(&line,
		      "7 (%.*s) S 3 0 0 0 -1 0 0 0 0 0 1 2 3 4 20 0 1 0 9 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 17 0",
		      LONGEST_NAME, text);
	REQUIRE(task_stat_parse(buffer_string(&line), &stat));
	REQUIRE(stat.id == 7 && stat.parent == 3 && stat.own_ticks == 3 && stat.reaped_ticks == 7 &&
		!stat.is_thread);
	buffer_free(&line);
	free(text);
	return 0;
}
