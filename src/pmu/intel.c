/*
 * Intel's large cores. Codes and counter limits are from Intel's event lists (github.com/intel/perfmon),
 * formulas from the top-down metrics beside them. Core 2 is from libpfm4's table.
 */
#include "pmu/core.h"

/* clang-format off */
#define LOW(name, code) RAW_ON(name, code, LOW_FOUR_COUNTERS)
#define ANY_THREAD 0x200000

/* Architectural events */

const struct event intel_instructions = RAW_ON("INST_RETIRED.ANY_P", 0xc0, GENERAL_COUNTERS | FIXED_COUNTER(0));
const struct event intel_cycles = RAW_ON("CPU_CLK_UNHALTED.THREAD_P", 0x3c, GENERAL_COUNTERS | FIXED_COUNTER(1));
static const struct event llc_lookups = RAW("LONGEST_LAT_CACHE.REFERENCE", 0x4f2e);
static const struct event llc_misses = RAW("LONGEST_LAT_CACHE.MISS", 0x412e);
/* Linux's code for fixed counter 2. Event 0x3c with mask 1 ticks at another rate on most models. */
static const struct event reference = {
	.name = "CPU_CLK_UNHALTED.REF_TSC", .config = 0x300, .counters = FIXED_COUNTER(2), .in_ticks = true,
};

#define INSTRUCTIONS (&intel_instructions)
#define CYCLES (&intel_cycles)
#define LOOKUPS (&llc_lookups)
#define MISSES (&llc_misses)

const struct recipe intel_base_recipes[] = {
	INSTRUCTION_RECIPES(INSTRUCTIONS, CYCLES),
	CLOCK_RECIPES(CYCLES, &reference),
	END_OF_RECIPES,
};

/* These count prefetches too, on which nothing waits, so no estimate of cycle loss can rest on them alone. */
const struct recipe intel_request_recipes[] = {
	LOOKUP_RECIPE(3, RECIPE_WITH_L3, REQUESTS_CAVEAT, LOOKUPS, MISSES),
	MISS_RECIPES(3, INSTRUCTIONS, RECIPE_WITH_L3, REQUESTS_CAVEAT, TOP(MISSES, 1)),
	MISS_RECIPES(2, INSTRUCTIONS, RECIPE_WITH_L3, REQUESTS_CAVEAT, TOP(LOOKUPS, 1)),
	END_OF_RECIPES,
};

/* Without an L3 the same two codes describe the L2. On Core 2 their masks are the this-core and MESI bits. */
#define TWO_LEVEL_RECIPES(flags) \
	LOOKUP_RECIPE(2, flags, REQUESTS_CAVEAT, LOOKUPS, MISSES), \
	MISS_RECIPES(2, INSTRUCTIONS, flags, REQUESTS_CAVEAT, TOP(MISSES, 1))

static const struct recipe two_level_requests[] = { TWO_LEVEL_RECIPES(RECIPE_WITHOUT_L3), END_OF_RECIPES };

/* Core 2 */

static const struct event bus_transactions = RAW("BUS_TRANS_MEM.SELF", 0x406f);

static const struct recipe core2[] = {
	TWO_LEVEL_RECIPES(0),
	RECIPE(METRIC_L3_LOSS, MODELLED, "There is no L3: this is L2 misses times an assumed latency.",
	       TOP(MISSES, MEMORY_CYCLES), BOTTOM(CYCLES, 1), TIMES(CYCLES, 1), OVER(MISSES, MEMORY_CYCLES)),
	RECIPE(METRIC_TOTAL_BYTES, RECIPE_ESTIMATE, "The cores' bus transactions, each taken for a whole line.",
	       TOP(&bus_transactions, 64)),
	END_OF_RECIPES,
};

/* Nehalem and Westmere */

static const struct event nhm_l2_hit = RAW("MEM_LOAD_RETIRED.L2_HIT", 0x02cb);
static const struct event nhm_l3_hit = RAW("MEM_LOAD_RETIRED.LLC_UNSHARED_HIT", 0x04cb);
static const struct event nhm_snooped = RAW("MEM_LOAD_RETIRED.OTHER_CORE_L2_HIT_HITM", 0x08cb);
static const struct event nhm_l3_miss = RAW("MEM_LOAD_RETIRED.LLC_MISS", 0x10cb);

#define NHM_L2_MISSES(part) part(&nhm_l3_hit, 1), part(&nhm_snooped, 1), part(&nhm_l3_miss, 1)
#define NHM_HIT_COST(part) part(&nhm_l3_hit, L3_HIT_CYCLES), part(&nhm_snooped, SNOOPED_HIT_CYCLES)
#define NHM_BOUND BOTTOM(CYCLES, 1), TIMES(CYCLES, 1), NHM_HIT_COST(OVER), OVER(&nhm_l3_miss, MEMORY_CYCLES)

static const struct recipe nehalem[] = {
	RECIPE(METRIC_L3_LOSS, MODELLED, MODEL_CAVEAT, TOP(&nhm_l3_miss, MEMORY_CYCLES), NHM_BOUND),
	RECIPE(METRIC_L2_LOSS, MODELLED, MODEL_CAVEAT, NHM_HIT_COST(TOP), NHM_BOUND),
	RECIPE(METRIC_L3_HIT, 0, LOADS_CAVEAT, TOP(&nhm_l3_hit, 1), TOP(&nhm_snooped, 1), NHM_L2_MISSES(BOTTOM)),
	RECIPE(METRIC_L2_HIT, 0, LOADS_CAVEAT, TOP(&nhm_l2_hit, 1), BOTTOM(&nhm_l2_hit, 1), NHM_L2_MISSES(BOTTOM)),
	MISS_RECIPES(3, INSTRUCTIONS, 0, LOADS_CAVEAT, TOP(&nhm_l3_miss, 1)),
	MISS_RECIPES(2, INSTRUCTIONS, 0, LOADS_CAVEAT, NHM_L2_MISSES(TOP)),
	END_OF_RECIPES,
};

/*
 * Sandy Bridge to Broadwell. With SMT, events 0xd0 to 0xd3 disturb the sibling's counters (errata BJ122, BV98,
 * HSD29), and some are wrong on Sandy Bridge-EP and Broadwell. So misses come from the request events.
 */

static const struct event l2_pending = LOW("CYCLE_ACTIVITY.STALLS_L2_PENDING", 0x050005a3);
static const struct event l2_requests = RAW("L2_RQSTS.REFERENCES", 0xff24);
static const struct event l2_request_misses = RAW("L2_RQSTS.MISS", 0x3f24);
static const struct event uops_l2_hit = LOW("MEM_LOAD_UOPS_RETIRED.L2_HIT", 0x02d1);
static const struct event uops_l2_miss = LOW("MEM_LOAD_UOPS_RETIRED.L2_MISS", 0x10d1);

/* While one of these runs, the kernel leaves a thread two counters. So the pair has a group to itself, counted on demand. */
#define LED(title, code, first) { .name = (title), .config = (code), .counters = LOW_FOUR_COUNTERS, .rare = true, .leader = (first) }
static const struct event ivb_local = LOW("MEM_LOAD_UOPS_LLC_MISS_RETIRED.LOCAL_DRAM", 0x03d3);
static const struct event ivb_remote = LED("MEM_LOAD_UOPS_LLC_MISS_RETIRED.REMOTE_DRAM", 0x0cd3, &ivb_local);
static const struct event hsw_local = LOW("MEM_LOAD_UOPS_L3_MISS_RETIRED.LOCAL_DRAM", 0x01d3);
static const struct event hsw_remote = LED("MEM_LOAD_UOPS_L3_MISS_RETIRED.REMOTE_DRAM", 0x04d3, &hsw_local);

/* Intel's top-down method takes a miss for seven hits. */
#define SPLIT_STALLS(stalls, lookups, misses) \
	SPLIT_STALL_RECIPES("Measured stalls on L2 misses, split between L3 and memory as if a miss cost seven hits.", \
			    CYCLES, stalls, lookups, misses, 7)

static const struct recipe split_stalls[] = {
	SPLIT_STALLS(&l2_pending, LOOKUPS, MISSES), BOTH_LOSSES_RECIPE(CYCLES, &l2_pending), END_OF_RECIPES,
};
static const struct recipe ivy_bridge_l2[] = {
	HIT_RECIPE(2, RECIPE_WITHOUT_SMT, LOADS_CAVEAT, &uops_l2_hit, &uops_l2_miss), END_OF_RECIPES,
};
static const struct recipe haswell_l2[] = {
	LOOKUP_RECIPE(2, 0, REQUESTS_CAVEAT, &l2_requests, &l2_request_misses), END_OF_RECIPES,
};
static const struct recipe ivy_bridge_numa[] = { REMOTE_RECIPE(&ivb_local, &ivb_remote), END_OF_RECIPES };
static const struct recipe haswell_numa[] = { REMOTE_RECIPE(&hsw_local, &hsw_remote), END_OF_RECIPES };

/* Top-down from ordinary events, Sandy Bridge to Cascade Lake */

static const struct event undelivered = RAW("IDQ_UOPS_NOT_DELIVERED.CORE", 0x019c);
static const struct event retired = RAW("UOPS_RETIRED.RETIRE_SLOTS", 0x02c2);
static const struct event issued = RAW("UOPS_ISSUED.ANY", 0x010e);
static const struct event core_cycles =
	RAW_ON("CPU_CLK_UNHALTED.THREAD_P_ANY", 0x3c | ANY_THREAD, GENERAL_COUNTERS | FIXED_COUNTER(1));
static const struct event snb_recovery = RAW("INT_MISC.RECOVERY_CYCLES", 0x0100030d);
static const struct event snb_core_recovery = RAW("INT_MISC.RECOVERY_CYCLES_ANY", 0x0100030d | ANY_THREAD);
static const struct event skl_recovery = RAW("INT_MISC.RECOVERY_CYCLES", 0x010d);
static const struct event skl_core_recovery = RAW("INT_MISC.RECOVERY_CYCLES_ANY", 0x010d | ANY_THREAD);

/* Retired operations cancel out of the backend's remainder, so no recipe needs more than four counters. */
#define FOUR_WIDE(flags, slots, cycles, recovery) \
	RECIPE(METRIC_RETIRING, flags, NULL, TOP(&retired, 1), BOTTOM(cycles, slots)), \
	RECIPE(METRIC_FRONTEND, flags, NULL, TOP(&undelivered, 1), BOTTOM(cycles, slots)), \
	RECIPE(METRIC_BAD_SPEC, flags, NULL, TOP(&issued, 1), TOP(&retired, -1), TOP(recovery, slots), BOTTOM(cycles, slots)), \
	RECIPE(METRIC_BACKEND, flags, NULL, TOP(cycles, slots), TOP(&undelivered, -1), TOP(&issued, -1), \
	       TOP(recovery, -(slots)), BOTTOM(cycles, slots))

/*
 * A guest has no any-thread events. Intel's substitute gives a thread half of the core's slots, and all of them
 * while its sibling is idle. Both events tick at the crystal's rate.
 */
static const struct event crystal = RAW("CPU_CLK_UNHALTED.REF_XCLK", 0x013c);
static const struct event crystal_alone = RARE("CPU_CLK_UNHALTED.ONE_THREAD_ACTIVE", 0x023c, 0);

#define OF_OWN_SLOTS(id, caveat, ...) \
	RECIPE(id, RECIPE_ESTIMATE | RECIPE_WITH_SMT | RECIPE_IN_GUEST, caveat, __VA_ARGS__, TIMES(&crystal, 1), \
	       OVER(&crystal, 1), OVER(&crystal_alone, 1), BOTTOM(CYCLES, 2))
#define OWN_SLOTS "The thread's part of the core's slots is inferred from the time that it ran alone."
#define NO_RECOVERY "The thread's slots are inferred, and recovery from a flush counts as backend: there is no counter left for it."
#define GUEST_TOPDOWN \
	OF_OWN_SLOTS(METRIC_RETIRING, OWN_SLOTS, TOP(&retired, 1)), \
	OF_OWN_SLOTS(METRIC_FRONTEND, OWN_SLOTS, TOP(&undelivered, 1)), \
	OF_OWN_SLOTS(METRIC_BAD_SPEC, NO_RECOVERY, TOP(&issued, 1), TOP(&retired, -1)), \
	OF_OWN_SLOTS(METRIC_BACKEND, NO_RECOVERY, TOP(&undelivered, -1), TOP(&issued, -1), PLUS(CYCLES, 2))

/* Both siblings count the core's cycles, so each takes half of its four slots. */
#define FOUR_WIDE_TOPDOWN(recovery, core_recovery) { \
	FOUR_WIDE(RECIPE_WITHOUT_SMT, 4, CYCLES, recovery), \
	FOUR_WIDE(RECIPE_WITH_SMT | RECIPE_CORE_ONLY | RECIPE_ON_METAL, 2, &core_cycles, core_recovery), \
	GUEST_TOPDOWN, END_OF_RECIPES }

static const struct recipe sandy_bridge_topdown[] = FOUR_WIDE_TOPDOWN(&snb_recovery, &snb_core_recovery);
static const struct recipe skylake_topdown[] = FOUR_WIDE_TOPDOWN(&skl_recovery, &skl_core_recovery);

/* Skylake and later */

static const struct event l2_hit = LOW("MEM_LOAD_RETIRED.L2_HIT", 0x02d1);
static const struct event l3_hit = LOW("MEM_LOAD_RETIRED.L3_HIT", 0x04d1);
static const struct event l2_miss = LOW("MEM_LOAD_RETIRED.L2_MISS", 0x10d1);
static const struct event l3_miss = LOW("MEM_LOAD_RETIRED.L3_MISS", 0x20d1);
static const struct event local_dram = LOW("MEM_LOAD_L3_MISS_RETIRED.LOCAL_DRAM", 0x01d3);
static const struct event remote_dram = RARE("MEM_LOAD_L3_MISS_RETIRED.REMOTE_DRAM", 0x02d3, LOW_FOUR_COUNTERS);

static const struct recipe loads[] = {
	HIT_RECIPE(3, 0, LOADS_CAVEAT, &l3_hit, &l3_miss),
	HIT_RECIPE(2, 0, LOADS_CAVEAT, &l2_hit, &l2_miss),
	MISS_RECIPES(3, INSTRUCTIONS, 0, LOADS_CAVEAT, TOP(&l3_miss, 1)),
	MISS_RECIPES(2, INSTRUCTIONS, 0, LOADS_CAVEAT, TOP(&l2_miss, 1)),
	END_OF_RECIPES,
};
static const struct recipe numa[] = { REMOTE_RECIPE(&local_dram, &remote_dram), END_OF_RECIPES };

static const struct event skl_stalls_l2 = RAW("CYCLE_ACTIVITY.STALLS_L2_MISS", 0x050005a3);
static const struct event skl_stalls_l3 = RAW("CYCLE_ACTIVITY.STALLS_L3_MISS", 0x060006a3);
static const struct event icl_stalls_l2 = LOW("CYCLE_ACTIVITY.STALLS_L2_MISS", 0x050005a3);
static const struct event icl_stalls_l3 = LOW("CYCLE_ACTIVITY.STALLS_L3_MISS", 0x060006a3);
static const struct event glc_stalls_l2 = LOW("MEMORY_ACTIVITY.STALLS_L2_MISS", 0x05000547);
static const struct event glc_stalls_l3 = LOW("MEMORY_ACTIVITY.STALLS_L3_MISS", 0x09000947);
static const struct event lnc_stalls_l3_hit = RAW("MEMORY_STALLS.L3", 0x0446);
static const struct event lnc_stalls_memory = RAW("MEMORY_STALLS.MEM", 0x0846);

static const struct recipe skylake_stalls[] = { STALL_RECIPES(CYCLES, &skl_stalls_l2, &skl_stalls_l3), END_OF_RECIPES };
static const struct recipe ice_lake_stalls[] = { STALL_RECIPES(CYCLES, &icl_stalls_l2, &icl_stalls_l3), END_OF_RECIPES };
static const struct recipe golden_cove_stalls[] = { STALL_RECIPES(CYCLES, &glc_stalls_l2, &glc_stalls_l3), END_OF_RECIPES };

/* From Lion Cove on, the two events do not overlap. */
static const struct event cyc_stalls_l3_hit = LOW("MEMORY_STALLS.L3", 0x0446);
static const struct event cyc_stalls_memory = LOW("MEMORY_STALLS.MEM", 0x0846);

static const struct recipe lion_cove_stalls[] = {
	SEPARATE_STALL_RECIPES(CYCLES, &lnc_stalls_l3_hit, &lnc_stalls_memory), END_OF_RECIPES,
};
static const struct recipe coyote_cove_stalls[] = {
	SEPARATE_STALL_RECIPES(CYCLES, &cyc_stalls_l3_hit, &cyc_stalls_memory), END_OF_RECIPES,
};

/* Clouds hide the events that tell of the shared L3, and often leave the stalls on L2 misses. */
#define L2_STALLS_ONLY(stalls) SPLIT_STALLS(stalls, &l2_miss, &l3_miss), SPLIT_STALLS(stalls, LOOKUPS, MISSES)

static const struct recipe skylake_guest_stalls[] = {
	L2_STALLS_ONLY(&skl_stalls_l2), BOTH_LOSSES_RECIPE(CYCLES, &skl_stalls_l2), END_OF_RECIPES,
};
static const struct recipe ice_lake_guest_stalls[] = {
	L2_STALLS_ONLY(&icl_stalls_l2), BOTH_LOSSES_RECIPE(CYCLES, &icl_stalls_l2), END_OF_RECIPES,
};
/* Golden Cove still has Ice Lake's pair, and a filter may pass either. */
static const struct recipe golden_cove_guest_stalls[] = {
	STALL_RECIPES(CYCLES, &icl_stalls_l2, &icl_stalls_l3),
	L2_STALLS_ONLY(&glc_stalls_l2), L2_STALLS_ONLY(&icl_stalls_l2),
	BOTH_LOSSES_RECIPE(CYCLES, &glc_stalls_l2), BOTH_LOSSES_RECIPE(CYCLES, &icl_stalls_l2),
	END_OF_RECIPES,
};

/* Top-down from the metrics register, from Ice Lake on. Each share has a place of its own there. */

const struct event intel_slots = { .name = "slots", .kind = EVENT_ALIAS, .counters = FIXED_COUNTER(3) };

#define SHARE(alias, n) { .name = (alias), .kind = EVENT_ALIAS, .counters = FIXED_COUNTER(16 + (n)), .leader = &intel_slots }
static const struct event retiring = SHARE("topdown-retiring", 0), bad_spec = SHARE("topdown-bad-spec", 1),
			  frontend = SHARE("topdown-fe-bound", 2), backend = SHARE("topdown-be-bound", 3),
			  heavy_ops = SHARE("topdown-heavy-ops", 4), mispredicts = SHARE("topdown-br-mispredict", 5),
			  fetch_latency = SHARE("topdown-fetch-lat", 6), memory_bound = SHARE("topdown-mem-bound", 7);

/*
 * Until Redwood Cove, Intel's metrics move the operations that the frontend drops to bad speculation. On Ice Lake
 * they also move five slots for each clear from there to the backend. A NULL event is no correction.
 */
static const struct event icl_dropped = RAW("INT_MISC.UOP_DROPPING", 0x100d);
static const struct event icl_clears = RAW("INT_MISC.CLEARS_COUNT", 0x0104010d);
static const struct event glc_dropped = RAW("INT_MISC.UOP_DROPPING", 0x10ad);

#define CLEAR_SLOTS 5
#define UNCORRECTED "Without Intel's correction: operations that the frontend drops count as frontend, not as bad speculation."
#define OF_SLOTS(id, flags, caveat, ...) \
	RECIPE(id, flags, caveat, __VA_ARGS__, BOTTOM(&retiring, 1), BOTTOM(&bad_spec, 1), BOTTOM(&frontend, 1), BOTTOM(&backend, 1))
#define REGISTER_TOPDOWN(caveat, dropped, clears) \
	OF_SLOTS(METRIC_RETIRING, 0, NULL, TOP(&retiring, 1)), \
	OF_SLOTS(METRIC_HEAVY_OPS, 0, NULL, TOP(&heavy_ops, 1)), \
	OF_SLOTS(METRIC_LIGHT_OPS, 0, NULL, TOP(&retiring, 1), TOP(&heavy_ops, -1)), \
	OF_SLOTS(METRIC_BAD_SPEC, 0, caveat, TOP(&bad_spec, 1), TOP(dropped, 1), TOP(clears, -CLEAR_SLOTS)), \
	OF_SLOTS(METRIC_MISPREDICTS, 0, NULL, TOP(&mispredicts, 1)), \
	OF_SLOTS(METRIC_MACHINE_CLEARS, 0, caveat, TOP(&bad_spec, 1), TOP(dropped, 1), TOP(&mispredicts, -1)), \
	OF_SLOTS(METRIC_FRONTEND, 0, caveat, TOP(&frontend, 1), TOP(dropped, -1)), \
	OF_SLOTS(METRIC_FETCH_LATENCY, 0, caveat, TOP(&fetch_latency, 1), TOP(dropped, -1)), \
	OF_SLOTS(METRIC_FETCH_BANDWIDTH, 0, NULL, TOP(&frontend, 1), TOP(&fetch_latency, -1)), \
	OF_SLOTS(METRIC_BACKEND, 0, NULL, TOP(&backend, 1), TOP(clears, CLEAR_SLOTS)), \
	OF_SLOTS(METRIC_MEMORY_BOUND, 0, NULL, TOP(&memory_bound, 1)), \
	OF_SLOTS(METRIC_CORE_BOUND, 0, NULL, TOP(&backend, 1), TOP(&memory_bound, -1))

static const struct recipe ice_lake_topdown[] = { REGISTER_TOPDOWN(NULL, &icl_dropped, &icl_clears), END_OF_RECIPES };
static const struct recipe golden_cove_topdown[] = { REGISTER_TOPDOWN(NULL, &glc_dropped, NULL), END_OF_RECIPES };
static const struct recipe lion_cove_topdown[] = { REGISTER_TOPDOWN(NULL, NULL, NULL), END_OF_RECIPES };
static const struct recipe unknown_topdown[] = {
	REGISTER_TOPDOWN("The register as it is. Some cores need a correction for dropped operations.", NULL, NULL), END_OF_RECIPES,
};

/* Most hypervisors keep the metrics register to themselves, but ordinary events give the first level. */
static const struct event all_slots = RAW("TOPDOWN.SLOTS_P", 0x01a4);
static const struct event retired_slots = RAW("UOPS_RETIRED.SLOTS", 0x02c2);
static const struct event backend_slots = RAW("TOPDOWN.BACKEND_BOUND_SLOTS", 0x02a4);

#define EVENT_TOPDOWN(flags, caveat, dropped, clears) \
	RECIPE(METRIC_FRONTEND, flags, caveat, TOP(&undelivered, 1), TOP(dropped, -1), BOTTOM(&all_slots, 1)), \
	RECIPE(METRIC_BACKEND, flags, caveat, TOP(&backend_slots, 1), TOP(clears, CLEAR_SLOTS), BOTTOM(&all_slots, 1)), \
	RECIPE(METRIC_BAD_SPEC, flags, caveat, TOP(&all_slots, 1), TOP(&retired_slots, -1), TOP(&undelivered, -1), \
	       TOP(dropped, 1), TOP(&backend_slots, -1), TOP(clears, -CLEAR_SLOTS), BOTTOM(&all_slots, 1))
#define GUEST_SLOTS(dropped, clears) { \
	PLAIN(METRIC_RETIRING, TOP(&retired_slots, 1), BOTTOM(&all_slots, 1)), \
	EVENT_TOPDOWN(0, NULL, dropped, clears), EVENT_TOPDOWN(RECIPE_ESTIMATE, UNCORRECTED, NULL, NULL), END_OF_RECIPES }

static const struct recipe ice_lake_guest_topdown[] = GUEST_SLOTS(&icl_dropped, &icl_clears);
static const struct recipe golden_cove_guest_topdown[] = GUEST_SLOTS(&glc_dropped, NULL);
static const struct recipe lion_cove_guest_topdown[] = GUEST_SLOTS(NULL, NULL);

#define REQUESTS intel_request_recipes
#define CORE(general, without_smt, slots, ...) \
	.counters = (general), .counters_without_smt = (without_smt), .width = (slots), .cycles = CYCLES, \
	.recipes = { intel_base_recipes, __VA_ARGS__ }
#define BRIDGE(...) { CORE(4, 8, 4, split_stalls, REQUESTS, sandy_bridge_topdown, __VA_ARGS__) }
#define SKYLAKE(more) \
	{ CORE(4, 8, 4, skylake_stalls, loads, skylake_topdown, more), .guest_recipes = { skylake_guest_stalls, REQUESTS } }
#define ICE_LAKE(more) \
	{ CORE(8, 0, 5, ice_lake_stalls, loads, ice_lake_topdown, more), \
	  .guest_recipes = { ice_lake_guest_stalls, REQUESTS, ice_lake_guest_topdown } }
#define GOLDEN_COVE(more) \
	{ CORE(8, 0, 6, golden_cove_stalls, loads, golden_cove_topdown, more), \
	  .guest_recipes = { golden_cove_guest_stalls, REQUESTS, golden_cove_guest_topdown } }

const struct core_table intel_architectural = { CORE(4, 0, 0, REQUESTS, two_level_requests, unknown_topdown) };
const struct core_table intel_core2 = { CORE(2, 0, 4, core2) };
const struct core_table intel_dunnington = { CORE(2, 0, 4, NULL) };
const struct core_table intel_nehalem = { CORE(4, 0, 4, nehalem, REQUESTS) };
const struct core_table intel_sandy_bridge = BRIDGE(NULL);
const struct core_table intel_ivy_bridge = BRIDGE(ivy_bridge_l2);
const struct core_table intel_ivy_bridge_ep = BRIDGE(ivy_bridge_l2, ivy_bridge_numa);
const struct core_table intel_haswell = BRIDGE(haswell_l2);
const struct core_table intel_haswell_ep = BRIDGE(haswell_l2, haswell_numa);
const struct core_table intel_skylake = SKYLAKE(NULL);
const struct core_table intel_skylake_sp = SKYLAKE(numa);
const struct core_table intel_ice_lake = ICE_LAKE(NULL);
const struct core_table intel_ice_lake_sp = ICE_LAKE(numa);
const struct core_table intel_golden_cove = GOLDEN_COVE(NULL);
const struct core_table intel_golden_cove_sp = GOLDEN_COVE(numa);
const struct core_table intel_lion_cove = {
	CORE(10, 0, 8, lion_cove_stalls, loads, lion_cove_topdown), .guest_recipes = { REQUESTS, lion_cove_guest_topdown },
};
/* The masks of its load events have changed their meaning, and Intel's list has none for hits. Nor does it give the width. */
const struct core_table intel_coyote_cove = { CORE(8, 0, 0, coyote_cove_stalls, REQUESTS, lion_cove_topdown) };
/* clang-format on */
