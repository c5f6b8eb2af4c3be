/* A sheet whose places are the threads, processes or cgroups of one interval. */
#ifndef PCMTOP_MODEL_TASK_SHEET_H
#define PCMTOP_MODEL_TASK_SHEET_H

#include "model/sheet.h"
#include "model/task_table.h"

struct task_query {
	enum scope scope; /* one of the scopes of tasks; or SCOPE_SYSTEM, for one place that has them all */
	/* Unless NULL, only the rows that it accepts count. */
	bool (*accepts)(const struct task_table *table, const struct task_row *row, const void *context);
	const void *context;
};

struct task_place {
	struct place place; /* its name is the task's, or says what a row of another kind stands for */
	const struct task_row *row; /* one of its rows, on the CPU where it ran longest */
	int n_processes, n_threads;
	double seconds; /* on all CPUs */
};

/* Start with zeros. It keeps its memory from one interval to the next, and points into the table. */
struct task_sheet {
	struct sheet sheet; /* sheet_offers does not apply to it */
	int n_places;
	struct task_place *places; /* the busiest first, and the idle last */
	struct buffer order, place_memory, tally_memory;
};

/* The columns that every task sheet starts with, ending in METRIC_NONE. The user's events follow. */
extern const enum metric_id task_main_metrics[];

/* Rows that are no thread's make one place for each kind. False without memory. */
bool task_sheet_make(struct task_sheet *tasks, const struct task_table *table, const struct sheet *whole,
		     const struct task_query *query);
void task_sheet_free(struct task_sheet *tasks);

#endif
