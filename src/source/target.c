#include "source/target.h"

#include <errno.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "base/array.h"
#include "base/text.h"
#include "source/counters.h"

#define CGROUP_ROOT "/sys/fs/cgroup"
#define COUNTED_V1_ROOT CGROUP_ROOT "/perf_event"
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
	static const char *const roots[] = { CGROUP_ROOT, COUNTED_V1_ROOT, CGROUP_ROOT "/unified" };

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

/* The lowest id of the cgroup's own processes, which is usually the one that started the rest; or 0. */
static long first_process(struct host *host, const char *root, const char *below)
{
	char text[STATUS_SIZE], *rest = text;
	long lowest = 0;

	host_read_text(host, text, sizeof text, "%s/%s/cgroup.procs", root, below);
	/* The last line of a long list may be cut short. */
	if (strlen(text) >= sizeof text - 2 && strchr(text, '\n'))
		*strrchr(text, '\n') = '\0';
	while (rest) {
		long pid = strtol(strsep(&rest, "\n"), NULL, 10);

		if (pid > 0 && (!lowest || pid < lowest))
			lowest = pid;
	}
	return lowest;
}

static bool has_cgroup(struct host *host, const char *root, const char *below)
{
	char folder[PATH_MAX];

	snprintf(folder, sizeof folder, "%s/%s", root, below);
	return has_file(host, folder, "cgroup.procs");
}

/* Where version 1 is in use, systemd keeps its services in these. NULL if neither has the cgroup. */
static const char *service_root(struct host *host, const char *below)
{
	static const char *const roots[] = { CGROUP_ROOT "/unified", CGROUP_ROOT "/systemd" };

	for (int i = 0; i < ARRAY_SIZE(roots); i++)
		if (has_cgroup(host, roots[i], below))
			return roots[i];
	return NULL;
}

struct cgroup_search {
	struct host *host;
	const char *root, *counted_root;
	const char *below;
	bool *found;
};

/*
 * Looks in a cgroup and below it for processes whose namesake in the counted hierarchy is missing or empty. A
 * service leaves an empty one when it restarts, and a slice's namesake may hold only its containers.
 */
static void find_uncounted(void *context, const char *name)
{
	struct cgroup_search search = *(struct cgroup_search *)context;
	char below[PATH_MAX], folder[2 * PATH_MAX];

	snprintf(below, sizeof below, "%s/%s", search.below, name);
	if (*search.found || first_process(search.host, search.counted_root, below))
		return;
	*search.found = first_process(search.host, search.root, below) != 0;
	search.below = below;
	snprintf(folder, sizeof folder, "%s/%s", search.root, below);
	search.host->list(search.host, folder, find_uncounted, &search);
}

static bool is_followed(struct host *host, const char *root, const char *below)
{
	bool found = false;
	struct cgroup_search search = {
		.host = host, .root = root, .counted_root = cgroup_root(host), .below = "", .found = &found
	};

	if (!has_cgroup(host, search.counted_root, below))
		return false;
	if (strcmp(root, search.counted_root) != 0)
		find_uncounted(&search, below);
	return !found;
}

/* For a cgroup that lies under `root`, in a hierarchy that counters do not follow. */
static int refuse_hierarchy(struct host *host, const char *root, const char *below,
			    struct pcmtop_error *error)
{
	long pid = first_process(host, root, below);
	char by_process[80] = "give -pid with a process in it, which counts its descendants too";

	error_set(
		error, ENOTSUP,
		"the kernel cannot count the cgroup /%s of %s: it counts only cgroups of the perf_event controller",
		below, root);
	if (is_followed(host, root, below))
		return error_remedy(error, "give -cgroup=/%s", below);
	if (pid)
		snprintf(by_process, sizeof by_process,
			 "give -pid %ld for its first process and that one's descendants", pid);
	if (strcmp(cgroup_root(host), COUNTED_V1_ROOT) != 0)
		return error_remedy(error, "%s", by_process);
	return error_remedy(
		error,
		"%s; or make the folder %s/%s, and write the id of each of its processes to cgroup.procs there",
		by_process, COUNTED_V1_ROOT, below);
}

/* With version 1, a whole path names its hierarchy in the first folder under /sys/fs/cgroup. */
static int check_whole_path(struct host *host, const char *name, struct pcmtop_error *error)
{
	const char *hierarchy = name + strlen(CGROUP_ROOT);
	const char *below = strchrnul(hierarchy + strspn(hierarchy, "/"), '/');
	char root[sizeof CGROUP_ROOT + NAME_MAX + 1];

	snprintf(root, sizeof root, "%.*s", (int)(below - name), name);
	below += strspn(below, "/");
	if (has_file(host, CGROUP_ROOT, "cgroup.procs") || !*below || !has_cgroup(host, root, below))
		return 0;
	if (strstr(root, "perf_event") || strcmp(root, cgroup_root(host)) == 0)
		return 0;
	return refuse_hierarchy(host, root, below, error);
}

static int check_service(struct host *host, const char *below, struct pcmtop_error *error)
{
	const char *root = service_root(host, below);

	if (!*below || !root || is_followed(host, root, below))
		return 0;
	return refuse_hierarchy(host, root, below, error);
}

static int open_cgroup(struct host *host, const char *name, struct target_watch *watch,
		       struct pcmtop_error *error)
{
	bool is_whole_path = text_starts_with(name, CGROUP_ROOT);
	const char *root = is_whole_path ? "" : cgroup_root(host);
	const char *below = name + (text_starts_with(name, "0::/") ? strlen("0::") : 0);
	char path[PATH_MAX];

	below += strspn(below, "/");
	snprintf(path, sizeof path, "%s/%s", root, below);
	/* The kernel keeps no time for the root, and counts the idle loop as its work. */
	if (is_true_root(host, path)) {
		error_set(error, EINVAL, "the cgroup %s is the root, which holds the whole machine", name);
		return error_remedy(error,
				    "leave out -cgroup, or give -pid for one process and its descendants");
	}
	if (is_whole_path ? check_whole_path(host, name, error) : check_service(host, below, error))
		return -1;
	watch->cgroup = host->open_file(host, path);
	snprintf(path, sizeof path, "%s/%s/cgroup.procs", root, below);
	watch->life = watch->cgroup < 0 ? watch->cgroup : host->open_file(host, path);
	if (watch->life >= 0)
		return 0;
	error_set(error, -watch->life, "cannot open the cgroup %s: %s", name, strerror(-watch->life));
	return error_remedy(error, "give its path as /proc/PID/cgroup or pcmtop -tasks -b shows it");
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
