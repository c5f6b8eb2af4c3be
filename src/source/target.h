/* The process or cgroup that a sampler follows. */
#ifndef PCMTOP_SOURCE_TARGET_H
#define PCMTOP_SOURCE_TARGET_H

#include "host/host.h"
#include "planner/planner.h"

struct target_watch {
	int cgroup; /* the folder's handle, for perf_event_open */
	int life; /* a file that can no longer be read once the target is gone */
};

int target_open(struct host *host, const struct target *target, struct target_watch *watch,
		struct pcmtop_error *error);
void target_close(struct host *host, struct target_watch *watch);
bool target_gone(struct host *host, const struct target *target, const struct target_watch *watch);

#endif
