/* Tables and sysfs can be wrong about what a PMU will run, so a plan is tried before it is trusted. */
#ifndef PCMTOP_SOURCE_TRIAL_H
#define PCMTOP_SOURCE_TRIAL_H

#include "host/host.h"
#include "planner/planner.h"

/* Plans, tries each shape on one CPU, and plans again with what it has learnt until all run. */
struct plan *trial_find_plan(struct catalog *catalog, const struct threads *threads,
			     struct pcmtop_error *error);

#endif
