/* The raw state of every group at one moment. It holds no pointers: copy it, keep it or save it as bytes. */
#ifndef PCMTOP_MODEL_SNAPSHOT_H
#define PCMTOP_MODEL_SNAPSHOT_H

#include <stdlib.h>

#include "model/plan.h"

/* A group's words. They are the kernel's read format, with a header in the place of the event count. */
enum {
	WORD_HEADER,
	WORD_ENABLED_NS,
	WORD_RUNNING_NS,
	WORD_VALUES
};

/* A read may bring this many words more than planned, when task sampling has joined the group. */
#define SPARE_WORDS 1

enum snapshot_flag {
	SNAPSHOT_PAST_PEAK = 1 << 0, /* traffic has once exceeded the supposed peak */
	SNAPSHOT_NEW_CPU = 1 << 1, /* a CPU is online that was not at the start */
	SNAPSHOT_SMT_CHANGED = 1 << 2, /* SMT is on where it was off at the start, or the reverse */
};

/* Bits 8 to 15 of the flags hold the share of the target's recent CPU time that the counters missed, in
 * 255ths. */
#define SNAPSHOT_UNSEEN_SHIFT 8
#define SNAPSHOT_ALL_UNSEEN 255U

static inline double snapshot_unseen_share(uint64_t flags)
{
	return (double)(flags >> SNAPSHOT_UNSEEN_SHIFT & SNAPSHOT_ALL_UNSEEN) / SNAPSHOT_ALL_UNSEEN;
}

struct snapshot {
	struct clocks clocks;
	uint64_t flags;
	uint64_t words[];
};

/*
 * Counts are comparable only within a generation; reopening a group starts a new one.
 * They are valid if the status is REASON_NONE, and frozen if it is REASON_STANDBY or REASON_DEFERRED.
 */
static inline uint64_t header_of(enum reason status, uint64_t generation)
{
	return generation << 8 | status;
}

static inline enum reason header_status(uint64_t header)
{
	return (enum reason)(header & 0xff);
}

static inline uint64_t header_generation(uint64_t header)
{
	return header >> 8;
}

static inline size_t snapshot_size(const struct plan *plan)
{
	return sizeof(struct snapshot) + ((size_t)plan->n_words + SPARE_WORDS) * sizeof(uint64_t);
}

/* Release it with free. */
static inline struct snapshot *snapshot_new(const struct plan *plan)
{
	return calloc(1, snapshot_size(plan));
}

#endif
