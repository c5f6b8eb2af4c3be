/* Opens counters on every thread of a running process and of its descendants. */
#ifndef PCMTOP_SOURCE_THREADS_H
#define PCMTOP_SOURCE_THREADS_H

#include "planner/planner.h"
#include "source/census.h"

struct followed_thread {
	int id;
	int code; /* errno of the open; ESRCH if it has ended */
	int *handles; /* of its groups' events, in the plan's order */
	int sentinel; /* while it is being opened: an event that tells whether the thread has run since */
	bool is_open;
};

struct followed {
	int count;
	struct followed_thread *threads;
	int n_handles; /* for each thread */
};

/*
 * The groups are those that `plan` has for its one thread, and are left stopped. The census must have every
 * process. Returns false without memory. Release the result either way.
 */
bool threads_follow(struct followed *followed, const struct plan *plan, struct census *census);

/* Closes the handles that have not been taken over and set to NO_HANDLE. */
void threads_release(struct followed *followed, struct host *host);

#endif
