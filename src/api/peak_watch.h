/*
 * Withdraws peak_share for good once traffic has passed the supposed peak. It looks at snapshots as they are
 * taken, since the caller may never ask about the interval in which that happens.
 */
#ifndef PCMTOP_API_PEAK_WATCH_H
#define PCMTOP_API_PEAK_WATCH_H

#include "frame/frame.h"
#include "source/sampler.h"

/* All zero where the plan has no peak. */
struct peak_watch {
	struct frame *frame;
	struct snapshot *earlier;
	bool has_earlier;
};

/* Stop the watch even if this fails. */
int peak_watch_start(struct peak_watch *watch, const struct machine *machine, const struct plan *plan,
		     struct pcmtop_error *error);
void peak_watch_stop(struct peak_watch *watch);

/* Takes each snapshot of the sampler, in order. */
void peak_watch_see(struct peak_watch *watch, struct sampler *sampler, const struct snapshot *snapshot);

#endif
