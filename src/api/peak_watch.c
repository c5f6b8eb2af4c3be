#include "api/peak_watch.h"

#include <string.h>

/* Over less time than this, the jitter of the reads could pass for traffic above the peak. */
#define TELLING_NS NS_PER_MS

int peak_watch_start(struct peak_watch *watch, const struct machine *machine, const struct plan *plan,
		     struct pcmtop_error *error)
{
	if (!plan_has(plan, METRIC_PEAK_SHARE))
		return 0;
	watch->frame = frame_new(machine, plan);
	watch->earlier = snapshot_new(plan);
	return watch->frame && watch->earlier ? 0 : error_no_memory(error);
}

void peak_watch_stop(struct peak_watch *watch)
{
	frame_free(watch->frame);
	free(watch->earlier);
}

void peak_watch_see(struct peak_watch *watch, struct sampler *sampler, const struct snapshot *snapshot)
{
	if (!watch->frame || snapshot->flags & SNAPSHOT_PAST_PEAK)
		return;
	if (watch->has_earlier) {
		if (snapshot->clocks.monotonic_ns - watch->earlier->clocks.monotonic_ns < TELLING_NS)
			return;
		frame_compute(watch->frame, watch->earlier, snapshot);
		if (sheet_total(frame_sheet(watch->frame), METRIC_PEAK_SHARE).missing == REASON_PAST_PEAK)
			sampler_withdraw_peak(sampler);
	}
	memcpy(watch->earlier, snapshot, snapshot_size(sampler_plan(sampler)));
	watch->has_earlier = true;
}
