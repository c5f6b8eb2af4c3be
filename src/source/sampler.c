/* Taking snapshots, and choosing which groups run. */
#include <string.h>

#include "source/sampler_state.h"

/* Over less time than this, a clock that stands still proves nothing. */
#define NOTICEABLE_NS (NS_PER_MS / 2)

/* A pass this long, and far longer than the last, has been interrupted: by SIGSTOP or a CPU quota, say. */
#define STALL_NS (20 * NS_PER_MS)
#define STALL_FACTOR 4

const struct source_calls *const sources[SOURCE_COUNT] = {
	[SOURCE_COUNTERS] = &perf_source,
	[SOURCE_SCHEDULER] = &scheduler_source,
	[SOURCE_SENSOR] = &sensor_source,
	[SOURCE_POWERCAP] = &powercap_source,
};

/* What one pass over the groups has found. */
struct pass {
	struct snapshot *snapshot;
	int64_t elapsed_ns; /* since the last pass; 0 if too little to judge by */
	uint64_t threads_ns; /* for which the target's threads were counted since the last pass */
	int last_thread;
	uint64_t last_thread_ns; /* its part of threads_ns */
	bool any_quiet, any_failed;
	struct idlist failed_cpus; /* valid if any_failed */
};

const struct plan *sampler_plan(const struct sampler *sampler)
{
	return sampler->plan;
}

const struct account_totals *sampler_account(const struct sampler *sampler)
{
	return &sampler->account.totals;
}

int sampler_leader(const struct sampler *sampler, int group)
{
	return sampler->groups[group].handles[0];
}

void sampler_withdraw_peak(struct sampler *sampler)
{
	sampler->held->flags |= SNAPSHOT_PAST_PEAK;
}

bool sampler_target_gone(struct sampler *sampler)
{
	return target_gone(sampler->host, &sampler->plan->target, &sampler->watch);
}

static bool shape_is_needed(const struct sampler *sampler, const struct shape *shape,
			    const struct metric_set *wanted, const struct metric_set *extra)
{
	bool may_run = shape->fits || shape->kind < 0 || sampler->may_multiplex;

	for (int i = shape->first_formula; i < shape->first_formula + shape->n_formulas; i++) {
		enum metric_id id = sampler->plan->formulas[i].metric;

		if (extra->has[id] || (may_run && wanted->has[id]))
			return true;
	}
	return false;
}

void sampler_select(struct sampler *sampler, const struct metric_set *extra)
{
	const struct plan *plan = sampler->plan;
	struct metric_set wanted = { 0 }, added = { 0 };

	FOR_EACH_METRIC(id, plan) {
		wanted.has[id] = plan->want[id] == WANT_YES;
		added.has[id] = extra && extra->has[id];
	}
	metric_set_add_inputs(&wanted, plan->times_misses);
	metric_set_add_inputs(&added, plan->times_misses);
	for (int shape = 0; shape < plan->n_shapes; shape++)
		sampler->shape_on[shape] = shape_is_needed(sampler, &plan->shapes[shape], &wanted, &added);
	for (int group = 0; group < plan->n_groups; group++)
		if (source_of(sampler, group)->switch_group)
			source_of(sampler, group)
				->switch_group(sampler, group, sampler->shape_on[plan->groups[group].shape]);
}

static void note_failure(struct sampler *sampler, int group, struct pass *pass)
{
	int cpu = sampler->plan->groups[group].cpu;

	/* A thread's group cannot be reopened, and goes on counting. The last counts stand until a read
	 * succeeds. */
	if (cpu < 0) {
		group_copy_held(sampler, group, pass->snapshot);
		*words_of(sampler, pass->snapshot, group) =
			header_of(REASON_DEFERRED, sampler->groups[group].generation);
		return;
	}
	if (!pass->any_failed)
		memset(&pass->failed_cpus, 0, sizeof pass->failed_cpus);
	pass->any_failed = true;
	idlist_add(&pass->failed_cpus, cpu);
	group_close(sampler, group, REASON_UNREADABLE);
}

/* A dead group's clock stands still. With a single event, whose read cannot shrink, that is the only sign. */
static bool has_stopped(struct sampler *sampler, int group, const uint64_t *words, const struct pass *pass)
{
	uint64_t again[WORD_VALUES + 1 + SPARE_WORDS];
	uint64_t enabled_ns = words[WORD_ENABLED_NS] - sampler->groups[group].enabled_ns;

	if (!pass->elapsed_ns || sampler->groups[group].fresh)
		return false;
	if (!enabled_ns || shape_of(sampler, group)->n_events > 1)
		return !enabled_ns;
	/* The last pass may have come to it at its very end, and this one at its start. */
	if ((int64_t)enabled_ns >= pass->elapsed_ns - pass->elapsed_ns / 64 - sampler->pass_ns)
		return false;
	return !group_read(sampler, group, again) || again[WORD_ENABLED_NS] == words[WORD_ENABLED_NS];
}

/*
 * Each of a thread's groups should be enabled for the time that it and its heirs have run. An heir can lack
 * just one of them, so the least tells. A group that has just been switched on has had less time.
 */
static void note_thread_time(struct sampler *sampler, int group, struct pass *pass)
{
	const uint64_t *words = words_of(sampler, pass->snapshot, group);
	uint64_t enabled_ns = words[WORD_ENABLED_NS] - sampler->groups[group].enabled_ns;
	int thread = sampler->plan->groups[group].thread;

	group_keep(sampler, group, words);
	if (thread != pass->last_thread) {
		pass->last_thread = thread;
		pass->last_thread_ns = enabled_ns;
		pass->threads_ns += enabled_ns;
	} else if (enabled_ns < pass->last_thread_ns && !sampler->groups[group].fresh) {
		pass->threads_ns -= pass->last_thread_ns - enabled_ns;
		pass->last_thread_ns = enabled_ns;
	}
}

static void read_counters(struct sampler *sampler, int group, struct pass *pass)
{
	const struct shape *shape = shape_of(sampler, group);
	struct group_state *state = &sampler->groups[group];
	uint64_t *words = words_of(sampler, pass->snapshot, group);
	bool always_enabled = plan_is_always_enabled(sampler->plan, shape);

	if (!group_read(sampler, group, words) ||
	    (always_enabled && has_stopped(sampler, group, words, pass))) {
		note_failure(sampler, group, pass);
		return;
	}
	if (sampler->plan->groups[group].cpu < 0)
		note_thread_time(sampler, group, pass);
	if (shape->saturates)
		group_renew_if_due(sampler, group, words);
	state->enabled_ns = words[WORD_ENABLED_NS];
	state->fresh = false;
	if (!always_enabled || shape->witness < 0)
		return;
	if (pass->elapsed_ns) {
		state->quiet = words[WORD_VALUES + shape->witness] == state->witness &&
			       words[WORD_RUNNING_NS] != state->running_ns;
		pass->any_quiet |= state->quiet;
	}
	state->witness = words[WORD_VALUES + shape->witness];
	state->running_ns = words[WORD_RUNNING_NS];
}

/* In order: a read may spill into the next group's header, which is written after it. */
HOT static void read_groups(struct sampler *sampler, struct pass *pass)
{
	pass->last_thread = -1;
	pass->last_thread_ns = 0;
	for (int group = 0; group < sampler->plan->n_groups; group++) {
		if (sampler->groups[group].running)
			read_counters(sampler, group, pass);
		else
			source_of(sampler, group)->fill(sampler, group, pass->snapshot);
	}
	pass->snapshot->words[sampler->plan->n_words] = 0;
}

static void read_and_time(struct sampler *sampler, struct pass *pass, struct clocks *end)
{
	read_groups(sampler, pass);
	sampler->host->now(sampler->host, end);
	sampler->pass_ns = end->monotonic_ns - pass->snapshot->clocks.monotonic_ns;
}

/* After a stall the first groups belong to one moment and the rest to another, so all are read again. */
static void read_at_one_moment(struct sampler *sampler, struct pass *pass)
{
	int64_t usual_ns = sampler->pass_ns;
	struct clocks end;

	read_and_time(sampler, pass, &end);
	if (sampler->pass_ns < STALL_NS || sampler->pass_ns < STALL_FACTOR * usual_ns)
		return;
	pass->snapshot->clocks = end;
	pass->elapsed_ns = 0;
	read_and_time(sampler, pass, &end);
}

/*
 * A task that is born while a group is being switched on can inherit it switched off, and hands that on to
 * its own heirs. A second switch reaches it.
 */
static void switch_on_latecomers(struct sampler *sampler)
{
	for (int group = 0; group < sampler->plan->n_groups; group++)
		if (sampler->groups[group].fresh && sampler->groups[group].running &&
		    sampler->plan->groups[group].cpu < 0)
			sampler->host->switch_counter(sampler->host, sampler_leader(sampler, group), true);
}

void sampler_take(struct sampler *sampler, struct snapshot *snapshot)
{
	int64_t previous_ns = sampler->last_ns;
	struct pass pass;

	if (sampler->plan->target.kind == TARGET_PROCESS)
		switch_on_latecomers(sampler);
	sampler->host->now(sampler->host, &snapshot->clocks);
	pass.snapshot = snapshot;
	pass.elapsed_ns = snapshot->clocks.monotonic_ns - previous_ns;
	if (!previous_ns || pass.elapsed_ns <= NOTICEABLE_NS)
		pass.elapsed_ns = 0;
	pass.threads_ns = 0;
	pass.any_quiet = pass.any_failed = false;
	read_at_one_moment(sampler, &pass);
	sampler->last_ns = snapshot->clocks.monotonic_ns;
	if (sampler->n_broken || sampler->has_strangers)
		recovery_run(sampler, snapshot, pass.any_failed ? &pass.failed_cpus : NULL);
	if (pass.any_quiet || (!previous_ns && sampler->plan->target.kind == TARGET_MACHINE))
		scheduler_check_quiet(sampler, snapshot, previous_ns);
	for (int i = 0; i < SOURCE_COUNT; i++)
		if (sources[i]->finish)
			sources[i]->finish(sampler, snapshot);
	snapshot->flags = sampler->held->flags;
	if (pass.last_thread >= 0) {
		double unseen = account_check(&sampler->account, pass.threads_ns, sampler->last_ns);

		snapshot->flags = account_flags(snapshot->flags, unseen);
	}
}
