#include "support/chaos.h"

#include <errno.h>

#include "support/testing.h"

static int below(uint64_t *seed, int limit)
{
	return (int)random_below(seed, (uint64_t)limit);
}

static int cpus_of(const struct scripted *scripted)
{
	return scripted->script.sockets * scripted->script.cores * scripted->script.threads;
}

struct script chaos_script(uint64_t *seed)
{
	struct script script = { .sensors_follow_cpus = true };

	script.sockets = 1 + below(seed, 3);
	script.cores = 1 + below(seed, 3);
	script.threads = 1 + below(seed, 2);
	script.channels = 1 + below(seed, 6);
	script.counters = 2 + below(seed, 7);
	script.watchdog = below(seed, 2);
	return script;
}

static double odd_cpus_silent(const struct scripted *scripted, const char *pmu, uint64_t config, int cpu,
			      double usual)
{
	(void)scripted, (void)config;
	return cpu % 2 && strcmp(pmu, "cpu") == 0 ? 0 : usual;
}

static void all_online(struct scripted *scripted)
{
	for (int cpu = 0; cpu < cpus_of(scripted); cpu++)
		scripted_set_online(scripted, cpu, true);
}

/* The last CPU stays, as one must. */
static void take_away(struct scripted *scripted, int first, int count)
{
	for (int cpu = first; cpu < first + count && cpu < cpus_of(scripted) - 1; cpu++)
		scripted_set_online(scripted, cpu, false);
}

static void suspend(struct scripted *scripted)
{
	take_away(scripted, 0, cpus_of(scripted));
	scripted->suspended_ns += 60 * NS_PER_S;
	all_online(scripted);
}

static void fail_a_call(struct scripted *scripted, uint64_t *seed)
{
	static const int codes[] = { 0, EIO, ENOMEM, EINTR, EMFILE };

	scripted->fault_call = (enum scripted_call)below(seed, CALL_KINDS);
	scripted->fault_at = scripted->calls[scripted->fault_call] + 1 + below(seed, cpus_of(scripted));
	scripted->fault_errno = codes[below(seed, 5)];
	scripted->fault_stall_ns = below(seed, 4) ? 0 : 3 * NS_PER_S;
}

static void change_view(struct sampler *sampler, uint64_t *seed)
{
	struct metric_set extra = { 0 };

	FOR_EACH_BUILT_IN(id)
		extra.has[id] = below(seed, 8) == 0;
	sampler_select(sampler, &extra);
}

static void strike(struct scripted *scripted, struct sampler *sampler, uint64_t *seed)
{
	static const char *const pmus[] = { "cpu", "uncore_imc_0", "power" };
	int cpu = below(seed, cpus_of(scripted)), per_socket = cpus_of(scripted) / scripted->script.sockets;

	/* clang-format off */
	switch (below(seed, 16)) {
	case 0: case 1: take_away(scripted, cpu, 1); break;
	case 2: take_away(scripted, cpu - cpu % per_socket, per_socket); break;
	case 3: case 4: case 5: all_online(scripted); break;
	case 6: scripted->held_counters = below(seed, scripted->script.counters + 1); break;
	case 7: case 8: scripted->held_counters = scripted->open_errno = 0; break;
	case 9: scripted->open_errno = EACCES; break;
	case 10: suspend(scripted); break;
	case 11: scripted_jump(scripted, pmus[below(seed, 3)], cpu, 1LL << 52); break;
	case 12: scripted->clock_step_ns = below(seed, 7200) * NS_PER_S; break;
	case 13: change_view(sampler, seed); break;
	default: fail_a_call(scripted, seed);
	}
	/* clang-format on */
}

void chaos_interval(struct scripted *scripted, struct sampler *sampler, uint64_t *seed)
{
	/* A counter that falls silent within an interval merely reads low, so this fault keeps to their ends.
	 */
	if (!scripted->fault_stall_ns && below(seed, 8) == 0)
		scripted->rate = below(seed, 4) ? NULL : odd_cpus_silent;
	for (int part = 0; part < 2; part++) {
		scripted_advance(scripted, (250 + below(seed, 500)) * NS_PER_MS);
		if (below(seed, 3) == 0)
			strike(scripted, sampler, seed);
	}
}

void chaos_calm(struct scripted *scripted)
{
	scripted->rate = NULL;
	scripted->held_counters = scripted->open_errno = 0;
	scripted->fault_at = 0;
	all_online(scripted);
}
