/* A table's rows, added up to lines for people: processes, threads or cgroups. */
#ifndef PCMTOP_TASK_SUMMARY_H
#define PCMTOP_TASK_SUMMARY_H

#include "task/columns.h"

enum task_grouping {
	TASKS_BY_PROCESS,
	TASKS_BY_THREAD,
	TASKS_BY_CGROUP,
	TASKS_TOGETHER
};

struct task_query {
	enum task_grouping grouping;
	/* Unless NULL, only the rows that it accepts count. */
	bool (*accepts)(const struct task_table *table, const struct task_row *row, const void *context);
	const void *context;
};

struct task_line {
	const struct task_row *row; /* one of its rows, on the CPU where it ran longest */
	const char *name; /* of the process, thread or cgroup; or what a row of another kind stands for */
	int n_processes, n_threads;
	struct cell cells[TASK_COLUMN_LIMIT];
};

/* A zeroed one is empty. It keeps its memory, and points into the table. */
struct task_summary {
	int n_lines;
	struct task_line *lines;
	struct buffer order, memory;
};

/*
 * The busiest come first, and the idle last. Rows of each other kind make one line. The frame gives only the
 * machine and the plan. False without memory.
 */
bool task_summary_make(struct task_summary *summary, const struct task_table *table,
		       const struct frame *frame, const struct task_query *query);
void task_summary_free(struct task_summary *summary);

#endif
