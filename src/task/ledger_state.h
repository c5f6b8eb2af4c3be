/* The inside of a ledger, shared by the files that make it up. */
#ifndef PCMTOP_TASK_LEDGER_STATE_H
#define PCMTOP_TASK_LEDGER_STATE_H

#include "model/formula.h"
#include "task/ledger.h"

#define CPU_BUCKETS 64

/* One thread on one CPU. Accounts refer to each other by index; 0 is none. */
struct account {
	int next; /* in its bucket */
	int cpu;
	enum task_kind kind;
	struct task_identity *thread, *process;
	double time_ns;
	double covered_ns; /* the time that `counts` stand for */
	double counted_ns; /* the part of that in which the group ran */
	double counts[FORMULA_VALUES];
};

struct track {
	const struct shape *shape; /* NULL without counters */
	struct task_id current;
	bool blind; /* records are missing since `time_ns` */
	bool mixed; /* more than one task may have run since `reading` */
	bool leaving; /* the last record had the counts of a switch */
	int64_t opened_ns, time_ns, reading_ns; /* the interval's start, the last charge, and `reading` */
	struct task_reading reading;
	uint64_t joined_enabled_ns, joined_running_ns, switches;
	int buckets[CPU_BUCKETS];
};

struct task_ledger {
	struct task_registry *registry;
	enum task_kind zero_kind;
	int n_cpus, n_accounts, capacity;
	struct account *accounts; /* none; then each CPU's special ones; then threads */
	uint64_t switches, lost_records;
	bool lossy, overflowed, multiplexed; /* causes of unattributed work */
	struct track tracks[];
};

#endif
