/* The grid as plain scrolling text. */
#include <string.h>

#include "io/sink.h"
#include "model/average.h"
#include "output/logs.h"
#include "output/text_tasks.h"
#include "present/display.h"
#include "present/stamp.h"
#include "present/target_label.h"

#define ROWS_BETWEEN_HEADINGS 20
#define LEAD_WIDTH 12 /* of the time */

struct text_column {
	enum metric_id id;
	const struct metric *metric;
	struct display_format format;
	int width;
};

struct text_row {
	const struct place *place;
};

struct text {
	struct output output;
	struct sink sink;
	const struct selection *selection;
	struct stamp stamp;
	int n_columns, n_rows, label_width, rows_since_heading;
	struct text_column columns[METRIC_LIMIT];
	struct text_row *rows;
	struct task_sheet tasks;

	/* The system and the sockets come first, and are summed up at the end of the run. */
	int n_summed_rows;
	struct average *averages;
	double seconds;
	uint64_t samples;
};

/* A field of spaces with the text at `offset`, which may run over its end. */
static void put_field(struct buffer *out, const char *text, int offset, int width)
{
	size_t length = strlen(text);
	size_t end = (size_t)offset + length;
	char *start;

	if (end < (size_t)width)
		end = (size_t)width;
	start = buffer_room(out, end);
	if (!start)
		return;
	memset(start, ' ', end);
	memcpy(start + offset, text, length); /* NOLINT(bugprone-not-null-terminated-result) */
	out->length += end;
}

static void put_right(struct buffer *out, const char *text, int length, int width, char suffix)
{
	put_field(out, text, length < width ? width - length + 1 : 1, width + 1);
	buffer_char(out, suffix);
}

static void put_heading(struct buffer *out, const char *text, int width)
{
	put_right(out, text, (int)strlen(text), width, ' ');
}

static void start_line(struct text *text, const char *lead, const char *label)
{
	put_field(&text->sink.buffer, lead, 0, LEAD_WIDTH + 1);
	put_field(&text->sink.buffer, label, 0, text->label_width);
}

static void end_line(struct buffer *out)
{
	while (out->length && out->bytes[out->length - 1] == ' ')
		out->length--;
	buffer_char(out, '\n');
}

static void put_cell(struct text *text, int column, const struct cell *cell)
{
	char value[DISPLAY_SIZE];
	int length = display_cell(value, &text->columns[column].format, cell);

	put_right(&text->sink.buffer, value, length, text->columns[column].width, display_suffix(cell));
}

static void put_headings(struct text *text, const char *lead)
{
	struct buffer *out = &text->sink.buffer;
	bool any_unit = false;

	buffer_char(out, '\n');
	start_line(text, lead, "");
	for (int i = 0; i < text->n_columns; i++) {
		put_heading(out, text->columns[i].metric->heading, text->columns[i].width);
		any_unit |= *display_unit(text->columns[i].metric->unit) != '\0';
	}
	end_line(out);
	if (any_unit) {
		start_line(text, "", "");
		for (int i = 0; i < text->n_columns; i++)
			put_heading(out, display_unit(text->columns[i].metric->unit), text->columns[i].width);
		end_line(out);
	}
	text->rows_since_heading = 0;
}

/* The first sample sets each column's digits for the whole run, and its width has room for a busier one. */
static void format_columns(struct text *text, const struct sheet *sheet)
{
	FOR_EACH_IN(column, &text->columns[0], text->n_columns) {
		unsigned offered = sheet_offers(sheet, plan_system(sheet->plan), column->id);
		int heading = (int)strlen(column->metric->heading);

		column->format = display_column_format(sheet, column->id);
		column->width = column->format.width + unit_types[column->metric->unit].grows;
		if ((sheet_total(sheet, column->id).marks | offered) & MARK_ESTIMATED)
			column->width++;
		if (column->width < heading)
			column->width = heading;
	}
}

static bool needs_headings(const struct text *text, const struct sheet *sheet)
{
	if (!text->samples || sheet->tasks)
		return true;
	if (text->n_rows > ROWS_BETWEEN_HEADINGS / 4 || text->rows_since_heading >= ROWS_BETWEEN_HEADINGS)
		return true;
	return sink_was_emptied(&text->sink);
}

/* A CPU that was offline at the start gets a row only once it is there. */
static bool is_away(const struct text *text, const struct sheet *sheet, const struct place *place)
{
	if (place->scope != SCOPE_CPU || sheet->machine->cpus[place->index].online)
		return false;
	return sheet_cell(sheet, place, text->columns[0].id).missing == REASON_OFFLINE;
}

static void put_row(struct text *text, const struct sheet *sheet, int row)
{
	const struct place *place = text->rows[row].place;

	start_line(text, text->stamp.time, place->name);
	for (int i = 0; i < text->n_columns; i++) {
		const struct text_column *column = &text->columns[i];
		struct cell cell = sheet_cell(sheet, place, column->id);

		/* The core's row has it. */
		if (cell.missing == REASON_CORE_ONLY ||
		    !selection_has_column_at(text->selection, place->scope, column->id))
			cell = cell_missing(REASON_NOT_AT_SCOPE);
		put_cell(text, i, &cell);
		if (row < text->n_summed_rows)
			average_add(&text->averages[row * text->n_columns + i], column->metric, &cell,
				    sheet->seconds);
	}
	end_line(&text->sink.buffer);
}

HOT static int write_sample(struct output *output, const struct sheet *sheet, struct pcmtop_error *error)
{
	struct text *text = (struct text *)output;

	stamp_set(&text->stamp, &sheet->clocks);
	if (!text->samples)
		format_columns(text, sheet);
	if (needs_headings(text, sheet))
		put_headings(text, text->stamp.date);
	for (int row = 0; row < text->n_rows; row++)
		if (!is_away(text, sheet, text->rows[row].place))
			put_row(text, sheet, row);
	text->samples++;
	text->rows_since_heading += text->n_rows;
	text->seconds += sheet->seconds;
	if (sheet->tasks && text->selection->choices->tasks)
		text_put_tasks(&text->sink.buffer, &text->tasks, sheet, text->stamp.time);
	return sink_flush(&text->sink, error);
}

static void put_summary_row(struct text *text, int row, bool highest)
{
	start_line(text, highest ? "Maximum" : "Mean", text->rows[row].place->name);
	for (int i = 0; i < text->n_columns; i++) {
		const struct average *average = &text->averages[row * text->n_columns + i];
		struct cell cell =
			highest ? average_highest(average) : average_mean(average, text->columns[i].metric);

		put_cell(text, i, &cell);
	}
	end_line(&text->sink.buffer);
}

static void put_summary(struct text *text)
{
	struct buffer *out = &text->sink.buffer;

	buffer_printf(out, "\nWhole run: %llu sample%s in ", (unsigned long long)text->samples,
		      text->samples == 1 ? "" : "s");
	buffer_fixed(out, text->seconds, 3);
	buffer_text(out, " s");
	put_headings(text, "");
	for (int highest = 0; highest < 2; highest++)
		for (int r = 0; r < text->n_summed_rows; r++)
			put_summary_row(text, r, highest);
}

static int begin(struct output *output, const struct sheet *sheet, struct pcmtop_error *error)
{
	struct text *text = (struct text *)output;
	const struct machine *machine = sheet->machine;
	char line[TARGET_LABEL_SIZE];

	stamp_set(&text->stamp, &sheet->clocks);
	machine_summary(machine, line, sizeof line);
	buffer_printf(&text->sink.buffer, "pcmtop  %s  %s  %s\nTimes are UTC%s.  %s\n", machine->hostname,
		      machine->brand, line, text->stamp.zone, DISPLAY_LEGEND);
	if (target_label(machine, sheet->plan, line))
		buffer_printf(&text->sink.buffer, "Counting %s\n", line);
	return sink_begin(&text->sink, error);
}

static int close_text(struct output *output, struct pcmtop_error *error)
{
	struct text *text = (struct text *)output;
	int result = 0;

	if (text->samples && text->n_summed_rows && !text->sink.broken) {
		put_summary(text);
		result = sink_flush(&text->sink, error);
	}
	result |= sink_close(&text->sink, error);
	free(text->rows);
	free(text->averages);
	task_sheet_free(&text->tasks);
	free(text);
	return result;
}

static void list_columns(struct text *text)
{
	const struct selection *selection = text->selection;
	struct metric_list columns;

	selection_columns(selection, selection->choices->memory ? selection_memory : metric_grid, &columns);
	FOR_EACH_IN(id, &columns.ids[0], columns.count) {
		/* A dash for what the user named, and for IPC, whose absence is the news. */
		if (!plan_has(selection->plan, *id) && !selection->narrow && *id != METRIC_IPC)
			continue;
		text->columns[text->n_columns++] =
			(struct text_column){ .id = *id, .metric = plan_metric(selection->plan, *id) };
	}
}

static bool has_a_figure(const struct text *text, const struct place *place)
{
	FOR_EACH_IN(column, &text->columns[0], text->n_columns)
		if (sheet_offers(text->selection->sheet, place, column->id) &&
		    selection_has_column_at(text->selection, place->scope, column->id))
			return true;
	return place->scope == SCOPE_SYSTEM;
}

static bool is_listed(const struct selection *selection, enum scope scope)
{
	if (scope == selection->grouping || scope == SCOPE_SYSTEM || scope == SCOPE_SOCKET ||
	    scope == SCOPE_KIND)
		return true;
	if (scope == SCOPE_CORE)
		return selection->grouping == SCOPE_CPU;
	return selection->choices->memory && selection->plan->scopes[scope].is_memory;
}

static bool add_rows(struct text *text, enum scope scope)
{
	FOR_EACH_PLACE(place, text->selection->plan, scope) {
		struct text_row *row;

		if (!has_a_figure(text, place) || !selection_shows(text->selection, place))
			continue;
		row = ARRAY_APPEND(text->rows, text->n_rows);
		if (!row)
			return false;
		row->place = place;
		if (text->label_width < (int)strlen(place->name))
			text->label_width = (int)strlen(place->name);
		if (scope == SCOPE_SYSTEM || scope == SCOPE_SOCKET)
			text->n_summed_rows++;
	}
	return true;
}

static bool lay_out(struct text *text)
{
	list_columns(text);
	FOR_EACH_SCOPE(scope, text->selection->plan)
		if (is_listed(text->selection, scope) && !add_rows(text, scope))
			return false;
	text->averages =
		calloc((size_t)text->n_summed_rows * (size_t)text->n_columns + 1, sizeof *text->averages);
	return text->averages;
}

struct output *text_open(const struct selection *selection, struct outlets *outlets, const char *path,
			 struct pcmtop_error *error)
{
	struct text *text = calloc(1, sizeof *text);

	if (!text) {
		error_no_memory(error);
		return NULL;
	}
	text->output = (struct output){ .begin = begin, .write = write_sample, .close = close_text };
	text->selection = selection;
	if (!lay_out(text))
		error_no_memory(error);
	else if (sink_open(&text->sink, outlets, path, error) == 0)
		return &text->output;
	close_text(&text->output, error);
	return NULL;
}
