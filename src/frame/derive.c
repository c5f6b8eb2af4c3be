/* Figures that need more than one group. */
#include "frame/state.h"

/* The scheduler counts in steps of 10 ms, so a shorter busy time is too coarse to divide by. */
#define LEAST_BUSY_S 0.05
#define MOST_GHZ 10

#define CYCLES_TO_L3 35 /* which a miss has spent before the L3 starts to time it */

/* For a place whose inputs are missing. Its totals lack it, unless it is a CPU that is offline. */
static uint32_t parts_of(const struct frame *frame, const struct place *place)
{
	return place->scope != SCOPE_CPU || frame->machine->cpus[place->index].online;
}

static unsigned offer_of(const struct frame *frame, const struct column *column, const struct place *place)
{
	if (column->id == METRIC_ACTIVE_GHZ) {
		bool has_cycles =
			frame_column(frame, METRIC_CYCLES) && frame_tally(frame, place, METRIC_CYCLES)->marks;

		return has_cycles ? MARK_OFFERED | MARK_ESTIMATED : 0;
	}
	if (!column->metric->is_remainder)
		return 0;
	if (place->scope == SCOPE_CPU && !frame->plan->measured[place->index])
		return 0;
	return MARK_OFFERED;
}

void derive_offers(struct frame *frame)
{
	FOR_EACH_COLUMN(column, frame) {
		if (!column->is_derived)
			continue;
		FOR_EACH_PLACE(place, frame->plan, column->leaf)
			frame_tally(frame, place, column->id)->marks =
				(uint8_t)offer_of(frame, column, place);
	}
}

/* What is left of the time when the metric's inputs are taken away. */
static void derive_remainder(struct frame *frame, const struct place *place, const struct column *column)
{
	struct tally *rest = frame_tally(frame, place, column->id);
	uint64_t counted = WHOLE;
	double left = 1;

	for (const enum metric_id *input = column->metric->inputs; *input; input++) {
		struct cell cell = sheet_cell(&frame->sheet, place, *input);

		if (!frame_column(frame, *input))
			continue;
		if (cell.missing) {
			rest->parts = parts_of(frame, place);
			rest->reason = cell.missing;
			return;
		}
		left -= cell.value;
		rest->marks |= cell.marks & MARK_SCALED;
		if (cell.coverage * WHOLE < (float)counted)
			counted = (uint64_t)(cell.coverage * WHOLE);
	}
	*rest = (struct tally){
		.numerator = left > 0 ? left * frame->sheet.seconds : 0,
		.denominator = frame->sheet.seconds,
		.counted = counted,
		.parts = 1,
		.marks = rest->marks,
	};
}

/* Cycles over busy time, where no event counts the time. */
static void derive_clock(struct frame *frame, const struct place *place)
{
	struct tally *clock = frame_tally(frame, place, METRIC_ACTIVE_GHZ);
	struct cell cycles = sheet_cell(&frame->sheet, place, METRIC_CYCLES);
	struct cell busy = sheet_cell(&frame->sheet, place, METRIC_UTIL);
	double busy_s = place->scope == SCOPE_CPU ? busy.value * frame->sheet.seconds : busy.numerator;
	bool in_ticks = frame->plan->target.kind == TARGET_MACHINE;

	if (cycles.missing || busy.missing) {
		clock->parts = parts_of(frame, place);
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

static void derive_column(struct frame *frame, const struct column *column)
{
	FOR_EACH_PLACE(place, frame->plan, column->leaf) {
		if (!(frame_tally(frame, place, column->id)->marks & MARK_OFFERED))
			continue;
		if (column->metric->is_remainder)
			derive_remainder(frame, place, column);
		else
			derive_clock(frame, place);
	}
}

void derive_parts(struct frame *frame)
{
	FOR_EACH_COLUMN(column, frame)
		if (column->is_derived)
			derive_column(frame, column);
}

static double miss_cycles_of(const struct tally *latency)
{
	if (latency->numerator > 0 && latency->denominator > 0)
		return CYCLES_TO_L3 + latency->numerator / latency->denominator;
	return 0;
}

void derive_miss_cycles(struct frame *frame)
{
	struct tally system = { 0 };

	if (!frame_column(frame, METRIC_MISS_LATENCY))
		return;
	FOR_EACH_PLACE(socket, frame->plan, SCOPE_SOCKET) {
		const struct tally *latency = frame_tally(frame, socket, METRIC_MISS_LATENCY);

		frame->sheet.miss_cycles[socket->index] = miss_cycles_of(latency);
		tally_add(&system, latency, COMBINE_RATIO);
	}
	frame->sheet.miss_cycles[plan_count(frame->plan, SCOPE_SOCKET)] = miss_cycles_of(&system);
}

/* From clocks to nanoseconds, by each socket's own clock rate. */
static void convert_clocks(struct frame *frame, enum metric_id id, enum metric_id clock_id)
{
	FOR_EACH_PLACE(socket, frame->plan, SCOPE_SOCKET) {
		struct tally *latency = frame_tally(frame, socket, id);
		struct cell clock = sheet_cell(&frame->sheet, socket, clock_id);

		if (clock.value > 0)
			latency->numerator /= clock.value;
		else if (latency->counted)
			tally_void(latency, clock.missing ? clock.missing : REASON_SILENT);
	}
}

void derive_sockets(struct frame *frame)
{
	FOR_EACH_COLUMN(column, frame) {
		if (column->flags & RECIPE_UNCORE_CLOCKS)
			convert_clocks(frame, column->id, METRIC_UNCORE_GHZ);
		else if (column->flags & RECIPE_CORE_CLOCKS)
			convert_clocks(frame, column->id, METRIC_ACTIVE_GHZ);
	}
}
