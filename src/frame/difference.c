/*
 * From two readings of each group to the tallies of its place. A group's counts are subtracted, and scaled up
 * by the share of the interval for which the kernel let it run. Each of its formulas then adds a numerator
 * and a denominator to a tally. A group that cannot be believed adds a missing part instead, with the reason.
 */
#include "frame/state.h"

/*
 * Far above any real rate: 500 W is 2,000 energy units a nanosecond. Cores and channels stay far lower, and
 * for them a false wrap of 48 bits must stand out even in a long interval. The slack covers counters that
 * move in steps.
 */
#define MOST_COUNTS_PER_NS 1e5
#define MOST_CORE_COUNTS_PER_NS 2e3
#define PLAUSIBLE_SLACK_NS 1e7

/* A cleared 32-bit counter looks like one that has wrapped. Half a DDR5-5600 channel moves 0.35 lines a
 * nanosecond. */
#define MOST_RESETTABLE_COUNTS_PER_NS 0.35

/* Cycles or instructions after which a working miss or stall event has surely counted something. */
#define ENOUGH_WORK 10000000

#define FEW_TICKS_S 0.09 /* the scheduler counts in steps of 10 ms */

#define MOST_SUM 1e100

#define NEARLY_WHOLE 0.999
#define NEARLY_WHOLE_FOR_THREADS 0.99 /* a thread's groups are read at different moments */

struct interval {
	const struct group *group;
	const struct shape *shape;
	const uint64_t *before, *after;
	enum reason fault;
	double enabled_ns, running_ns;
	uint8_t marks;
};

static enum reason header_fault(uint64_t before, uint64_t after)
{
	enum reason earlier = header_status(before), later = header_status(after);

	if (later != REASON_NONE)
		return later;
	if (earlier != REASON_NONE && earlier != REASON_STANDBY && earlier != REASON_DEFERRED)
		return earlier;
	return header_generation(before) == header_generation(after) ? REASON_NONE : REASON_RESTARTED;
}

static bool counts_are_plausible(const struct plan *plan, const struct interval *interval)
{
	const struct shape *shape = interval->shape;
	double most = (interval->running_ns + PLAUSIBLE_SLACK_NS) *
		      (shape->per_cpu || plan->scopes[shape->scope].is_memory ? MOST_CORE_COUNTS_PER_NS :
										MOST_COUNTS_PER_NS);
	uint64_t limit = most < 0x1p62 ? (uint64_t)(int64_t)most : 1ULL << 62;

	for (int word = WORD_VALUES; word < WORD_VALUES + shape->n_events; word++)
		if (interval->after[word] < interval->before[word] ||
		    interval->after[word] - interval->before[word] > limit)
			return false;
	return true;
}

static struct interval interval_of(const struct frame *frame, int index, const struct snapshot *before,
				   const struct snapshot *after)
{
	const struct group *group = &frame->plan->groups[index];
	struct interval interval = {
		.group = group,
		.shape = &frame->plan->shapes[group->shape],
		.before = before->words + group->offset,
		.after = after->words + group->offset,
	};
	uint64_t enabled = interval.after[WORD_ENABLED_NS] - interval.before[WORD_ENABLED_NS];
	uint64_t running = interval.after[WORD_RUNNING_NS] - interval.before[WORD_RUNNING_NS];

	if (source_types[interval.shape->source].is_reading) {
		interval.fault = header_status(interval.after[WORD_HEADER]);
		return interval;
	}
	interval.fault = frame->fault ?
				 frame->fault :
				 header_fault(interval.before[WORD_HEADER], interval.after[WORD_HEADER]);
	/* The counts that the last read missed are in this interval too. */
	if (header_status(interval.before[WORD_HEADER]) == REASON_DEFERRED)
		interval.marks = MARK_ESTIMATED;
	interval.enabled_ns = (double)(int64_t)enabled;
	interval.running_ns = (double)(int64_t)running;
	if (!interval.fault && ((enabled | running) >> 62 || !counts_are_plausible(frame->plan, &interval)))
		interval.fault = REASON_IMPLAUSIBLE;
	return interval;
}

static void scaled_counts(const struct frame *frame, const struct interval *interval, double scale,
			  double seconds, double values[FORMULA_VALUES])
{
	for (int slot = 0; slot < interval->shape->n_events; slot++)
		values[slot] = scale * (double)(int64_t)(interval->after[WORD_VALUES + slot] -
							 interval->before[WORD_VALUES + slot]);
	values[SLOT_SECONDS] = seconds;
	values[SLOT_MISS_CYCLES] =
		frame->timing_shape < 0 ? 0 : sheet_miss_cycles(&frame->sheet, interval->group->cpu);
}

static bool has_moved(const struct interval *interval, int slot)
{
	return interval->after[WORD_VALUES + slot] != interval->before[WORD_VALUES + slot];
}

static bool has_ever_counted(const struct interval *interval, const struct formula *formula)
{
	for (int slot = 0; slot < interval->shape->n_events; slot++)
		if (formula->adds & BIT(slot) && interval->after[WORD_VALUES + slot])
			return true;
	return false;
}

/* Whether an event has counted before, but not in this interval. checks.c decides if that can be believed. */
static bool has_stopped(const struct frame *frame, const struct interval *interval,
			const struct formula *formula)
{
	const struct metric *metric = plan_metric(frame->plan, formula->metric);
	bool of_part = plan_is_of_parts(frame->plan, interval->shape->scope);

	if (of_part && metric->combine == COMBINE_RATE && metric->unit != UNIT_BYTES_PER_S)
		return false;
	if (!of_part && formula->metric != METRIC_L3_LOSS)
		return false;
	for (unsigned terms = formula->terms; terms; terms &= terms - 1) {
		int slot = __builtin_ctz(terms);

		if (interval->after[WORD_VALUES + slot] && !has_moved(interval, slot))
			return true;
	}
	return false;
}

/* For a formula that has come to nothing. Some drivers let an event open that does not work, or stops
 * working. */
static bool is_silent(const struct frame *frame, const struct interval *interval,
		      const struct formula *formula)
{
	const struct metric *metric = plan_metric(frame->plan, formula->metric);
	const struct shape *shape = interval->shape;
	bool has_counted = has_ever_counted(interval, formula);
	uint64_t work;

	if (!metric->never_zero || (has_counted && !metric->never_stops))
		return false;
	if (!shape->per_cpu)
		return true;
	if (shape->witness < 0 || (frame->plan->target.kind != TARGET_MACHINE && !metric->never_stops))
		return false;
	work = interval->after[WORD_VALUES + shape->witness];
	if (has_counted)
		work -= interval->before[WORD_VALUES + shape->witness];
	return work > ENOUGH_WORK;
}

/* Only a recording that has been tampered with can give such sums. They would overflow in the outputs. */
static bool is_absurd(struct pair pair)
{
	double denominator = fabs(pair.denominator);

	return !(fabs(pair.numerator) + denominator < MOST_SUM) ||
	       (denominator > 0 && denominator < 1 / MOST_SUM);
}

static void add_formula(struct frame *frame, const struct interval *interval, const struct formula *formula,
			const double values[FORMULA_VALUES], uint32_t counted)
{
	struct tally *tally = frame_tally_of(frame, interval->group, formula);
	struct pair pair = formula_apply(formula, values);

	if (is_absurd(pair)) {
		tally_lack(tally, REASON_IMPLAUSIBLE);
		return;
	}
	if (frame->never_counted[interval->group->shape] & formula->uses) {
		tally_lack(tally, REASON_HIDDEN);
		return;
	}
	if (pair.numerator <= 0 && is_silent(frame, interval, formula)) {
		tally_lack(tally, REASON_SILENT);
		return;
	}
	if (formula->flags & RECIPE_IF_USED && !has_ever_counted(interval, formula))
		pair.denominator = 0;
	if (has_stopped(frame, interval, formula)) {
		tally->marks |= MARK_STOPPED;
		frame->any_stopped = true;
	}
	tally->numerator += pair.numerator;
	tally->denominator += pair.denominator;
	tally->counted += counted;
	tally->parts++;
	tally->marks |= interval->marks | (counted < WHOLE ? MARK_SCALED : 0);
}

static uint32_t counted_of(double coverage, double nearly_whole)
{
	return coverage >= nearly_whole ? WHOLE : 1 + (uint32_t)(coverage * WHOLE);
}

static void add_sensor(struct frame *frame, const struct interval *interval, const struct formula *formula)
{
	struct tally reading = { .counted = WHOLE, .parts = 1 };
	double degrees[FORMULA_VALUES] = { 0 };

	for (int slot = 0; slot < interval->shape->n_events; slot++)
		degrees[slot] = (double)(int64_t)interval->after[WORD_VALUES + slot] / 1000;
	reading.numerator = formula_apply(formula, degrees).numerator;
	tally_add(frame_tally_of(frame, interval->group, formula), &reading,
		  plan_metric(frame->plan, formula->metric)->combine);
}

/* Totals do not lack a CPU that was offline at the start, and is so throughout the interval. */
static bool stays_away(const struct frame *frame, const struct interval *interval)
{
	return !frame->machine->cpus[interval->group->cpu].online &&
	       header_status(interval->before[WORD_HEADER]) == REASON_OFFLINE &&
	       header_status(interval->after[WORD_HEADER]) == REASON_OFFLINE;
}

/* Marks counts as estimates where their clock is too coarse, or has not run, to say how much was counted. */
static void weigh_evidence(const struct frame *frame, struct interval *interval, bool of_cgroup)
{
	if (source_types[interval->shape->source].in_ticks && frame->sheet.seconds < FEW_TICKS_S) {
		interval->marks = MARK_ESTIMATED;
		interval->fault =
			has_moved(interval, interval->shape->n_events - 1) ? REASON_NONE : REASON_TOO_SHORT;
	} else if (of_cgroup && interval->enabled_ns == 0 && has_moved(interval, 0)) {
		/* The kernel may start a cgroup's clock only at its next switch, so a rotation would not
		 * show. */
		interval->marks = MARK_ESTIMATED;
	}
}

/* How much of `span_ns` a group on a CPU has run for. One that has just been started has missed some. */
static uint32_t counted_on_cpu(const struct interval *interval, double span_ns)
{
	if (!(span_ns > 0))
		return WHOLE;
	if (header_status(interval->before[WORD_HEADER]) == REASON_STANDBY)
		return counted_of(interval->running_ns / span_ns, NEARLY_WHOLE);
	if (interval->running_ns < interval->enabled_ns)
		return counted_of(interval->running_ns / interval->enabled_ns, NEARLY_WHOLE);
	return WHOLE;
}

/* A group on a CPU has its own clock, so its counts are brought to the frame's interval by that. */
static void add_cpu_group(struct frame *frame, struct interval *interval)
{
	const struct shape *shape = interval->shape;
	const struct formula *formulas = frame->plan->formulas + shape->first_formula;
	bool of_cgroup = shape->per_cpu && frame->plan->target.kind == TARGET_CGROUP;
	/* A clock that leaves time out, as a cgroup's does, must not be stretched to the whole interval. */
	double span_ns = plan_is_always_enabled(frame->plan, shape) ? frame->sheet.seconds * NS_PER_S :
								      interval->enabled_ns;
	double values[FORMULA_VALUES];
	uint32_t counted = WHOLE;

	if (!interval->fault && !source_types[shape->source].is_reading) {
		weigh_evidence(frame, interval, of_cgroup);
		if (interval->running_ns == 0 && span_ns > 0)
			interval->fault = REASON_TAKEN;
		else
			counted = counted_on_cpu(interval, span_ns);
		scaled_counts(frame, interval, interval->running_ns > 0 ? span_ns / interval->running_ns : 1,
			      frame->sheet.seconds, values);
	}
	for (const struct formula *formula = formulas; formula < formulas + shape->n_formulas; formula++) {
		if (frame_leaves_out(frame, interval->group, formula))
			continue;
		if (interval->fault && stays_away(frame, interval))
			frame_tally_of(frame, interval->group, formula)->reason = REASON_OFFLINE;
		else if (interval->fault)
			tally_lack(frame_tally_of(frame, interval->group, formula), interval->fault);
		else if (source_types[shape->source].is_reading)
			add_sensor(frame, interval, formula);
		else
			add_formula(frame, interval, formula, values, counted);
	}
}

/* For one metric of one thread: its groups on all the core types together. */
struct shared_time {
	double enabled_ns, running_ns;
	int groups;
};

static void share_time(struct shared_time *time, const struct interval *interval)
{
	time->groups++;
	if (interval->fault)
		return;
	time->running_ns += interval->running_ns;
	if (time->enabled_ns < interval->enabled_ns)
		time->enabled_ns = interval->enabled_ns;
}

static void add_thread_formula(struct frame *frame, const struct interval *interval,
			       const struct formula *formula, const struct shared_time *time)
{
	double coverage = time->enabled_ns > 0 ? time->running_ns / time->enabled_ns : 1,
	       values[FORMULA_VALUES];
	uint32_t counted = counted_of(coverage, NEARLY_WHOLE_FOR_THREADS);
	/* Shares of the time are shares of the whole machine's. */
	double seconds = frame->sheet.seconds * frame->n_online / frame->n_threads / time->groups;

	if (interval->fault) {
		tally_lack(frame_tally_of(frame, interval->group, formula), interval->fault);
		return;
	}
	if (coverage == 0) {
		bool on_other_type =
			interval->shape->kind >= 0 && time->groups < frame->machine->count[SCOPE_KIND];

		tally_lack(frame_tally_of(frame, interval->group, formula),
			   on_other_type ? REASON_NO_EVENT : REASON_TAKEN);
		return;
	}
	scaled_counts(frame, interval, counted == WHOLE ? 1 : 1 / coverage, seconds, values);
	add_formula(frame, interval, formula, values, counted);
}

/*
 * Each core type's group runs only while the thread is on such a core, which looks like multiplexing.
 * So counts are scaled only by the time that none of them ran.
 */
static void add_thread(struct frame *frame, int first, int end, const struct snapshot *before,
		       const struct snapshot *after)
{
	struct shared_time times[METRIC_LIMIT] = { 0 };

	for (int pass = 0; pass < 2; pass++)
		for (int index = first; index < end; index++) {
			struct interval interval = interval_of(frame, index, before, after);
			const struct formula *formulas =
				frame->plan->formulas + interval.shape->first_formula;

			for (const struct formula *formula = formulas;
			     formula < formulas + interval.shape->n_formulas; formula++)
				if (pass == 0)
					share_time(&times[formula->metric], &interval);
				else
					add_thread_formula(frame, &interval, formula,
							   &times[formula->metric]);
		}
}

/* An event that no trial has seen count is believed from its first count on, wherever that is. */
static void find_never_counted(struct frame *frame, const struct snapshot *after)
{
	const struct plan *plan = frame->plan;
	bool any = false;

	for (int shape = 0; shape < plan->n_shapes; shape++) {
		frame->never_counted[shape] = plan->shapes[shape].unproven;
		any |= plan->shapes[shape].unproven != 0;
	}
	if (!any)
		return;
	for (const struct group *group = plan->groups; group < plan->groups + plan->n_groups; group++) {
		const uint64_t *values = after->words + group->offset + WORD_VALUES;

		if (!frame->never_counted[group->shape] ||
		    header_status(after->words[group->offset]) != REASON_NONE)
			continue;
		for (int slot = 0; slot < plan->shapes[group->shape].n_events; slot++)
			if (values[slot])
				frame->never_counted[group->shape] &= ~(1 << slot);
	}
}

/* A monitor that starts opens every box, so one box that shows a reset stands for all. */
static bool shows_a_reset(const struct frame *frame, const struct snapshot *before,
			  const struct snapshot *after)
{
	for (int index = 0; index < frame->plan->n_groups; index++) {
		struct interval interval = interval_of(frame, index, before, after);
		const struct shape *shape = interval.shape;
		uint64_t count;

		if (interval.fault || !shape->n_formulas || !shape->n_events ||
		    !(frame->plan->formulas[shape->first_formula].flags & RECIPE_RESET_BY_OPEN))
			continue;
		count = interval.after[WORD_VALUES] - interval.before[WORD_VALUES];
		if ((double)count > MOST_RESETTABLE_COUNTS_PER_NS * interval.running_ns)
			return true;
	}
	return false;
}

/* Cycle loss needs the latency of misses, so these groups come first. */
static void add_timing_groups(struct frame *frame, const struct snapshot *before,
			      const struct snapshot *after)
{
	for (int index = 0; index < frame->plan->n_groups; index++) {
		const struct group *group = &frame->plan->groups[index];
		struct interval interval;

		if (group->shape != frame->timing_shape || group->cpu < 0)
			continue;
		interval = interval_of(frame, index, before, after);
		add_cpu_group(frame, &interval);
	}
	derive_miss_cycles(frame);
}

HOT void frame_add_groups(struct frame *frame, const struct snapshot *before, const struct snapshot *after)
{
	const struct group *groups = frame->plan->groups;
	int n_groups = frame->plan->n_groups;

	frame->any_stopped = false;
	frame->was_reset = frame->has_resettable && shows_a_reset(frame, before, after);
	find_never_counted(frame, after);
	if (frame->timing_shape >= 0)
		add_timing_groups(frame, before, after);
	for (int index = 0, end; index < n_groups; index = end) {
		end = index + 1;
		if (groups[index].cpu < 0) {
			while (end < n_groups && groups[end].cpu < 0 &&
			       groups[end].thread == groups[index].thread)
				end++;
			add_thread(frame, index, end, before, after);
		} else if (groups[index].shape != frame->timing_shape) {
			struct interval interval = interval_of(frame, index, before, after);

			add_cpu_group(frame, &interval);
		}
	}
}
