/* Reading a sheet. */
#include "model/sheet.h"

#include "base/array.h"

void sheet_clear_columns(struct sheet *sheet)
{
	sheet->n_columns = 0;
	for (int id = 0; id < METRIC_LIMIT; id++)
		sheet->column_of[id] = NO_COLUMN;
}

struct column *sheet_add_column(struct sheet *sheet, enum metric_id id)
{
	struct column *column = &sheet->columns[sheet->n_columns];

	*column = (struct column){ .id = id, .metric = plan_metric(sheet->plan, id) };
	sheet->column_of[id] = sheet->n_columns++;
	return column;
}

static enum reason why_not_at(const struct column *column, enum scope scope)
{
	if (!(column->metric->scopes & SCOPE_BIT(scope)))
		return REASON_NOT_AT_SCOPE;
	if (column->leaf == SCOPE_SYSTEM)
		return REASON_NOT_PER_TASK;
	if (scope == SCOPE_CPU && column->flags & RECIPE_CORE_ONLY)
		return REASON_CORE_ONLY;
	return column->metric->from_sensor ? REASON_NO_SENSOR : REASON_NOT_AT_SCOPE;
}

/* A CPU's share of a per-core metric is its core's. */
static const struct place *widen(const struct sheet *sheet, const struct column *column,
				 const struct place *place)
{
	int core;

	if (!column->per_core || place->scope != SCOPE_CPU || !sheet->plan->measured[place->index])
		return place;
	core = sheet->machine->cpus[place->index].in[SCOPE_CORE];
	return core < 0 ? place : sheet_place(sheet, SCOPE_CORE, core);
}

static size_t position_of(const struct sheet *sheet, const struct place *place, int column)
{
	return (size_t)place->row * (size_t)sheet->n_columns + (size_t)column;
}

static struct tally sum_of_cpus(const struct sheet *sheet, const struct place *place, int column)
{
	struct tally sum = { 0 };

	FOR_EACH_IN(cpu, place->cpus, place->n_cpus)
		tally_add(&sum,
			  &sheet->tallies[position_of(sheet, sheet_place(sheet, SCOPE_CPU, *cpu), column)],
			  sheet->columns[column].metric->combine);
	return sum;
}

HOT struct cell sheet_cell(const struct sheet *sheet, const struct place *place, enum metric_id id)
{
	int index = sheet->column_of[id];
	const struct column *column;
	const struct tally *tally;
	struct tally sum;

	if (index == NO_COLUMN)
		return cell_missing(plan_has(sheet->plan, id) ? REASON_NOT_ASKED : sheet->plan->absent[id]);
	column = &sheet->columns[index];
	if (!(column->scopes & SCOPE_BIT(place->scope)))
		return cell_missing(why_not_at(column, place->scope));
	if (column->withheld)
		return cell_missing(column->withheld);
	place = widen(sheet, column, place);
	if (place->row == NO_ROW) {
		sum = sum_of_cpus(sheet, place, index);
		tally = &sum;
	} else {
		tally = &sheet->tallies[position_of(sheet, place, index)];
	}
	if (!tally->counted && !tally->reason)
		return cell_missing(column->uncounted);
	return tally_divide(tally, column->metric, sheet->seconds);
}

unsigned sheet_offers(const struct sheet *sheet, const struct place *place, enum metric_id id)
{
	int index = sheet->column_of[id];
	unsigned marks = 0;

	if (index == NO_COLUMN || !(sheet->columns[index].scopes & SCOPE_BIT(place->scope)))
		return 0;
	place = widen(sheet, &sheet->columns[index], place);
	if (place->row != NO_ROW)
		return sheet->offered[position_of(sheet, place, index)];
	FOR_EACH_IN(cpu, place->cpus, place->n_cpus)
		marks |= sheet->offered[position_of(sheet, sheet_place(sheet, SCOPE_CPU, *cpu), index)];
	return marks;
}

bool sheet_is_core_only(const struct sheet *sheet, enum metric_id id)
{
	int index = sheet->column_of[id];

	return index != NO_COLUMN && sheet->columns[index].flags & RECIPE_CORE_ONLY;
}

double sheet_miss_cycles(const struct sheet *sheet, int cpu)
{
	int socket = cpu < 0 ? -1 : sheet->machine->cpus[cpu].in[SCOPE_SOCKET];

	return sheet->miss_cycles[socket < 0 ? sheet->machine->count[SCOPE_SOCKET] : socket];
}
