#include "output/task_lines.h"

#include <string.h>

#include "base/array.h"
#include "output/json.h"
#include "task/summary.h"

#define NUMBER_WIDTH 7

static const int main_columns[] = { TASK_CPU_SHARE, TASK_IPC, TASK_L2_LOSS, TASK_L3_LOSS, TASK_LOST };

/* Valid until the next call. Its memory is kept, since every sample needs as much again. */
static const struct task_summary *processes_of(struct buffer *out, const struct sample *sample)
{
	static struct task_summary summary;
	const struct task_query query = { .grouping = TASKS_BY_PROCESS };

	out->failed |= !task_summary_make(&summary, sample->tasks, sample->frame, &query);
	return &summary;
}

/* The main columns, then the user's events or, with `all`, everything. Returns how many. */
static int list_columns(const struct task_table *table, bool all, int columns[TASK_COLUMN_LIMIT])
{
	int count = TASK_MAIN_COLUMNS;

	memcpy(columns, main_columns, sizeof main_columns);
	for (int column = TASK_MAIN_COLUMNS; column < task_column_count(table); column++)
		if (all || task_column_id(table, column) >= METRIC_NAMED)
			columns[count++] = column;
	return count;
}

static int width_of(const struct metric *metric)
{
	int heading = (int)strlen(metric->heading);

	return heading > NUMBER_WIDTH ? heading : NUMBER_WIDTH;
}

static void put_text_line(struct buffer *out, const struct sample *sample, const struct task_line *line,
			  const int *columns, int n_columns)
{
	const struct task_row *row = line->row;
	const char *cgroup = task_table_text(sample->tasks, row->cgroup);
	const char *user = task_table_text(sample->tasks, row->user);
	const char *guess = row->flags & TASK_INHERITED ? "~" : "";

	if (row->kind == TASK_THREAD)
		buffer_printf(out, " %7d %s%-*s", row->pid, guess, 9 - (int)strlen(guess),
			      *user ? user : "-");
	else
		buffer_printf(out, " %7s %-9s", "-", "-");
	for (int i = 0; i < n_columns; i++) {
		const struct metric *metric =
			task_column_metric(frame_plan(sample->frame), sample->tasks, columns[i]);
		struct display_format format = task_column_format(metric);
		char value[DISPLAY_SIZE];

		display_cell(value, &format, &line->cells[columns[i]]);
		buffer_printf(out, " %*s%c", width_of(metric), value,
			      display_suffix(&line->cells[columns[i]]));
	}
	if (row->kind == TASK_THREAD)
		buffer_printf(out, " %-15s %s%s\n", *line->name ? line->name : "-", guess,
			      *cgroup ? cgroup : "-");
	else
		buffer_printf(out, " (%s)\n", line->name);
}

void task_lines_text(struct buffer *out, const struct sample *sample, const char *time)
{
	const struct task_summary *summary = processes_of(out, sample);
	int columns[TASK_COLUMN_LIMIT], n_columns = list_columns(sample->tasks, false, columns);

	buffer_printf(out, "\n%s %7s %-9s", time, "PID", "USER");
	for (int i = 0; i < n_columns; i++) {
		const struct metric *metric =
			task_column_metric(frame_plan(sample->frame), sample->tasks, columns[i]);

		buffer_printf(out, " %*s ", width_of(metric), metric->heading);
	}
	buffer_printf(out, " %-15s CGROUP\n", "NAME");
	FOR_EACH_IN(line, summary->lines, summary->n_lines) {
		if (line->row->kind == TASK_IDLE)
			continue;
		buffer_text(out, time);
		put_text_line(out, sample, line, columns, n_columns);
	}
	if (sample->tasks->note[0])
		buffer_printf(out, "%s Note: %s\n", time, sample->tasks->note);
}

static void put_string(struct buffer *out, const char *key, const char *text)
{
	json_key(out, key);
	if (*text)
		json_string(out, text);
	else
		buffer_text(out, "null");
}

static void put_number(struct buffer *out, const char *key, double value)
{
	json_key(out, key);
	buffer_precise(out, value);
}

static void put_identity(struct buffer *out, const struct sample *sample, const struct task_line *line)
{
	const struct task_row *row = line->row;

	if (row->kind != TASK_THREAD) {
		put_string(out, "pid", "");
		put_string(out, "name", line->name);
		return;
	}
	put_number(out, "pid", row->pid);
	put_string(out, "name", line->name);
	put_string(out, "user", task_table_text(sample->tasks, row->user));
	put_string(out, "cgroup", task_table_text(sample->tasks, row->cgroup));
	put_number(out, "threads", line->n_threads);
	put_number(out, "cpu", frame_machine(sample->frame)->ids[SCOPE_CPU][row->cpu]);
	if (row->flags & TASK_ENDED)
		buffer_text(out, ",\"ended\":true");
	if (row->flags & TASK_INHERITED)
		buffer_text(out, ",\"owner_inherited\":true");
}

/* `names` is a plan that also knows the column of lost cycles, as `lost_id`. */
static void put_object(struct buffer *out, const struct sample *sample, const struct task_line *line,
		       const struct plan *names, enum metric_id lost_id)
{
	int columns[TASK_COLUMN_LIMIT], count = list_columns(sample->tasks, true, columns);
	enum metric_id ids[TASK_COLUMN_LIMIT];
	struct cell cells[TASK_COLUMN_LIMIT];

	for (int i = 0; i < count; i++) {
		ids[i] = columns[i] == TASK_LOST ? lost_id : task_column_id(sample->tasks, columns[i]);
		cells[i] = line->cells[columns[i]];
	}
	buffer_char(out, '{');
	put_identity(out, sample, line);
	json_cells(out, names, ids, cells, count);
	buffer_char(out, '}');
}

static enum metric_id name_lost_cycles(struct plan *names, const struct task_table *table)
{
	const struct metric *lost = task_column_metric(names, table, TASK_LOST);
	struct metric_set used = { 0 };
	enum metric_id id = METRIC_NAMED;

	for (int i = 0; i < table->n_metrics; i++)
		used.has[table->metrics[i]] = true;
	while (used.has[id])
		id++;
	plan_name_column(names, id, lost->key, lost->unit, 0);
	names->absent[id] = names->absent[METRIC_L3_LOSS];
	return id;
}

void task_lines_json(struct buffer *out, const struct sample *sample)
{
	const struct task_summary *summary = processes_of(out, sample);
	const struct task_table *table = sample->tasks;
	struct plan names = *frame_plan(sample->frame);
	enum metric_id lost_id = name_lost_cycles(&names, table);
	const struct task_line *idle = NULL;
	int listed = 0;

	buffer_text(out, ",\"tasks\":[");
	FOR_EACH_IN(line, summary->lines, summary->n_lines) {
		if (line->row->kind == TASK_IDLE) {
			idle = line;
			continue;
		}
		if (listed++)
			buffer_char(out, ',');
		put_object(out, sample, line, &names, lost_id);
	}
	buffer_text(out, "],\"task_sampling\":{");
	put_number(out, "interval_s", table->seconds);
	put_number(out, "switches", (double)table->switches);
	put_number(out, "lost_records", (double)table->lost_records);
	put_number(out, "stopped_cpus", table->stopped_cpus);
	if (table->note[0])
		put_string(out, "note", table->note);
	if (idle) {
		json_key(out, "idle");
		put_object(out, sample, idle, &names, lost_id);
	}
	buffer_char(out, '}');
}
