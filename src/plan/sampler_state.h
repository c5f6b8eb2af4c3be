/* The inside of a sampler, shared by the files that make it up. */
#ifndef PCMTOP_PLAN_SAMPLER_STATE_H
#define PCMTOP_PLAN_SAMPLER_STATE_H

#include "plan/counters.h"
#include "plan/sampler.h"
#include "plan/target.h"

struct group_state {
	int *handles; /* one for each event; a sensor has one */
	uint64_t generation;
	uint64_t enabled_ns, running_ns, witness; /* at the last read */
	int limit_celsius;
	bool running; /* it is open and on, so each snapshot reads it */
	bool broken; /* it is to be opened again */
	bool quiet; /* its CPU counted no work in the last interval */
};

struct cpu_ticks {
	uint64_t busy, all;
	bool listed;
};

struct sampler {
	struct host *host;
	const struct machine *machine;
	struct plan *plan;
	bool may_multiplex;
	struct target_watch watch;

	bool *shape_on;
	struct group_state *groups;
	int *handles;
	struct snapshot *held; /* the words of groups that are not read each time */
	int64_t last_ns;
	int n_broken;

	int online_file;
	struct idlist online;

	int scheduler_file;
	char *scheduler_text;
	struct cpu_ticks *ticks, *earlier_ticks;
	int64_t ticks_ns, earlier_ticks_ns;
	bool ticks_readable;

	int64_t sensors_ns;
	bool sensors_moved;
};

static inline const struct shape *shape_of(const struct sampler *sampler, int group)
{
	return &sampler->plan->shapes[sampler->plan->groups[group].shape];
}

static inline uint64_t *words_of(const struct sampler *sampler, struct snapshot *snapshot, int group)
{
	return snapshot->words + sampler->plan->groups[group].offset;
}

/* groups.c */

/* Opens a group on a CPU, and starts it if its shape is on. Returns 0 or -errno. */
int group_open(struct sampler *sampler, int group, int cpu);
void group_close(struct sampler *sampler, int group, enum reason status);
void group_switch(struct sampler *sampler, int group, bool on);

/* False if the group has died or cannot be read; the words are then undefined. */
bool group_read(struct sampler *sampler, int group, uint64_t *words);
void group_copy_held(struct sampler *sampler, int group, struct snapshot *snapshot);

/*
 * recovery.c: reopens broken groups whose CPUs are online, and puts their state in the snapshot.
 * `failed_cpus`, unless NULL, has the indexes of those on which a group has just died.
 */
void recovery_run(struct sampler *sampler, struct snapshot *snapshot, const struct idlist *failed_cpus);

/* scheduler.c */
bool scheduler_open(struct sampler *sampler);
void scheduler_read(struct sampler *sampler, int64_t now_ns);
void scheduler_fill(struct sampler *sampler, int group, struct snapshot *snapshot);

/* Marks the quiet groups whose CPUs have in truth been at work. */
void scheduler_check_quiet(struct sampler *sampler, struct snapshot *snapshot, int64_t previous_ns);

/* gauges.c */
void gauges_bind(struct sampler *sampler, const struct sensor_map *map);
void gauges_refresh(struct sampler *sampler, int64_t now_ns);

#endif
