/* One counter against another. A figure that the rest of the frame contradicts is withheld, with the reason.
 */
#include "frame/tally.h"

/* So many L3 misses a second, or cycles stalled on them, cannot happen without DRAM reads. */
#define MANY_MISSES_PER_S 1e6
#define MANY_STALLS_PER_S 2e8

/* Addresses are spread over a socket's channels, so none sits out while the others move this much. */
#define MUCH_TRAFFIC_BYTES 64e6

/* With less of the target's time than this, the counters' ratios say nothing of its work. */
#define LEAST_SEEN_SHARE 0.05

static double amount_of(const struct frame *frame, enum scope scope, int index, enum metric_id id)
{
	const struct tally *tally = frame_tally(frame, scope, index, id);

	return tally ? tally->numerator : 0;
}

static double amount_in_socket(const struct frame *frame, int socket, enum scope scope, enum metric_id id)
{
	double amount = 0;

	for (int index = 0; index < plan_places(frame->plan, frame->machine, scope); index++)
		if (frame_socket_of(frame, scope, index) == socket)
			amount += amount_of(frame, scope, index, id);
	return amount;
}

static bool cores_must_read_dram(const struct frame *frame, double misses, double stalls)
{
	if (frame->machine->other_memory)
		return false;
	return misses > MANY_MISSES_PER_S * frame->seconds || stalls > MANY_STALLS_PER_S * frame->seconds;
}

static bool socket_has_traffic(const struct frame *frame, int socket)
{
	static const enum metric_id traffic[] = { METRIC_READ_BYTES, METRIC_WRITE_BYTES, METRIC_TOTAL_BYTES,
						  METRIC_NONE };

	for (const enum metric_id *id = traffic; *id; id++)
		if (amount_in_socket(frame, socket, SCOPE_CHANNEL, *id) > MUCH_TRAFFIC_BYTES)
			return true;
	return cores_must_read_dram(frame, amount_in_socket(frame, socket, SCOPE_CPU, METRIC_L3_MISSES),
				    amount_in_socket(frame, socket, SCOPE_CPU, METRIC_L3_LOSS));
}

static bool has_stopped(const struct frame *frame, enum scope scope, int index)
{
	const struct tally *row = frame_row(frame, scope, index);

	for (int column = 0; column < frame->n_columns; column++)
		if (row[column].marks & MARK_STOPPED)
			return true;
	return false;
}

/* A channel's or a link's figures all rest on the same few events. */
static void silence(struct frame *frame, enum scope scope, int index)
{
	struct tally *row = frame_row(frame, scope, index);

	for (int column = 0; column < frame->n_columns; column++)
		if (row[column].counted)
			tally_void(&row[column], REASON_SILENT);
}

static void check_channels(struct frame *frame)
{
	int socket = -1;
	bool has_traffic = false;

	for (int channel = 0; channel < frame->plan->n_channels; channel++) {
		if (!has_stopped(frame, SCOPE_CHANNEL, channel))
			continue;
		if (socket != frame->plan->channels[channel].socket) {
			socket = frame->plan->channels[channel].socket;
			has_traffic = socket_has_traffic(frame, socket);
		}
		if (has_traffic)
			silence(frame, SCOPE_CHANNEL, channel);
	}
}

/* A link that has been in use never falls silent: the kernel's own data crosses it, and so do our reads. */
static void check_links(struct frame *frame)
{
	for (int link = 0; link < frame->plan->n_links; link++)
		if (has_stopped(frame, SCOPE_LINK, link))
			silence(frame, SCOPE_LINK, link);
}

static void check_target(struct frame *frame)
{
	struct tally *row = frame_row(frame, SCOPE_SYSTEM, 0);
	double seen = 1 - frame_unseen_share(frame);

	for (int column = 0; column < frame->n_columns; column++) {
		struct tally *tally = &row[column];

		if (!frame->columns[column].follows_target || !tally->counted)
			continue;
		tally->counted = (uint64_t)((double)tally->counted * seen);
		tally->reason = REASON_UNSEEN;
		if (seen < LEAST_SEEN_SHARE)
			tally_void(tally, REASON_UNSEEN);
	}
}

void check_parts(struct frame *frame)
{
	if (frame->any_stopped) {
		check_channels(frame);
		check_links(frame);
	}
	if (frame_unseen_share(frame) > 0)
		check_target(frame);
}

/* For counters that have never worked. */
static bool memory_is_silent(const struct frame *frame)
{
	enum metric_id reads =
		frame->column_of[METRIC_READ_BYTES] >= 0 ? METRIC_READ_BYTES : METRIC_TOTAL_BYTES;
	const struct tally *traffic = frame_tally(frame, SCOPE_SYSTEM, 0, reads);

	if (!traffic || !traffic->counted || traffic->reason || traffic->numerator != 0)
		return false;
	return cores_must_read_dram(frame, amount_of(frame, SCOPE_SYSTEM, 0, METRIC_L3_MISSES),
				    amount_of(frame, SCOPE_SYSTEM, 0, METRIC_L3_LOSS));
}

/* Some firmware gives MHz where MT/s belongs. A scaled count can overshoot, so it proves nothing. */
static bool is_past_peak(const struct frame *frame)
{
	if (frame->flags & SNAPSHOT_PAST_PEAK)
		return true;
	for (int socket = 0; socket < frame->machine->count[SCOPE_SOCKET]; socket++) {
		const struct tally *peak = frame_tally(frame, SCOPE_SOCKET, socket, METRIC_PEAK_SHARE);

		if (!(peak->marks & MARK_SCALED) && peak->numerator > peak->denominator)
			return true;
	}
	return false;
}

static enum reason objection_to(const struct frame *frame, const struct column *column, bool memory_silent)
{
	if (column->id == METRIC_PEAK_SHARE && is_past_peak(frame))
		return REASON_PAST_PEAK;
	if (column->leaf == SCOPE_CHANNEL && memory_silent)
		return REASON_SILENT;
	if (column->flags & RECIPE_RESET_BY_OPEN && frame->was_reset)
		return REASON_IMPLAUSIBLE;
	if (column->flags & (RECIPE_WITH_SMT | RECIPE_WITHOUT_SMT) && frame_smt_changed(frame))
		return REASON_SMT_CHANGED;
	return REASON_NONE;
}

void check_totals(struct frame *frame)
{
	bool memory_silent = memory_is_silent(frame);

	for (struct column *column = frame->columns; column < frame->columns + frame->n_columns; column++)
		column->withheld = objection_to(frame, column, memory_silent);
}
