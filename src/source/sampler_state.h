/* The inside of a sampler, shared by the files that make it up. */
#ifndef PCMTOP_SOURCE_SAMPLER_STATE_H
#define PCMTOP_SOURCE_SAMPLER_STATE_H

#include <errno.h>

#include "discover/catalog.h"
#include "source/account.h"
#include "source/counters.h"
#include "source/sampler.h"
#include "source/source.h"
#include "source/target.h"

struct powercap_zone {
	uint64_t range_uj, last_uj, total_uj;
	int64_t read_ns; /* 0 if there is no last reading */
};

struct group_state {
	int *handles; /* one for each event; a sensor has one */
	uint64_t generation;
	uint64_t enabled_ns, running_ns, witness; /* at the last read */
	int64_t switched_ns; /* the time of the last snapshot before it was switched */
	int limit_celsius;
	struct powercap_zone zone;
	bool renewed; /* its counts go on from those in the sampler's `carried` */
	bool running; /* it is open and on, so each snapshot reads it */
	bool fresh; /* it has been switched on since the last read */
	bool broken; /* it is to be opened again */
	bool waiting; /* for a CPU to come online */
	bool quiet; /* its CPU counted no work in the last interval */
};

struct cpu_ticks {
	uint64_t busy, all;
	uint64_t judged_busy, judged_all; /* when was_busy was last decided */
	int64_t silent_ns; /* the last snapshot in which it worked without counting */
	bool listed, was_busy;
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
	struct snapshot *carried; /* NULL unless some counters saturate */
	struct account account;
	int64_t last_ns, pass_ns; /* when the last snapshot was taken, and how long that took */
	int n_broken;
	bool must_retry; /* some broken group is not waiting */
	bool has_strangers; /* see plan_lacks_cpu */

	int online_file;
	struct idlist online;

	int scheduler_file;
	char *scheduler_text;
	struct cpu_ticks *ticks;
	int64_t ticks_ns, judged_ns;
	bool ticks_readable;

	int64_t sensors_ns;
	int sensor_patience, sensor_misses; /* refreshes to let fail before the next search, and so far */
};

static inline const struct shape *shape_of(const struct sampler *sampler, int group)
{
	return &sampler->plan->shapes[sampler->plan->groups[group].shape];
}

static inline const struct source_calls *source_of(const struct sampler *sampler, int group)
{
	return sources[shape_of(sampler, group)->source];
}

static inline bool is_shortage(int code)
{
	return code == EMFILE || code == ENFILE;
}

static inline uint64_t *words_of(const struct sampler *sampler, struct snapshot *snapshot, int group)
{
	return snapshot->words + sampler->plan->groups[group].offset;
}

/* groups.c */

/* Opens a group on a CPU, and starts it if its shape is on. Returns 0 or -errno. */
int group_open(struct sampler *sampler, int group, int cpu);
/* The rest of group_open, for a group whose handles are in place. */
void group_begin(struct sampler *sampler, int group);

/* Opens a group afresh if its counters are on their way to sticking. `words` are those just read. */
void group_renew_if_due(struct sampler *sampler, int group, const uint64_t *words);
void group_close(struct sampler *sampler, int group, enum reason status);

/* Sets the status that snapshots show while the group is not read. */
void group_hold(struct sampler *sampler, int group, enum reason status);
void group_switch(struct sampler *sampler, int group, bool on);

/* False if the group has died or cannot be read; the words are then undefined. */
bool group_read(struct sampler *sampler, int group, uint64_t *words);
void group_keep(struct sampler *sampler, int group, const uint64_t *words);
void group_copy_held(struct sampler *sampler, int group, struct snapshot *snapshot);

/* recovery.c */

void recovery_open(struct sampler *sampler);
void recovery_read_online(struct sampler *sampler);

/* The CPU to open a group on now, or -1. */
int recovery_reader(const struct sampler *sampler, int group);

/*
 * Reopens broken groups whose CPUs are online, and puts their state in the snapshot.
 * `failed_cpus`, unless NULL, has the indexes of those on which a group has just died.
 */
void recovery_run(struct sampler *sampler, struct snapshot *snapshot, const struct idlist *failed_cpus);

/* scheduler.c */
/* Marks the quiet groups whose CPUs have in truth been at work. The first snapshot calls it too. */
void scheduler_check_quiet(struct sampler *sampler, struct snapshot *snapshot, int64_t previous_ns);

#endif
