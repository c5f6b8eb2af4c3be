/* What each kind of core can count. */
#ifndef PCMTOP_PMU_CORE_H
#define PCMTOP_PMU_CORE_H

#include "model/recipe.h"

#define RECIPE_LISTS 7

struct core_table {
	int counters; /* general ones for each CPU; the sampler finds out if there are fewer */
	int counters_without_smt; /* 0 if the same */
	int width; /* issue slots a cycle; 0 if unknown, or to be read from sysfs */
	const struct event *cycles; /* the NMI watchdog counts these too */
	const struct recipe *recipes[RECIPE_LISTS];
	/* What to fall back on in a virtual machine, whose hypervisor may hide any event. */
	const struct recipe *guest_recipes[RECIPE_LISTS];
	bool needs_every_counter; /* for IPC and loss; beside the watchdog, events give way to their msr twins
				   */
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

#define SEPARATE_STALL_RECIPES(cycles, l3_hit_stalls, l3_miss_stalls) \
	PLAIN(METRIC_L3_LOSS, TOP(l3_miss_stalls, 1), BOTTOM(cycles, 1)), \
	PLAIN(METRIC_L2_LOSS, TOP(l3_hit_stalls, 1), BOTTOM(cycles, 1))

/* The latencies, in cycles, that pcm 2.7 assumed for its L3CLK and L2CLK; and that of an L2 hit. */
#define MEMORY_CYCLES 180.0
#define L3_HIT_CYCLES 35.0
#define SNOOPED_HIT_CYCLES 74.0
#define L2_HIT_CYCLES 14.0
#define MODELLED (RECIPE_ESTIMATE | RECIPE_CAPPED)
#define FROM_STALLS (MODELLED | RECIPE_FROM_STALLS)
#define MODEL_CAVEAT "Misses times an assumed latency. Overlapping misses are each charged in full, up to a bound."

/* For stalls on loads past L2, where nothing tells how far each load went. */
#define BOTH_LOSSES_RECIPE(cycles, stalls) \
	RECIPE(METRIC_L3_LOSS, RECIPE_ESTIMATE | RECIPE_FROM_STALLS | RECIPE_BOTH_LOSSES, \
	       "Counted stalls on all loads that missed L2, so those that hit L3 are included.", \
	       TOP(stalls, 1), BOTTOM(cycles, 1))

/*
 * The same stalls, split by the last level's lookups and misses, a miss weighing as much as `hits` hits.
 * The weight is capped, so the parts add up to the stalls even where misses outnumber lookups.
 */
#define MISS_WEIGHT(lookups, misses, hits) TIMES(misses, hits), OVER(lookups, 1), OVER(misses, (hits) - 1)
#define SPLIT_STALL_RECIPES(caveat, cycles, stalls, lookups, misses, hits) \
	RECIPE(METRIC_L3_LOSS, FROM_STALLS, caveat, TOP(stalls, 1), MISS_WEIGHT(lookups, misses, hits), BOTTOM(cycles, 1)), \
	RECIPE(METRIC_L2_LOSS, FROM_STALLS, caveat, TOP(stalls, -1), MISS_WEIGHT(lookups, misses, hits), PLUS(stalls, 1), \
	       BOTTOM(cycles, 1))

#define SLOT_RECIPE(id, event, cycles) PLAIN(id, TOP(event, 1), SLOTS(PART_BOTTOM, cycles, 1))
/* clang-format on */

#define LOADS_CAVEAT "Demand loads only. Prefetched streams miss little here, yet move much memory."
#define REQUESTS_CAVEAT "All requests: loads, stores, instruction fetches, speculation and some prefetches."

extern const struct core_table intel_architectural, intel_core2, intel_dunnington, intel_nehalem,
	intel_sandy_bridge, intel_ivy_bridge, intel_ivy_bridge_ep, intel_haswell, intel_haswell_ep,
	intel_skylake, intel_skylake_sp, intel_ice_lake, intel_ice_lake_sp, intel_golden_cove,
	intel_golden_cove_sp, intel_lion_cove, intel_coyote_cove, intel_gracemont, intel_crestmont,
	intel_crestmont_sp, intel_skymont, intel_skymont_lunar, intel_darkmont, intel_darkmont_sp,
	intel_arctic_wolf;
extern const struct core_table amd_architectural, amd_zen1, amd_zen2, amd_zen3, amd_zen4, amd_zen5, amd_zen6;
extern const struct core_table arm_pmuv3, arm_neoverse_n1, arm_neoverse_v1, arm_neoverse_n2_early,
	arm_neoverse_n2, arm_neoverse_v2, arm_neoverse_n3, arm_neoverse_v3, arm_ampere_one;
extern const struct core_table generic_core;

/* What the core PMU does not count: the msr PMU's clocks, and the scheduler's CPU time for tasks. */
extern const struct recipe msr_recipes[], task_clock_recipes[], cgroup_clock_recipes[];

/* Every Intel core shares these. */
extern const struct event intel_instructions, intel_cycles, intel_slots;
extern const struct recipe intel_base_recipes[], intel_request_recipes[];

#endif
