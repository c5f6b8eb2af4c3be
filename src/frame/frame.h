/* A frame is every figure of one interval. It depends only on the machine, the plan and two snapshots. */
#ifndef PCMTOP_FRAME_FRAME_H
#define PCMTOP_FRAME_FRAME_H

#include "model/snapshot.h"

enum mark {
	MARK_ESTIMATED = 1 << 0, /* modelled, at least in part */
	MARK_SCALED = 1 << 1, /* counted for part of the interval */
	MARK_PARTIAL = 1 << 2, /* a total that lacks one of its CPUs or channels */
	MARK_OFFERED = 1 << 3, /* only from frame_offers */
};

struct cell {
	double value; /* finite; only temperatures can be negative; shares are at most 1 */
	/* value = numerator / denominator, before clamping. For a rate they are an amount and seconds. */
	double numerator, denominator;
	float coverage; /* the share of the interval and of the parts that was counted */
	uint8_t marks;
	uint8_t missing; /* enum reason. Unless it is REASON_NONE, the rest is zero. */
};

/* For printing in four digits: a value that is marked never has its coverage rounded up to 1. */
static inline double cell_marked_coverage(const struct cell *cell)
{
	return cell->marks & (MARK_SCALED | MARK_PARTIAL) && cell->coverage > 0.9999F ? 0.9999 :
											cell->coverage;
}

struct frame;

/* The machine and the plan must outlive it. NULL without memory. */
struct frame *frame_new(const struct machine *machine, const struct plan *plan);
void frame_free(struct frame *frame);

/* Replaces the figures. It allocates nothing, and keeps no pointer to the snapshots. */
void frame_compute(struct frame *frame, const struct snapshot *before, const struct snapshot *after);

/* Any metric at any place. Cores, core types, caches and nodes are added up from their CPUs on each call. */
struct cell frame_cell(const struct frame *frame, enum scope scope, int index, enum metric_id id);

/* Whatever the snapshots: MARK_OFFERED if the place can ever have the metric, with MARK_ESTIMATED if as an
 * estimate. */
unsigned frame_offers(const struct frame *frame, enum scope scope, int index, enum metric_id id);

/* For formula_apply's SLOT_MISS_CYCLES, on a CPU; or with -1, on any. */
double frame_miss_cycles(const struct frame *frame, int cpu);

/* Whether SMT has been switched since the machine was discovered, so that its threads_per_core is wrong. */
bool frame_smt_changed(const struct frame *frame);

/* The share of the target's CPU time that its counters missed, for REASON_UNSEEN; 0 if they missed little. */
double frame_unseen_share(const struct frame *frame);

const struct machine *frame_machine(const struct frame *frame);
const struct plan *frame_plan(const struct frame *frame);
const struct clocks *frame_clocks(const struct frame *frame); /* at the interval's end */
double frame_seconds(const struct frame *frame);

/* The first CPU of a set, and the next one in the same set; -1 at the end. */
int frame_first_cpu(const struct frame *frame, enum scope scope, int index);
int frame_next_cpu(const struct frame *frame, enum scope scope, int cpu);

#endif
