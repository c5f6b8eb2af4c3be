/* The grid as plain scrolling text. */
#include <string.h>

#include "base/array.h"
#include "io/sink.h"
#include "output/task_lines.h"
#include "present/display.h"
#include "present/selection.h"
#include "present/stamp.h"
#include "present/target_label.h"

#define ROWS_BETWEEN_HEADINGS 20
#define LEAD_WIDTH 12 /* of the time */

struct row {
	enum scope scope;
	int index;
	char label[DISPLAY_SIZE];
};

/* One metric of a system or socket row, over the whole run. */
struct summary {
	struct cell sum, highest;
};

struct text {
	struct output output;
	struct sink sink;
	const struct session *session;
	struct stamp stamp;
	int n_columns, n_rows, n_summed_rows, label_width, rows_since_heading;
	const struct metric *columns[METRIC_LIMIT];
	enum metric_id ids[METRIC_LIMIT];
	struct display_format formats[METRIC_LIMIT];
	int widths[METRIC_LIMIT];
	struct row *rows; /* the system and the sockets come first */
	struct summary *summaries;
	double seconds;
	uint64_t samples;
};

/* A field of spaces with the text at `offset`, which may run over its end. */
static void put_field(struct buffer *out, const char *text, int offset, int width)
{
	char *start = buffer_room(out, (size_t)width + EVENT_NAME_SIZE), *end = start;

	for (int at = 0; start && (*text || at < width); at++)
		*end++ = (char)(at >= offset && *text ? *text++ : ' ');
	out->length += (size_t)(end - start);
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
	int length = display_cell(value, &text->formats[column], cell);

	put_right(&text->sink.buffer, value, length, text->widths[column], display_suffix(cell));
}

static void put_headings(struct text *text, const char *lead)
{
	struct buffer *out = &text->sink.buffer;
	bool any_unit = false;

	buffer_char(out, '\n');
	start_line(text, lead, "");
	for (int i = 0; i < text->n_columns; i++) {
		put_heading(out, text->columns[i]->heading, text->widths[i]);
		any_unit |= *display_unit(text->columns[i]->unit) != '\0';
	}
	end_line(out);
	if (any_unit) {
		start_line(text, "", "");
		for (int i = 0; i < text->n_columns; i++)
			put_heading(out, display_unit(text->columns[i]->unit), text->widths[i]);
		end_line(out);
	}
	text->rows_since_heading = 0;
}

static void summarise(struct summary *summary, const struct cell *cell, double weight)
{
	if (cell->missing) {
		summary->sum.missing =
			summary->sum.missing == REASON_NOT_ASKED ? cell->missing : summary->sum.missing;
		summary->sum.marks |= cell->missing == REASON_IDLE ? 0 : MARK_PARTIAL;
		return;
	}
	if (summary->sum.missing || cell->value > summary->highest.value)
		summary->highest = *cell;
	summary->sum.missing = REASON_NONE;
	summary->sum.marks |= cell->marks;
	summary->sum.numerator += cell->value * weight;
	summary->sum.denominator += weight;
}

/* The first sample sets each column's digits for the whole run, and its width has room for a busier one. */
static void format_columns(struct text *text, const struct frame *frame)
{
	for (int i = 0; i < text->n_columns; i++) {
		struct display_format format = display_column_format(frame, text->ids[i]);
		struct cell total = frame_cell(frame, SCOPE_SYSTEM, 0, text->ids[i]);
		int heading = (int)strlen(text->columns[i]->heading), width = format.width;

		if (format.unit == UNIT_BYTES_PER_S || format.unit == UNIT_WATTS || format.unit == UNIT_CPUS)
			width++;
		if ((total.marks | frame_offers(frame, SCOPE_SYSTEM, 0, text->ids[i])) & MARK_ESTIMATED)
			width++;
		text->formats[i] = format;
		text->widths[i] = heading > width ? heading : width;
	}
}

HOT static int write_sample(struct output *output, const struct sample *sample, struct pcmtop_error *error)
{
	struct text *text = (struct text *)output;
	const struct frame *frame = sample->frame;

	stamp_set(&text->stamp, frame_clocks(frame));
	if (!text->samples)
		format_columns(text, frame);
	if (!text->samples++ || text->n_rows > ROWS_BETWEEN_HEADINGS / 4 ||
	    text->rows_since_heading >= ROWS_BETWEEN_HEADINGS || sample->tasks ||
	    sink_was_emptied(&text->sink))
		put_headings(text, text->stamp.date);
	for (int r = 0; r < text->n_rows; r++) {
		const struct row *row = &text->rows[r];

		if (row->scope == SCOPE_CPU && !frame_machine(frame)->cpus[row->index].online &&
		    frame_cell(frame, SCOPE_CPU, row->index, text->ids[0]).missing == REASON_OFFLINE)
			continue;
		start_line(text, text->stamp.time, row->label);
		for (int i = 0; i < text->n_columns; i++) {
			struct cell cell = frame_cell(frame, row->scope, row->index, text->ids[i]);

			put_cell(text, i, &cell);
			if (r < text->n_summed_rows)
				summarise(&text->summaries[r * text->n_columns + i], &cell,
					  text->columns[i]->combine == COMBINE_RATIO ? cell.denominator :
										       frame_seconds(frame));
		}
		end_line(&text->sink.buffer);
	}
	text->rows_since_heading += text->n_rows;
	text->seconds += frame_seconds(frame);
	if (sample->tasks && text->session->options->tasks)
		task_lines_text(&text->sink.buffer, sample, text->stamp.time);
	return sink_flush(&text->sink, error);
}

static void put_summary_row(struct text *text, int r, bool highest)
{
	start_line(text, highest ? "Maximum" : "Mean", text->rows[r].label);
	for (int i = 0; i < text->n_columns; i++) {
		const struct summary *summary = &text->summaries[r * text->n_columns + i];
		struct cell cell = highest ? summary->highest : summary->sum;

		if (summary->sum.missing)
			cell = (struct cell){ .missing = summary->sum.missing };
		else if (!highest)
			cell.value = cell.denominator > 0 ? cell.numerator / cell.denominator :
							    summary->highest.value;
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

static int begin(struct output *output, const struct snapshot *first, struct pcmtop_error *error)
{
	struct text *text = (struct text *)output;
	const struct machine *machine = text->session->machine;
	char line[TARGET_LABEL_SIZE];

	stamp_set(&text->stamp, &first->clocks);
	machine_summary(machine, line, sizeof line);
	buffer_printf(&text->sink.buffer, "pcmtop  %s  %s  %s\nTimes are UTC%s.  %s\n", machine->hostname,
		      machine->brand, line, text->stamp.zone, DISPLAY_LEGEND);
	if (target_label(machine, text->session->plan, line))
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
	free(text->summaries);
	free(text);
	return result;
}

static void list_columns(struct text *text, const struct options *options, const struct plan *plan)
{
	struct selection selection;

	selection_make(&selection, options, plan, options->memory ? selection_memory : metric_grid);
	for (int i = 0; i < selection.count; i++) {
		const struct metric *metric = plan_metric(plan, selection.ids[i]);

		/* A dash for what the user named, and for IPC, whose absence is the news. */
		if (!plan_has(plan, selection.ids[i]) && !selection.narrow && selection.ids[i] != METRIC_IPC)
			continue;
		text->columns[text->n_columns] = metric;
		text->ids[text->n_columns++] = selection.ids[i];
	}
}

static bool add_rows(struct text *text, enum scope scope)
{
	const struct session *session = text->session;

	for (int index = 0; index < plan_places(session->plan, session->machine, scope); index++) {
		unsigned offered = scope == SCOPE_SYSTEM;
		struct row *row;
		int width;

		for (int i = 0; i < text->n_columns; i++)
			offered |= frame_offers(session->frame, scope, index, text->ids[i]);
		if (!offered ||
		    !selection_shows(session->options, session->machine, session->plan, scope, index))
			continue;
		row = ARRAY_APPEND(text->rows, text->n_rows);
		if (!row)
			return false;
		*row = (struct row){ .scope = scope, .index = index };
		width = display_place(row->label, session->machine, session->plan, scope, index);
		text->label_width = width > text->label_width ? width : text->label_width;
		text->n_summed_rows += scope <= SCOPE_SOCKET;
	}
	return true;
}

struct output *text_open(struct session *session, struct pcmtop_error *error)
{
	struct text *text = calloc(1, sizeof *text);
	bool listed;

	if (!text) {
		error_no_memory(error);
		return NULL;
	}
	text->output = (struct output){ begin, write_sample, close_text };
	text->session = session;
	list_columns(text, session->options, session->plan);
	listed = add_rows(text, SCOPE_SYSTEM) && add_rows(text, SCOPE_SOCKET) && add_rows(text, SCOPE_KIND) &&
		 add_rows(text, SCOPE_CPU) && (!session->options->memory || add_rows(text, SCOPE_CHANNEL));
	text->summaries =
		calloc((size_t)text->n_summed_rows * (size_t)text->n_columns + 1, sizeof *text->summaries);
	for (int i = 0; text->summaries && i < text->n_summed_rows * text->n_columns; i++)
		text->summaries[i].sum.missing = REASON_NOT_ASKED;
	if ((listed && text->summaries ? sink_open(&text->sink, session, NULL, error) :
					 error_no_memory(error)) == 0)
		return &text->output;
	close_text(&text->output, error);
	return NULL;
}
