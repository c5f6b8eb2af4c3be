/* After hotplug or a suspend the kernel restores nothing: dead groups must be closed and opened again. */
#include <errno.h>
#include <string.h>

#include "discover/discover.h"
#include "source/sampler_state.h"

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

int recovery_reader(const struct sampler *sampler, int group)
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

static bool shares_fate(const struct sampler *sampler, int group, const struct idlist *failed_cpus)
{
	int own = sampler->plan->groups[group].cpu;

	if (shape_of(sampler, group)->per_cpu)
		return idlist_has(failed_cpus, own);
	FOR_EACH_ID(cpu, failed_cpus)
		if (domain_of(sampler, group, cpu) == domain_of(sampler, group, own))
			return true;
	return false;
}

/* A stopped group shows no sign of its death; the others on its CPU do. */
static void close_neighbours(struct sampler *sampler, const struct idlist *failed_cpus)
{
	for (int group = 0; group < sampler->plan->n_groups; group++) {
		const struct group_state *state = &sampler->groups[group];

		if (source_types[shape_of(sampler, group)->source].is_perf && !state->running &&
		    state->handles[0] != NO_HANDLE && sampler->plan->groups[group].cpu >= 0 &&
		    shares_fate(sampler, group, failed_cpus))
			group_close(sampler, group, REASON_UNREADABLE);
	}
}

/* This reading is the next interval's baseline. */
static void take_baseline(struct sampler *sampler, int group)
{
	struct group_state *state = &sampler->groups[group];
	uint64_t words[WORD_VALUES + GROUP_EVENT_LIMIT + SPARE_WORDS];

	if (!group_read(sampler, group, words)) {
		group_close(sampler, group, REASON_UNREADABLE);
		return;
	}
	group_keep(sampler, group, words);
	state->enabled_ns = words[WORD_ENABLED_NS];
	state->fresh = false;
}

static void reopen(struct sampler *sampler, int group, struct snapshot *snapshot)
{
	struct group_state *state = &sampler->groups[group];
	int cpu = recovery_reader(sampler, group);
	/* On its way out and in, a CPU is listed as online while it takes no events. */
	int result = cpu < 0 ? -ENODEV : group_open(sampler, group, cpu);

	if (result)
		group_hold(sampler, group, result == -ENODEV ? REASON_OFFLINE : REASON_UNREADABLE);
	else if (state->running)
		take_baseline(sampler, group);
	state->waiting = cpu < 0;
	sampler->must_retry |= state->broken && !state->waiting;
	group_copy_held(sampler, group, snapshot);
}

void recovery_open(struct sampler *sampler)
{
	static const char path[] = CPU_FOLDER "/online";
	const struct machine *machine = sampler->machine;

	sampler->online_file =
		(int)host_note(sampler->host, sampler->host->open_file(sampler->host, path), path);
	for (int cpu = 0; cpu < machine->count[SCOPE_CPU]; cpu++) {
		if (machine->cpus[cpu].online)
			idlist_add(&sampler->online, machine->ids[SCOPE_CPU][cpu]);
		sampler->has_strangers |= !machine->cpus[cpu].online;
	}
}

static void note_smt(struct sampler *sampler)
{
	bool was_on = sampler->machine->threads_per_core > 1;
	bool is_on = host_read_number(sampler->host, was_on, CPU_FOLDER "/smt/active") > 0;

	sampler->held->flags &= ~(uint64_t)SNAPSHOT_SMT_CHANGED;
	if (is_on != was_on)
		sampler->held->flags |= SNAPSHOT_SMT_CHANGED;
}

void recovery_read_online(struct sampler *sampler)
{
	struct idlist online;

	if (!host_reread_list(sampler->host, sampler->online_file, &online) || idlist_next(&online, 0) < 0 ||
	    memcmp(&online, &sampler->online, sizeof online) == 0)
		return;
	sampler->online = online;
	sampler->must_retry = true;
	sampler->sensor_patience = 0; /* a core's sensor comes and goes with its CPUs */
	note_smt(sampler);
	sampler->held->flags &= ~(uint64_t)SNAPSHOT_NEW_CPU;
	for (int cpu = 0; cpu < sampler->machine->count[SCOPE_CPU]; cpu++)
		if (plan_lacks_cpu(sampler->plan, sampler->machine, cpu) && is_online(sampler, cpu))
			sampler->held->flags |= SNAPSHOT_NEW_CPU;
	for (int group = 0; group < sampler->plan->n_groups; group++)
		sampler->groups[group].waiting = false;
}

void recovery_run(struct sampler *sampler, struct snapshot *snapshot, const struct idlist *failed_cpus)
{
	recovery_read_online(sampler);
	if (failed_cpus)
		close_neighbours(sampler, failed_cpus);
	if (!sampler->must_retry)
		return;
	sampler->must_retry = false;
	for (int group = 0; group < sampler->plan->n_groups; group++)
		if (sampler->groups[group].broken && !sampler->groups[group].waiting)
			reopen(sampler, group, snapshot);
}
