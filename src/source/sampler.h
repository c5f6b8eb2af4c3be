/* Programs the counters once, and takes snapshots of them. One thread at a time may use a sampler. */
#ifndef PCMTOP_SOURCE_SAMPLER_H
#define PCMTOP_SOURCE_SAMPLER_H

#include "host/host.h"
#include "model/snapshot.h"

struct account_totals;
struct sampler;

/*
 * Plans, tries the plan briefly, opens it and starts what is wanted. The host and the machine must outlive
 * it. Absent or denied counters are no error: the plan then has what is left, and a notice.
 */
struct sampler *sampler_open(struct host *host, const struct machine *machine, const struct request *request,
			     struct pcmtop_error *error);
void sampler_close(struct sampler *sampler);

const struct plan *sampler_plan(const struct sampler *sampler);

/* One read for each running group. It cannot fail: what goes wrong is a group's status. It reopens what has
 * died. */
void sampler_take(struct sampler *sampler, struct snapshot *snapshot);

/* The kernel's account of the target's time, up to the last snapshot. See source/account.h. */
const struct account_totals *sampler_account(const struct sampler *sampler);

/* Counts these standby metrics from now on, multiplexing if it must, beside the wanted ones. NULL for none.
 */
void sampler_select(struct sampler *sampler, const struct metric_set *extra);

/* Tells later snapshots that traffic has exceeded the supposed peak. */
void sampler_withdraw_peak(struct sampler *sampler);

/* True once the process has ended, or the cgroup has been removed. */
bool sampler_target_gone(struct sampler *sampler);

/* The handle that leads a group, or -1 while it is closed. One further event may be added to it. */
int sampler_leader(const struct sampler *sampler, int group);

/* The plan that sysfs alone suggests, with nothing opened or tried. */
struct plan *plan_on_paper(struct host *host, const struct machine *machine, const struct request *request,
			   struct pcmtop_error *error);

#endif
