#include "output/text_tasks.h"

#include <string.h>

#include "present/display.h"

#define NUMBER_WIDTH 7
#define USER_WIDTH 9

/* The main columns, and the user's events. */
static bool is_listed(const struct column *column)
{
	for (const enum metric_id *id = task_main_metrics; *id; id++)
		if (*id == column->id)
			return true;
	return column->metric->is_event;
}

static int width_of(const struct column *column)
{
	int heading = (int)strlen(column->metric->heading);

	return heading > NUMBER_WIDTH ? heading : NUMBER_WIDTH;
}

static const char *or_dash(const char *text)
{
	return *text ? text : "-";
}

static void put_headings(struct buffer *out, const struct sheet *sheet, const char *time)
{
	buffer_printf(out, "\n%s %7s %-*s", time, "PID", USER_WIDTH, "USER");
	FOR_EACH_IN(column, &sheet->columns[0], sheet->n_columns)
		if (is_listed(column))
			buffer_printf(out, " %*s ", width_of(column), column->metric->heading);
	buffer_printf(out, " %-15s CGROUP\n", "NAME");
}

static void put_figures(struct buffer *out, const struct sheet *sheet, const struct place *place)
{
	FOR_EACH_IN(column, &sheet->columns[0], sheet->n_columns) {
		struct display_format format = display_task_format(column->metric);
		struct cell cell = sheet_cell(sheet, place, column->id);
		char value[DISPLAY_SIZE];

		if (!is_listed(column))
			continue;
		display_cell(value, &format, &cell);
		buffer_printf(out, " %*s%c", width_of(column), value, display_suffix(&cell));
	}
}

static void put_process(struct buffer *out, const struct task_table *table, const struct sheet *sheet,
			const struct task_place *process)
{
	const struct task_row *row = process->row;
	const char *guess = row->flags & TASK_INHERITED ? "~" : "";

	if (row->kind != TASK_THREAD) {
		buffer_printf(out, " %7s %-*s", "-", USER_WIDTH, "-");
		put_figures(out, sheet, &process->place);
		buffer_printf(out, " (%s)\n", process->place.name);
		return;
	}
	buffer_printf(out, " %7d %s%-*s", row->pid, guess, USER_WIDTH - (int)strlen(guess),
		      or_dash(task_table_text(table, row->user)));
	put_figures(out, sheet, &process->place);
	buffer_printf(out, " %-15s %s%s\n", or_dash(process->place.name), guess,
		      or_dash(task_table_text(table, row->cgroup)));
}

void text_put_tasks(struct buffer *out, struct task_sheet *tasks, const struct sheet *sheet, const char *time)
{
	const struct task_query query = { .scope = SCOPE_PROCESS };

	out->failed |= !task_sheet_make(tasks, sheet->tasks, sheet, &query);
	put_headings(out, &tasks->sheet, time);
	FOR_EACH_IN(process, tasks->places, tasks->n_places) {
		if (process->row->kind == TASK_IDLE)
			continue;
		buffer_text(out, time);
		put_process(out, sheet->tasks, &tasks->sheet, process);
	}
	if (sheet->tasks->note[0])
		buffer_printf(out, "%s Note: %s\n", time, sheet->tasks->note);
}
