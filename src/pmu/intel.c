/*
 * Intel's large cores. Codes and counter limits are from Intel's event lists (github.com/intel/perfmon).
 * Core 2 is from libpfm4's table. intel_topdown.c has their top-down recipes.
 */
#include "pmu/intel.h"

/* clang-format off */

/* Architectural events */

const struct event intel_architectural_events[] = {
	RAW_ON("instructions", "INST_RETIRED.ANY_P", 0xc0, GENERAL_COUNTERS | FIXED_COUNTER(0)),
	RAW_ON("cycles", "CPU_CLK_UNHALTED.THREAD_P", 0x3c, GENERAL_COUNTERS | FIXED_COUNTER(1)),
	/* Linux's code for fixed counter 2. Event 0x3c with mask 1 ticks at another rate on most models. */
	{ .id = "unhalted", .name = "CPU_CLK_UNHALTED.REF_TSC", .config = 0x300, .counters = FIXED_COUNTER(2), .in_ticks = true },
	RAW("llc_lookups", "LONGEST_LAT_CACHE.REFERENCE", 0x4f2e),
	RAW("llc_misses", "LONGEST_LAT_CACHE.MISS", 0x412e),
	{ .id = "slots", .name = "slots", .kind = EVENT_ALIAS, .counters = FIXED_COUNTER(3) },
	/* Intel's top-down method takes a miss for seven hits. The cap keeps the parts of a stall within the whole. */
	DEFINE("miss_share_of_requests", "min(1, 7 * llc_misses / (llc_lookups + 6 * llc_misses))"),
	DEFINE("miss_share_of_loads", "min(1, 7 * l3_miss / (l2_miss + 6 * l3_miss))"),
	END_OF_EVENTS,
};

/* These count prefetches too, on which nothing waits, so no estimate of cycle loss can rest on them alone. */
#define WITH_L3 .flags = RECIPE_WITH_L3, .caveat = REQUESTS_CAVEAT

const struct recipe intel_request_recipes[] = {
	{ .metric = "l3_hit", .numerator = "llc_lookups - llc_misses", .denominator = "llc_lookups", WITH_L3 },
	{ .metric = "l3_misses_per_s", .numerator = "llc_misses", WITH_L3 },
	{ .metric = "l3_mpi", .numerator = "llc_misses", .denominator = "instructions", WITH_L3 },
	{ .metric = "l2_misses_per_s", .numerator = "llc_lookups", WITH_L3 },
	{ .metric = "l2_mpi", .numerator = "llc_lookups", .denominator = "instructions", WITH_L3 },
	END_OF_RECIPES,
};

/* Without an L3 the same two codes describe the L2. */
#define WITHOUT_L3 .flags = RECIPE_WITHOUT_L3, .caveat = REQUESTS_CAVEAT

static const struct recipe two_level_recipes[] = {
	{ .metric = "l2_hit", .numerator = "llc_lookups - llc_misses", .denominator = "llc_lookups", WITHOUT_L3 },
	{ .metric = "l2_misses_per_s", .numerator = "llc_misses", WITHOUT_L3 },
	{ .metric = "l2_mpi", .numerator = "llc_misses", .denominator = "instructions", WITHOUT_L3 },
	END_OF_RECIPES,
};

/* Core 2 */

static const struct event core2_events[] = {
	/* Here the masks of those codes are the this-core and MESI bits. */
	DEFINE("l2_requests", "llc_lookups"),
	DEFINE("l2_request_misses", "llc_misses"),
	DEFINE("miss_cost", MEMORY_CYCLES " * llc_misses"),
	RAW("bus_transactions", "BUS_TRANS_MEM.SELF", 0x406f),
	END_OF_EVENTS,
};

static const struct recipe core2_recipes[] = {
	{ .metric = "l3_loss", .numerator = "miss_cost * min(1, cycles / miss_cost)", .denominator = "cycles",
	  .flags = RECIPE_ESTIMATE, .caveat = "There is no L3: this is L2 misses times an assumed latency." },
	{ .metric = "total_bytes_per_s", .numerator = "64 * bus_transactions",
	  .flags = RECIPE_ESTIMATE | RECIPE_MACHINE_ONLY, .caveat = "The cores' bus transactions, each taken for a whole line." },
	END_OF_RECIPES,
};

/* Nehalem and Westmere */

static const struct event nehalem_events[] = {
	RAW("l2_hit", "MEM_LOAD_RETIRED.L2_HIT", 0x02cb),
	RAW("unshared_hit", "MEM_LOAD_RETIRED.LLC_UNSHARED_HIT", 0x04cb),
	RAW("snooped_hit", "MEM_LOAD_RETIRED.OTHER_CORE_L2_HIT_HITM", 0x08cb),
	RAW("l3_miss", "MEM_LOAD_RETIRED.LLC_MISS", 0x10cb),
	DEFINE("l3_hit", "unshared_hit + snooped_hit"),
	DEFINE("l2_miss", "l3_hit + l3_miss"),
	DEFINE("hit_cost", L3_HIT_CYCLES " * unshared_hit + " SNOOPED_HIT_CYCLES " * snooped_hit"),
	DEFINE("miss_cost", MEMORY_CYCLES " * l3_miss"),
	END_OF_EVENTS,
};

static const struct recipe nehalem_loss_recipes[] = {
	{ .metric = "l3_loss", .numerator = "miss_cost * min(1, cycles / (hit_cost + miss_cost))", .denominator = "cycles",
	  .flags = RECIPE_ESTIMATE, .caveat = MODEL_CAVEAT },
	{ .metric = "l2_loss", .numerator = "hit_cost * min(1, cycles / (hit_cost + miss_cost))", .denominator = "cycles",
	  .flags = RECIPE_ESTIMATE, .caveat = MODEL_CAVEAT },
	END_OF_RECIPES,
};

/*
 * Sandy Bridge to Broadwell. With SMT, events 0xd0 to 0xd3 disturb the sibling's counters (errata BJ122, BV98,
 * HSD29), and some are wrong on Sandy Bridge-EP and Broadwell. So misses come from the request events.
 */

static const struct event bridge_events[] = {
	LOW("stalls_l2_miss", "CYCLE_ACTIVITY.STALLS_L2_PENDING", 0x050005a3),
	RAW("l2_requests", "L2_RQSTS.REFERENCES", 0xff24),
	RAW("l2_request_misses", "L2_RQSTS.MISS", 0x3f24),
	LOW("l2_hit", "MEM_LOAD_UOPS_RETIRED.L2_HIT", 0x02d1),
	LOW("l2_miss", "MEM_LOAD_UOPS_RETIRED.L2_MISS", 0x10d1),
	END_OF_EVENTS,
};

/* While one of these runs, the kernel leaves a thread two counters. So the pair has a group to itself, counted on demand. */
static const struct event ivy_bridge_numa_events[] = {
	LOW("local_dram", "MEM_LOAD_UOPS_LLC_MISS_RETIRED.LOCAL_DRAM", 0x03d3),
	{ .id = "remote_dram", .name = "MEM_LOAD_UOPS_LLC_MISS_RETIRED.REMOTE_DRAM", .config = 0x0cd3,
	  .counters = LOW_FOUR_COUNTERS, .rare = true, .leader = "local_dram" },
	END_OF_EVENTS,
};
static const struct event haswell_numa_events[] = {
	LOW("local_dram", "MEM_LOAD_UOPS_L3_MISS_RETIRED.LOCAL_DRAM", 0x01d3),
	{ .id = "remote_dram", .name = "MEM_LOAD_UOPS_L3_MISS_RETIRED.REMOTE_DRAM", .config = 0x04d3,
	  .counters = LOW_FOUR_COUNTERS, .rare = true, .leader = "local_dram" },
	END_OF_EVENTS,
};

static const struct recipe ivy_bridge_l2_recipes[] = {
	{ .metric = "l2_hit", .numerator = "l2_hit", .denominator = "l2_hit + l2_miss",
	  .flags = RECIPE_WITHOUT_SMT, .caveat = LOADS_CAVEAT },
	END_OF_RECIPES,
};

#define SPLIT .denominator = "cycles", .flags = FROM_STALLS, \
	.caveat = "Measured stalls on L2 misses, split between L3 and memory as if a miss cost seven hits."

static const struct recipe split_by_requests[] = {
	{ .metric = "l3_loss", .numerator = "stalls_l2_miss * miss_share_of_requests", SPLIT },
	{ .metric = "l2_loss", .numerator = "stalls_l2_miss * (1 - miss_share_of_requests)", SPLIT },
	END_OF_RECIPES,
};

/* Skylake and later */

static const struct event load_events[] = {
	LOW("l2_hit", "MEM_LOAD_RETIRED.L2_HIT", 0x02d1),
	LOW("l3_hit", "MEM_LOAD_RETIRED.L3_HIT", 0x04d1),
	LOW("l2_miss", "MEM_LOAD_RETIRED.L2_MISS", 0x10d1),
	LOW("l3_miss", "MEM_LOAD_RETIRED.L3_MISS", 0x20d1),
	LOW("local_dram", "MEM_LOAD_L3_MISS_RETIRED.LOCAL_DRAM", 0x01d3),
	RARE("remote_dram", "MEM_LOAD_L3_MISS_RETIRED.REMOTE_DRAM", 0x02d3, LOW_FOUR_COUNTERS),
	END_OF_EVENTS,
};

static const struct event skylake_stalls[] = {
	RAW("stalls_l2_miss", "CYCLE_ACTIVITY.STALLS_L2_MISS", 0x050005a3),
	RAW("stalls_l3_miss", "CYCLE_ACTIVITY.STALLS_L3_MISS", 0x060006a3),
	END_OF_EVENTS,
};
static const struct event ice_lake_stalls[] = {
	LOW("stalls_l2_miss", "CYCLE_ACTIVITY.STALLS_L2_MISS", 0x050005a3),
	LOW("stalls_l3_miss", "CYCLE_ACTIVITY.STALLS_L3_MISS", 0x060006a3),
	END_OF_EVENTS,
};
static const struct event golden_cove_stalls[] = {
	LOW("stalls_l2_miss", "MEMORY_ACTIVITY.STALLS_L2_MISS", 0x05000547),
	LOW("stalls_l3_miss", "MEMORY_ACTIVITY.STALLS_L3_MISS", 0x09000947),
	LOW("older_stalls_l2_miss", "CYCLE_ACTIVITY.STALLS_L2_MISS", 0x050005a3),
	LOW("older_stalls_l3_miss", "CYCLE_ACTIVITY.STALLS_L3_MISS", 0x060006a3),
	END_OF_EVENTS,
};

/* From Lion Cove on, the two events do not overlap. */
static const struct event lion_cove_stalls[] = {
	RAW("stalls_l3_hit", "MEMORY_STALLS.L3", 0x0446),
	RAW("stalls_l3_miss", "MEMORY_STALLS.MEM", 0x0846),
	END_OF_EVENTS,
};
static const struct event coyote_cove_stalls[] = {
	LOW("stalls_l3_hit", "MEMORY_STALLS.L3", 0x0446),
	LOW("stalls_l3_miss", "MEMORY_STALLS.MEM", 0x0846),
	END_OF_EVENTS,
};

/* Clouds hide the events that tell of the shared L3, and often leave the stalls on L2 misses. */
static const struct recipe split_by_loads[] = {
	{ .metric = "l3_loss", .numerator = "stalls_l2_miss * miss_share_of_loads", SPLIT },
	{ .metric = "l2_loss", .numerator = "stalls_l2_miss * (1 - miss_share_of_loads)", SPLIT },
	END_OF_RECIPES,
};

/* Golden Cove still has Ice Lake's pair, and a filter may pass either. */
static const struct recipe older_stall_recipes[] = {
	{ .metric = "l3_loss", .numerator = "older_stalls_l3_miss", .denominator = "cycles" },
	{ .metric = "l2_loss", .numerator = "older_stalls_l2_miss - older_stalls_l3_miss", .denominator = "cycles" },
	END_OF_RECIPES,
};
static const struct recipe older_split_recipes[] = {
	{ .metric = "l3_loss", .numerator = "older_stalls_l2_miss * miss_share_of_loads", SPLIT },
	{ .metric = "l2_loss", .numerator = "older_stalls_l2_miss * (1 - miss_share_of_loads)", SPLIT },
	{ .metric = "l3_loss", .numerator = "older_stalls_l2_miss * miss_share_of_requests", SPLIT },
	{ .metric = "l2_loss", .numerator = "older_stalls_l2_miss * (1 - miss_share_of_requests)", SPLIT },
	END_OF_RECIPES,
};
static const struct recipe older_both_losses_recipes[] = {
	{ .metric = "l3_loss", .numerator = "older_stalls_l2_miss", .denominator = "cycles",
	  .flags = FROM_STALLS | RECIPE_BOTH_LOSSES, .caveat = BOTH_LOSSES_CAVEAT },
	END_OF_RECIPES,
};

/* The tables */

const struct core_table intel_architectural = {
	.counters = 4,
	.events = { intel_architectural_events, metrics_register_events, no_corrections },
	.recipes = { INTEL_BASE_RECIPES, intel_request_recipes, two_level_recipes, uncorrected_register_recipes },
};
const struct core_table intel_core2 = {
	.counters = 2, .width = 4,
	.events = { intel_architectural_events, core2_events },
	.recipes = { INTEL_BASE_RECIPES, l2_lookup_recipes, l2_request_recipes, core2_recipes },
};
const struct core_table intel_dunnington = {
	.counters = 2, .width = 4, .events = { intel_architectural_events }, .recipes = { INTEL_BASE_RECIPES },
};
const struct core_table intel_nehalem = {
	.counters = 4, .width = 4,
	.events = { intel_architectural_events, nehalem_events },
	.recipes = { INTEL_BASE_RECIPES, nehalem_loss_recipes, l3_load_recipes, l2_load_recipes, intel_request_recipes },
};

#define BRIDGE(numa_events, ...) { \
	.counters = 4, .counters_without_smt = 8, .width = 4, \
	.events = { intel_architectural_events, bridge_events, four_wide_events, sandy_bridge_topdown_events, numa_events }, \
	.recipes = { INTEL_BASE_RECIPES, split_by_requests, both_losses_recipes, intel_request_recipes, four_wide_recipes, \
		     __VA_ARGS__ } }

const struct core_table intel_sandy_bridge = BRIDGE(NULL, NULL);
const struct core_table intel_ivy_bridge = BRIDGE(NULL, ivy_bridge_l2_recipes);
const struct core_table intel_ivy_bridge_ep = BRIDGE(ivy_bridge_numa_events, ivy_bridge_l2_recipes, remote_recipes);
const struct core_table intel_haswell = BRIDGE(NULL, l2_lookup_recipes);
const struct core_table intel_haswell_ep = BRIDGE(haswell_numa_events, l2_lookup_recipes, remote_recipes);

#define SKYLAKE(more) { \
	.counters = 4, .counters_without_smt = 8, .width = 4, \
	.events = { intel_architectural_events, load_events, skylake_stalls, four_wide_events, skylake_topdown_events }, \
	.recipes = { INTEL_BASE_RECIPES, nested_stall_recipes, l3_load_recipes, l2_load_recipes, four_wide_recipes, more }, \
	.guest_recipes = { split_by_loads, split_by_requests, both_losses_recipes, intel_request_recipes } }

const struct core_table intel_skylake = SKYLAKE(NULL);
const struct core_table intel_skylake_sp = SKYLAKE(remote_recipes);

#define ICE_LAKE(more) { \
	.counters = 8, .width = 5, \
	.events = { intel_architectural_events, load_events, ice_lake_stalls, metrics_register_events, ice_lake_corrections }, \
	.recipes = { INTEL_BASE_RECIPES, nested_stall_recipes, l3_load_recipes, l2_load_recipes, metrics_register_recipes, more }, \
	.guest_recipes = { split_by_loads, split_by_requests, both_losses_recipes, intel_request_recipes, guest_slot_recipes } }

const struct core_table intel_ice_lake = ICE_LAKE(NULL);
const struct core_table intel_ice_lake_sp = ICE_LAKE(remote_recipes);

#define GOLDEN_COVE(more) { \
	.counters = 8, .width = 6, \
	.events = { intel_architectural_events, load_events, golden_cove_stalls, metrics_register_events, \
		    golden_cove_corrections }, \
	.recipes = { INTEL_BASE_RECIPES, nested_stall_recipes, l3_load_recipes, l2_load_recipes, metrics_register_recipes, more }, \
	.guest_recipes = { older_stall_recipes, split_by_loads, split_by_requests, older_split_recipes, both_losses_recipes, \
			   older_both_losses_recipes, intel_request_recipes, guest_slot_recipes } }

const struct core_table intel_golden_cove = GOLDEN_COVE(NULL);
const struct core_table intel_golden_cove_sp = GOLDEN_COVE(remote_recipes);

const struct core_table intel_lion_cove = {
	.counters = 10, .width = 8,
	.events = { intel_architectural_events, load_events, lion_cove_stalls, metrics_register_events, no_corrections },
	.recipes = { INTEL_BASE_RECIPES, separate_stall_recipes, l3_load_recipes, l2_load_recipes, metrics_register_recipes },
	.guest_recipes = { intel_request_recipes, guest_slot_recipes },
};

/* The masks of its load events have changed their meaning, and Intel's list has none for hits. Nor does it give the width. */
const struct core_table intel_coyote_cove = {
	.counters = 8,
	.events = { intel_architectural_events, coyote_cove_stalls, metrics_register_events, no_corrections },
	.recipes = { INTEL_BASE_RECIPES, separate_stall_recipes, intel_request_recipes, metrics_register_recipes },
};
/* clang-format on */
