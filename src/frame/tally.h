/* The inside of a frame: a tally for each planned metric at each CPU, channel, link and socket, and the
 * system. */
#ifndef PCMTOP_FRAME_TALLY_H
#define PCMTOP_FRAME_TALLY_H

#include "frame/frame.h"

#define WHOLE 65536U /* one part, counted throughout */

/* Subtract, scale, sum, and only then divide: this is the state after "sum". */
/* A mark that stays inside the frame: an event of this tally has counted before, but not in this interval. */
#define MARK_STOPPED (1 << 7)

struct tally {
	double numerator, denominator;
	uint64_t counted; /* in 1/WHOLE of a part */
	uint32_t parts; /* that should have been counted */
	uint8_t marks;
	uint8_t reason; /* why some part was not */
};

struct column {
	enum metric_id id;
	enum combine combine;
	enum scope leaf; /* the finest scope that groups count it at */
	bool per_core; /* SMT siblings show the same value, and totals take it once */
	bool follows_target;
	bool is_derived; /* it has no formula, and is worked out from other columns */
	unsigned flags; /* of its formulas */
	enum reason withheld; /* a check has found it wrong in this interval */
};

struct frame {
	const struct machine *machine;
	const struct plan *plan;
	struct clocks clocks;
	double seconds;
	uint64_t flags;
	enum reason fault; /* of the whole interval */

	int n_columns;
	struct column columns[METRIC_LIMIT];
	int column_of[METRIC_LIMIT]; /* -1 if it is not planned */
	int first_row[SCOPE_COUNT]; /* -1 for the scopes that are added up on demand */
	int n_rows;
	struct tally *tallies;
	struct tally *blank; /* what they are before any group is added */
	uint8_t *offered;
	int n_changing;
	int *changing; /* the tallies that a sample can change; most of a row's columns are another scope's */

	int *first_cpu[CPU_SCOPES], *next_cpu[CPU_SCOPES];
	int *never_counted; /* for each shape, its unproven slots that no group has seen count */
	int timing_shape; /* the one that times misses in core clocks, or -1 */
	double *miss_cycles; /* for each socket, and then for the system; 0 where misses are not timed */
	bool has_resettable; /* some formula has RECIPE_RESET_BY_OPEN */
	bool was_reset, any_stopped; /* in this interval */
	int n_threads, n_online;
	bool some_unmeasured;
};

static inline struct tally *frame_row(const struct frame *frame, enum scope scope, int index)
{
	return frame->tallies + (size_t)(frame->first_row[scope] + index) * (size_t)frame->n_columns;
}

/* On a core without an L3, the events of that name count something else. */
static inline bool frame_leaves_out(const struct frame *frame, const struct group *group,
				    const struct formula *formula)
{
	return group->cpu >= 0 && frame->machine->cpus[group->cpu].lacks_l3 &&
	       plan_metric(frame->plan, formula->metric)->needs_l3;
}

/* NULL if the metric is not planned. */
static inline struct tally *frame_tally(const struct frame *frame, enum scope scope, int index,
					enum metric_id id)
{
	return frame->column_of[id] < 0 ? NULL : &frame_row(frame, scope, index)[frame->column_of[id]];
}

/* Forgets what has been added. */
static inline void tally_void(struct tally *tally, enum reason reason)
{
	*tally = (struct tally){ .parts = tally->parts, .reason = (uint8_t)reason };
}

static inline void tally_lack(struct tally *tally, enum reason reason)
{
	tally->parts++;
	tally->reason = (uint8_t)reason;
}

static inline void tally_add(struct tally *total, const struct tally *part, enum combine combine)
{
	if (combine == COMBINE_RATIO || combine == COMBINE_RATE) {
		total->numerator += part->numerator;
		total->denominator += part->denominator;
	} else if (part->counted && (!total->counted ||
				     (part->numerator > total->numerator) == (combine == COMBINE_HIGHEST))) {
		total->numerator = part->numerator;
	}
	total->counted += part->counted;
	total->parts += part->parts;
	total->marks |= part->marks;
	if (part->parts && part->reason)
		total->reason = part->reason;
}

/* layout.c */
void frame_add_sockets(struct frame *frame);
void frame_add_system(struct frame *frame);
int frame_socket_of(const struct frame *frame, enum scope scope, int index);

/* difference.c: adds every group's interval to the tally of its place. */
void frame_add_groups(struct frame *frame, const struct snapshot *before, const struct snapshot *after);

/* derive.c: what needs more than one group: once for the layout, and then before the totals. */
void derive_offers(struct frame *frame);
void derive_parts(struct frame *frame);

/* Once the sockets have been added up, and before the system is. */
void derive_sockets(struct frame *frame);

/* Once the timing shape's groups have been added. */
void derive_miss_cycles(struct frame *frame);

/* checks.c: one counter against another, before and after the totals. */
void check_parts(struct frame *frame);
void check_totals(struct frame *frame);

#endif
