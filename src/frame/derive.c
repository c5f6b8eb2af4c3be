/* Figures that need more than one group, and the checks of one counter against another. */
#include "frame/tally.h"

/* So many L3 misses a second, or cycles stalled on them, cannot happen without DRAM reads. */
#define MANY_MISSES_PER_S 1e6
#define MANY_STALLS_PER_S 2e8

static struct tally *tally_of(const struct frame *frame, enum scope scope, int index, enum metric_id id)
{
	return frame->column_of[id] < 0 ? NULL : &frame_row(frame, scope, index)[frame->column_of[id]];
}

void derive_offers(struct frame *frame)
{
	for (int cpu = 0; frame->column_of[METRIC_C1] >= 0 && cpu < frame->machine->count[SCOPE_CPU]; cpu++)
		if (frame->plan->measured[cpu])
			tally_of(frame, SCOPE_CPU, cpu, METRIC_C1)->marks = MARK_OFFERED;
	for (int socket = 0;
	     frame->column_of[METRIC_PACKAGE_C0] >= 0 && socket < frame->machine->count[SCOPE_SOCKET];
	     socket++)
		tally_of(frame, SCOPE_SOCKET, socket, METRIC_PACKAGE_C0)->marks = MARK_OFFERED;
}

/* What is left of the time when the metric's inputs are taken away. */
static void derive_remainder(struct frame *frame, enum scope scope, int index, enum metric_id id)
{
	struct tally *rest = tally_of(frame, scope, index, id);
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

static void convert_latency(struct frame *frame, int socket)
{
	struct tally *latency = tally_of(frame, SCOPE_SOCKET, socket, METRIC_MISS_LATENCY);
	struct cell clock = frame_cell(frame, SCOPE_SOCKET, socket, METRIC_UNCORE_GHZ);

	if (clock.value > 0)
		latency->numerator /= clock.value;
	else if (latency->counted)
		*latency = (struct tally){ .parts = latency->parts,
					   .reason = clock.missing ? clock.missing : REASON_SILENT };
}

void derive_parts(struct frame *frame)
{
	int latency = frame->column_of[METRIC_MISS_LATENCY];

	for (int cpu = 0; frame->column_of[METRIC_C1] >= 0 && cpu < frame->machine->count[SCOPE_CPU]; cpu++)
		derive_remainder(frame, SCOPE_CPU, cpu, METRIC_C1);
	for (int socket = 0; socket < frame->machine->count[SCOPE_SOCKET]; socket++) {
		if (frame->column_of[METRIC_PACKAGE_C0] >= 0)
			derive_remainder(frame, SCOPE_SOCKET, socket, METRIC_PACKAGE_C0);
		if (latency >= 0 && frame->columns[latency].flags & RECIPE_UNCORE_CLOCKS)
			convert_latency(frame, socket);
	}
}

static bool exceeds(const struct frame *frame, enum metric_id id, double per_second)
{
	const struct tally *tally = tally_of(frame, SCOPE_SYSTEM, 0, id);

	return tally && tally->numerator > per_second * frame->seconds;
}

static bool memory_is_silent(const struct frame *frame)
{
	enum metric_id reads =
		frame->column_of[METRIC_READ_BYTES] >= 0 ? METRIC_READ_BYTES : METRIC_TOTAL_BYTES;
	const struct tally *traffic = tally_of(frame, SCOPE_SYSTEM, 0, reads);

	return traffic && traffic->counted && !traffic->reason && traffic->numerator == 0 &&
	       !frame->machine->other_memory &&
	       (exceeds(frame, METRIC_L3_MISSES, MANY_MISSES_PER_S) ||
		exceeds(frame, METRIC_L3_LOSS, MANY_STALLS_PER_S));
}

void derive_totals(struct frame *frame)
{
	bool silent = memory_is_silent(frame);
	int peak = frame->column_of[METRIC_PEAK_SHARE];

	for (int column = 0; column < frame->n_columns; column++)
		frame->columns[column].withheld =
			silent && frame->columns[column].leaf == SCOPE_CHANNEL ? REASON_SILENT : REASON_NONE;
	if (peak < 0)
		return;
	/* Some firmware gives MHz where MT/s belongs. A scaled count can overshoot, so it proves nothing. */
	for (int socket = 0; socket < frame->machine->count[SCOPE_SOCKET]; socket++) {
		const struct tally *tally = &frame_row(frame, SCOPE_SOCKET, socket)[peak];

		if (frame->flags & SNAPSHOT_PAST_PEAK ||
		    (!(tally->marks & MARK_SCALED) && tally->numerator > tally->denominator))
			frame->columns[peak].withheld = REASON_PAST_PEAK;
	}
}
