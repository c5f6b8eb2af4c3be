/* The threads that make up a target. */
#ifndef PCMTOP_PLAN_THREADS_H
#define PCMTOP_PLAN_THREADS_H

#include "plan/planner.h"

/* The threads to open groups for, now; none for a machine or a cgroup. Free `threads->ids`. */
int target_threads(struct host *host, const struct target *target, struct threads *threads,
		   struct pcmtop_error *error);

#endif
