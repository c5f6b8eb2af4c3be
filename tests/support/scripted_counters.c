/* The scripted host's counters: groups, a budget of counters, multiplexing and hotplug. */
#include <errno.h>
#include <stdlib.h>
#include <string.h>

#include "support/scripted_state.h"

#define FIXED_COUNTERS 3
#define FIXED_CYCLES 1 /* which the watchdog takes */

static int fixed_counter_of(const struct scripted *scripted, uint64_t config)
{
	static const uint64_t on_intel[FIXED_COUNTERS] = { 0xc0, 0x3c, 0x300 };

	if (scripted->script.fixed == FIXED_AS_ARM)
		return config == 0x11 ? FIXED_CYCLES : -1;
	if (scripted->script.fixed == FIXED_AS_INTEL)
		for (int counter = 0; counter < FIXED_COUNTERS; counter++)
			if (on_intel[counter] == (config & ~0x200000ULL))
				return counter;
	return -1;
}

static int general_needed(const struct scripted *scripted, const struct scripted_group *group,
			  bool fixed_taken[FIXED_COUNTERS])
{
	int needed = 0;

	for (int i = 0; i < group->n_events; i++) {
		int fixed = group->type == PERF_TYPE_RAW ? fixed_counter_of(scripted, group->configs[i]) : -1;

		if (group->types[i] != group->type)
			continue;
		if (fixed >= 0 && !fixed_taken[fixed])
			fixed_taken[fixed] = true;
		else
			needed++;
	}
	return needed;
}

static bool counts_as_software(const struct scripted *scripted, int type)
{
	return type == PERF_TYPE_SOFTWARE || strcmp(scripted->state->pmus[type].name, "msr") == 0;
}

static bool is_rival(const struct scripted_group *group, const struct scripted_group *other)
{
	return other->on && !other->dead && other->type == group->type;
}

/* The share of the time that a group runs: all, none, or an equal turn. */
static double share_of(struct scripted *scripted, const struct scripted_group *group)
{
	bool core = group->type == PERF_TYPE_RAW, together[3] = { false, scripted->script.watchdog, false };
	int budget = scripted->state->pmus[group->type].counters, needed = 0, rivals = 0;

	if (!budget)
		return 1;
	if (core && scripted->script.fixed == FIXED_AS_AMD)
		budget -= scripted->script.watchdog;
	if (core && (!scripted->held_cpus || idlist_has(scripted->held_cpus, group->cpu)))
		budget -= scripted->held_counters;
	if (general_needed(scripted, group, (bool[3]){ false, scripted->script.watchdog, false }) > budget)
		return 0;
	for (const struct scripted_group *other = scripted->state->groups[group->cpu]; other;
	     other = other->next_on_cpu)
		if (is_rival(group, other)) {
			needed += general_needed(scripted, other, together);
			rivals++;
		}
	scripted->multiplexed |= core && needed > budget;
	return needed > budget ? 1.0 / rivals : 1;
}

static void sync_group(struct scripted *scripted, struct scripted_group *group)
{
	int64_t now_ns = scripted_now_ns(scripted), elapsed_ns = now_ns - group->synced_ns, ran_ns;

	group->synced_ns = now_ns;
	if (!group->on || group->dead || !elapsed_ns)
		return;
	ran_ns = (int64_t)((double)elapsed_ns * share_of(scripted, group));
	group->enabled_ns += elapsed_ns;
	group->running_ns += ran_ns;
	for (int i = 0; i < group->n_events; i++) {
		const struct scripted_pmu *pmu = &scripted->state->pmus[group->types[i]];
		double rate = scripted_usual_rate(pmu, group->configs[i], group->cpu);

		if (scripted->rate)
			rate = scripted->rate(scripted, pmu->name, group->configs[i], group->cpu, rate);
		group->values[i] += rate * (double)ran_ns / 1e9;
	}
}

void scripted_sync_cpu(struct scripted *scripted, int cpu)
{
	for (struct scripted_group *group = scripted->state->groups[cpu]; group; group = group->next_on_cpu)
		sync_group(scripted, group);
}

static void link_group(struct scripted_state *state, struct scripted_group *group, int cpu)
{
	group->cpu = cpu;
	group->next_on_cpu = state->groups[cpu];
	state->groups[cpu] = group;
}

static void unlink_group(struct scripted_state *state, const struct scripted_group *group)
{
	struct scripted_group **link = &state->groups[group->cpu];

	while (*link != group)
		link = &(*link)->next_on_cpu;
	*link = group->next_on_cpu;
}

static int refusal(struct scripted *scripted, const struct perf_event_attr *attr, int cpu)
{
	const struct scripted_state *state = scripted->state;

	if (scripted_faults(scripted, CALL_OPEN_COUNTER) && scripted->fault_errno)
		return scripted->fault_errno;
	if (scripted->open_errno)
		return scripted->open_errno;
	if (scripted->descriptor_limit && scripted->open_handles >= scripted->descriptor_limit)
		return EMFILE;
	if (attr->type >= SCRIPTED_PMU_LIMIT || !state->pmus[attr->type].name[0])
		return ENOENT;
	if (cpu >= state->n_cpus || attr->sample_period || attr->pinned)
		return EINVAL;
	if (idlist_has(&state->offline, cpu))
		return ENODEV;
	return scripted->refuse ? scripted->refuse(state->pmus[attr->type].name, attr->config, cpu) : 0;
}

/* A task is taken to run on CPU 0 all the time. */
int scripted_open_counter(struct host *host, struct perf_event_attr *attr, int pid, int cpu, int leader,
			  unsigned long flags)
{
	struct scripted *scripted = (struct scripted *)host;
	struct scripted_state *state = scripted->state;
	int code = refusal(scripted, attr, cpu);
	struct scripted_group *group;

	(void)pid, (void)flags;
	if (code)
		return -code;
	group = leader < 0 ? calloc(1, sizeof *group) : state->handles[leader].group;
	if (leader < 0) {
		*group = (struct scripted_group){ .type = (int)attr->type,
						  .on = !attr->disabled || attr->enable_on_exec };
		group->synced_ns = scripted_now_ns(scripted);
		link_group(state, group, cpu < 0 ? 0 : cpu);
	}
	/* The first hardware event takes a group of software events over. */
	if (counts_as_software(scripted, group->type) && !counts_as_software(scripted, (int)attr->type))
		group->type = (int)attr->type;
	group->types[group->n_events] = (int)attr->type;
	group->configs[group->n_events++] = attr->config;
	/* As the kernel does, this takes the PMU to be empty. */
	if (leader >= 0 &&
	    ((group->type != (int)attr->type && !counts_as_software(scripted, (int)attr->type)) ||
	     group->n_events == SCRIPTED_EVENT_LIMIT ||
	     (state->pmus[group->type].counters &&
	      general_needed(scripted, group, (bool[3]){ 0 }) > state->pmus[group->type].counters))) {
		group->n_events--;
		return -EINVAL;
	}
	group->members++;
	scripted->open_counters++;
	return scripted_new_handle(scripted, (struct scripted_handle){ .group = group });
}

void scripted_leave_group(struct scripted *scripted, struct scripted_group *group)
{
	scripted->open_counters--;
	if (--group->members)
		return;
	scripted_sync_cpu(scripted, group->cpu);
	unlink_group(scripted->state, group);
	free(group);
}

ssize_t scripted_read_counter(struct host *host, int handle, void *bytes, size_t size)
{
	struct scripted *scripted = (struct scripted *)host;
	struct scripted_group *group = scripted->state->handles[handle].group;
	bool faults = scripted_faults(scripted, CALL_READ_COUNTER);
	int count = group->dead ? 1 : group->n_events;
	size_t length = (3 + (size_t)count) * sizeof(uint64_t);
	uint64_t *words = bytes;

	if (faults && scripted->fault_errno)
		return -scripted->fault_errno;
	if (size < length)
		return -ENOSPC;
	sync_group(scripted, group);
	scripted->reads_on[group->cpu]++;
	words[0] = (uint64_t)count;
	words[1] = (uint64_t)group->enabled_ns;
	words[2] = (uint64_t)group->running_ns;
	for (int i = 0; i < count; i++)
		words[3 + i] = group->values[i] > 0 ? (uint64_t)(group->values[i] + 0.5) : 0;
	return (ssize_t)(faults ? length - sizeof *words : length);
}

int scripted_switch_counter(struct host *host, int handle, bool on)
{
	struct scripted *scripted = (struct scripted *)host;
	struct scripted_group *group = scripted->state->handles[handle].group;

	if (scripted_faults(scripted, CALL_SWITCH) && scripted->fault_errno)
		return -scripted->fault_errno;
	scripted_sync_cpu(scripted, group->cpu);
	group->on = on;
	return 0;
}

static int heir_of(const struct scripted *scripted, const struct scripted_group *group)
{
	const struct script *script = &scripted->script;
	const int sizes[] = {
		[ON_CPU] = 1, [ON_CORE] = script->threads, [ON_SOCKET] = script->threads * script->cores
	};
	int size = sizes[scripted->state->pmus[group->type].domain], first = group->cpu / size * size;

	for (int cpu = first; cpu < first + size; cpu++)
		if (!idlist_has(&scripted->state->offline, cpu))
			return cpu;
	return -1;
}

void scripted_set_online(struct scripted *scripted, int cpu, bool online)
{
	struct scripted_state *state = scripted->state;

	scripted_sync_cpu(scripted, cpu);
	state->offline.words[cpu / 64] &= ~(1ULL << cpu % 64);
	if (!online)
		idlist_add(&state->offline, cpu);
	for (struct scripted_group *group = state->groups[cpu], *next; group && !online; group = next) {
		int heir = group->dead ? -1 : heir_of(scripted, group);

		next = group->next_on_cpu;
		group->dead = heir < 0;
		if (heir >= 0) {
			unlink_group(state, group);
			link_group(state, group, heir);
		}
	}
	scripted_write_online(scripted);
	if (scripted->script.sensors_follow_cpus)
		scripted_update_sensors(scripted, cpu);
}

void scripted_jump(struct scripted *scripted, const char *pmu, int cpu, int64_t counts)
{
	for (struct scripted_group *group = scripted->state->groups[cpu]; group; group = group->next_on_cpu)
		if (strcmp(scripted->state->pmus[group->type].name, pmu) == 0)
			group->values[0] += (double)counts;
}
