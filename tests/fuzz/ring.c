/* The bytes of a task ring. */
#include "fuzz/fuzz.h"
#include "task/record.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
	struct task_record record;

	for (size_t used; (used = task_record_parse(data, size, &record)); data += used, size -= used) {
		REQUIRE(used <= size);
		if (record.kind == RECORD_COUNTS)
			REQUIRE(record.n_values >= 0 && record.n_values <= GROUP_EVENT_LIMIT);
		if (record.kind == RECORD_EXEC || record.kind == RECORD_RENAME)
			REQUIRE(memchr(record.name, '\0', sizeof record.name));
	}
	return 0;
}
