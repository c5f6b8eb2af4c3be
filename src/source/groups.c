/* The life of one group in a sampler. */
#include <errno.h>
#include <string.h>

#include "source/sampler_state.h"

#define READ_ATTEMPTS 8
#define CHILD_PAUSE_NS (NS_PER_MS / 5)
#define RENEWAL_COUNT (1ULL << 46) /* a quarter of the way to sticking, which at full speed takes hours */

static bool starts_at_exec(const struct sampler *sampler, int group)
{
	const struct group *planned = &sampler->plan->groups[group];

	return planned->cpu < 0 && sampler->plan->target.kind == TARGET_COMMAND &&
	       sampler->shape_on[planned->shape];
}

static struct subject subject_of(const struct sampler *sampler, int group, int cpu)
{
	const struct plan *plan = sampler->plan;
	const struct shape *shape = shape_of(sampler, group);
	struct subject subject = { .pid = -1, .host_only = plan->host_only && shape->kind >= 0 };

	if (cpu < 0) {
		subject = counters_thread_subject(plan, shape, plan->groups[group].thread);
		subject.start_at_exec = starts_at_exec(sampler, group);
		return subject;
	}
	subject.cpu_id = sampler->machine->ids[SCOPE_CPU][cpu];
	if (shape->per_cpu && plan->target.kind == TARGET_CGROUP) {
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

void group_begin(struct sampler *sampler, int group)
{
	const struct shape *shape = shape_of(sampler, group);
	struct group_state *state = &sampler->groups[group];

	sampler->n_broken -= state->broken;
	*state = (struct group_state){ .handles = state->handles, .generation = state->generation + 1 };
	group_hold(sampler, group,
		   shape->stranded && !sampler->may_multiplex ? REASON_TAKEN : REASON_STANDBY);
	if (starts_at_exec(sampler, group))
		state->running = true;
	else if (sampler->shape_on[sampler->plan->groups[group].shape])
		group_switch(sampler, group, true);
}

static int open_handles(struct sampler *sampler, int group, int cpu)
{
	const struct shape *shape = shape_of(sampler, group);
	struct subject subject = subject_of(sampler, group, cpu);
	int failed_at;

	return counters_open(sampler->host, shape->events, shape->n_events, sampler->plan->groups[group].type,
			     &subject, sampler->groups[group].handles, &failed_at);
}

int group_open(struct sampler *sampler, int group, int cpu)
{
	int result = open_handles(sampler, group, cpu);

	if (result == 0)
		group_begin(sampler, group);
	return result;
}

void group_renew_if_due(struct sampler *sampler, int group, const uint64_t *words)
{
	struct group_state *state = &sampler->groups[group];
	uint64_t *carried = words_of(sampler, sampler->carried, group);
	int n_events = shape_of(sampler, group)->n_events;
	int cpu = recovery_reader(sampler, group);
	bool due = false;

	for (int word = WORD_VALUES; word < WORD_VALUES + n_events; word++)
		due |= words[word] - (state->renewed ? carried[word] : 0) >= RENEWAL_COUNT;
	if (!due || cpu < 0)
		return;
	memcpy(carried, words, size_of(sampler, group));
	state->renewed = true;
	counters_close(sampler->host, state->handles, n_events);
	if (open_handles(sampler, group, cpu) ||
	    sampler->host->switch_counter(sampler->host, state->handles[0], true))
		group_close(sampler, group, REASON_UNREADABLE);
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
		group_keep(sampler, group, words);
	}
}

void group_keep(struct sampler *sampler, int group, const uint64_t *words)
{
	memcpy(words_of(sampler, sampler->held, group), words, size_of(sampler, group));
}

static void add_carried(const struct sampler *sampler, int group, uint64_t *words)
{
	const uint64_t *carried = words_of(sampler, sampler->carried, group);

	for (int word = WORD_ENABLED_NS; word < WORD_VALUES + shape_of(sampler, group)->n_events; word++)
		words[word] += carried[word];
}

bool group_read(struct sampler *sampler, int group, uint64_t *words)
{
	const struct group_state *state = &sampler->groups[group];
	size_t size = size_of(sampler, group);
	ssize_t length = 0;

	for (int attempt = 0; attempt < READ_ATTEMPTS; attempt++) {
		length = sampler->host->read_counter(sampler->host, state->handles[0], words,
						     size + SPARE_WORDS * sizeof *words);
		/* A child that is being born or is ending has only part of the group. */
		if (length == -ECHILD)
			sampler->host->sleep(sampler->host, CHILD_PAUSE_NS);
		else if (length != -EINTR)
			break;
	}
	if (state->renewed)
		add_carried(sampler, group, words);
	words[WORD_HEADER] = header_of(REASON_NONE, state->generation);
	/* When a CPU goes offline its groups are dissolved, and the leader's read comes back short. */
	return length >= (ssize_t)size;
}

void group_copy_held(struct sampler *sampler, int group, struct snapshot *snapshot)
{
	memcpy(words_of(sampler, snapshot, group), words_of(sampler, sampler->held, group),
	       size_of(sampler, group));
}
