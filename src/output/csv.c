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

int csv_block(const struct session *session, enum scope scope, int index)
{
	if (scope == SCOPE_CHANNEL || scope == SCOPE_LINK)
		return 1 + (scope == SCOPE_CHANNEL ? session->plan->channels : session->plan->links)[index]
				   .socket;
	if (scope == SCOPE_SYSTEM || scope == SCOPE_SOCKET)
		return scope == SCOPE_SYSTEM ? 0 : 1 + index;
	return 1 + session->machine->count[SCOPE_SOCKET] + (scope == SCOPE_CPU ? KIND_LIMIT : 0) + index;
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
	added->block = csv_block(layout->session, column.scope, column.index);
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
	const struct plan *plan = layout->session->plan;

	return layout->selection.named.has[column->id] && !plan_has(plan, column->id) &&
	       plan_metric(plan, column->id)->scopes >> column->scope & 1;
}

bool csv_add(struct csv_layout *layout, const char *name, struct csv_column column)
{
	unsigned offered;

	if (!column.id) {
		append_column(layout, name, column, 0);
		return true;
	}
	if (!layout->selection.set.has[column.id])
		return false;
	offered = frame_offers(layout->session->frame, column.scope, column.index, column.id);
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
	while ((text = strpbrk(text, ",\"")))
		*text = *text == ',' ? ';' : '\'';
}

static void add_marks(struct csv_layout *layout, enum scope scope, int index)
{
	if (!layout->filled[csv_block(layout->session, scope, index)])
		return;
	csv_add(layout, "COVERAGE",
		(struct csv_column){ .kind = CSV_COVERAGE, .scope = scope, .index = index });
	if (scope != SCOPE_CPU)
		csv_add(layout, "PARTIAL",
			(struct csv_column){ .kind = CSV_PARTIAL, .scope = scope, .index = index });
}

void csv_add_rest(struct csv_layout *layout, const struct metric_set *named, enum scope scope, int index)
{
	const struct plan *plan = layout->session->plan;
	struct csv_column column = { .kind = CSV_VALUE, .scope = scope, .index = index, .factor = 1 };

	FOR_EACH_METRIC(id, plan) {
		char name[EVENT_NAME_SIZE];

		if (named->has[id] || !layout->selection.set.has[id] ||
		    (id < METRIC_NAMED && !layout->selection.chosen))
			continue;
		/* In lower case, an event's name cannot contain what scripts search pcm's names for. */
		TEXT_COPY(name, plan_metric(plan, id)->key);
		for (char *letter = name; *letter; letter++)
			*letter = (char)tolower((unsigned char)*letter);
		make_plain(name);
		column.id = id;
		csv_add(layout, name, column);
	}
	add_marks(layout, scope, index);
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

static char *put_metric(char *to, struct csv *csv, const struct frame *frame, const struct csv_column *column)
{
	struct cell cell = frame_cell(frame, column->scope, column->index, column->id);
	double value = cell.value * column->factor;

	if (cell.missing || (column->per_core && frame_smt_changed(frame)))
		return to;
	/* A name cannot say that just one sample is an estimate, so COVERAGE does. */
	if (cell.marks & MARK_ESTIMATED && !column->is_estimate)
		cell.marks |= MARK_SCALED;
	note_marks(&csv->blocks[column->block], &cell);
	if (column->kind == CSV_UNLESS_IDLE || column->kind == CSV_PER_MEMORY) {
		struct cell total = frame_cell(frame, column->scope, column->index, METRIC_TOTAL_BYTES);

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

static char *put_cell(char *to, struct csv *csv, const struct frame *frame, const struct csv_column *column)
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
		return put_metric(to, csv, frame, column);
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

HOT static int write_sample(struct output *output, const struct sample *sample, struct pcmtop_error *error)
{
	struct csv *csv = (struct csv *)output;
	const struct csv_column *columns = csv->layout.columns;
	struct buffer *out = &csv->sink.buffer;

	stamp_set(&csv->stamp, frame_clocks(sample->frame));
	csv->seconds = frame_seconds(sample->frame);
	for (int i = 0; i < csv->n_blocks; i++)
		csv->blocks[i] = (struct block){ 0 };
	/* These may come after the columns that give their marks. */
	for (int i = csv->first_unplaced; i < csv->layout.n_columns; i++) {
		char unused[NUMBER_SIZE + 1];

		if (columns[i].id)
			put_metric(unused, csv, sample->frame, &columns[i]);
	}
	for (const struct csv_column *column = columns; column < columns + csv->layout.n_columns; column++) {
		char *start = buffer_room(out, TARGET_CELL_SIZE + 1), *end;

		if (!start)
			break;
		end = align(start, put_cell(start, csv, sample->frame, column), column->width);
		*end++ = ',';
		out->length += (size_t)(end - start);
	}
	end_row(csv);
	return sink_flush(&csv->sink, error);
}

static int begin(struct output *output, const struct snapshot *first, struct pcmtop_error *error)
{
	struct csv *csv = (struct csv *)output;

	(void)first;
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
	const struct session *session = layout->session;

	csv_group(layout, "System");
	for (const enum metric_id *id = session->options->show; *id; id++) {
		const struct csv_column column = {
			.kind = CSV_VALUE, .id = *id, .scope = SCOPE_SYSTEM, .factor = 1
		};

		if (!layout->placed.has[*id])
			append_column(layout, metrics[*id].key, column,
				      frame_offers(session->frame, SCOPE_SYSTEM, 0, *id));
	}
	if (!has_column(layout, CSV_COVERAGE, csv_block(session, SCOPE_SYSTEM, 0)))
		add_marks(layout, SCOPE_SYSTEM, 0);
}

static bool lay_out(struct csv *csv, const struct session *session)
{
	struct csv_layout *layout = &csv->layout;

	csv->n_blocks = csv_block(session, SCOPE_CPU, session->machine->count[SCOPE_CPU]);
	csv->blocks = calloc((size_t)csv->n_blocks, sizeof *csv->blocks);
	layout->filled = calloc((size_t)csv->n_blocks, sizeof *layout->filled);
	if (!csv->blocks || !layout->filled)
		return false;
	layout->session = session;
	selection_make(&layout->selection, session->options, session->plan, NULL);
	if (session->options->memory)
		csv_lay_out_memory(layout);
	else
		csv_lay_out_pcm(layout);
	csv->first_unplaced = layout->n_columns;
	add_unplaced(layout);
	if (target_cell(session->machine, session->plan, csv->scope)) {
		csv_group(layout, "System");
		csv_add(layout, "SCOPE", (struct csv_column){ .kind = CSV_SCOPE });
	}
	return !layout->failed && !layout->groups.failed && !layout->names.failed;
}

struct output *csv_open(struct session *session, struct pcmtop_error *error)
{
	const struct sink_needs needs = { .alone = true };
	struct csv *csv = calloc(1, sizeof *csv);

	if (!csv) {
		error_no_memory(error);
		return NULL;
	}
	csv->output = (struct output){ begin, write_sample, close_csv };
	if (!lay_out(csv, session))
		error_no_memory(error);
	else if (sink_open_with(&csv->sink, session, session->options->csv_path, needs, error) == 0)
		return &csv->output;
	close_csv(&csv->output, error);
	return NULL;
}
