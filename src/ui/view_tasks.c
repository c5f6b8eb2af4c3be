/* The Tasks view: what is listed, and the keys that go into it and out again. */
#include "ui/view_tasks.h"

#include <stdio.h>
#include <string.h>

#include "base/text.h"

static bool is_listed(const struct task_table *table, const struct task_row *row, const void *context)
{
	const struct tasks_view *tasks = context;
	const struct ui *ui = tasks->view.ui;

	if (row->kind == TASK_IDLE || (ui->focus->scope != SCOPE_SYSTEM &&
				       ui->machine->cpus[row->cpu].in[ui->focus->scope] != ui->focus->index))
		return false;
	if (tasks->pid)
		return row->pid == tasks->pid;
	return !tasks->in_cgroup ||
	       (row->kind == TASK_THREAD && strcmp(task_table_text(table, row->cgroup), tasks->cgroup) == 0);
}

static void write_remark(struct tasks_view *tasks)
{
	const struct ui *ui = tasks->view.ui;
	const char *place = ui->focus->scope == SCOPE_SYSTEM ? "" : ui->focus->name;
	char within[160] = "";

	if (tasks->pid)
		snprintf(within, sizeof within, "of process %d", tasks->pid);
	else if (tasks->in_cgroup)
		snprintf(within, sizeof within, "in %.150s",
			 *tasks->cgroup ? tasks->cgroup : "an unknown cgroup");
	snprintf(tasks->remark, sizeof tasks->remark, "%s%s%s that ran%s%s",
		 scope_types[tasks->grouping].plural, *within ? " " : "", within, *place ? " on " : "",
		 place);
	tasks->table.noun = tasks->remark;
	tasks->table.remark = *within || *place ? "Esc goes back" : NULL;
}

static void relist(struct tasks_view *tasks)
{
	const struct sheet *sheet = tasks->view.ui->layout;
	struct task_query query = { .scope = SCOPE_SYSTEM, .accepts = is_listed, .context = tasks };

	tasks->grouping = tasks->top;
	if (tasks->pid)
		tasks->grouping = SCOPE_THREAD;
	else if (tasks->in_cgroup)
		tasks->grouping = SCOPE_PROCESS;
	task_sheet_make(&tasks->total, &tasks->latest, sheet, &query);
	query.scope = tasks->grouping;
	if (!task_sheet_make(&tasks->lines, &tasks->latest, sheet, &query))
		ui_say(tasks->view.ui, "There is no memory left to list the tasks");
	tasks->table.n_fixed = tasks->total.n_places > 0;
	tasks->table.n_items = tasks->table.n_fixed + tasks->lines.n_places;
	tasks_set_columns(tasks);
	write_remark(tasks);
	table_invalidate(&tasks->table);
}

/* For when the rows have become different things. */
static void start_over(struct tasks_view *tasks)
{
	tasks->table.find[0] = '\0';
	relist(tasks);
	table_rewind(&tasks->table);
}

static bool open_tasks(struct view *view)
{
	struct tasks_view *tasks = (struct tasks_view *)view;

	tasks->table = (struct table){ .source = &tasks_source, .owner = tasks };
	view->table = &tasks->table;
	view->counts_nothing_more = true;
	tasks->top = SCOPE_PROCESS;
	relist(tasks);
	return true;
}

static void close_tasks(struct view *view)
{
	struct tasks_view *tasks = (struct tasks_view *)view;

	table_free(&tasks->table);
	task_sheet_free(&tasks->total);
	task_sheet_free(&tasks->lines);
	task_table_free(&tasks->latest);
}

static void enter(struct view *view)
{
	struct tasks_view *tasks = (struct tasks_view *)view;
	struct ui *ui = view->ui;
	struct pcmtop_error error;

	tasks->failure.code = 0;
	tasks->has_sample = false;
	task_table_clear(&tasks->latest);
	if (ui->focus->scope != SCOPE_SYSTEM) {
		tasks->pid = 0;
		tasks->in_cgroup = false;
	}
	start_over(tasks);
	if (ui->feed->follow_tasks(ui->feed, &error))
		tasks->failure = error;
}

static void leave(struct view *view)
{
	view->ui->feed->leave_tasks(view->ui->feed);
}

static void take_sample(struct view *view, const struct sheet *sheet)
{
	struct tasks_view *tasks = (struct tasks_view *)view;

	tasks->has_sample = true;
	tasks->has_tasks = sheet->tasks;
	if (!sheet->tasks)
		task_table_clear(&tasks->latest);
	else if (!task_table_copy(&tasks->latest, sheet->tasks))
		ui_say(view->ui, "There is no memory left to list the tasks");
	relist(tasks);
}

static void open_selected(struct tasks_view *tasks)
{
	int item = table_selected(&tasks->table);
	const struct task_place *line = item < 0 ? NULL : tasks_line(tasks, item);

	if (!line || line->row->kind != TASK_THREAD || tasks->pid)
		return;
	if (tasks->grouping == SCOPE_CGROUP) {
		tasks->in_cgroup = true;
		TEXT_COPY(tasks->cgroup, line->place.name);
	} else {
		tasks->pid = line->row->pid;
	}
	start_over(tasks);
}

static bool go_back(struct tasks_view *tasks)
{
	struct ui *ui = tasks->view.ui;

	if (!tasks->pid && !tasks->in_cgroup) {
		if (ui->focus->scope == SCOPE_SYSTEM)
			return false;
		ui_switch(ui, ui->origin, plan_system(ui->plan));
		return true;
	}
	if (tasks->pid)
		tasks->pid = 0;
	else
		tasks->in_cgroup = false;
	start_over(tasks);
	return true;
}

static void toggle_grouping(struct tasks_view *tasks, enum scope grouping)
{
	tasks->top = tasks->grouping == grouping && tasks->top == grouping ? SCOPE_PROCESS : grouping;
	tasks->pid = 0;
	tasks->in_cgroup = false;
	start_over(tasks);
}

static bool press(struct view *view, int key)
{
	struct tasks_view *tasks = (struct tasks_view *)view;

	if (key == PRESS_ESCAPE || key == PRESS_BACKSPACE)
		return !tasks->table.find[0] && go_back(tasks);
	if (key == PRESS_ENTER)
		open_selected(tasks);
	else if (key == 'g' || key == 'G' || key == 'H')
		toggle_grouping(tasks, key == 'H' ? SCOPE_THREAD : SCOPE_CGROUP);
	else if (key == 'P')
		tasks_sort_by(tasks, METRIC_CPU_SHARE);
	else if (key == 'M')
		tasks_sort_by(tasks, METRIC_LOST_CYCLES);
	else if (key == 'N')
		tasks_sort_by(tasks, TASKS_ID);
	else
		return false;
	return true;
}

/* Why there is no table to draw, or NULL. */
static const char *obstacle(const struct tasks_view *tasks)
{
	const struct ui *ui = tasks->view.ui;

	if (ui->now.is_live && ui->now.paused && (ui->now.in_history || !tasks->has_sample))
		return "The history holds no tasks. Space goes back to the present.";
	if (!tasks->has_sample)
		return "Sampling...";
	return tasks->has_tasks ? NULL :
				  "This sample was recorded without tasks. Record with -tasks to have them.";
}

static void write_note(struct tasks_view *tasks)
{
	struct ui *ui = tasks->view.ui;
	int item = tasks->table.has_cursor ? table_selected(&tasks->table) : -1;
	const struct task_row *row = item < 0 ? NULL : tasks_line(tasks, item)->row;

	if (tasks->latest.note[0])
		ui_note(ui, "Note: %s", tasks->latest.note);
	else if (row && row->kind == TASK_THREAD && tasks->grouping != SCOPE_CGROUP)
		ui_note(ui, "%s%s in %s", task_table_text(&tasks->latest, row->name),
			row->flags & TASK_ENDED ? " (ended)" : "",
			row->cgroup ? task_table_text(&tasks->latest, row->cgroup) : "an unknown cgroup");
	else if (!tasks->lines.n_places)
		ui_note(ui, "No %s", tasks->remark);
}

static void draw(struct view *view, struct area area)
{
	struct tasks_view *tasks = (struct tasks_view *)view;
	struct ui *ui = view->ui;
	char cause[sizeof tasks->failure.cause + 32];

	if (tasks->failure.code) {
		snprintf(cause, sizeof cause, "Tasks are missing: %s", tasks->failure.cause);
		ui_explain(ui, area, cause, tasks->failure.remedy);
	} else if (obstacle(tasks)) {
		canvas_wrap(&ui->canvas, area, 1, area.top + 1, STYLE_PLAIN, obstacle(tasks));
	} else {
		write_note(tasks);
		table_draw(&tasks->table, &ui->canvas, area);
	}
}

static const struct hint hints[] = {
	{ "s", "Sort", NULL },
	{ "g", "Cgroups", "Group by cgroup, or stop doing so" },
	{ "/", "Find", "Find rows by name, id, user or cgroup; Esc shows all again" },
	{ "Enter", "Open", "A cgroup's processes, or a process's threads; Esc goes back" },
	{ "H", NULL, "List the threads of all processes, or stop doing so" },
	{ "P M N", NULL, "Sort by CPU share, by cycles lost, by id" },
	{ NULL, NULL, NULL },
};

const struct view_type view_tasks = {
	.name = "Tasks",
	.about =
		"Who ran in the last interval. CPU is the share of one CPU; LOST is the cycles a second that "
		"L2LOSS and L3LOSS stand for; ON is the CPU that it used most. What cannot be given to one task "
		"for certain is unattributed. Tasks that have ended are dimmed, and ~ marks a user and cgroup "
		"taken from the parent. Context switches are sampled only while this view is up.",
	.hints = hints,
	.size = sizeof(struct tasks_view),
	.open = open_tasks,
	.close = close_tasks,
	.enter = enter,
	.leave = leave,
	.sample = take_sample,
	.draw = draw,
	.key = press,
};
