/* What each kind of core can count. */
#ifndef PCMTOP_PMU_CORE_H
#define PCMTOP_PMU_CORE_H

#include "metric/recipe.h"

#define RECIPE_LISTS 7

struct core_table {
	int counters; /* general ones for each CPU; the sampler finds out if there are fewer */
	int counters_without_smt; /* 0 if the same */
	int width; /* issue slots a cycle; 0 if unknown, or to be read from sysfs */
	const struct event *cycles; /* the NMI watchdog counts these too */
	const struct recipe *recipes[RECIPE_LISTS];
};

/* clang-format off */
#define INSTRUCTION_RECIPES(instructions, cycles) \
	PLAIN(METRIC_IPC, TOP(instructions, 1), BOTTOM(cycles, 1)), \
	PLAIN(METRIC_INSTRUCTIONS, TOP(instructions, 1)), \
	PLAIN(METRIC_CYCLES, TOP(cycles, 1)), \
	PLAIN(METRIC_EXEC, TOP(instructions, 1), BOTTOM(&event_nominal_cycles, 1)), \
	PLAIN(METRIC_FREQ, TOP(cycles, 1), BOTTOM(&event_nominal_cycles, 1))

#define GHZ_RECIPE(cycles, reference) PLAIN(METRIC_ACTIVE_GHZ, TOP(cycles, 1e-9), BOTTOM(reference, 1))
#define CLOCK_RECIPES(cycles, reference) \
	PLAIN(METRIC_UTIL, TOP(reference, 1), BOTTOM(&event_seconds, 1)), GHZ_RECIPE(cycles, reference)

/* For cache level 2 or 3. The last arguments are the TOP terms that add up to its misses. */
#define MISS_RECIPES(level, instructions, flags, caveat, ...) \
	RECIPE(METRIC_L##level##_MISSES, flags, caveat, __VA_ARGS__), \
	RECIPE(METRIC_L##level##_MPI, flags, caveat, __VA_ARGS__, BOTTOM(instructions, 1))

#define HIT_RECIPE(level, flags, caveat, hits, misses) \
	RECIPE(METRIC_L##level##_HIT, flags, caveat, TOP(hits, 1), BOTTOM(hits, 1), BOTTOM(misses, 1))
#define LOOKUP_RECIPE(level, flags, caveat, lookups, misses) \
	RECIPE(METRIC_L##level##_HIT, flags, caveat, TOP(lookups, 1), TOP(misses, -1), BOTTOM(lookups, 1))
#define REMOTE_RECIPE(local, remote) \
	RECIPE(METRIC_REMOTE_SHARE, 0, "Demand loads only. Those that another cache answers are left out.", \
	       TOP(remote, 1), BOTTOM(local, 1), BOTTOM(remote, 1))

/* Stalls on an L2 miss contain those on an L3 miss. */
#define STALL_RECIPES(cycles, l2_miss_stalls, l3_miss_stalls) \
	PLAIN(METRIC_L3_LOSS, TOP(l3_miss_stalls, 1), BOTTOM(cycles, 1)), \
	PLAIN(METRIC_L2_LOSS, TOP(l2_miss_stalls, 1), TOP(l3_miss_stalls, -1), BOTTOM(cycles, 1))

/* The latencies, in cycles, that pcm 2.7 assumed for its L3CLK and L2CLK. */
#define MEMORY_CYCLES 180.0
#define L3_HIT_CYCLES 35.0
#define SNOOPED_HIT_CYCLES 74.0
#define MODELLED (RECIPE_ESTIMATE | RECIPE_CAPPED)
#define MODEL_CAVEAT "Misses times an assumed latency. Overlapping misses are each charged in full, up to a bound."

/*
 * Cycle loss without stall events. The two estimates together never exceed `bound`.
 * L3 hits are `hits` less `misses` times `misses_in_hits`: 1 where the first event counts every lookup, else 0.
 */
#define ESTIMATE_TERMS(cycles, bound, hits, misses, misses_in_hits) \
	BOTTOM(cycles, 1), TIMES(bound, 1), OVER(hits, L3_HIT_CYCLES), \
	OVER(misses, MEMORY_CYCLES - (misses_in_hits) * L3_HIT_CYCLES)
#define ESTIMATED_LOSS_RECIPES(flags, cycles, bound, hits, misses, misses_in_hits) \
	RECIPE(METRIC_L3_LOSS, MODELLED | (flags), MODEL_CAVEAT, TOP(misses, MEMORY_CYCLES), \
	       ESTIMATE_TERMS(cycles, bound, hits, misses, misses_in_hits)), \
	RECIPE(METRIC_L2_LOSS, MODELLED | (flags), MODEL_CAVEAT, TOP(hits, L3_HIT_CYCLES), \
	       TOP(misses, -(misses_in_hits) * L3_HIT_CYCLES), ESTIMATE_TERMS(cycles, bound, hits, misses, misses_in_hits))

#define SLOT_RECIPE(id, event, cycles) PLAIN(id, TOP(event, 1), SLOTS(PART_BOTTOM, cycles, 1))
/* clang-format on */

#define LOADS_CAVEAT "Demand loads only. Prefetched streams miss little here, yet move much memory."
#define REQUESTS_CAVEAT "All requests: loads, stores, instruction fetches, speculation and some prefetches."

extern const struct core_table intel_architectural, intel_core2, intel_dunnington, intel_nehalem,
	intel_sandy_bridge, intel_ivy_bridge, intel_ivy_bridge_ep, intel_haswell, intel_haswell_ep,
	intel_skylake, intel_skylake_sp, intel_ice_lake, intel_ice_lake_sp, intel_golden_cove,
	intel_golden_cove_sp, intel_lion_cove, intel_gracemont, intel_crestmont, intel_crestmont_sp,
	intel_skymont, intel_skymont_lunar;
extern const struct core_table amd_architectural, amd_zen1, amd_zen2, amd_zen3, amd_zen4, amd_zen5;
extern const struct core_table arm_pmuv3, arm_neoverse_n1, arm_neoverse_v1, arm_neoverse_n2_early,
	arm_neoverse_n2, arm_neoverse_v2, arm_ampere_one;
extern const struct core_table generic_core;

/* What the core PMU does not count: the msr PMU's clocks, and the scheduler's CPU time for tasks. */
extern const struct recipe msr_recipes[], task_clock_recipes[], cgroup_clock_recipes[];

/* Every Intel core shares these. */
extern const struct event intel_instructions, intel_cycles, intel_slots;
extern const struct recipe intel_base_recipes[];

#endif
