/* Figures that need more than one group. */
#include "frame/tally.h"

/* The scheduler counts in steps of 10 ms, so a shorter busy time is too coarse to divide by. */
#define LEAST_BUSY_S 0.05
#define MOST_GHZ 10

#define CYCLES_TO_L3 35 /* which a miss has spent before the L3 starts to time it */

static bool is_derived(const struct frame *frame, enum metric_id id)
{
	return frame->column_of[id] >= 0 && frame->columns[frame->column_of[id]].is_derived;
}

static enum scope leaf_of(const struct frame *frame, enum metric_id id)
{
	return frame->columns[frame->column_of[id]].leaf;
}

static void offer_clock(struct frame *frame)
{
	enum scope leaf = leaf_of(frame, METRIC_ACTIVE_GHZ);

	for (int index = 0; index < frame->machine->count[leaf]; index++) {
		const struct tally *cycles = frame_tally(frame, leaf, index, METRIC_CYCLES);

		if (cycles && cycles->marks)
			frame_tally(frame, leaf, index, METRIC_ACTIVE_GHZ)->marks =
				MARK_OFFERED | MARK_ESTIMATED;
	}
}

void derive_offers(struct frame *frame)
{
	if (is_derived(frame, METRIC_ACTIVE_GHZ))
		offer_clock(frame);
	for (int cpu = 0; frame->column_of[METRIC_C1] >= 0 && cpu < frame->machine->count[SCOPE_CPU]; cpu++)
		if (frame->plan->measured[cpu])
			frame_tally(frame, SCOPE_CPU, cpu, METRIC_C1)->marks = MARK_OFFERED;
	for (int socket = 0;
	     frame->column_of[METRIC_PACKAGE_C0] >= 0 && socket < frame->machine->count[SCOPE_SOCKET];
	     socket++)
		frame_tally(frame, SCOPE_SOCKET, socket, METRIC_PACKAGE_C0)->marks = MARK_OFFERED;
}

/* What is left of the time when the metric's inputs are taken away. */
static void derive_remainder(struct frame *frame, enum scope scope, int index, enum metric_id id)
{
	struct tally *rest = frame_tally(frame, scope, index, id);
	uint64_t counted = WHOLE;
	double left = 1;

	for (const enum metric_id *input = metric_inputs(id); rest->marks && *input; input++) {
		struct cell cell = frame_cell(frame, scope, index, *input);

		if (frame->column_of[*input] < 0)
			continue;
		if (cell.missing) {
			rest->parts = scope != SCOPE_CPU || frame->machine->cpus[index].online;
			rest->reason = cell.missing;
			return;
		}
		left -= cell.value;
		rest->marks |= cell.marks & MARK_SCALED;
		if (cell.coverage * WHOLE < (float)counted)
			counted = (uint64_t)(cell.coverage * WHOLE);
	}
	if (rest->marks)
		*rest = (struct tally){ left > 0 ? left * frame->seconds : 0,
					frame->seconds,
					counted,
					1,
					rest->marks,
					REASON_NONE };
}

/* Cycles over busy time, where no event counts the time. */
static void derive_clock(struct frame *frame, enum scope scope, int index)
{
	struct tally *clock = frame_tally(frame, scope, index, METRIC_ACTIVE_GHZ);
	struct cell cycles = frame_cell(frame, scope, index, METRIC_CYCLES);
	struct cell busy = frame_cell(frame, scope, index, METRIC_UTIL);
	double busy_s = scope == SCOPE_CPU ? busy.value * frame->seconds : busy.numerator;
	bool in_ticks = frame->plan->target.kind == TARGET_MACHINE;

	if (!(clock->marks & MARK_OFFERED))
		return;
	if (cycles.missing || busy.missing) {
		clock->parts = scope != SCOPE_CPU || frame->machine->cpus[index].online;
		clock->reason = cycles.missing ? cycles.missing : busy.missing;
		return;
	}
	clock->parts = 1;
	clock->counted = (uint64_t)(cycles.coverage * WHOLE);
	clock->marks |= cycles.marks & MARK_SCALED;
	if (cycles.marks & MARK_PARTIAL)
		clock->reason = REASON_UNREADABLE;
	if (in_ticks && busy_s < LEAST_BUSY_S)
		return;
	clock->numerator = cycles.numerator / 1e9;
	clock->denominator = busy_s;
	if (clock->numerator > MOST_GHZ * busy_s)
		tally_void(clock, REASON_IMPLAUSIBLE);
}

static double miss_cycles_of(const struct tally *latency)
{
	return latency->numerator > 0 && latency->denominator > 0 ?
		       CYCLES_TO_L3 + latency->numerator / latency->denominator :
		       0;
}

void derive_miss_cycles(struct frame *frame)
{
	int sockets = frame->machine->count[SCOPE_SOCKET];
	struct tally system = { 0 };

	for (int socket = 0; socket < sockets; socket++) {
		const struct tally *latency = frame_tally(frame, SCOPE_SOCKET, socket, METRIC_MISS_LATENCY);

		if (!latency)
			return;
		frame->miss_cycles[socket] = miss_cycles_of(latency);
		tally_add(&system, latency, COMBINE_RATIO);
	}
	frame->miss_cycles[sockets] = miss_cycles_of(&system);
}

static void convert_latency(struct frame *frame, int socket, enum metric_id clock_id)
{
	struct tally *latency = frame_tally(frame, SCOPE_SOCKET, socket, METRIC_MISS_LATENCY);
	struct cell clock = frame_cell(frame, SCOPE_SOCKET, socket, clock_id);

	if (clock.value > 0)
		latency->numerator /= clock.value;
	else if (latency->counted)
		tally_void(latency, clock.missing ? clock.missing : REASON_SILENT);
}

static void convert_latencies(struct frame *frame)
{
	unsigned flags = frame->columns[frame->column_of[METRIC_MISS_LATENCY]].flags;

	for (int socket = 0; socket < frame->machine->count[SCOPE_SOCKET]; socket++) {
		if (flags & RECIPE_UNCORE_CLOCKS)
			convert_latency(frame, socket, METRIC_UNCORE_GHZ);
		else if (flags & RECIPE_CORE_CLOCKS)
			convert_latency(frame, socket, METRIC_ACTIVE_GHZ);
	}
}

void derive_parts(struct frame *frame)
{
	const struct machine *machine = frame->machine;

	if (is_derived(frame, METRIC_ACTIVE_GHZ))
		for (int index = 0; index < machine->count[leaf_of(frame, METRIC_ACTIVE_GHZ)]; index++)
			derive_clock(frame, leaf_of(frame, METRIC_ACTIVE_GHZ), index);
	if (frame->column_of[METRIC_C1] >= 0)
		for (int cpu = 0; cpu < machine->count[SCOPE_CPU]; cpu++)
			derive_remainder(frame, SCOPE_CPU, cpu, METRIC_C1);
	if (frame->column_of[METRIC_PACKAGE_C0] >= 0)
		for (int socket = 0; socket < machine->count[SCOPE_SOCKET]; socket++)
			derive_remainder(frame, SCOPE_SOCKET, socket, METRIC_PACKAGE_C0);
}

void derive_sockets(struct frame *frame)
{
	if (frame->column_of[METRIC_MISS_LATENCY] >= 0)
		convert_latencies(frame);
}
