#include "plan/threads.h"

#include <errno.h>
#include <limits.h>
#include <stdio.h>

#include "base/array.h"
#include "base/text.h"

struct listing {
	struct threads *threads;
	bool failed;
};

static void add_thread(struct listing *listing, int id)
{
	int *added = ARRAY_APPEND(listing->threads->ids, listing->threads->count);

	listing->failed |= !added;
	if (added)
		*added = id;
}

static void collect_thread(void *listing, const char *name)
{
	uint64_t id;

	if (text_to_unsigned(name, &id) && id <= INT_MAX)
		add_thread(listing, (int)id);
}

int target_threads(struct host *host, const struct target *target, struct threads *threads,
		   struct pcmtop_error *error)
{
	struct listing listing = { .threads = threads };
	char path[64];

	*threads = (struct threads){ 0 };
	if (target->kind == TARGET_PROCESS) {
		snprintf(path, sizeof path, "/proc/%d/task", target->pid);
		host->list(host, path, collect_thread, &listing);
		if (!threads->count && !listing.failed)
			return error_set(error, ESRCH, "process %d has ended", target->pid);
	} else if (target_is_tasks(target)) {
		add_thread(&listing, target->pid);
	}
	return listing.failed ? error_no_memory(error) : 0;
}
