/* The steps from two snapshots to a sheet, in their order. */
#include "frame/state.h"

/* The two clocks are read one after the other, so their gap always wavers a little. */
#define SUSPEND_NS (500 * NS_PER_MS)

static double elapsed_ns(int64_t before, int64_t after)
{
	return (double)(int64_t)((uint64_t)after - (uint64_t)before);
}

static void lack_new_cpu(struct frame *frame, const struct place *cpu)
{
	FOR_EACH_COLUMN(column, frame) {
		struct tally *tally = frame_tally(frame, cpu, column->id);

		if (column->leaf == SCOPE_CPU && !tally->marks)
			tally_lack(tally, REASON_NEW_CPU);
	}
}

static void start_interval(struct frame *frame, const struct snapshot *before, const struct snapshot *after)
{
	double awake_ns = elapsed_ns(before->clocks.monotonic_ns, after->clocks.monotonic_ns);
	struct sheet *sheet = &frame->sheet;

	sheet->clocks = after->clocks;
	sheet->flags = after->flags;
	sheet->seconds = awake_ns > 0 ? awake_ns / NS_PER_S : 0;
	sheet->tasks = NULL;
	frame->fault = REASON_NONE;
	if (awake_ns <= 0)
		frame->fault = REASON_IMPLAUSIBLE;
	else if (elapsed_ns(before->clocks.boottime_ns, after->clocks.boottime_ns) > awake_ns + SUSPEND_NS)
		frame->fault = REASON_SUSPENDED;
	for (int i = 0; i < frame->n_changing; i++)
		sheet->tallies[frame->changing[i]] = frame->blank[frame->changing[i]];
}

void frame_compute(struct frame *frame, const struct snapshot *before, const struct snapshot *after)
{
	start_interval(frame, before, after);
	frame_add_groups(frame, before, after);
	if (after->flags & SNAPSHOT_NEW_CPU)
		FOR_EACH_PLACE(cpu, frame->plan, SCOPE_CPU)
			if (plan_lacks_cpu(frame->plan, frame->machine, cpu->index))
				lack_new_cpu(frame, cpu);
	check_parts(frame);
	derive_parts(frame);
	frame_add_sockets(frame);
	derive_sockets(frame);
	frame_add_system(frame);
	check_totals(frame);
}

struct sheet *frame_sheet(struct frame *frame)
{
	return &frame->sheet;
}
