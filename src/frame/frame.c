/* Computing a frame, and reading cells from it. */
#include <math.h>

#include "frame/tally.h"

/* The two clocks are read one after the other, so their gap always wavers a little. */
#define SUSPEND_NS (500 * NS_PER_MS)

static double elapsed_ns(int64_t before, int64_t after)
{
	return (double)(int64_t)((uint64_t)after - (uint64_t)before);
}

static void lack_new_cpus(struct frame *frame)
{
	for (int cpu = 0; cpu < frame->machine->count[SCOPE_CPU]; cpu++) {
		struct tally *row = frame_row(frame, SCOPE_CPU, cpu);

		for (int i = 0; plan_lacks_cpu(frame->plan, frame->machine, cpu) && i < frame->n_columns; i++)
			if (frame->columns[i].leaf == SCOPE_CPU && !row[i].marks)
				tally_lack(&row[i], REASON_NEW_CPU);
	}
}

void frame_compute(struct frame *frame, const struct snapshot *before, const struct snapshot *after)
{
	double awake_ns = elapsed_ns(before->clocks.monotonic_ns, after->clocks.monotonic_ns);

	frame->clocks = after->clocks;
	frame->flags = after->flags;
	frame->seconds = awake_ns > 0 ? awake_ns / NS_PER_S : 0;
	frame->fault = REASON_NONE;
	if (awake_ns <= 0)
		frame->fault = REASON_IMPLAUSIBLE;
	else if (elapsed_ns(before->clocks.boottime_ns, after->clocks.boottime_ns) > awake_ns + SUSPEND_NS)
		frame->fault = REASON_SUSPENDED;
	for (int i = 0; i < frame->n_changing; i++)
		frame->tallies[frame->changing[i]] = frame->blank[frame->changing[i]];
	frame_add_groups(frame, before, after);
	if (frame->flags & SNAPSHOT_NEW_CPU)
		lack_new_cpus(frame);
	check_parts(frame);
	derive_parts(frame);
	frame_add_sockets(frame);
	derive_sockets(frame);
	frame_add_system(frame);
	check_totals(frame);
}

static struct cell missing(enum reason reason)
{
	return (struct cell){ .missing = (uint8_t)reason };
}

static struct cell cell_of(const struct frame *frame, const struct metric *metric, const struct tally *tally)
{
	struct cell cell = { 0,
			     tally->numerator,
			     tally->denominator,
			     1,
			     tally->marks & (MARK_ESTIMATED | MARK_SCALED),
			     REASON_NONE };

	if (!tally->counted)
		return missing(tally->reason		    ? tally->reason :
			       frame->some_unmeasured	    ? REASON_NOT_MEASURED :
			       metric->unit == UNIT_CELSIUS ? REASON_NO_SENSOR :
							      REASON_NO_EVENT);
	if (metric->combine != COMBINE_RATIO)
		cell.denominator = metric->combine == COMBINE_RATE ? frame->seconds : 1;
	if (!(cell.denominator > 0))
		return missing(REASON_IDLE);
	cell.value = cell.numerator / cell.denominator;
	if (!isfinite(cell.value))
		return missing(REASON_IMPLAUSIBLE);
	/* Events of one group are not read in the same instant, and some overlap a little. */
	if (signbit(cell.value) && metric->unit != UNIT_CELSIUS)
		cell.value = 0;
	if (metric->unit == UNIT_SHARE && cell.value > 1)
		cell.value = 1;
	if (tally->counted < (uint64_t)tally->parts * WHOLE)
		cell.coverage = (float)(int64_t)tally->counted / (float)((int64_t)tally->parts * WHOLE);
	if (tally->reason)
		cell.marks |= MARK_PARTIAL;
	return cell;
}

/* A CPU's share of a per-core metric is its core's. */
static enum scope widen(const struct frame *frame, int column, enum scope scope, int *index)
{
	if (scope != SCOPE_CPU || !frame->columns[column].per_core || !frame->plan->measured[*index] ||
	    frame->machine->cpus[*index].in[SCOPE_CORE] < 0)
		return scope;
	*index = frame->machine->cpus[*index].in[SCOPE_CORE];
	return SCOPE_CORE;
}

static enum reason scope_fault(const struct frame *frame, const struct metric *metric,
			       const struct column *column, enum scope scope)
{
	if (!(metric->scopes >> scope & 1))
		return REASON_NOT_AT_SCOPE;
	if (scope > SCOPE_SOCKET && column->leaf != (scope < CPU_SCOPES ? SCOPE_CPU : scope))
		return column->leaf == SCOPE_SYSTEM ? REASON_NOT_PER_TASK :
		       metric->unit == UNIT_CELSIUS ? REASON_NO_SENSOR :
						      REASON_NOT_AT_SCOPE;
	if (scope == SCOPE_SOCKET && column->leaf == SCOPE_SYSTEM && target_is_tasks(&frame->plan->target))
		return REASON_NOT_PER_TASK;
	return scope == SCOPE_CPU && column->flags & RECIPE_CORE_ONLY ? REASON_CORE_ONLY : REASON_NONE;
}

HOT struct cell frame_cell(const struct frame *frame, enum scope scope, int index, enum metric_id id)
{
	int column = frame->column_of[id];
	const struct metric *metric;
	struct tally total = { 0 };
	enum reason reason;

	if (column < 0)
		return missing(frame->plan->absent[id] ? frame->plan->absent[id] : REASON_NOT_ASKED);
	metric = plan_metric(frame->plan, id);
	reason = scope_fault(frame, metric, &frame->columns[column], scope);
	if (reason || frame->columns[column].withheld)
		return missing(reason ? reason : frame->columns[column].withheld);
	scope = widen(frame, column, scope, &index);
	if (frame->first_row[scope] >= 0)
		return cell_of(frame, metric, &frame_row(frame, scope, index)[column]);
	for (int cpu = frame->first_cpu[scope][index]; cpu >= 0; cpu = frame->next_cpu[scope][cpu])
		tally_add(&total, &frame_row(frame, SCOPE_CPU, cpu)[column], metric->combine);
	return cell_of(frame, metric, &total);
}

unsigned frame_offers(const struct frame *frame, enum scope scope, int index, enum metric_id id)
{
	int column = frame->column_of[id];
	unsigned marks = 0;

	if (column < 0 || scope_fault(frame, plan_metric(frame->plan, id), &frame->columns[column], scope))
		return 0;
	scope = widen(frame, column, scope, &index);
	if (frame->first_row[scope] >= 0)
		return frame->offered[frame_row(frame, scope, index) + column - frame->tallies];
	for (int cpu = frame->first_cpu[scope][index]; cpu >= 0; cpu = frame->next_cpu[scope][cpu])
		marks |= frame->offered[frame_row(frame, SCOPE_CPU, cpu) + column - frame->tallies];
	return marks;
}

double frame_miss_cycles(const struct frame *frame, int cpu)
{
	int socket = cpu < 0 ? -1 : frame->machine->cpus[cpu].in[SCOPE_SOCKET];

	return frame->miss_cycles[socket < 0 ? frame->machine->count[SCOPE_SOCKET] : socket];
}

bool frame_smt_changed(const struct frame *frame)
{
	return frame->flags & SNAPSHOT_SMT_CHANGED;
}

double frame_unseen_share(const struct frame *frame)
{
	return snapshot_unseen_share(frame->flags);
}

const struct machine *frame_machine(const struct frame *frame)
{
	return frame->machine;
}

const struct plan *frame_plan(const struct frame *frame)
{
	return frame->plan;
}

const struct clocks *frame_clocks(const struct frame *frame)
{
	return &frame->clocks;
}

double frame_seconds(const struct frame *frame)
{
	return frame->seconds;
}

int frame_first_cpu(const struct frame *frame, enum scope scope, int index)
{
	return frame->first_cpu[scope][index];
}

int frame_next_cpu(const struct frame *frame, enum scope scope, int cpu)
{
	return frame->next_cpu[scope][cpu];
}
