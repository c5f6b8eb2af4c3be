/* Opening one group of counters. */
#ifndef PCMTOP_SOURCE_COUNTERS_H
#define PCMTOP_SOURCE_COUNTERS_H

#include "host/host.h"
#include "model/plan.h"

#define NO_HANDLE (-1)

/* perf_event_open's choice of what to count. */
struct subject {
	int pid, cpu_id;
	unsigned long flags;
	bool inherit, start_at_exec;
	bool user_only, host_only;
};

/* For one of the threads of a plan's target. */
struct subject counters_thread_subject(const struct plan *plan, const struct shape *shape, int thread);

/*
 * Opens events as one stopped group. Returns 0; or -errno with nothing left open, and the index of the event
 * that failed in `failed_at`. `handles` has an entry for each event, the leader first.
 */
int counters_open(struct host *host, const struct counted_event *events, int n_events, uint32_t pmu_type,
		  const struct subject *subject, int *handles, int *failed_at);
void counters_close(struct host *host, int *handles, int n_events);

#endif
