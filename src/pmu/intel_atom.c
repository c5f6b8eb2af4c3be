/* Intel's efficient cores, from Intel's event lists (github.com/intel/perfmon). Any event fits any counter.
 */
#include "pmu/intel.h"

/* clang-format off */

/* Two of Linux 6.12's top-down aliases disagree with Intel's lists, so those events have raw codes here. */
static const struct event gracemont_events[] = {
	RAW("l2_hit", "MEM_LOAD_UOPS_RETIRED.L2_HIT", 0x02d1),
	RAW("l2_miss", "MEM_LOAD_UOPS_RETIRED.L2_MISS", 0x10d1),
	RAW("l3_hit", "MEM_LOAD_UOPS_RETIRED.L3_HIT", 0x04d1),
	RAW("l3_miss", "MEM_LOAD_UOPS_RETIRED.DRAM_HIT", 0x80d1),
	RAW("stalls_l2_miss", "MEM_BOUND_STALLS.LOAD_L2_MISS", 0x0634),
	RAW("stalls_l3_miss", "MEM_BOUND_STALLS.LOAD_DRAM_HIT", 0x0434),
	RAW("retiring", "TOPDOWN_RETIRING.ALL", 0xc2),
	RAW("frontend", "TOPDOWN_FE_BOUND.ALL", 0x71),
	RAW("bad_spec", "TOPDOWN_BAD_SPECULATION.ALL", 0x73),
	RAW("backend", "TOPDOWN_BE_BOUND.ALL", 0x74),
	DEFINE("all_slots", "width * cycles"),
	END_OF_EVENTS,
};

/* Each later list has what has changed since the one before. From Crestmont on, the same event numbers have other masks. */
static const struct event crestmont_events[] = {
	RAW("l2_miss", "MEM_LOAD_UOPS_RETIRED.L2_MISS", 0x80d1),
	RAW("l3_hit", "MEM_LOAD_UOPS_RETIRED.L3_HIT", 0x1cd1),
	RAW("l3_miss", "MEM_LOAD_UOPS_L3_MISS_RETIRED.ALL", 0xffd3),
	RAW("stalls_l2_miss", "MEM_BOUND_STALLS_LOAD.L2_MISS", 0x7e34),
	RAW("stalls_l3_miss", "MEM_BOUND_STALLS_LOAD.LLC_MISS", 0x7834),
	RAW("retiring", "TOPDOWN_RETIRING.ALL", 0x72),
	RAW("local_dram", "MEM_LOAD_UOPS_L3_MISS_RETIRED.LOCAL_DRAM", 0x01d3),
	RARE("remote_dram", "MEM_LOAD_UOPS_L3_MISS_RETIRED.REMOTE_DRAM_OR_NOFWD", 0x02d3, 0),
	END_OF_EVENTS,
};
static const struct event skymont_events[] = {
	RAW("retiring", "TOPDOWN_RETIRING.ALL_P", 0x02c2),
	RAW("frontend", "TOPDOWN_FE_BOUND.ALL_P", 0x019c),
	RAW("backend", "TOPDOWN_BE_BOUND.ALL_P", 0x02a4),
	END_OF_EVENTS,
};

/* Darkmont's stall masks differ once more, and between its client and its server. */
static const struct event darkmont_events[] = {
	RAW("stalls_l3_miss", "MEM_BOUND_STALLS_LOAD.LLC_MISS", 0x3834),
	END_OF_EVENTS,
};
static const struct event darkmont_sp_events[] = {
	RAW("stalls_l3_hit", "MEM_BOUND_STALLS_LOAD.LLC_HIT", 0x0634),
	RAW("stalls_l3_miss", "MEM_BOUND_STALLS_LOAD.LLC_MISS_OTHERMOD and _LOCALMEM", 0x1834),
	END_OF_EVENTS,
};

/* Intel's list for Arctic Wolf has no load or stall events, and no width: the four shares make the whole. */
static const struct event arctic_wolf_events[] = {
	DEFINE("all_slots", "retiring + frontend + bad_spec + backend"),
	END_OF_EVENTS,
};

/* The clients have no event for L3 misses. */
static const struct recipe client_l3_recipes[] = {
	{ .metric = "l3_hit", .numerator = "l3_hit", .denominator = "l2_miss", .caveat = LOADS_CAVEAT },
	{ .metric = "l3_misses_per_s", .numerator = "l2_miss - l3_hit", .caveat = LOADS_CAVEAT },
	{ .metric = "l3_mpi", .numerator = "l2_miss - l3_hit", .denominator = "instructions", .caveat = LOADS_CAVEAT },
	END_OF_RECIPES,
};

#define GRACEMONT gracemont_events, intel_architectural_events
#define CRESTMONT crestmont_events, GRACEMONT
#define SKYMONT skymont_events, CRESTMONT

const struct core_table intel_gracemont = {
	.counters = 6, .width = 5, .events = { GRACEMONT },
	.recipes = { INTEL_BASE_RECIPES, nested_stall_recipes, l2_load_recipes, l3_load_recipes, slot_recipes },
	.guest_recipes = { intel_request_recipes },
};
const struct core_table intel_crestmont = {
	.counters = 8, .width = 6, .events = { CRESTMONT },
	.recipes = { INTEL_BASE_RECIPES, nested_stall_recipes, l2_load_recipes, client_l3_recipes, slot_recipes },
	.guest_recipes = { intel_request_recipes, both_losses_recipes },
};
const struct core_table intel_crestmont_sp = {
	.counters = 8, .width = 6, .events = { CRESTMONT },
	.recipes = { INTEL_BASE_RECIPES, nested_stall_recipes, l2_load_recipes, l3_load_recipes, slot_recipes, remote_recipes },
	.guest_recipes = { intel_request_recipes, both_losses_recipes },
};
const struct core_table intel_skymont = {
	.counters = 8, .width = 8, .events = { SKYMONT },
	.recipes = { INTEL_BASE_RECIPES, nested_stall_recipes, l2_load_recipes, client_l3_recipes, slot_recipes },
	.guest_recipes = { intel_request_recipes, both_losses_recipes },
};
const struct core_table intel_skymont_lunar = {
	.counters = 8, .width = 8, .events = { SKYMONT },
	.recipes = { INTEL_BASE_RECIPES, nested_stall_recipes, l2_load_recipes, slot_recipes },
	.guest_recipes = { intel_request_recipes, both_losses_recipes },
};
const struct core_table intel_darkmont = {
	.counters = 8, .width = 8, .events = { darkmont_events, SKYMONT },
	.recipes = { INTEL_BASE_RECIPES, nested_stall_recipes, l2_load_recipes, client_l3_recipes, slot_recipes },
	.guest_recipes = { intel_request_recipes, both_losses_recipes },
};
const struct core_table intel_darkmont_sp = {
	.counters = 8, .width = 8, .events = { darkmont_sp_events, SKYMONT },
	.recipes = { INTEL_BASE_RECIPES, separate_stall_recipes, l2_load_recipes, l3_load_recipes, slot_recipes },
	.guest_recipes = { intel_request_recipes },
};
const struct core_table intel_arctic_wolf = {
	.counters = 8, .events = { arctic_wolf_events, SKYMONT },
	.recipes = { INTEL_BASE_RECIPES, intel_request_recipes, slot_recipes },
};
/* clang-format on */
