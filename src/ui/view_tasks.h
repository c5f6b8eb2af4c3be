/* The state of the Tasks view, shared by the files that make it up. */
#ifndef PCMTOP_UI_VIEW_TASKS_H
#define PCMTOP_UI_VIEW_TASKS_H

#include "model/task_sheet.h"
#include "ui/ui.h"

/* Columns of text. The others have their metric's id. */
enum {
	TASKS_ID = -1,
	TASKS_USER = -2,
	TASKS_NAME = -3,
	TASKS_CGROUP = -4,
	TASKS_PLACE = -5,
	TASKS_COUNT = -6,
};

struct tasks_view {
	struct view view;
	struct table table;
	struct task_table latest;
	bool has_sample, has_tasks;
	struct pcmtop_error failure; /* code 0 unless tasks cannot be followed */

	enum scope top; /* what is listed while nothing is opened */
	bool in_cgroup;
	char cgroup[TASK_CGROUP_SIZE];
	int pid; /* of the opened process, or 0 */
	char remark[256];

	enum scope grouping; /* of `lines` */
	struct task_sheet total, lines; /* the fixed row, and the rest */
};

/* view_tasks_rows.c */
extern const struct table_source tasks_source;

/* Lays out the columns for the grouping, and keeps the sort column if it is still there. */
void tasks_set_columns(struct tasks_view *tasks);
void tasks_sort_by(struct tasks_view *tasks, int id);
const struct task_place *tasks_line(const struct tasks_view *tasks, int item);

#endif
