/*
 * What is fixed for a plan: which places have which metrics. It is worked out once, as a blank sheet in which
 * every part that nothing counts is already marked, so that its totals come out partial.
 */
#include <stdlib.h>
#include <string.h>

#include "frame/state.h"

static enum scope derived_leaf(const struct plan *plan, enum metric_id id)
{
	if (id == METRIC_ACTIVE_GHZ && target_is_tasks(&plan->target))
		return SCOPE_SYSTEM;
	return plan_metric(plan, id)->scopes & SCOPE_BIT(SCOPE_CPU) ? SCOPE_CPU : SCOPE_SOCKET;
}

/* Those of its metric's scopes that its leaf adds up to. */
static unsigned scopes_of(const struct plan *plan, const struct column *column)
{
	unsigned scopes = SCOPES_TOTALS | SCOPE_BIT(column->leaf);

	if (column->leaf == SCOPE_CPU)
		scopes = SCOPES_CPUS;
	if (column->leaf == SCOPE_SYSTEM && target_is_tasks(&plan->target))
		scopes = SCOPE_BIT(SCOPE_SYSTEM);
	if (column->flags & RECIPE_CORE_ONLY)
		scopes &= ~SCOPE_BIT(SCOPE_CPU);
	return scopes & column->metric->scopes;
}

static enum reason why_uncounted(const struct frame *frame, const struct metric *metric)
{
	if (frame->some_unmeasured)
		return REASON_NOT_MEASURED;
	return metric->from_sensor ? REASON_NO_SENSOR : REASON_NO_EVENT;
}

static void add_column(struct frame *frame, enum metric_id id)
{
	const struct plan *plan = frame->plan;
	const struct formula *formula;
	const struct shape *shape = plan_find(plan, id, NULL, &formula);
	struct column *column;

	if (!shape && !plan_has(plan, id))
		return;
	column = sheet_add_column(&frame->sheet, id);
	column->is_derived = !shape;
	column->follows_target = plan_follows_target(plan, id);
	column->uncounted = why_uncounted(frame, column->metric);
	if (!shape)
		column->leaf = derived_leaf(plan, id);
	else if (formula->flags & RECIPE_CORE_CLOCKS)
		frame->timing_shape = (int)(shape - plan->shapes);
	for (; shape; shape = plan_find(plan, id, shape + 1, &formula)) {
		if (shape->scope > column->leaf)
			column->leaf = shape->scope;
		column->flags |= formula->flags;
		column->per_core |= shape->scope == SCOPE_CPU && !shape->per_cpu;
	}
	column->scopes = scopes_of(plan, column);
	frame->has_resettable |= (column->flags & RECIPE_RESET_BY_OPEN) != 0;
}

static void mark_sources(struct frame *frame)
{
	const struct plan *plan = frame->plan;

	FOR_EACH_IN(group, plan->groups, plan->n_groups) {
		const struct shape *shape = &plan->shapes[group->shape];

		if (group->cpu < 0 && (group == plan->groups || group[-1].thread != group->thread))
			frame->n_threads++;
		FOR_EACH_FORMULA(formula, plan, shape) {
			struct tally *tally = frame_tally_of(frame, group, formula);

			if (frame_leaves_out(frame, group, formula))
				continue;
			tally->marks |= MARK_OFFERED;
			if (formula->flags & RECIPE_ESTIMATE)
				tally->marks |= MARK_ESTIMATED;
		}
	}
}

/* What a core's CPUs share is read on the first of them, and their other tallies stay empty. */
static enum reason why_core_lacks(const struct frame *frame, const struct column *column, int cpu,
				  enum reason otherwise)
{
	const struct place *core =
		plan_place(frame->plan, SCOPE_CORE, frame->machine->cpus[cpu].in[SCOPE_CORE]);

	FOR_EACH_IN(sibling, core->cpus, core->n_cpus)
		if (frame_tally(frame, plan_place(frame->plan, SCOPE_CPU, *sibling), column->id)->marks)
			return REASON_NONE;
	return frame->plan->measured[core->cpus[0]] ? otherwise : REASON_NOT_MEASURED;
}

/* A CPU that is left out on purpose has a reason, but no share in the totals. */
static void mark_cpu_gap(const struct frame *frame, const struct column *column, int cpu, struct tally *tally)
{
	enum reason reason = column->metric->from_sensor ? REASON_NO_SENSOR : REASON_NO_EVENT;

	if (!frame->plan->measured[cpu]) {
		tally->reason = REASON_NOT_MEASURED;
	} else if (!frame->machine->cpus[cpu].online) {
		tally->reason = REASON_OFFLINE;
	} else if (column->metric->needs_l3 && frame->machine->cpus[cpu].lacks_l3) {
		tally->reason = REASON_NO_L3;
	} else {
		if (column->per_core)
			reason = why_core_lacks(frame, column, cpu, reason);
		if (reason)
			tally_lack(tally, reason);
	}
}

static void mark_gaps(const struct frame *frame, const struct column *column)
{
	FOR_EACH_PLACE(place, frame->plan, column->leaf) {
		struct tally *tally = frame_tally(frame, place, column->id);

		if (tally->marks)
			continue;
		if (place->scope == SCOPE_CPU)
			mark_cpu_gap(frame, column, place->index, tally);
		else
			tally_lack(tally, frame->some_unmeasured ? REASON_NOT_MEASURED : REASON_UNREADABLE);
	}
}

/* A socket none of whose parts exist has no rows to say so. It weighs as much as an average one. */
static void mark_empty_sockets(const struct frame *frame, const struct column *column)
{
	const struct plan *plan = frame->plan;
	int sockets = plan_count(plan, SCOPE_SOCKET);
	int parts = plan_count(plan, column->leaf);

	if (!plan_is_of_parts(plan, column->leaf) || !parts || sockets < 2)
		return;
	FOR_EACH_PLACE(socket, plan, SCOPE_SOCKET)
		if (!plan_count_in(plan, column->leaf, socket))
			*frame_tally(frame, socket, column->id) = (struct tally){
				.parts = (uint32_t)((parts + sockets - 2) / (sockets - 1)),
				.reason = REASON_UNREADABLE,
			};
}

static void note_offers(struct frame *frame, const struct place *place)
{
	struct sheet *sheet = &frame->sheet;
	bool is_total = SCOPES_TOTALS & SCOPE_BIT(place->scope);

	FOR_EACH_COLUMN(column, frame) {
		int position = (int)(frame_tally(frame, place, column->id) - sheet->tallies);
		bool is_cpus = place->scope == SCOPE_CPU && column->leaf == SCOPE_CPU;

		sheet->offered[position] = sheet->tallies[position].marks;
		if (is_total || is_cpus || sheet->offered[position])
			frame->changing[frame->n_changing++] = position;
	}
}

static void make_blank(struct frame *frame, size_t cells)
{
	const struct places *places = &frame->plan->places;

	mark_sources(frame);
	derive_offers(frame);
	FOR_EACH_COLUMN(column, frame) {
		mark_gaps(frame, column);
		mark_empty_sockets(frame, column);
	}
	memcpy(frame->blank, frame->sheet.tallies, cells * sizeof *frame->blank);
	frame_add_sockets(frame);
	frame_add_system(frame);
	FOR_EACH_IN(place, places->all, places->count)
		if (place->row != NO_ROW)
			note_offers(frame, place);
}

static bool allocate(struct frame *frame, size_t cells)
{
	struct sheet *sheet = &frame->sheet;

	sheet->tallies = calloc(cells + 1, sizeof *sheet->tallies);
	sheet->offered = calloc(cells + 1, sizeof *sheet->offered);
	sheet->miss_cycles =
		calloc((size_t)frame->machine->count[SCOPE_SOCKET] + 1, sizeof *sheet->miss_cycles);
	frame->blank = calloc(cells + 1, sizeof *frame->blank);
	frame->changing = calloc(cells + 1, sizeof *frame->changing);
	frame->never_counted = calloc((size_t)frame->plan->n_shapes + 1, sizeof *frame->never_counted);
	return sheet->tallies && sheet->offered && sheet->miss_cycles && frame->blank && frame->changing &&
	       frame->never_counted;
}

struct frame *frame_new(const struct machine *machine, const struct plan *plan)
{
	struct frame *frame = calloc(1, sizeof *frame);
	size_t cells;

	if (!frame)
		return NULL;
	frame->machine = frame->sheet.machine = machine;
	frame->plan = frame->sheet.plan = plan;
	frame->timing_shape = -1;
	frame->n_online = machine_online_cpus(machine);
	for (int cpu = 0; cpu < machine->count[SCOPE_CPU]; cpu++)
		frame->some_unmeasured |= !plan->measured[cpu];
	sheet_clear_columns(&frame->sheet);
	FOR_EACH_METRIC(id, plan)
		add_column(frame, id);
	cells = (size_t)plan->places.n_rows * (size_t)frame->sheet.n_columns;
	if (!allocate(frame, cells)) {
		frame_free(frame);
		return NULL;
	}
	make_blank(frame, cells);
	return frame;
}

void frame_free(struct frame *frame)
{
	if (!frame)
		return;
	free(frame->sheet.tallies);
	free(frame->sheet.offered);
	free(frame->sheet.miss_cycles);
	free(frame->blank);
	free(frame->changing);
	free(frame->never_counted);
	free(frame);
}
