/* From a catalog to a plan. Pure: it reads and opens nothing. */
#ifndef PCMTOP_PLANNER_PLANNER_H
#define PCMTOP_PLANNER_PLANNER_H

#include "planner/packing.h"

struct threads {
	int count;
	int *ids;
};

/* Where a shape came from, so that a trial can correct its offer. */
struct origin {
	struct offer *offer;
	struct bin bin;
};

/*
 * `threads` are the target's, if it is made of tasks. `origins`, unless NULL, gets a malloc'ed entry for each
 * shape. Returns NULL without memory.
 */
struct plan *planner_plan(const struct catalog *catalog, const struct threads *threads,
			  struct origin **origins);

#endif
