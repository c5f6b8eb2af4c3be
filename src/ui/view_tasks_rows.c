/* The Tasks view's columns, and what is in them. */
#include <math.h>
#include <stdio.h>
#include <string.h>

#include "ui/scale.h"
#include "ui/view_tasks.h"

/* Below this share of a CPU a task's few cycles are cold wake-ups, so its ratios are dimmed and sort last. */
#define COLD_SHARE 0.02

static void add_text(struct tasks_view *tasks, int id, const char *heading, int width, int most, int priority)
{
	table_add_column(&tasks->table, (struct table_column){ .heading = heading,
							       .kind = COLUMN_TEXT,
							       .width = width,
							       .most = most,
							       .priority = priority,
							       .id = id });
}

static void add_count(struct tasks_view *tasks, int id, const char *heading, int width, int priority)
{
	table_add_column(&tasks->table, (struct table_column){ .heading = heading,
							       .kind = COLUMN_NUMBER,
							       .width = width,
							       .priority = priority,
							       .id = id });
}

static int figure_width(const struct tasks_view *tasks, const struct metric *metric)
{
	if (metric->unit == UNIT_CPUS)
		return snprintf(NULL, 0, "%d00.0%%", tasks->view.ui->machine->count[SCOPE_CPU]);
	return metric->unit == UNIT_RATIO ? 5 : 6;
}

static void add_figure(struct tasks_view *tasks, int column, int priority)
{
	const struct plan *plan = tasks->view.ui->plan;
	const struct metric *metric = task_column_metric(plan, &tasks->latest, column);
	enum metric_id id = column == TASK_LOST ? METRIC_L3_LOSS : task_column_id(&tasks->latest, column);

	if (column != TASK_CPU_SHARE && column != TASK_IPC && !plan_has(plan, id))
		return;
	add_count(tasks, column, metric->heading, figure_width(tasks, metric), priority);
	/* The CPU share comes from the context switches, so what the plan says of that metric does not apply.
	 */
	if (column == TASK_CPU_SHARE)
		return;
	tasks->table.columns[tasks->table.n_columns - 1].unsortable = !plan_has(plan, id);
	tasks->view.metrics.has[id] = true;
}

static int position_of(const struct table *table, int id)
{
	for (int i = 0; i < table->n_columns; i++)
		if (table->columns[i].id == id)
			return i;
	return -1;
}

void tasks_sort_by(struct tasks_view *tasks, int id)
{
	if (position_of(&tasks->table, id) >= 0)
		table_sort_by(&tasks->table, position_of(&tasks->table, id));
}

void tasks_set_columns(struct tasks_view *tasks)
{
	struct table *table = &tasks->table;
	int sorted = table->n_columns ? table->columns[table->sort].id : TASK_CPU_SHARE;

	table->n_columns = 0;
	if (tasks->grouping == TASKS_BY_CGROUP) {
		add_text(tasks, TASKS_NAME, "CGROUP", 20, 72, 0);
		add_count(tasks, TASKS_COUNT, "PROCS", 5, 7);
	} else {
		add_text(tasks, TASKS_NAME, "NAME", 15, 0, 0);
		add_count(tasks, TASKS_ID, tasks->grouping == TASKS_BY_THREAD ? "TID" : "PID", 7, 2);
		add_text(tasks, TASKS_USER, "USER", 8, 0, 7);
	}
	add_figure(tasks, TASK_CPU_SHARE, 1);
	add_figure(tasks, TASK_IPC, 3);
	add_figure(tasks, TASK_L2_LOSS, 8);
	add_figure(tasks, TASK_L3_LOSS, 4);
	add_figure(tasks, TASK_LOST, 5);
	for (int column = TASK_MAIN_COLUMNS; column < task_column_count(&tasks->latest); column++)
		if (task_column_id(&tasks->latest, column) >= METRIC_NAMED)
			add_figure(tasks, column, 2);
	if (tasks->grouping != TASKS_BY_CGROUP)
		add_count(tasks, TASKS_PLACE, "ON", 3, tasks->pid ? 6 : PRIORITY_LUXURY);
	if (tasks->grouping != TASKS_BY_CGROUP && !tasks->pid)
		add_text(tasks, TASKS_CGROUP, "CGROUP", 10, 60, 9);
	table->sort = position_of(table, sorted);
	if (table->sort < 0)
		tasks_sort_by(tasks, TASK_CPU_SHARE);
}

const struct task_line *tasks_line(const struct tasks_view *tasks, int item)
{
	return item < tasks->table.n_fixed ? tasks->total.lines :
					     &tasks->lines.lines[item - tasks->table.n_fixed];
}

/* A cgroup's last part says most: postgresql.service, or a container's id. */
static const char *leaf_of(const char *path)
{
	const char *slash = strrchr(path, '/');

	return slash && slash[1] ? slash + 1 : path;
}

/* NULL for a column of numbers. */
static const char *text_of(void *owner, int item, const struct table_column *column)
{
	const struct tasks_view *tasks = owner;
	const struct task_line *line = tasks_line(tasks, item);

	if (column->id == TASKS_NAME)
		return line->name;
	if (column->id == TASKS_USER)
		return task_table_text(&tasks->latest, line->row->user);
	return column->id == TASKS_CGROUP ? leaf_of(task_table_text(&tasks->latest, line->row->cgroup)) :
					    NULL;
}

static int number_of(const struct tasks_view *tasks, const struct task_line *line, int id)
{
	if (id == TASKS_COUNT)
		return line->n_processes;
	if (id == TASKS_PLACE)
		return tasks->view.ui->machine->ids[SCOPE_CPU][line->row->cpu];
	return tasks->grouping == TASKS_BY_THREAD ? line->row->tid : line->row->pid;
}

static bool is_cold_ratio(const struct tasks_view *tasks, const struct task_line *line, int column)
{
	return task_column_metric(tasks->view.ui->plan, &tasks->latest, column)->combine == COMBINE_RATIO &&
	       line->cells[TASK_CPU_SHARE].value < COLD_SHARE;
}

static void put_figure(struct tasks_view *tasks, const struct task_line *line, int column,
		       struct table_cell *cell)
{
	struct ui *ui = tasks->view.ui;
	const struct metric *metric = task_column_metric(ui->plan, &tasks->latest, column);
	struct display_format format = task_column_format(metric);

	if (is_cold_ratio(tasks, line, column))
		cell->style = STYLE_DIM;
	else if (column == TASK_L3_LOSS && line->cells[column].value >= HIGH_LOSS &&
		 cell->style == STYLE_PLAIN)
		cell->style = scale_severity(METRIC_L3_LOSS, line->cells[column].value);
	ui_format(ui, &format, &line->cells[column], cell);
	/* The headline gives the plan's notice, and the table's note says why counts are unattributed. */
	if (line->row->kind == TASK_THREAD && !ui->plan->notice.code)
		ui_note_missing(ui, metric->heading, line->cells[column].missing);
}

static void put_label(struct tasks_view *tasks, int item, const struct table_column *column,
		      struct table_cell *cell)
{
	const struct task_line *line = tasks_line(tasks, item);
	const char *text = text_of(tasks, item, column);

	if (!text)
		snprintf(cell->digits, sizeof cell->digits, "%d", number_of(tasks, line, column->id));
	else if (column->id != TASKS_NAME && line->row->flags & TASK_INHERITED)
		snprintf(cell->digits, sizeof cell->digits, "~%s", text);
	else
		cell->text = *text ? text : "-";
	if (line->row->flags & TASK_ENDED && tasks->grouping != TASKS_BY_CGROUP)
		cell->style = STYLE_DIM;
}

static void cell_of(void *owner, int item, const struct table_column *column, struct table_cell *cell)
{
	struct tasks_view *tasks = owner;
	const struct task_line *line = tasks_line(tasks, item);

	cell->style = item < tasks->table.n_fixed ? STYLE_BOLD : STYLE_PLAIN;
	if (column->id >= 0) {
		put_figure(tasks, line, column->id, cell);
	} else if (item >= tasks->table.n_fixed && line->row->kind == TASK_THREAD) {
		put_label(tasks, item, column, cell);
	} else if (column->id == TASKS_NAME) {
		cell->text = item < tasks->table.n_fixed ? "Total" : line->name;
		cell->style = STYLE_LABEL;
	}
}

static double key_of(void *owner, int item, const struct table_column *column)
{
	const struct tasks_view *tasks = owner;
	const struct task_line *line = tasks_line(tasks, item);

	if (line->row->kind >= (column->id < 0 ? TASK_UNATTRIBUTED : TASK_IDLE))
		return NAN;
	if (column->id < 0)
		return column->kind == COLUMN_TEXT ? 0 : number_of(tasks, line, column->id);
	return line->cells[column->id].missing || is_cold_ratio(tasks, line, column->id) ?
		       NAN :
		       line->cells[column->id].value;
}

static bool matches(void *owner, int item, const char *find)
{
	const struct tasks_view *tasks = owner;
	const struct task_line *line = tasks_line(tasks, item);
	const struct task_row *row = line->row;
	char ids[32];

	if (!*find || table_text_matches(line->name, find))
		return true;
	if (row->kind != TASK_THREAD || tasks->grouping == TASKS_BY_CGROUP)
		return false;
	snprintf(ids, sizeof ids, "%d/%d", row->pid, number_of(tasks, line, TASKS_ID));
	return table_text_matches(ids, find) ||
	       table_text_matches(task_table_text(&tasks->latest, row->name), find) ||
	       table_text_matches(task_table_text(&tasks->latest, row->user), find) ||
	       table_text_matches(task_table_text(&tasks->latest, row->cgroup), find);
}

static uint64_t identity_of(void *owner, int item)
{
	const struct tasks_view *tasks = owner;
	const struct task_line *line = tasks_line(tasks, item);
	uint64_t hash = tasks->grouping == TASKS_BY_CGROUP ? 0 : (uint64_t)number_of(tasks, line, TASKS_ID);

	for (const char *letter = line->name; *letter; letter++)
		hash = hash * 1000003 + (unsigned char)*letter;
	return hash;
}

const struct table_source tasks_source = { cell_of, key_of, text_of, matches, identity_of };
