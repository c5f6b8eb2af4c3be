/* Which figures tasks have. */
#ifndef PCMTOP_TASK_COLUMNS_H
#define PCMTOP_TASK_COLUMNS_H

#include "model/plan.h"
#include "model/task_table.h"

/* Whether this is the group that is read at each switch: the one that gives a core type its IPC. */
bool task_columns_is_headline(const struct plan *plan, const struct shape *shape);

/* Sets a table's metrics: the main ones, the user's events, then whatever else the headline groups give. */
void task_columns_choose(const struct plan *plan, struct task_table *table);

#endif
