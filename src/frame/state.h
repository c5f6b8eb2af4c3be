/* The inside of a frame, shared by the files that make it up. */
#ifndef PCMTOP_FRAME_STATE_H
#define PCMTOP_FRAME_STATE_H

#include "frame/frame.h"

/* A mark that stays inside the frame: an event of this tally has counted before, but not in this interval. */
#define MARK_STOPPED (1 << 7)

struct frame {
	struct sheet sheet;
	const struct machine *machine;
	const struct plan *plan;
	enum reason fault; /* of the whole interval */

	struct tally *blank; /* what the tallies are before any group is added */
	int n_changing;
	int *changing; /* the tallies that a sample can change; most of a row's columns are another scope's */

	int *never_counted; /* for each shape, its unproven slots that no group has seen count */
	int timing_shape; /* the one that times misses in core clocks, or -1 */
	bool has_resettable; /* some formula has RECIPE_RESET_BY_OPEN */
	bool was_reset, any_stopped; /* in this interval */
	int n_threads, n_online;
	bool some_unmeasured;
};

#define FOR_EACH_COLUMN(column, frame) \
	FOR_EACH_IN(column, &(frame)->sheet.columns[0], (frame)->sheet.n_columns)

/* NULL if the metric is not planned. */
static inline const struct column *frame_column(const struct frame *frame, enum metric_id id)
{
	int index = frame->sheet.column_of[id];

	return index == NO_COLUMN ? NULL : &frame->sheet.columns[index];
}

/* For a metric that is planned, at a place that has a row. */
static inline struct tally *frame_tally(const struct frame *frame, const struct place *place,
					enum metric_id id)
{
	return &sheet_row(&frame->sheet, place)[frame->sheet.column_of[id]];
}

/* The tally that a group adds one of its formulas to. */
static inline struct tally *frame_tally_of(const struct frame *frame, const struct group *group,
					   const struct formula *formula)
{
	enum scope scope = frame->plan->shapes[group->shape].scope;

	return frame_tally(frame, plan_place(frame->plan, scope, group->place + formula->place_step),
			   formula->metric);
}

/* On a core without an L3, the events of that name count something else. */
static inline bool frame_leaves_out(const struct frame *frame, const struct group *group,
				    const struct formula *formula)
{
	return group->cpu >= 0 && frame->machine->cpus[group->cpu].lacks_l3 &&
	       plan_metric(frame->plan, formula->metric)->needs_l3;
}

/* totals.c: adds each place to its parent. */
void frame_add_sockets(struct frame *frame);
void frame_add_system(struct frame *frame);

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
