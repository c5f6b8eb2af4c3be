/* The measured system: its files, counters, rings, sensors, users and clocks. Tests put a scripted one in its
 * place. */
#ifndef PCMTOP_HOST_HOST_H
#define PCMTOP_HOST_HOST_H

#include <linux/perf_event.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <sys/stat.h>
#include <sys/types.h>

#include "base/clock.h"
#include "base/error.h"
#include "base/idlist.h"
#include "host/sensor.h"

typedef void host_name_visitor(void *context, const char *name);
typedef void host_sensor_visitor(void *context, const struct sensor *sensor);

/* Calls fail with -errno. Files and counters are both handles; `close` releases one, and ignores a failure.
 */
struct host {
	int (*open_file)(struct host *host, const char *path);
	/* Always reads from the start, so a handle can be kept for a value that changes. */
	ssize_t (*read_file)(struct host *host, int handle, void *bytes, size_t size);
	int (*list)(struct host *host, const char *path, host_name_visitor *visit, void *context);
	int (*open_counter)(struct host *host, struct perf_event_attr *attr, int pid, int cpu, int leader,
			    unsigned long flags);
	ssize_t (*read_counter)(struct host *host, int handle, void *bytes, size_t size);
	int (*switch_counter)(struct host *host, int handle, bool on);
	/* The ring of a sampling event: a page, and then the data. */
	int (*map_ring)(struct host *host, int handle, size_t size, void **memory);
	void (*unmap_ring)(struct host *host, void *memory, size_t size);
	/* Has a stopped sampling event write one record, into the ring of another. */
	int (*sample_once)(struct host *host, int handle, int ring_handle);
	int (*stat_file)(struct host *host, const char *path, struct stat *status);
	/* False if the user has no name. */
	bool (*find_user)(struct host *host, uid_t uid, char *name, size_t size);
	void (*close)(struct host *host, int handle);
	void (*list_sensors)(struct host *host, host_sensor_visitor *visit, void *context);
	void (*now)(struct host *host, struct clocks *clocks);
	void (*sleep)(struct host *host, int64_t duration_ns);
	void (*destroy)(struct host *host);
	struct pcmtop_error failure; /* see host_check */
};

/* This machine; or, with a `sysroot`, a saved tree, which has no counters or sensors. */
struct host *host_open(const char *sysroot, struct pcmtop_error *error);

/* Each takes its path as a printf format. Text comes back without its final newline. */
ssize_t host_read_text(struct host *host, char *text, size_t size, const char *path, ...) PRINTF_LIKE(4);
long host_read_number(struct host *host, long otherwise, const char *path, ...) PRINTF_LIKE(3);
bool host_read_list(struct host *host, struct idlist *list, const char *path, ...) PRINTF_LIKE(3);

/*
 * The readers above take a file that cannot be read for one that is not there. Where that could give a wrong
 * picture of the machine, they note the first such failure. host_check returns it, as -1, and forgets it.
 */
int host_check(struct host *host, struct pcmtop_error *error);

/* Takes the result of a call on `path`, and returns it. */
long host_note(struct host *host, long result, const char *path);

/* The same from a kept handle. */
ssize_t host_reread_text(struct host *host, int handle, char *text, size_t size);
bool host_reread_list(struct host *host, int handle, struct idlist *list);

#endif
