/* After hotplug or a suspend the kernel restores nothing: dead groups must be closed and opened again. */
#include <string.h>

#include "plan/sampler_state.h"

static bool is_online(const struct sampler *sampler, int cpu)
{
	return idlist_has(&sampler->online, sampler->machine->ids[SCOPE_CPU][cpu]);
}

/* What one instance of a shared PMU covers. */
static int domain_of(const struct sampler *sampler, int group, int cpu)
{
	enum scope scope = shape_of(sampler, group)->scope == SCOPE_CPU ? SCOPE_CORE : SCOPE_SOCKET;

	return sampler->machine->cpus[cpu].in[scope];
}

/* Where a box has several instances in a socket, another CPU might lead to one that is being counted already.
 */
static bool has_twin(const struct sampler *sampler, int group)
{
	const struct group *groups = sampler->plan->groups, *self = &groups[group];

	for (const struct group *other = groups; other < groups + sampler->plan->n_groups; other++)
		if (other != self && other->shape == self->shape && other->box == self->box &&
		    domain_of(sampler, group, other->cpu) == domain_of(sampler, group, self->cpu))
			return true;
	return false;
}

/* The CPU to open a group on now, or -1. */
static int reader_of(const struct sampler *sampler, int group)
{
	int own = sampler->plan->groups[group].cpu;

	if (is_online(sampler, own))
		return own;
	if (shape_of(sampler, group)->per_cpu)
		return -1;
	for (int cpu = 0; cpu < sampler->machine->count[SCOPE_CPU]; cpu++)
		if (domain_of(sampler, group, cpu) == domain_of(sampler, group, own) &&
		    is_online(sampler, cpu) && sampler->plan->measured[cpu])
			return has_twin(sampler, group) ? -1 : cpu;
	return -1;
}

/* A group of one event, or a stopped one, shows no sign of its death; the others on its CPU do. */
static void close_neighbours(struct sampler *sampler, const struct idlist *failed_cpus)
{
	for (int group = 0; group < sampler->plan->n_groups; group++) {
		const struct shape *shape = shape_of(sampler, group);
		const struct group_state *state = &sampler->groups[group];

		if (shape->source == SOURCE_COUNTERS && shape->per_cpu && !state->broken &&
		    (shape->n_events == 1 || !state->running) &&
		    idlist_has(failed_cpus, sampler->plan->groups[group].cpu))
			group_close(sampler, group, REASON_UNREADABLE);
	}
}

static void reopen(struct sampler *sampler, int group, struct snapshot *snapshot)
{
	int cpu = reader_of(sampler, group);

	if (cpu < 0 || group_open(sampler, group, cpu) != 0)
		group_close(sampler, group, cpu < 0 ? REASON_OFFLINE : REASON_UNREADABLE);
	if (sampler->groups[group].running) {
		uint64_t words[WORD_VALUES + GROUP_EVENT_LIMIT + SPARE_WORDS];

		/* This reading is the next interval's baseline. */
		if (group_read(sampler, group, words))
			memcpy(words_of(sampler, sampler->held, group), words,
			       (WORD_VALUES + (size_t)shape_of(sampler, group)->n_events) * sizeof *words);
		else
			group_close(sampler, group, REASON_UNREADABLE);
	}
	group_copy_held(sampler, group, snapshot);
}

void recovery_run(struct sampler *sampler, struct snapshot *snapshot, const struct idlist *failed_cpus)
{
	struct idlist online;
	bool changed = host_reread_list(sampler->host, sampler->online_file, &online) &&
		       idlist_next(&online, 0) >= 0 && memcmp(&online, &sampler->online, sizeof online) != 0;

	if (changed)
		sampler->online = online;
	if (failed_cpus)
		close_neighbours(sampler, failed_cpus);
	/* A core's sensor comes and goes with its CPUs. */
	sampler->sensors_moved |= changed || failed_cpus;
	for (int group = 0; group < sampler->plan->n_groups; group++) {
		bool waits =
			header_status(*words_of(sampler, sampler->held, group)) == REASON_OFFLINE && !changed;

		if (sampler->groups[group].broken && !waits)
			reopen(sampler, group, snapshot);
	}
}
