#include "plan/target.h"

#include <errno.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "base/array.h"
#include "base/text.h"
#include "plan/counters.h"

#define CGROUP_ROOT "/sys/fs/cgroup"

static int open_cgroup(struct host *host, const char *name, struct target_watch *watch,
		       struct pcmtop_error *error)
{
	const char *root = text_starts_with(name, CGROUP_ROOT) ? "" : CGROUP_ROOT "/";
	char path[PATH_MAX];

	snprintf(path, sizeof path, "%s%s", root, name);
	watch->cgroup = host->open_file(host, path);
	snprintf(path, sizeof path, "%s%s/cgroup.procs", root, name);
	watch->life = watch->cgroup < 0 ? watch->cgroup : host->open_file(host, path);
	if (watch->life >= 0)
		return 0;
	error_set(error, -watch->life, "cannot open the cgroup %s: %s", name, strerror(-watch->life));
	return error_remedy(error, "give a path below " CGROUP_ROOT ", as /proc/PID/cgroup shows it");
}

int target_open(struct host *host, const struct target *target, struct target_watch *watch,
		struct pcmtop_error *error)
{
	char path[64];

	*watch = (struct target_watch){ NO_HANDLE, NO_HANDLE };
	if (target->kind == TARGET_CGROUP)
		return open_cgroup(host, target->cgroup, watch, error);
	if (target->kind != TARGET_PROCESS)
		return 0;
	snprintf(path, sizeof path, "/proc/%d/status", target->pid);
	watch->life = host->open_file(host, path);
	if (watch->life == -ENOENT)
		return error_set(error, ESRCH, "there is no process %d", target->pid);
	if (watch->life < 0)
		return error_set(error, -watch->life, "cannot open %s: %s", path, strerror(-watch->life));
	return target_gone(host, target, watch) ?
		       error_set(error, ESRCH, "process %d has ended", target->pid) :
		       0;
}

void target_close(struct host *host, struct target_watch *watch)
{
	host->close(host, watch->cgroup);
	host->close(host, watch->life);
	*watch = (struct target_watch){ NO_HANDLE, NO_HANDLE };
}

bool target_gone(struct host *host, const struct target *target, const struct target_watch *watch)
{
	char text[8192];
	ssize_t length;

	if (watch->life < 0)
		return false;
	length = host_reread_text(host, watch->life, text, target->kind == TARGET_CGROUP ? 2 : sizeof text);
	if (length < 0)
		return length == -ESRCH || length == -ENODEV;
	/* The first thread can end before the others. */
	return strstr(text, "\nState:\tZ") && strstr(text, "\nThreads:\t1\n");
}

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
