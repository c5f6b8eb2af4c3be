/*
 * What ran in one interval. A row is one thread on one CPU, so rows add up to threads, processes, cgroups or
 * one CPU. The table needs nothing but its machine and plan to be shown: a replay has no /proc.
 */
#ifndef PCMTOP_MODEL_TASK_TABLE_H
#define PCMTOP_MODEL_TASK_TABLE_H

#include <stdlib.h>

#include "base/buffer.h"
#include "model/cell.h"

#define TASK_METRIC_LIMIT 32 /* more than the events of one group can give */
#define TASK_ROW_LIMIT 131072
#define TASK_NOTE_SIZE 160
#define TASK_NAME_SIZE 64
#define TASK_CGROUP_SIZE 1024

/* Recordings hold the numbers of kinds and flags: add to them, and never renumber. */
enum task_kind {
	TASK_THREAD = 0,
	TASK_UNATTRIBUTED = 1, /* what could not be given to one thread for certain */
	TASK_IDLE = 2, /* the idle loop, and the interrupts that it took */
	TASK_FOREIGN = 3, /* idle or outside our PID namespace: the kernel calls both process 0 */
	TASK_KINDS
};

enum task_flag {
	TASK_ENDED = 1 << 0, /* the process has exited, or has become another program */
	TASK_INHERITED = 1 << 1, /* it ended before it could be looked up: user and cgroup are its parent's */
};

struct task_row {
	uint8_t kind; /* enum task_kind. Ids and texts are 0 except for TASK_THREAD. */
	uint8_t flags; /* enum task_flag */
	int32_t cpu; /* an index in the machine */
	int32_t pid, tid;
	uint32_t process_serial, thread_serial; /* unlike ids, never shared by two tasks of one table */
	uint32_t name, thread_name, user, cgroup; /* offsets in the table's text; 0 is "", for unknown */
	double seconds; /* on this CPU */
	double spanned_seconds; /* that its counts come from. They differ only for the unattributed row. */
	double counted_seconds; /* the part of those that the counters ran in */

	/* For each of the table's metrics. A rate's numerator is an amount, and its denominator unused. */
	struct pair pairs[TASK_METRIC_LIMIT];
	uint8_t marks[TASK_METRIC_LIMIT]; /* enum mark */
	uint8_t missing[TASK_METRIC_LIMIT]; /* enum reason */
};

/* A zeroed table is an empty one. */
struct task_table {
	double seconds; /* the frame's, or less if sampling began within the interval */
	uint64_t switches; /* that were seen */
	uint64_t lost_records;
	int32_t stopped_cpus; /* on which sampling has stopped; what they did is unattributed */
	char note[TASK_NOTE_SIZE]; /* why sampling stopped or fell short, as a printable clause; or "" */

	int n_metrics;
	enum metric_id metrics[TASK_METRIC_LIMIT]; /* of the plan */

	int n_rows, row_capacity;
	struct task_row *rows;
	struct buffer text; /* printable strings, each with its NUL; if there are any, the first is "" */
};

void task_table_free(struct task_table *table);

/* Empties it, and keeps its memory. */
void task_table_clear(struct task_table *table);

/* Appends a zeroed row. NULL without memory, or past TASK_ROW_LIMIT. Earlier rows may move. */
struct task_row *task_table_add_row(struct task_table *table);

/* Appends a string, made printable, and returns its offset; 0 for "" or without memory. */
uint32_t task_table_add_text(struct task_table *table, const char *text);

/* "" for an offset outside the text. */
const char *task_table_text(const struct task_table *table, uint32_t offset);

/* Reuses the memory of `to`. Without memory it returns false, and `to` is empty. */
bool task_table_copy(struct task_table *to, const struct task_table *from);

#endif
