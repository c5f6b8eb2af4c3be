/* What the kernel allows, why it refuses, and the smallest fix. */
#ifndef PCMTOP_SOURCE_ACCESS_H
#define PCMTOP_SOURCE_ACCESS_H

#include "discover/catalog.h"

/* Tries a software event, which exists without counters. Fails only for a target that is not there. */
int access_probe(struct catalog *catalog, int cgroup_handle, struct pcmtop_error *error);

/* The errno with which the kernel refuses to count on that CPU, or with -1 to count our own process; else 0.
 */
int access_refusal(struct host *host, int cpu_id);

/* Explains an errno of perf_event_open that means refusal. `for_tasks`: one's own processes would have been
 * enough. */
void access_explain(struct host *host, int code, bool for_tasks, struct pcmtop_error *error);

/* Sets the plan's `notice` and `denied`. */
void access_set_notice(const struct catalog *catalog, struct plan *plan);

int access_out_of_descriptors(const struct plan *plan, int code, struct pcmtop_error *error);

#endif
