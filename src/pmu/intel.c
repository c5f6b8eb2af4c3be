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

static const struct recipe requests[] = {
	LOOKUP_RECIPE(3, RECIPE_WITH_L3, REQUESTS_CAVEAT, LOOKUPS, MISSES),
	MISS_RECIPES(3, INSTRUCTIONS, RECIPE_WITH_L3, REQUESTS_CAVEAT, TOP(MISSES, 1)),
	MISS_RECIPES(2, INSTRUCTIONS, RECIPE_WITH_L3, REQUESTS_CAVEAT, TOP(LOOKUPS, 1)),
	ESTIMATED_LOSS_RECIPES(RECIPE_WITH_L3, CYCLES, CYCLES, LOOKUPS, MISSES, 1),
	END_OF_RECIPES,
};

/* Without an L3 the same two codes describe the L2. On Core 2 their masks are the this-core and MESI bits. */
#define TWO_LEVEL_RECIPES(flags) \
	LOOKUP_RECIPE(2, flags, REQUESTS_CAVEAT, LOOKUPS, MISSES), \
	MISS_RECIPES(2, INSTRUCTIONS, flags, REQUESTS_CAVEAT, TOP(MISSES, 1)), \
	RECIPE(METRIC_L3_LOSS, MODELLED | (flags), "There is no L3: this is L2 misses times an assumed latency.", \
	       TOP(MISSES, MEMORY_CYCLES), BOTTOM(CYCLES, 1), TIMES(CYCLES, 1), OVER(MISSES, MEMORY_CYCLES))

static const struct recipe two_level_requests[] = { TWO_LEVEL_RECIPES(RECIPE_WITHOUT_L3), END_OF_RECIPES };

/* Core 2 */

static const struct event bus_transactions = RAW("BUS_TRANS_MEM.SELF", 0x406f);

static const struct recipe core2[] = {
	TWO_LEVEL_RECIPES(0),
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
#define LED(title, code, first) { .name = (title), .config = (code), .counters = LOW_FOUR_COUNTERS, .leader = (first) }
static const struct event ivb_local = LOW("MEM_LOAD_UOPS_LLC_MISS_RETIRED.LOCAL_DRAM", 0x03d3);
static const struct event ivb_remote = LED("MEM_LOAD_UOPS_LLC_MISS_RETIRED.REMOTE_DRAM", 0x0cd3, &ivb_local);
static const struct event hsw_local = LOW("MEM_LOAD_UOPS_L3_MISS_RETIRED.LOCAL_DRAM", 0x01d3);
static const struct event hsw_remote = LED("MEM_LOAD_UOPS_L3_MISS_RETIRED.REMOTE_DRAM", 0x04d3, &hsw_local);

#define SPLIT_CAVEAT "Measured stalls on L2 misses, split between L3 and memory as if a miss cost seven hits."
#define SPLIT_STALLS TOP(&l2_pending, 1), BOTTOM(CYCLES, 1), OVER(LOOKUPS, 1), OVER(MISSES, 6)

static const struct recipe split_stalls[] = {
	RECIPE(METRIC_L3_LOSS, MODELLED, SPLIT_CAVEAT, SPLIT_STALLS, TIMES(MISSES, 7)),
	RECIPE(METRIC_L2_LOSS, MODELLED, SPLIT_CAVEAT, SPLIT_STALLS, TIMES(LOOKUPS, 1), TIMES(MISSES, -1)),
	END_OF_RECIPES,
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

/* Both siblings count the core's cycles, so each takes half of its four slots. */
static const struct recipe sandy_bridge_topdown[] = {
	FOUR_WIDE(RECIPE_WITHOUT_SMT, 4, CYCLES, &snb_recovery),
	FOUR_WIDE(RECIPE_WITH_SMT | RECIPE_CORE_ONLY, 2, &core_cycles, &snb_core_recovery),
	END_OF_RECIPES,
};
static const struct recipe skylake_topdown[] = {
	FOUR_WIDE(RECIPE_WITHOUT_SMT, 4, CYCLES, &skl_recovery),
	FOUR_WIDE(RECIPE_WITH_SMT | RECIPE_CORE_ONLY, 2, &core_cycles, &skl_core_recovery),
	END_OF_RECIPES,
};

/* Skylake and later */

static const struct event l2_hit = LOW("MEM_LOAD_RETIRED.L2_HIT", 0x02d1);
static const struct event l3_hit = LOW("MEM_LOAD_RETIRED.L3_HIT", 0x04d1);
static const struct event l2_miss = LOW("MEM_LOAD_RETIRED.L2_MISS", 0x10d1);
static const struct event l3_miss = LOW("MEM_LOAD_RETIRED.L3_MISS", 0x20d1);
static const struct event local_dram = LOW("MEM_LOAD_L3_MISS_RETIRED.LOCAL_DRAM", 0x01d3);
static const struct event remote_dram = LOW("MEM_LOAD_L3_MISS_RETIRED.REMOTE_DRAM", 0x02d3);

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
static const struct recipe lion_cove_stalls[] = {
	PLAIN(METRIC_L3_LOSS, TOP(&lnc_stalls_memory, 1), BOTTOM(CYCLES, 1)),
	PLAIN(METRIC_L2_LOSS, TOP(&lnc_stalls_l3_hit, 1), BOTTOM(CYCLES, 1)),
	END_OF_RECIPES,
};

/* Top-down from the metrics register, from Ice Lake on. Each share has a place of its own there. */

const struct event intel_slots = { .name = "slots", .kind = EVENT_ALIAS, .counters = FIXED_COUNTER(3) };

#define SHARE(alias, n) { .name = (alias), .kind = EVENT_ALIAS, .counters = FIXED_COUNTER(16 + (n)), .leader = &intel_slots }
static const struct event retiring = SHARE("topdown-retiring", 0), bad_spec = SHARE("topdown-bad-spec", 1),
			  frontend = SHARE("topdown-fe-bound", 2), backend = SHARE("topdown-be-bound", 3),
			  heavy_ops = SHARE("topdown-heavy-ops", 4), mispredicts = SHARE("topdown-br-mispredict", 5),
			  fetch_latency = SHARE("topdown-fetch-lat", 6), memory_bound = SHARE("topdown-mem-bound", 7);

#define OF_SLOTS(id, ...) \
	PLAIN(id, __VA_ARGS__, BOTTOM(&retiring, 1), BOTTOM(&bad_spec, 1), BOTTOM(&frontend, 1), BOTTOM(&backend, 1))
#define WITH_PARTS(whole_id, whole, part_id, part, rest_id) \
	OF_SLOTS(whole_id, TOP(whole, 1)), OF_SLOTS(part_id, TOP(part, 1)), OF_SLOTS(rest_id, TOP(whole, 1), TOP(part, -1))

static const struct recipe slots_topdown[] = {
	WITH_PARTS(METRIC_RETIRING, &retiring, METRIC_HEAVY_OPS, &heavy_ops, METRIC_LIGHT_OPS),
	WITH_PARTS(METRIC_BAD_SPEC, &bad_spec, METRIC_MISPREDICTS, &mispredicts, METRIC_MACHINE_CLEARS),
	WITH_PARTS(METRIC_FRONTEND, &frontend, METRIC_FETCH_LATENCY, &fetch_latency, METRIC_FETCH_BANDWIDTH),
	WITH_PARTS(METRIC_BACKEND, &backend, METRIC_MEMORY_BOUND, &memory_bound, METRIC_CORE_BOUND),
	END_OF_RECIPES,
};

#define CORE(general, without_smt, slots, ...) \
	{ .counters = (general), .counters_without_smt = (without_smt), .width = (slots), .cycles = CYCLES, \
	  .recipes = { intel_base_recipes, __VA_ARGS__ } }
#define BRIDGE(...) CORE(4, 8, 4, split_stalls, requests, sandy_bridge_topdown, __VA_ARGS__)

const struct core_table intel_architectural = CORE(4, 0, 0, requests, two_level_requests, slots_topdown);
const struct core_table intel_core2 = CORE(2, 0, 4, core2);
const struct core_table intel_dunnington = CORE(2, 0, 4, NULL);
const struct core_table intel_nehalem = CORE(4, 0, 4, nehalem, requests);
const struct core_table intel_sandy_bridge = BRIDGE(NULL);
const struct core_table intel_ivy_bridge = BRIDGE(ivy_bridge_l2);
const struct core_table intel_ivy_bridge_ep = BRIDGE(ivy_bridge_l2, ivy_bridge_numa);
const struct core_table intel_haswell = BRIDGE(haswell_l2);
const struct core_table intel_haswell_ep = BRIDGE(haswell_l2, haswell_numa);
const struct core_table intel_skylake = CORE(4, 8, 4, skylake_stalls, loads, skylake_topdown);
const struct core_table intel_skylake_sp = CORE(4, 8, 4, skylake_stalls, loads, skylake_topdown, numa);
const struct core_table intel_ice_lake = CORE(8, 0, 5, ice_lake_stalls, loads, slots_topdown);
const struct core_table intel_ice_lake_sp = CORE(8, 0, 5, ice_lake_stalls, loads, slots_topdown, numa);
const struct core_table intel_golden_cove = CORE(8, 0, 6, golden_cove_stalls, loads, slots_topdown);
const struct core_table intel_golden_cove_sp = CORE(8, 0, 6, golden_cove_stalls, loads, slots_topdown, numa);
const struct core_table intel_lion_cove = CORE(10, 0, 8, lion_cove_stalls, loads, slots_topdown);
/* clang-format on */
