/* Adding CPUs and parts up to sockets, and sockets to the system. */
#include "frame/state.h"

static bool reaches(const struct column *column, enum scope scope)
{
	/* Temperatures do not add up: a package has its own sensor. */
	if (!combine_adds(column->metric->combine))
		return false;
	if (scope == SCOPE_SOCKET)
		return column->leaf != SCOPE_SYSTEM;
	return column->leaf == scope;
}

static void add_to_parents(struct frame *frame, enum scope scope)
{
	const struct sheet *sheet = &frame->sheet;
	int columns[METRIC_LIMIT], n_columns = 0;

	for (int i = 0; i < sheet->n_columns; i++)
		if (reaches(&sheet->columns[i], scope))
			columns[n_columns++] = i;
	FOR_EACH_PLACE(place, frame->plan, scope) {
		const struct tally *row = sheet_row(sheet, place);
		struct tally *total = sheet_row(sheet, place->parent);

		for (int i = 0; i < n_columns; i++)
			tally_add(&total[columns[i]], &row[columns[i]], COMBINE_RATIO);
	}
}

void frame_add_sockets(struct frame *frame)
{
	add_to_parents(frame, SCOPE_CPU);
	FOR_EACH_SCOPE(scope, frame->plan)
		if (plan_is_of_parts(frame->plan, scope) && plan_count(frame->plan, scope))
			add_to_parents(frame, scope);
}

void frame_add_system(struct frame *frame)
{
	add_to_parents(frame, SCOPE_SOCKET);
}
