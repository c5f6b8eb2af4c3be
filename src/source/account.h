/*
 * The kernel's own account of the CPU time of a process and its descendants, as a check on their counters.
 * Counters can miss work in several ways: the kernel takes them from a set-uid program, and a thread may slip
 * past while they are opened. Whatever the way, they then run for less time than the kernel has charged.
 */
#ifndef PCMTOP_SOURCE_ACCOUNT_H
#define PCMTOP_SOURCE_ACCOUNT_H

#include "source/census.h"

/* Sums over all checks so far. */
struct account_totals {
	uint64_t counted_ns;
	uint64_t unseen_ns; /* from the checks that found much of it */
	uint64_t verdicts; /* the checks that could tell either way */
};

struct account {
	struct census census;
	int n_members;
	struct task_stat *members; /* as they were at the last check */
	int root; /* the member from which the others descend */
	bool is_of_children; /* the root is pcmtop itself, whose own time is no part of it */
	bool has_baseline;
	bool was_brief; /* the last sample */
	int64_t sampled_ns, checked_ns; /* when the last sample and the last check were */
	uint64_t counted_ns; /* since the last check */
	int64_t owed_ticks; /* of members that had ended by the last check, and that no parent had yet */
	double unseen_share; /* at the last check */
	struct account_totals totals;
};

/* Of a process. The census must have every process. */
void account_open_process(struct account *account, int pid);

/* Of our one child. Once it has ended, its time is among that of the children that we have waited for. */
void account_open_command(struct account *account, int pid);
void account_close(struct account *account);

/*
 * Takes the time for which the counters have run since the last call. Returns the share of the kernel's time
 * that they lack, or 0 if they lack little. In a run of very brief samples only some are checked, and the
 * last result stands for the others.
 */
double account_check(struct account *account, uint64_t counted_ns, int64_t now_ns);

/* The same share for the time between two totals. They must be at least one verdict apart. */
double account_unseen_between(const struct account_totals *before, const struct account_totals *after);

/* A snapshot's flags, with this share in them. */
uint64_t account_flags(uint64_t flags, double unseen_share);

#endif
