/* What each kind of core can count. */
#ifndef PCMTOP_PMU_CORE_H
#define PCMTOP_PMU_CORE_H

#include "model/recipe.h"

struct core_table {
	int counters; /* general ones for each CPU; the sampler finds out if there are fewer */
	int counters_without_smt; /* 0 if the same */
	int width; /* issue slots a cycle; 0 if unknown, or to be read from sysfs */
	const struct event
		*events[EVENT_LISTS]; /* those of a core have "cycles", which the NMI watchdog counts too */
	const struct recipe *recipes[RECIPE_LISTS];
	/* What to fall back on in a virtual machine, whose hypervisor may hide any event. */
	const struct recipe *guest_recipes[RECIPE_LISTS];
	bool needs_every_counter; /* for IPC and loss; beside the watchdog, events give way to their msr twins
				   */
};

/* common.c */
extern const struct recipe instruction_recipes[], busy_recipes[], clock_recipes[], l3_load_recipes[],
	l2_load_recipes[], remote_recipes[], l2_lookup_recipes[], l2_request_recipes[],
	nested_stall_recipes[], separate_stall_recipes[], both_losses_recipes[], slot_recipes[];

/* The latencies, in cycles, that pcm 2.7 assumed for its L3CLK and L2CLK. */
#define MEMORY_CYCLES "180"
#define L3_HIT_CYCLES "35"
#define SNOOPED_HIT_CYCLES "74"

#define FROM_STALLS (RECIPE_ESTIMATE | RECIPE_FROM_STALLS)

#define MODEL_CAVEAT \
	"Misses times an assumed latency. Overlapping misses are each charged in full, up to a bound."
#define BOTH_LOSSES_CAVEAT "Counted stalls on all loads that missed L2, so those that hit L3 are included."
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
extern const struct core_table msr_table, task_clock_table, cgroup_clock_table;

#endif
