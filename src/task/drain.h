/*
 * Empties the rings in two passes. A task forked on one CPU runs on another, so the registry gets the lives
 * of tasks from every ring, in order of time, before the ledger gets any ring's slices.
 */
#ifndef PCMTOP_TASK_DRAIN_H
#define PCMTOP_TASK_DRAIN_H

#include "task/ledger.h"
#include "task/ring.h"

struct task_drain {
	struct task_registry *registry;
	struct task_ledger *ledger;
	int n_cpus;
	struct drain_source *sources;
	struct buffer lives;
};

/* False without memory. A zeroed drain may be freed. */
bool task_drain_init(struct task_drain *drain, int n_cpus, struct task_registry *registry,
		     struct task_ledger *ledger);
void task_drain_free(struct task_drain *drain);

/* A new ring for a CPU, or NULL for none. */
void task_drain_set(struct task_drain *drain, int cpu, struct task_ring *ring);

/* The first pass. It covers whatever was written before the call. */
void task_drain_lives(struct task_drain *drain);

/* The second, up to a cut that lies before the first began. The rest stays in the ring. */
void task_drain_slices(struct task_drain *drain, int cpu, const struct task_cut *cut);

/* The same, and it ends the CPU's interval there. Unless `whole`, the ring's event has died on the way. */
void task_drain_cut(struct task_drain *drain, int cpu, const struct task_cut *cut, bool whole);

#endif
