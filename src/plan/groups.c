/* The life of one group in a sampler. */
#include <errno.h>
#include <string.h>

#include "plan/sampler_state.h"

#define READ_ATTEMPTS 8

static struct subject subject_of(const struct sampler *sampler, int group, int cpu)
{
	const struct plan *plan = sampler->plan;
	const struct shape *shape = shape_of(sampler, group);
	struct subject subject = { .pid = -1,
				   .cpu_id = cpu < 0 ? -1 : sampler->machine->ids[SCOPE_CPU][cpu] };

	subject.host_only = plan->host_only && shape->kind >= 0;
	if (cpu < 0) {
		subject.pid = plan->groups[group].thread;
		subject.user_only = plan->user_only;
		subject.inherit = plan->target.kind != TARGET_THREAD;
		subject.start_at_exec =
			plan->target.kind == TARGET_COMMAND && sampler->shape_on[plan->groups[group].shape];
	} else if (shape->per_cpu && plan->target.kind == TARGET_CGROUP) {
		subject.pid = sampler->watch.cgroup;
		subject.flags = PERF_FLAG_PID_CGROUP;
	}
	return subject;
}

static size_t size_of(const struct sampler *sampler, int group)
{
	return (WORD_VALUES + (size_t)shape_of(sampler, group)->n_events) * sizeof(uint64_t);
}

void group_hold(struct sampler *sampler, int group, enum reason status)
{
	uint64_t *held = words_of(sampler, sampler->held, group);

	memset(held, 0, size_of(sampler, group));
	held[WORD_HEADER] = header_of(status, sampler->groups[group].generation);
}

int group_open(struct sampler *sampler, int group, int cpu)
{
	const struct shape *shape = shape_of(sampler, group);
	struct group_state *state = &sampler->groups[group];
	struct subject subject = subject_of(sampler, group, cpu);
	int failed_at;
	int result = counters_open(sampler->host, shape->events, shape->n_events,
				   sampler->plan->groups[group].type, &subject, state->handles, &failed_at);

	/* A thread that ended before it could be opened has done nothing since. */
	if (result == -ESRCH && cpu < 0) {
		group_hold(sampler, group, REASON_NONE);
		return 0;
	}
	if (result)
		return result;
	sampler->n_broken -= state->broken;
	*state = (struct group_state){ .handles = state->handles, .generation = state->generation + 1 };
	group_hold(sampler, group,
		   shape->stranded && !sampler->may_multiplex ? REASON_TAKEN : REASON_STANDBY);
	if (subject.start_at_exec)
		state->running = true;
	else if (sampler->shape_on[sampler->plan->groups[group].shape])
		group_switch(sampler, group, true);
	return 0;
}

void group_close(struct sampler *sampler, int group, enum reason status)
{
	struct group_state *state = &sampler->groups[group];
	/* Reopening a thread's group would lose the children that it has passed its counters to. */
	bool can_reopen = sampler->plan->groups[group].cpu >= 0;

	counters_close(sampler->host, state->handles, shape_of(sampler, group)->n_events);
	sampler->n_broken += can_reopen && !state->broken;
	sampler->must_retry |= can_reopen;
	state->broken = can_reopen;
	state->running = state->quiet = false;
	group_hold(sampler, group, status);
}

void group_switch(struct sampler *sampler, int group, bool on)
{
	struct group_state *state = &sampler->groups[group];
	uint64_t words[WORD_VALUES + GROUP_EVENT_LIMIT + SPARE_WORDS];

	if (state->handles[0] == NO_HANDLE || state->running == on)
		return;
	state->running = state->fresh = on;
	state->quiet = false;
	/* A frame can allow for a pause only if a snapshot shows it, and the group's clock tells its length.
	 */
	if (on && (state->switched_ns == sampler->last_ns ||
		   !plan_is_always_enabled(sampler->plan, shape_of(sampler, group))))
		state->generation++;
	state->switched_ns = sampler->last_ns;
	if (sampler->host->switch_counter(sampler->host, state->handles[0], on) != 0 ||
	    (!on && !group_read(sampler, group, words))) {
		group_close(sampler, group, REASON_UNREADABLE);
	} else if (!on) {
		words[WORD_HEADER] = header_of(REASON_STANDBY, state->generation);
		memcpy(words_of(sampler, sampler->held, group), words, size_of(sampler, group));
	}
}

bool group_read(struct sampler *sampler, int group, uint64_t *words)
{
	const struct group_state *state = &sampler->groups[group];
	size_t size = size_of(sampler, group);
	int attempts = READ_ATTEMPTS;
	ssize_t length;

	/* ECHILD: a new child's copy of the group is not whole yet. */
	do
		length = sampler->host->read_counter(sampler->host, state->handles[0], words,
						     size + SPARE_WORDS * sizeof *words);
	while ((length == -ECHILD || length == -EINTR) && --attempts);
	words[WORD_HEADER] = header_of(REASON_NONE, state->generation);
	/* When a CPU goes offline its groups are dissolved, and the leader's read comes back short. */
	return length >= (ssize_t)size;
}

void group_copy_held(struct sampler *sampler, int group, struct snapshot *snapshot)
{
	memcpy(words_of(sampler, snapshot, group), words_of(sampler, sampler->held, group),
	       size_of(sampler, group));
}
