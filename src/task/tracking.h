/* Following tasks on a live machine. */
#ifndef PCMTOP_TASK_TRACKING_H
#define PCMTOP_TASK_TRACKING_H

#include "model/sheet.h"
#include "source/sampler.h"

struct event_base;
struct tracking;

/* All of it must outlive the tracking. */
struct tracking_setup {
	struct host *host;
	const struct machine *machine;
	struct sampler *sampler;
	struct event_base *loop;
};

/* It may be called between samples. `latest` tells which groups are counting. NULL with an error. */
struct tracking *tracking_start(const struct tracking_setup *setup, const struct snapshot *latest,
				struct pcmtop_error *error);
void tracking_stop(struct tracking *tracking);

/* What came before a run's baseline is no part of its first interval. */
void tracking_skip_to(struct tracking *tracking, const struct snapshot *baseline);

/* Ends the interval at a snapshot. The sooner after it was taken, the less is unattributed. */
void tracking_cut(struct tracking *tracking, const struct snapshot *snapshot);

/* Once the sheet has that interval's figures. The table is valid until the next call. */
const struct task_table *tracking_report(struct tracking *tracking, const struct sheet *sheet,
					 const struct snapshot *snapshot);

#endif
