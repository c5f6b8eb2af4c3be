/* One counter against another. A figure that the rest of the sheet contradicts is withheld, with the reason.
 */
#include "frame/state.h"

/* So many L3 misses a second, or cycles stalled on them, cannot happen without DRAM reads. */
#define MANY_MISSES_PER_S 1e6
#define MANY_STALLS_PER_S 2e8

/* Addresses are spread over a socket's memory, so no part of it sits out while the others move this much. */
#define MUCH_TRAFFIC_BYTES 64e6

/* With less of the target's time than this, the counters' ratios say nothing of its work. */
#define LEAST_SEEN_SHARE 0.05

static const enum metric_id traffic_metrics[] = { METRIC_READ_BYTES, METRIC_WRITE_BYTES, METRIC_TOTAL_BYTES,
						  METRIC_NONE };

static double amount_of(const struct frame *frame, const struct place *place, enum metric_id id)
{
	return frame_column(frame, id) ? frame_tally(frame, place, id)->numerator : 0;
}

/* For use before the totals are added. */
static double amount_in(const struct frame *frame, const struct place *parent, enum scope scope,
			enum metric_id id)
{
	double amount = 0;

	FOR_EACH_PLACE(place, frame->plan, scope)
		if (place->parent == parent)
			amount += amount_of(frame, place, id);
	return amount;
}

static bool cores_must_read_dram(const struct frame *frame, double misses, double stalls)
{
	double seconds = frame->sheet.seconds;

	if (frame->machine->other_memory)
		return false;
	return misses > MANY_MISSES_PER_S * seconds || stalls > MANY_STALLS_PER_S * seconds;
}

static bool socket_has_traffic(const struct frame *frame, const struct place *socket, enum scope memory)
{
	for (const enum metric_id *id = traffic_metrics; *id; id++)
		if (amount_in(frame, socket, memory, *id) > MUCH_TRAFFIC_BYTES)
			return true;
	return cores_must_read_dram(frame, amount_in(frame, socket, SCOPE_CPU, METRIC_L3_MISSES),
				    amount_in(frame, socket, SCOPE_CPU, METRIC_L3_LOSS));
}

static bool has_stopped(const struct frame *frame, const struct place *place, enum metric_id id)
{
	return frame_column(frame, id) && frame_tally(frame, place, id)->marks & MARK_STOPPED;
}

static bool traffic_has_stopped(const struct frame *frame, const struct place *place)
{
	FOR_EACH_COLUMN(column, frame)
		if (column->metric->unit == UNIT_BYTES_PER_S && has_stopped(frame, place, column->id))
			return true;
	return false;
}

static void silence(struct frame *frame, const struct place *place, enum metric_id id)
{
	if (frame_column(frame, id) && frame_tally(frame, place, id)->counted)
		tally_void(frame_tally(frame, place, id), REASON_SILENT);
}

/* A part's figures all rest on the same few events. */
static void silence_all(struct frame *frame, const struct place *place)
{
	FOR_EACH_COLUMN(column, frame)
		silence(frame, place, column->id);
}

static void check_memory(struct frame *frame, const struct place *part)
{
	bool is_busy = false;

	if (traffic_has_stopped(frame, part) && socket_has_traffic(frame, part->parent, part->scope))
		silence_all(frame, part);
	/* So much traffic opens and closes rows, so every event of a ratio must have moved. */
	for (const enum metric_id *id = traffic_metrics; *id; id++)
		is_busy |= amount_of(frame, part, *id) > MUCH_TRAFFIC_BYTES;
	FOR_EACH_COLUMN(column, frame)
		if (is_busy && has_stopped(frame, part, column->id))
			silence(frame, part, column->id);
}

/* L2's loss is what L3's leaves of a sum, so it goes too. */
static void check_stalls(struct frame *frame, const struct place *cpu)
{
	if (!has_stopped(frame, cpu, METRIC_L3_LOSS))
		return;
	if (amount_of(frame, cpu, METRIC_L3_MISSES) <= MANY_MISSES_PER_S * frame->sheet.seconds)
		return;
	silence(frame, cpu, METRIC_L3_LOSS);
	silence(frame, cpu, METRIC_L2_LOSS);
}

static void check_stopped(struct frame *frame, const struct place *place)
{
	const struct scope_type *type = &frame->plan->scopes[place->scope];

	if (place->scope == SCOPE_CPU)
		check_stalls(frame, place);
	else if (type->is_memory)
		check_memory(frame, place);
	else if (type->never_rests && traffic_has_stopped(frame, place))
		silence_all(frame, place);
}

static void check_target(struct frame *frame)
{
	double seen = 1 - sheet_unseen_share(&frame->sheet);

	FOR_EACH_COLUMN(column, frame) {
		struct tally *tally = frame_tally(frame, plan_system(frame->plan), column->id);

		if (!column->follows_target || !tally->counted)
			continue;
		tally->counted = (uint64_t)((double)tally->counted * seen);
		tally->reason = REASON_UNSEEN;
		if (seen < LEAST_SEEN_SHARE)
			tally_void(tally, REASON_UNSEEN);
	}
}

void check_parts(struct frame *frame)
{
	const struct places *places = &frame->plan->places;

	if (frame->any_stopped)
		FOR_EACH_IN(place, places->all, places->count)
			check_stopped(frame, place);
	if (sheet_unseen_share(&frame->sheet) > 0)
		check_target(frame);
}

/* For counters that have never worked. */
static bool memory_is_silent(const struct frame *frame)
{
	enum metric_id reads =
		frame_column(frame, METRIC_READ_BYTES) ? METRIC_READ_BYTES : METRIC_TOTAL_BYTES;
	const struct place *system = plan_system(frame->plan);
	const struct tally *traffic;

	if (!frame_column(frame, reads))
		return false;
	traffic = frame_tally(frame, system, reads);
	if (!traffic->counted || traffic->reason || traffic->numerator != 0)
		return false;
	return cores_must_read_dram(frame, amount_of(frame, system, METRIC_L3_MISSES),
				    amount_of(frame, system, METRIC_L3_LOSS));
}

/* Some firmware gives MHz where MT/s belongs. A scaled count can overshoot, so it proves nothing. */
static bool is_past_peak(const struct frame *frame)
{
	if (frame->sheet.flags & SNAPSHOT_PAST_PEAK)
		return true;
	FOR_EACH_PLACE(socket, frame->plan, SCOPE_SOCKET) {
		const struct tally *peak = frame_tally(frame, socket, METRIC_PEAK_SHARE);

		if (!(peak->marks & MARK_SCALED) && peak->numerator > peak->denominator)
			return true;
	}
	return false;
}

static enum reason objection_to(const struct frame *frame, const struct column *column, bool memory_silent)
{
	if (column->id == METRIC_PEAK_SHARE && is_past_peak(frame))
		return REASON_PAST_PEAK;
	if (frame->plan->scopes[column->leaf].is_memory && memory_silent)
		return REASON_SILENT;
	if (column->flags & RECIPE_RESET_BY_OPEN && frame->was_reset)
		return REASON_IMPLAUSIBLE;
	if (column->flags & (RECIPE_WITH_SMT | RECIPE_WITHOUT_SMT) && sheet_smt_changed(&frame->sheet))
		return REASON_SMT_CHANGED;
	return REASON_NONE;
}

void check_totals(struct frame *frame)
{
	bool memory_silent = memory_is_silent(frame);

	FOR_EACH_COLUMN(column, frame)
		column->withheld = objection_to(frame, column, memory_silent);
}
