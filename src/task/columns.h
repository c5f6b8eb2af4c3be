/* Which figures tasks have, and how people read them. */
#ifndef PCMTOP_TASK_COLUMNS_H
#define PCMTOP_TASK_COLUMNS_H

#include "model/task_table.h"
#include "present/display.h"

/* Every table has these; its further metrics follow. */
enum task_column {
	TASK_CPU_SHARE,
	TASK_LOST, /* cycles a second, to misses in L2 and L3 together */
	TASK_IPC,
	TASK_L2_LOSS,
	TASK_L3_LOSS,
	TASK_MAIN_COLUMNS
};

#define TASK_FIRST_METRIC TASK_IPC
#define TASK_COLUMN_LIMIT (TASK_FIRST_METRIC + TASK_METRIC_LIMIT)

/* Whether this is the group that is read at each switch: the one that gives a core type its IPC. */
bool task_columns_is_headline(const struct plan *plan, const struct shape *shape);

/* Sets a table's metrics: the main ones, the user's events, then whatever else the headline groups give. */
void task_columns_choose(const struct plan *plan, struct task_table *table);

int task_column_count(const struct task_table *table);

/* METRIC_NONE for TASK_LOST, which only tasks have. */
enum metric_id task_column_id(const struct task_table *table, int column);
const struct metric *task_column_metric(const struct plan *plan, const struct task_table *table, int column);

/* A CPU share has a decimal here: most tasks use less than 1%. */
struct display_format task_column_format(const struct metric *metric);

#endif
