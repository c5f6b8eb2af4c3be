/* An interval's task table in a recording. */
#ifndef PCMTOP_STORE_TASKS_H
#define PCMTOP_STORE_TASKS_H

#include "model/task_table.h"
#include "store/coder.h"
#include "store/header.h"

/* Both fail through the coder, for a table that outputs could not rely on. */
void tasks_write(struct coder *coder, const struct header *header, const struct task_table *table);
void tasks_read(struct coder *coder, const struct header *header, struct task_table *table);

#endif
