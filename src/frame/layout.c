/* What is fixed for a plan: which places have which metrics, and which totals they belong to. */
#include <stdlib.h>
#include <string.h>

#include "frame/tally.h"

static const enum scope stored_scopes[] = { SCOPE_SYSTEM, SCOPE_SOCKET, SCOPE_CPU, SCOPE_CHANNEL,
					    SCOPE_LINK };

int frame_socket_of(const struct frame *frame, enum scope scope, int index)
{
	if (scope == SCOPE_CPU)
		return frame->machine->cpus[index].in[SCOPE_SOCKET];
	return (scope == SCOPE_CHANNEL ? frame->plan->channels : frame->plan->links)[index].socket;
}

static void add_rows(struct frame *frame, enum scope scope)
{
	int places = plan_places(frame->plan, frame->machine, scope), n_columns = 0;
	int columns[METRIC_LIMIT];

	for (int i = 0; i < frame->n_columns; i++) {
		const struct column *column = &frame->columns[i];
		bool reaches = scope == SCOPE_SOCKET ? column->leaf != SCOPE_SYSTEM : column->leaf == scope;

		/* A package has its own sensor. */
		if (reaches && (column->combine == COMBINE_RATIO || column->combine == COMBINE_RATE))
			columns[n_columns++] = i;
	}
	for (int index = 0; index < places; index++) {
		int socket = scope == SCOPE_SOCKET ? -1 : frame_socket_of(frame, scope, index);
		struct tally *total = socket < 0 ? frame_row(frame, SCOPE_SYSTEM, 0) :
						   frame_row(frame, SCOPE_SOCKET, socket);
		const struct tally *row = frame_row(frame, scope, index);

		for (int i = 0; i < n_columns; i++)
			tally_add(&total[columns[i]], &row[columns[i]], COMBINE_RATIO);
	}
}

void frame_add_sockets(struct frame *frame)
{
	add_rows(frame, SCOPE_CPU);
	add_rows(frame, SCOPE_CHANNEL);
	add_rows(frame, SCOPE_LINK);
}

void frame_add_system(struct frame *frame)
{
	add_rows(frame, SCOPE_SOCKET);
}

static void list_columns(struct frame *frame)
{
	const struct plan *plan = frame->plan;

	memset(frame->column_of, -1, sizeof frame->column_of);
	FOR_EACH_METRIC(id, plan) {
		struct column column = { .id = id, .combine = plan_metric(plan, id)->combine };
		const struct formula *formula;
		const struct shape *shape = plan_find(plan, id, NULL, &formula);

		if (!shape && !plan_has(plan, id))
			continue;
		column.is_derived = !shape;
		column.follows_target = plan_follows_target(plan, id);
		if (shape && formula->flags & RECIPE_CORE_CLOCKS)
			frame->timing_shape = (int)(shape - plan->shapes);
		for (; shape; shape = plan_find(plan, id, shape + 1, &formula)) {
			column.leaf = shape->scope > column.leaf ? shape->scope : column.leaf;
			column.flags |= formula->flags;
			column.per_core |= shape->scope == SCOPE_CPU && !shape->per_cpu;
		}
		if (id == METRIC_C1 || id == METRIC_PACKAGE_C0)
			column.leaf = id == METRIC_C1 ? SCOPE_CPU : SCOPE_SOCKET;
		if (id == METRIC_ACTIVE_GHZ && column.is_derived)
			column.leaf = target_is_tasks(&plan->target) ? SCOPE_SYSTEM : SCOPE_CPU;
		frame->has_resettable |= (column.flags & RECIPE_RESET_BY_OPEN) != 0;
		frame->column_of[id] = frame->n_columns;
		frame->columns[frame->n_columns++] = column;
	}
}

static void link_cpus(struct frame *frame, int *storage)
{
	const struct machine *machine = frame->machine;
	int n_cpus = machine->count[SCOPE_CPU];

	memset(storage, -1, (size_t)n_cpus * 2 * CPU_SCOPES * sizeof *storage);
	for (int scope = 0; scope < CPU_SCOPES; scope++) {
		frame->first_cpu[scope] = storage + (size_t)n_cpus * 2 * (size_t)scope;
		frame->next_cpu[scope] = frame->first_cpu[scope] + n_cpus;
		for (int cpu = n_cpus - 1; cpu >= 0; cpu--) {
			int place = machine->cpus[cpu].in[scope];

			if (place >= 0) {
				frame->next_cpu[scope][cpu] = frame->first_cpu[scope][place];
				frame->first_cpu[scope][place] = cpu;
			}
		}
	}
}

static void mark_sources(struct frame *frame)
{
	const struct plan *plan = frame->plan;

	for (int index = 0; index < plan->n_groups; index++) {
		const struct group *group = &plan->groups[index];
		const struct shape *shape = &plan->shapes[group->shape];

		frame->n_threads += group->cpu < 0 && (index == 0 || group[-1].thread != group->thread);
		for (int i = shape->first_formula; i < shape->first_formula + shape->n_formulas; i++) {
			const struct formula *formula = &plan->formulas[i];
			struct tally *row =
				frame_row(frame, shape->scope, group->place + formula->place_step);

			if (!frame_leaves_out(frame, group, formula))
				row[frame->column_of[formula->metric]].marks |=
					MARK_OFFERED |
					(formula->flags & RECIPE_ESTIMATE ? MARK_ESTIMATED : 0);
		}
	}
}

static bool core_has(const struct frame *frame, int cpu, int column)
{
	int core = frame->machine->cpus[cpu].in[SCOPE_CORE];

	for (cpu = core < 0 ? -1 : frame->first_cpu[SCOPE_CORE][core]; cpu >= 0;
	     cpu = frame->next_cpu[SCOPE_CORE][cpu])
		if (frame_row(frame, SCOPE_CPU, cpu)[column].marks)
			return true;
	return false;
}

/* What a core's CPUs share is read on the first of them. */
static bool measures_first_of_core(const struct frame *frame, int cpu)
{
	return frame->plan->measured[frame->first_cpu[SCOPE_CORE][frame->machine->cpus[cpu].in[SCOPE_CORE]]];
}

/* A part that nothing counts makes its totals partial, unless it has no share in them. */
static void mark_gap(struct frame *frame, int column, enum scope scope, int index)
{
	const struct metric *metric = plan_metric(frame->plan, frame->columns[column].id);
	struct tally *tally = &frame_row(frame, scope, index)[column];

	if (tally->marks)
		return;
	if (scope != SCOPE_CPU)
		tally_lack(tally, frame->some_unmeasured ? REASON_NOT_MEASURED : REASON_UNREADABLE);
	else if (!frame->plan->measured[index])
		tally->reason = REASON_NOT_MEASURED;
	else if (!frame->machine->cpus[index].online)
		tally->reason = REASON_OFFLINE;
	else if (metric->needs_l3 && frame->machine->cpus[index].lacks_l3)
		tally->reason = REASON_NO_L3;
	else if (!frame->columns[column].per_core || !core_has(frame, index, column))
		tally_lack(tally, frame->columns[column].per_core && !measures_first_of_core(frame, index) ?
					  REASON_NOT_MEASURED :
				  metric->unit == UNIT_CELSIUS ? REASON_NO_SENSOR :
								 REASON_NO_EVENT);
}

static void mark_gaps(struct frame *frame)
{
	for (int column = 0; column < frame->n_columns; column++) {
		enum scope leaf = frame->columns[column].leaf;

		for (int index = 0; index < plan_places(frame->plan, frame->machine, leaf); index++)
			mark_gap(frame, column, leaf, index);
	}
}

/* A socket none of whose boxes exist has no rows to say so. It weighs as much as an average one. */
static void mark_empty_sockets(struct frame *frame, enum scope scope)
{
	int sockets = frame->machine->count[SCOPE_SOCKET],
	    ports = plan_places(frame->plan, frame->machine, scope);

	for (int socket = 0; ports && sockets > 1 && socket < sockets; socket++) {
		bool empty = true;

		for (int index = 0; index < ports; index++)
			empty &= frame_socket_of(frame, scope, index) != socket;
		for (int column = 0; empty && column < frame->n_columns; column++)
			if (frame->columns[column].leaf == scope)
				frame_row(frame, SCOPE_SOCKET, socket)[column] = (struct tally){
					.parts = (uint32_t)((ports + sockets - 2) / (sockets - 1)),
					.reason = REASON_UNREADABLE,
				};
	}
}

static void make_blank(struct frame *frame, size_t cells)
{
	mark_sources(frame);
	derive_offers(frame);
	mark_gaps(frame);
	mark_empty_sockets(frame, SCOPE_CHANNEL);
	mark_empty_sockets(frame, SCOPE_LINK);
	memcpy(frame->blank, frame->tallies, cells * sizeof *frame->blank);
	frame_add_sockets(frame);
	frame_add_system(frame);
	for (size_t i = 0; i < cells; i++) {
		int row = (int)i / frame->n_columns;
		bool is_total = row < frame->first_row[SCOPE_CPU];
		bool is_cpus = row < frame->first_row[SCOPE_CHANNEL] &&
			       frame->columns[(int)i % frame->n_columns].leaf == SCOPE_CPU;

		frame->offered[i] = frame->tallies[i].marks;
		if (is_total || is_cpus || frame->offered[i])
			frame->changing[frame->n_changing++] = (int)i;
	}
}

struct frame *frame_new(const struct machine *machine, const struct plan *plan)
{
	struct frame *frame = calloc(1, sizeof *frame);
	size_t cells;
	int *links;

	if (!frame)
		return NULL;
	frame->machine = machine;
	frame->plan = plan;
	frame->timing_shape = -1;
	list_columns(frame);
	memset(frame->first_row, -1, sizeof frame->first_row);
	for (size_t i = 0; i < sizeof stored_scopes / sizeof *stored_scopes; i++) {
		frame->first_row[stored_scopes[i]] = frame->n_rows;
		frame->n_rows += plan_places(plan, machine, stored_scopes[i]);
	}
	for (int cpu = 0; cpu < machine->count[SCOPE_CPU]; cpu++)
		frame->some_unmeasured |= !plan->measured[cpu];
	frame->n_online = machine_online_cpus(machine);
	cells = (size_t)frame->n_rows * (size_t)frame->n_columns;
	frame->tallies = calloc(cells + 1, sizeof *frame->tallies);
	frame->blank = calloc(cells + 1, sizeof *frame->blank);
	frame->offered = calloc(cells + 1, 1);
	frame->changing = calloc(cells + 1, sizeof *frame->changing);
	frame->never_counted = calloc((size_t)plan->n_shapes + 1, sizeof *frame->never_counted);
	frame->miss_cycles = calloc((size_t)machine->count[SCOPE_SOCKET] + 1, sizeof *frame->miss_cycles);
	links = frame->first_cpu[0] =
		calloc((size_t)machine->count[SCOPE_CPU] * 2 * CPU_SCOPES, sizeof *links);
	if (!frame->tallies || !frame->blank || !frame->offered || !frame->changing ||
	    !frame->never_counted || !frame->miss_cycles || !links) {
		frame_free(frame);
		return NULL;
	}
	link_cpus(frame, links);
	make_blank(frame, cells);
	return frame;
}

void frame_free(struct frame *frame)
{
	if (!frame)
		return;
	free(frame->tallies);
	free(frame->blank);
	free(frame->offered);
	free(frame->changing);
	free(frame->never_counted);
	free(frame->miss_cycles);
	free(frame->first_cpu[0]);
	free(frame);
}
