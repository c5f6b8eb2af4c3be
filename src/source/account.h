/*
 * The kernel's own account of the CPU time of a process and its descendants, as a check on their counters.
 * Counters can miss work in several ways: the kernel takes them from a set-uid program, and a thread may slip
 * past while they are opened. Whatever the way, they then run for less time than the kernel has charged.
 */
#ifndef PCMTOP_SOURCE_ACCOUNT_H
#define PCMTOP_SOURCE_ACCOUNT_H

#include "source/census.h"

struct account {
	struct census census;
	int n_members;
	struct task_stat *members; /* as they were at the last check */
	bool is_of_children; /* the first member is pcmtop itself, whose own time is no part of it */
	int64_t next_check_ns; /* 0 before the first */
	uint64_t counted_ns; /* since the last check */
	double unseen_share; /* at the last check */
};

/* Of a process. The census must have every process. */
void account_open_process(struct account *account, int pid);

/* Of our one child. Once it has ended, its time is among that of the children that we have waited for. */
void account_open_command(struct account *account, int pid);
void account_close(struct account *account);

/*
 * Takes the time for which the counters have run since the last call. Returns the share of the kernel's time
 * that they lack, or 0 if they lack little. Between checks, which are spaced to be cheap, the last result
 * stands.
 */
double account_check(struct account *account, uint64_t counted_ns, int64_t now_ns);

#endif
