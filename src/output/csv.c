#include "output/csv.h"

#include <ctype.h>
#include <stdarg.h>
#include <stdio.h>
#include <string.h>

#include "base/array.h"
#include "base/text.h"
#include "io/sink.h"
#include "present/stamp.h"
#include "present/target_label.h"

#define DIGITS 4
#define DECIMALS 2 /* pcm's */

struct block {
	bool filled; /* it has a value in this row */
	struct cell least; /* the least coverage of its scaled and partial values, and their marks */
};

struct csv {
	struct output output;
	struct sink sink;
	struct csv_layout layout;
	struct stamp stamp;
	double seconds;
	char scope[TARGET_CELL_SIZE];
	int first_unplaced; /* the columns from here on follow the layout's own */
	int n_blocks;
	struct block *blocks;
};

void csv_want(struct request *request, const struct machine *machine, bool memory)
{
	static const enum metric_id traffic[] = { METRIC_READ_BYTES, METRIC_WRITE_BYTES, METRIC_TOTAL_BYTES,
						  METRIC_NONE };
	static const enum metric_id partial_writes[] = { METRIC_PARTIAL_WRITES, METRIC_NONE };

	request_want(request, traffic, WANT_YES);
	if (memory)
		request_want(request, partial_writes, WANT_YES);
	else
		csv_want_pcm(request, machine);
}

/* A part's figures count for its socket, unless the part has a block of its own. */
static int block_of(const struct csv_layout *layout, const struct place *place)
{
	const struct plan *plan = layout->selection->plan;

	if (!place)
		return 0;
	if (plan_is_of_parts(plan, place->scope) && !layout->parts_have_blocks)
		place = place->parent;
	return (int)(place - plan->places.all);
}

void csv_group(struct csv_layout *layout, const char *format, ...)
{
	va_list arguments;

	va_start(arguments, format);
	vsnprintf(layout->group, sizeof layout->group, format, arguments);
	va_end(arguments);
}

static void append_column(struct csv_layout *layout, const char *name, struct csv_column column,
			  unsigned offered)
{
	struct csv_column *added = ARRAY_APPEND(layout->columns, layout->n_columns);

	layout->failed |= !added;
	if (!added)
		return;
	*added = column;
	added->block = block_of(layout, column.place);
	added->is_estimate = offered & MARK_ESTIMATED;
	layout->filled[added->block] |= offered != 0;
	layout->placed.has[column.id] = true;
	buffer_text(&layout->groups, layout->group);
	buffer_char(&layout->groups, ',');
	buffer_text(&layout->names, name);
	buffer_text(&layout->names, offered & MARK_ESTIMATED ? "(est)," : ",");
}

/* It has the places that it would have on a machine that could measure it. */
static bool stays_empty(const struct csv_layout *layout, const struct csv_column *column)
{
	const struct plan *plan = layout->selection->plan;

	return layout->selection->named.has[column->id] && !plan_has(plan, column->id) &&
	       plan_metric(plan, column->id)->scopes & SCOPE_BIT(column->place->scope);
}

bool csv_add(struct csv_layout *layout, const char *name, struct csv_column column)
{
	unsigned offered;

	if (!column.id) {
		append_column(layout, name, column, 0);
		return true;
	}
	if (!layout->selected.set.has[column.id])
		return false;
	if (!selection_has_column_at(layout->selection, column.place->scope, column.id))
		return false;
	offered = sheet_offers(layout->selection->sheet, column.place, column.id);
	if (offered || stays_empty(layout, &column))
		append_column(layout, name, column, offered);
	return offered != 0;
}

/* Nothing is quoted, since pcm's readers split at every comma. A spreadsheet takes some first characters for
 * a formula. */
static void make_plain(char *text)
{
	if (*text && strchr("=+-@", *text))
		*text = '_';
	for (; *text; text++) {
		if (*text == ',')
			*text = ';';
		else if (*text == '"')
			*text = '\'';
	}
}

static void add_marks(struct csv_layout *layout, const struct place *place)
{
	if (!layout->filled[block_of(layout, place)])
		return;
	csv_add(layout, "COVERAGE", (struct csv_column){ .kind = CSV_COVERAGE, .place = place });
	if (place->scope != SCOPE_CPU)
		csv_add(layout, "PARTIAL", (struct csv_column){ .kind = CSV_PARTIAL, .place = place });
}

static void add_by_key(struct csv_layout *layout, enum metric_id id, const struct place *place)
{
	char name[EVENT_NAME_SIZE];

	/* In lower case, an event's name cannot contain what scripts search pcm's names for. */
	TEXT_COPY(name, plan_metric(layout->selection->plan, id)->key);
	for (char *letter = name; *letter; letter++)
		*letter = (char)tolower((unsigned char)*letter);
	make_plain(name);
	csv_add(layout, name,
		(struct csv_column){ .kind = CSV_VALUE, .id = id, .place = place, .factor = 1 });
}

void csv_add_rest(struct csv_layout *layout, const struct metric_set *named, const struct place *place)
{
	const struct plan *plan = layout->selection->plan;

	FOR_EACH_METRIC(id, plan)
		if (!named->has[id] && (plan_metric(plan, id)->is_event || layout->selection->chosen))
			add_by_key(layout, id, place);
	add_marks(layout, place);
}

void csv_add_grouping(struct csv_layout *layout)
{
	const struct selection *selection = layout->selection;

	layout->parts_have_blocks = true;
	FOR_EACH_PLACE(place, selection->plan, selection->grouping) {
		if (!selection_shows(selection, place))
			continue;
		csv_group(layout, "%s", place->name);
		FOR_EACH_METRIC(id, selection->plan)
			add_by_key(layout, id, place);
		add_marks(layout, place);
	}
	layout->parts_have_blocks = false;
}

static void note_marks(struct block *block, const struct cell *cell)
{
	block->filled = true;
	if (!(cell->marks & (MARK_SCALED | MARK_PARTIAL)))
		return;
	if (!block->least.marks || cell->coverage < block->least.coverage)
		block->least.coverage = cell->coverage;
	block->least.marks |= cell->marks;
}

static char *put_metric(char *to, struct csv *csv, const struct sheet *sheet, const struct csv_column *column)
{
	struct cell cell = sheet_cell(sheet, column->place, column->id);
	double value = cell.value * column->factor;

	if (cell.missing || (column->per_core && sheet_smt_changed(sheet)))
		return to;
	/* A name cannot say that just one sample is an estimate, so COVERAGE does. */
	if (cell.marks & MARK_ESTIMATED && !column->is_estimate)
		cell.marks |= MARK_SCALED;
	note_marks(&csv->blocks[column->block], &cell);
	if (column->kind == CSV_UNLESS_IDLE || column->kind == CSV_PER_MEMORY) {
		struct cell total = sheet_cell(sheet, column->place, METRIC_TOTAL_BYTES);

		if (total.value == 0 && (total.missing != REASON_NOT_ASKED || column->kind == CSV_PER_MEMORY))
			return to;
		value = column->kind == CSV_PER_MEMORY ? value / total.value : value;
	}
	if (column->kind == CSV_WHOLE)
		return number_fixed(to, value, 0);
	if (column->kind == CSV_AMOUNT)
		value *= csv->seconds;
	to = number_significant(to, value, DIGITS, DECIMALS);
	if (column->kind == CSV_PERCENT)
		*to++ = '%';
	return to;
}

static char *put_cell(char *to, struct csv *csv, const struct sheet *sheet, const struct csv_column *column)
{
	const struct block *block = &csv->blocks[column->block];

	switch (column->kind) {
	case CSV_DATE:
		return stpcpy(to, csv->stamp.date);
	case CSV_TIME:
		return stpcpy(to, csv->stamp.time);
	case CSV_SCOPE:
		return stpcpy(to, csv->scope);
	case CSV_SECONDS:
		return number_significant(to, csv->seconds * column->factor, DIGITS, DECIMALS);
	case CSV_COVERAGE:
		if (block->least.marks)
			return number_significant(to, (float)cell_marked_coverage(&block->least), DIGITS, 0);
		*to = '1';
		return to + block->filled;
	case CSV_PARTIAL:
		*to = block->least.marks & MARK_PARTIAL ? '1' : '0';
		return to + 1;
	default:
		return put_metric(to, csv, sheet, column);
	}
}

static char *align(char *start, char *end, int width)
{
	size_t length = (size_t)(end - start);

	if (!length || length >= (size_t)width)
		return end;
	memmove(start + width - length, start, length);
	memset(start, ' ', (size_t)width - length);
	return start + width;
}

static void end_row(struct csv *csv)
{
	if (!csv->layout.trailing_comma && csv->sink.buffer.length)
		csv->sink.buffer.length--;
	buffer_char(&csv->sink.buffer, '\n');
}

HOT static int write_sample(struct output *output, const struct sheet *sheet, struct pcmtop_error *error)
{
	struct csv *csv = (struct csv *)output;
	const struct csv_column *columns = csv->layout.columns;
	struct buffer *out = &csv->sink.buffer;

	stamp_set(&csv->stamp, &sheet->clocks);
	csv->seconds = sheet->seconds;
	memset(csv->blocks, 0, (size_t)csv->n_blocks * sizeof *csv->blocks);
	/* These may come after the columns that give their marks. */
	for (int i = csv->first_unplaced; i < csv->layout.n_columns; i++) {
		char unused[NUMBER_SIZE + 1];

		if (columns[i].id)
			put_metric(unused, csv, sheet, &columns[i]);
	}
	for (const struct csv_column *column = columns; column < columns + csv->layout.n_columns; column++) {
		char *start = buffer_room(out, TARGET_CELL_SIZE + 1), *end;

		if (!start)
			break;
		end = align(start, put_cell(start, csv, sheet, column), column->width);
		*end++ = ',';
		out->length += (size_t)(end - start);
	}
	end_row(csv);
	return sink_flush(&csv->sink, error);
}

static int begin(struct output *output, const struct sheet *sheet, struct pcmtop_error *error)
{
	struct csv *csv = (struct csv *)output;

	(void)sheet;
	buffer_bytes(&csv->sink.buffer, csv->layout.groups.bytes, csv->layout.groups.length);
	end_row(csv);
	buffer_bytes(&csv->sink.buffer, csv->layout.names.bytes, csv->layout.names.length);
	end_row(csv);
	return sink_begin(&csv->sink, error);
}

static int close_csv(struct output *output, struct pcmtop_error *error)
{
	struct csv *csv = (struct csv *)output;
	int result = sink_close(&csv->sink, error);

	buffer_free(&csv->layout.groups);
	buffer_free(&csv->layout.names);
	free(csv->layout.columns);
	free(csv->layout.filled);
	free(csv->blocks);
	free(csv);
	return result;
}

static bool has_column(const struct csv_layout *layout, enum csv_kind kind, int block)
{
	for (int i = 0; i < layout->n_columns; i++)
		if (layout->columns[i].kind == kind && layout->columns[i].block == block)
			return true;
	return false;
}

/* A named metric for which the layout has no column among the places shown gets the system's, by its key. */
static void add_unplaced(struct csv_layout *layout)
{
	const struct selection *selection = layout->selection;
	const struct place *system = plan_system(selection->plan);

	csv_group(layout, "System");
	for (const enum metric_id *id = selection->choices->show; *id; id++) {
		const struct csv_column column = {
			.kind = CSV_VALUE, .id = *id, .place = system, .factor = 1
		};

		if (!layout->placed.has[*id])
			append_column(layout, plan_metric(selection->plan, *id)->key, column,
				      sheet_offers(selection->sheet, system, *id));
	}
	if (!has_column(layout, CSV_COVERAGE, block_of(layout, system)))
		add_marks(layout, system);
}

static bool lay_out(struct csv *csv, const struct selection *selection)
{
	struct csv_layout *layout = &csv->layout;

	csv->n_blocks = selection->plan->places.count;
	csv->blocks = calloc((size_t)csv->n_blocks, sizeof *csv->blocks);
	layout->filled = calloc((size_t)csv->n_blocks, sizeof *layout->filled);
	if (!csv->blocks || !layout->filled)
		return false;
	layout->selection = selection;
	selection_columns(selection, NULL, &layout->selected);
	if (selection->choices->memory)
		csv_lay_out_memory(layout);
	else
		csv_lay_out_pcm(layout);
	csv->first_unplaced = layout->n_columns;
	add_unplaced(layout);
	if (target_cell(selection->machine, selection->plan, csv->scope)) {
		csv_group(layout, "System");
		csv_add(layout, "SCOPE", (struct csv_column){ .kind = CSV_SCOPE });
	}
	return !layout->failed && !layout->groups.failed && !layout->names.failed;
}

struct output *csv_open(const struct selection *selection, struct outlets *outlets, const char *path,
			struct pcmtop_error *error)
{
	const struct sink_needs needs = { .alone = true };
	struct csv *csv = calloc(1, sizeof *csv);

	if (!csv) {
		error_no_memory(error);
		return NULL;
	}
	csv->output = (struct output){ .begin = begin, .write = write_sample, .close = close_csv };
	if (!lay_out(csv, selection))
		error_no_memory(error);
	else if (sink_open_with(&csv->sink, outlets, path, needs, error) == 0)
		return &csv->output;
	close_csv(&csv->output, error);
	return NULL;
}
