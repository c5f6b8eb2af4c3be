/*
 * Which processes and threads exist. After one pass over /proc, a census keeps up by looking only at the ids
 * that the kernel has handed out since, which is quick however many tasks there are. When those are many, or
 * have wrapped, it lists /proc again.
 */
#ifndef PCMTOP_SOURCE_CENSUS_H
#define PCMTOP_SOURCE_CENSUS_H

#include "host/host.h"

/* From /proc/ID/stat. For a thread, the parent and the times are its process's. */
struct task_stat {
	int id, parent;
	bool is_thread; /* other than a process's first */
	uint64_t own_ticks; /* of CPU time, 100 a second */
	uint64_t reaped_ticks; /* of the children that it has waited for */
	uint64_t own_user_ticks, reaped_user_ticks; /* the parts of those in user mode */
	uint64_t reaped_faults; /* minor page faults */
};

/* Start with only `host` set, and end with census_close. */
struct census {
	struct host *host;
	int newest_id;
	int count;
	struct task_stat *tasks; /* in the order in which they were found */
	int n_listed;
	int *listed; /* the processes in the last listing of /proc, sorted */
	bool failed; /* out of memory */
};

bool task_stat_parse(const char *text, struct task_stat *stat);

/* Of the calling process if `id` is 0. */
bool task_stat_read(struct host *host, int id, struct task_stat *stat);

/* Starts from now on, with no task listed; or with every process. */
void census_start(struct census *census);
void census_start_with_all(struct census *census);
void census_close(struct census *census);

/*
 * Appends the tasks that have been born since the last call, and still live. After thousands of births or a
 * wrap, threads may be left out and older processes may be repeated.
 */
void census_update(struct census *census);

/* The same for a caller that needs no threads, which is cheaper after many births. */
void census_update_processes(struct census *census);

/* An entry of /proc or of /proc/PID/task as an id; 0 if it is none. */
int census_id_of(const char *name);

#endif
