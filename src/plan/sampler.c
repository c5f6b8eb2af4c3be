/* Taking snapshots, and choosing which groups run. */
#include <string.h>

#include "plan/sampler_state.h"

/* Over less time than this, a clock that stands still proves nothing. */
#define NOTICEABLE_NS (NS_PER_MS / 2)

/* What one pass over the groups has found. */
struct pass {
	struct snapshot *snapshot;
	bool time_passed, any_quiet, any_failed;
	struct idlist failed_cpus; /* valid if any_failed */
};

const struct plan *sampler_plan(const struct sampler *sampler)
{
	return sampler->plan;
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
		wanted.has[id] |= plan->want[id] == WANT_YES;
		added.has[id] |= extra && extra->has[id];
		if (plan->want[id] == WANT_YES)
			metric_set_add(&wanted, metric_inputs(id));
		if (extra && extra->has[id])
			metric_set_add(&added, metric_inputs(id));
	}
	for (int shape = 0; shape < plan->n_shapes; shape++)
		sampler->shape_on[shape] = shape_is_needed(sampler, &plan->shapes[shape], &wanted, &added);
	for (int group = 0; group < plan->n_groups; group++)
		if (shape_of(sampler, group)->source == SOURCE_COUNTERS)
			group_switch(sampler, group, sampler->shape_on[plan->groups[group].shape]);
}

static void note_failure(struct sampler *sampler, int group, struct pass *pass)
{
	int cpu = sampler->plan->groups[group].cpu;

	if (cpu < 0) {
		*words_of(sampler, pass->snapshot, group) =
			header_of(REASON_UNREADABLE, sampler->groups[group].generation);
		return;
	}
	if (!pass->any_failed)
		memset(&pass->failed_cpus, 0, sizeof pass->failed_cpus);
	pass->any_failed = true;
	if (shape_of(sampler, group)->per_cpu)
		idlist_add(&pass->failed_cpus, cpu);
	group_close(sampler, group, REASON_UNREADABLE);
}

static void read_counters(struct sampler *sampler, int group, struct pass *pass)
{
	const struct shape *shape = shape_of(sampler, group);
	struct group_state *state = &sampler->groups[group];
	uint64_t *words = words_of(sampler, pass->snapshot, group);
	/* A task's or a cgroup's times advance only while it runs. */
	bool always_enabled = !shape->per_cpu || sampler->plan->target.kind == TARGET_MACHINE;

	if (!group_read(sampler, group, words) ||
	    (always_enabled && pass->time_passed && words[WORD_ENABLED_NS] == state->enabled_ns)) {
		note_failure(sampler, group, pass);
		return;
	}
	state->enabled_ns = words[WORD_ENABLED_NS];
	if (always_enabled && shape->witness >= 0) {
		state->quiet = words[WORD_VALUES + shape->witness] == state->witness &&
			       words[WORD_RUNNING_NS] != state->running_ns;
		state->witness = words[WORD_VALUES + shape->witness];
		state->running_ns = words[WORD_RUNNING_NS];
		pass->any_quiet |= state->quiet;
	}
}

void sampler_take(struct sampler *sampler, struct snapshot *snapshot)
{
	int64_t previous_ns = sampler->last_ns;
	bool sensors_fresh = false;
	struct pass pass;

	sampler->host->now(sampler->host, &snapshot->clocks);
	sampler->last_ns = snapshot->clocks.monotonic_ns;
	snapshot->flags = sampler->held->flags;
	pass.snapshot = snapshot;
	pass.time_passed = previous_ns && sampler->last_ns - previous_ns > NOTICEABLE_NS;
	pass.any_quiet = pass.any_failed = false;
	/* In order: a read may spill into the next group's header, which is written after it. */
	for (int group = 0; group < sampler->plan->n_groups; group++) {
		enum source source = shape_of(sampler, group)->source;

		if (sampler->groups[group].running) {
			read_counters(sampler, group, &pass);
		} else if (source == SOURCE_SCHEDULER) {
			scheduler_fill(sampler, group, snapshot);
		} else {
			if (source == SOURCE_SENSOR && !sensors_fresh)
				gauges_refresh(sampler, sampler->last_ns);
			sensors_fresh |= source == SOURCE_SENSOR;
			group_copy_held(sampler, group, snapshot);
		}
	}
	snapshot->words[sampler->plan->n_words] = 0;
	if (sampler->n_broken)
		recovery_run(sampler, snapshot, pass.any_failed ? &pass.failed_cpus : NULL);
	if (pass.any_quiet)
		scheduler_check_quiet(sampler, snapshot, previous_ns);
}
