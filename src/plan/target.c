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
#define STATUS_SIZE 8192

static bool has_file(struct host *host, const char *folder, const char *name)
{
	char path[PATH_MAX];
	int handle;

	snprintf(path, sizeof path, "%s/%s", folder, name);
	handle = host->open_file(host, path);
	host->close(host, handle);
	return handle >= 0;
}

/* Where version 1 is in use, the hierarchy that counters follow is mounted one level down. */
static const char *cgroup_root(struct host *host)
{
	static const char *const roots[] = { CGROUP_ROOT, CGROUP_ROOT "/perf_event", CGROUP_ROOT "/unified" };

	for (int i = 0; i < ARRAY_SIZE(roots); i++)
		if (has_file(host, roots[i], "cgroup.procs"))
			return roots[i];
	return CGROUP_ROOT;
}

/* Inside a cgroup namespace, "/" is an ordinary cgroup. The true root has other files, in either version. */
static bool is_true_root(struct host *host, const char *folder)
{
	return has_file(host, folder, "release_agent") ||
	       (has_file(host, folder, "cgroup.controllers") && !has_file(host, folder, "cgroup.events"));
}

static int open_cgroup(struct host *host, const char *name, struct target_watch *watch,
		       struct pcmtop_error *error)
{
	const char *root = text_starts_with(name, CGROUP_ROOT) ? "" : cgroup_root(host);
	const char *below = name + (text_starts_with(name, "0::/") ? strlen("0::") : 0);
	char path[PATH_MAX];

	below += strspn(below, "/");
	snprintf(path, sizeof path, "%s/%s", root, below);
	/* The kernel keeps no time for the root, and counts the idle loop as its work. */
	if (is_true_root(host, path)) {
		error_set(error, EINVAL, "the cgroup %s is the root, which holds the whole machine", name);
		return error_remedy(error, "leave out -cgroup");
	}
	watch->cgroup = host->open_file(host, path);
	snprintf(path, sizeof path, "%s/%s/cgroup.procs", root, below);
	watch->life = watch->cgroup < 0 ? watch->cgroup : host->open_file(host, path);
	if (watch->life >= 0)
		return 0;
	error_set(error, -watch->life, "cannot open the cgroup %s: %s", name, strerror(-watch->life));
	return error_remedy(error, "give a path below %s, as /proc/PID/cgroup shows it", cgroup_root(host));
}

/* /proc answers to the id of any thread, but its end would be taken for the whole process's. */
static int refuse_thread(struct host *host, int id, int status_file, struct pcmtop_error *error)
{
	char text[STATUS_SIZE];
	const char *line =
		host_reread_text(host, status_file, text, sizeof text) > 0 ? strstr(text, "\nTgid:") : NULL;
	long pid = line ? strtol(line + strlen("\nTgid:"), NULL, 10) : id;

	if (pid == id)
		return 0;
	error_set(error, ESRCH, "%d is not a process, but a thread of process %ld", id, pid);
	return error_remedy(error, "give -pid %ld; the Tasks view shows single threads", pid);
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
	if (target_gone(host, target, watch))
		return error_set(error, ESRCH, "process %d has ended", target->pid);
	return refuse_thread(host, target->pid, watch->life, error);
}

void target_close(struct host *host, struct target_watch *watch)
{
	host->close(host, watch->cgroup);
	host->close(host, watch->life);
	*watch = (struct target_watch){ NO_HANDLE, NO_HANDLE };
}

bool target_gone(struct host *host, const struct target *target, const struct target_watch *watch)
{
	char text[STATUS_SIZE];
	ssize_t length;

	if (watch->life < 0)
		return false;
	length = host_reread_text(host, watch->life, text, target->kind == TARGET_CGROUP ? 2 : sizeof text);
	if (length < 0)
		return length == -ESRCH || length == -ENODEV;
	/* The first thread can end before the others. */
	return strstr(text, "\nState:\tZ") && strstr(text, "\nThreads:\t1\n");
}
