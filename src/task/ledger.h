/*
 * Shares out each CPU's time and counts among the tasks that ran there. Time goes by the switch records. The
 * counts between two readings go to a task only if no other can have run between them.
 */
#ifndef PCMTOP_TASK_LEDGER_H
#define PCMTOP_TASK_LEDGER_H

#include "model/sheet.h"
#include "task/registry.h"

/* Where an interval ends on one CPU. */
struct task_cut {
	int64_t earliest_ns, latest_ns; /* the group was read between these */
	const struct task_reading *reading; /* NULL without counters */
};

struct task_ledger;

/* `zero_kind` is what process 0 stands for: TASK_IDLE or TASK_FOREIGN. */
struct task_ledger *task_ledger_new(int n_cpus, struct task_registry *registry, enum task_kind zero_kind);
void task_ledger_free(struct task_ledger *ledger);

/*
 * A CPU's records start here. With a shape, `reading` is its group's state at the moment that the sampling
 * event joined; that event's times, which are the ones in samples, start from 0.
 */
void task_ledger_begin(struct task_ledger *ledger, int cpu, const struct shape *shape,
		       const struct task_reading *reading, int64_t time_ns);

/* Whether a CPU's next record belongs before the cut. */
bool task_ledger_is_due(const struct task_ledger *ledger, int cpu, const struct task_record *record,
			const struct task_cut *cut);
void task_ledger_enter(struct task_ledger *ledger, int cpu, const struct task_record *record);

/* Records are missing from here on, until one comes. */
void task_ledger_lose_track(struct task_ledger *ledger, int cpu);
bool task_ledger_knows_task(const struct task_ledger *ledger, int cpu);

/* Since task_ledger_begin, with a guess at those in lost records. */
uint64_t task_ledger_switches(const struct task_ledger *ledger, int cpu);

void task_ledger_cut(struct task_ledger *ledger, int cpu, const struct task_cut *cut);

/*
 * After the cuts, adds the interval to a table that has its seconds and metrics. The sheet is of the same
 * interval: what it finds missing on a CPU is missing for that CPU's tasks.
 */
void task_ledger_report(struct task_ledger *ledger, const struct sheet *sheet, struct task_table *table);

/* Starts the next interval. */
void task_ledger_clear(struct task_ledger *ledger);

#endif
