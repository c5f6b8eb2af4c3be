/*
 * A source fills the words of its groups in a snapshot. Each is one file with one of these, and one row of
 * the list in sampler.c. model/plan.h says what the rest of the program needs to know of its numbers.
 */
#ifndef PCMTOP_SOURCE_SOURCE_H
#define PCMTOP_SOURCE_SOURCE_H

#include "model/catalog.h"
#include "model/snapshot.h"

struct sampler;

/* All but `fill` may be NULL. */
struct source_calls {
	/* Before there is a plan. False without memory. */
	bool (*prepare)(struct sampler *sampler);

	/* Returns 0, or the errno of a shortage of descriptors. Any other failure becomes the group's status.
	 */
	int (*open_group)(struct sampler *sampler, int group);

	/* Once all groups are open. */
	void (*start)(struct sampler *sampler, const struct catalog *catalog);

	/* The group's shape has been selected, or is no longer. */
	void (*switch_group)(struct sampler *sampler, int group, bool on);

	/* In each pass, for each group that is not a running group of perf events. */
	void (*fill)(struct sampler *sampler, int group, struct snapshot *snapshot);

	/* After each pass, for what must not delay the reading of the counters. */
	void (*finish)(struct sampler *sampler, struct snapshot *snapshot);

	void (*close)(struct sampler *sampler);
};

extern const struct source_calls perf_source, scheduler_source, sensor_source, powercap_source;
extern const struct source_calls *const sources[SOURCE_COUNT];

#endif
