/*
 * A hypervisor may let an event open, and leave it at zero. So pcmtop counts its own thread over a little
 * work that must cause every common event, and believes only the events that moved.
 */
#ifndef PCMTOP_SOURCE_PROBE_H
#define PCMTOP_SOURCE_PROBE_H

#include "host/host.h"
#include "planner/planner.h"

/* Start with all zero. */
struct probe {
	void *memory; /* made at the first use */
};

/* Adds the shape's events to their offer's `proven` or `hidden`. Some may stay in neither. */
void probe_shape(struct probe *probe, const struct catalog *catalog, const struct shape *shape,
		 const struct origin *origin);
void probe_free(struct probe *probe);

#endif
