/* The Tasks view's columns, and what is in them. */
#include <math.h>
#include <stdio.h>
#include <string.h>

#include "ui/scale.h"
#include "ui/view_tasks.h"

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

static void add_figure(struct tasks_view *tasks, enum metric_id id, int priority)
{
	const struct plan *plan = tasks->view.ui->plan;
	const struct metric *metric = plan_metric(plan, id);

	if (id != METRIC_CPU_SHARE && id != METRIC_IPC && !plan_has(plan, id))
		return;
	add_count(tasks, id, metric->heading, figure_width(tasks, metric), priority);
	/* The CPU share comes from the context switches, so what the plan says of that metric does not apply.
	 */
	if (id == METRIC_CPU_SHARE)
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
	int sorted = table->n_columns ? table->columns[table->sort].id : METRIC_CPU_SHARE;

	table->n_columns = 0;
	if (tasks->grouping == SCOPE_CGROUP) {
		add_text(tasks, TASKS_NAME, "CGROUP", 20, 72, 0);
		add_count(tasks, TASKS_COUNT, "PROCS", 5, 7);
	} else {
		add_text(tasks, TASKS_NAME, "NAME", 15, 0, 0);
		add_count(tasks, TASKS_ID, tasks->grouping == SCOPE_THREAD ? "TID" : "PID", 7, 2);
		add_text(tasks, TASKS_USER, "USER", 8, 0, 7);
	}
	add_figure(tasks, METRIC_CPU_SHARE, 1);
	add_figure(tasks, METRIC_IPC, 3);
	add_figure(tasks, METRIC_L2_LOSS, 8);
	add_figure(tasks, METRIC_L3_LOSS, 4);
	add_figure(tasks, METRIC_LOST_CYCLES, 5);
	FOR_EACH_IN(column, &tasks->lines.sheet.columns[0], tasks->lines.sheet.n_columns)
		if (column->metric->is_event)
			add_figure(tasks, column->id, 2);
	if (tasks->grouping != SCOPE_CGROUP)
		add_count(tasks, TASKS_PLACE, "ON", 3, tasks->pid ? 6 : PRIORITY_LUXURY);
	if (tasks->grouping != SCOPE_CGROUP && !tasks->pid)
		add_text(tasks, TASKS_CGROUP, "CGROUP", 10, 60, 9);
	table->sort = position_of(table, sorted);
	if (table->sort < 0)
		tasks_sort_by(tasks, METRIC_CPU_SHARE);
}

const struct task_place *tasks_line(const struct tasks_view *tasks, int item)
{
	return item < tasks->table.n_fixed ? tasks->total.places :
					     &tasks->lines.places[item - tasks->table.n_fixed];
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
	const struct task_place *line = tasks_line(tasks, item);

	if (column->id == TASKS_NAME)
		return line->place.name;
	if (column->id == TASKS_USER)
		return task_table_text(&tasks->latest, line->row->user);
	return column->id == TASKS_CGROUP ? leaf_of(task_table_text(&tasks->latest, line->row->cgroup)) :
					    NULL;
}

static int number_of(const struct tasks_view *tasks, const struct task_place *line, int id)
{
	if (id == TASKS_COUNT)
		return line->n_processes;
	if (id == TASKS_PLACE)
		return tasks->view.ui->machine->ids[SCOPE_CPU][line->row->cpu];
	return line->place.number;
}

static struct cell figure_of(const struct tasks_view *tasks, int item, enum metric_id id)
{
	const struct task_sheet *owner = item < tasks->table.n_fixed ? &tasks->total : &tasks->lines;

	return sheet_cell(&owner->sheet, &tasks_line(tasks, item)->place, id);
}

/* Such a ratio is dimmed, and sorts last. */
static bool is_cold_ratio(const struct tasks_view *tasks, int item, enum metric_id id)
{
	return plan_metric(tasks->view.ui->plan, id)->of_cycles &&
	       figure_of(tasks, item, METRIC_CPU_SHARE).value < QUIET_SHARE;
}

static void put_figure(struct tasks_view *tasks, int item, enum metric_id id, struct table_cell *cell)
{
	struct ui *ui = tasks->view.ui;
	const struct metric *metric = plan_metric(ui->plan, id);
	struct display_format format = display_task_format(metric);
	struct cell figure = figure_of(tasks, item, id);

	if (is_cold_ratio(tasks, item, id))
		cell->style = STYLE_DIM;
	else if (id == METRIC_L3_LOSS && figure.value >= HIGH_LOSS && cell->style == STYLE_PLAIN)
		cell->style = scale_severity(id, figure.value);
	ui_format(ui, &format, &figure, cell);
	/* The headline gives the plan's notice, and the table's note says why counts are unattributed. */
	if (tasks_line(tasks, item)->row->kind == TASK_THREAD && !ui->plan->notice.code)
		ui_note_missing(ui, metric->heading, figure.missing);
}

static void put_label(struct tasks_view *tasks, int item, const struct table_column *column,
		      struct table_cell *cell)
{
	const struct task_place *line = tasks_line(tasks, item);
	const char *text = text_of(tasks, item, column);

	if (!text)
		snprintf(cell->digits, sizeof cell->digits, "%d", number_of(tasks, line, column->id));
	else if (column->id != TASKS_NAME && line->row->flags & TASK_INHERITED)
		snprintf(cell->digits, sizeof cell->digits, "~%s", text);
	else
		cell->text = *text ? text : "-";
	if (line->row->flags & TASK_ENDED && tasks->grouping != SCOPE_CGROUP)
		cell->style = STYLE_DIM;
}

static void cell_of(void *owner, int item, const struct table_column *column, struct table_cell *cell)
{
	struct tasks_view *tasks = owner;
	const struct task_place *line = tasks_line(tasks, item);

	cell->style = item < tasks->table.n_fixed ? STYLE_BOLD : STYLE_PLAIN;
	if (column->id >= 0) {
		put_figure(tasks, item, column->id, cell);
	} else if (item >= tasks->table.n_fixed && line->row->kind == TASK_THREAD) {
		put_label(tasks, item, column, cell);
	} else if (column->id == TASKS_NAME) {
		cell->text = line->place.name;
		cell->style = STYLE_LABEL;
	}
}

static double key_of(void *owner, int item, const struct table_column *column)
{
	const struct tasks_view *tasks = owner;
	const struct task_place *line = tasks_line(tasks, item);
	struct cell figure;

	if (line->row->kind >= (column->id < 0 ? TASK_UNATTRIBUTED : TASK_IDLE))
		return NAN;
	if (column->id < 0)
		return column->kind == COLUMN_TEXT ? 0 : number_of(tasks, line, column->id);
	figure = figure_of(tasks, item, column->id);
	return figure.missing || is_cold_ratio(tasks, item, column->id) ? NAN : figure.value;
}

static bool matches(void *owner, int item, const char *find)
{
	const struct tasks_view *tasks = owner;
	const struct task_place *line = tasks_line(tasks, item);
	const struct task_row *row = line->row;
	char ids[32];

	if (!*find || table_text_matches(line->place.name, find))
		return true;
	if (row->kind != TASK_THREAD || tasks->grouping == SCOPE_CGROUP)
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
	const struct task_place *line = tasks_line(tasks, item);
	uint64_t hash = tasks->grouping == SCOPE_CGROUP ? 0 : (uint64_t)number_of(tasks, line, TASKS_ID);

	for (const char *letter = line->place.name; *letter; letter++)
		hash = hash * 1000003 + (unsigned char)*letter;
	return hash;
}

const struct table_source tasks_source = {
	.cell = cell_of, .key = key_of, .key_text = text_of, .matches = matches, .identity = identity_of
};
