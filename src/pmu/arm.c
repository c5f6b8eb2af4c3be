/*
 * Arm PMUv3. An event that a core lacks would open and count nothing, so they are taken from the kernel's
 * aliases, which list only what is implemented. Top-down is from Arm's metrics in Linux's
 * tools/perf/pmu-events.
 */
#include "pmu/core.h"

/* clang-format off */
static const struct event instructions = ALIAS("inst_retired");
static const struct event cycles = { .name = "cpu_cycles", .kind = EVENT_ALIAS, .counters = GENERAL_COUNTERS | FIXED_COUNTER(0) };
static const struct event l2_lookups = ALIAS("l2d_cache"), l2_misses = ALIAS("l2d_cache_refill");
static const struct event ll_lookups = ALIAS("ll_cache_rd"), ll_misses = ALIAS("ll_cache_miss_rd");
static const struct event memory_stalls = ALIAS("stall_backend_mem"), backend_stalls = ALIAS("stall_backend");

/* There is no recipe for the busy share or the clock: cnt_cycles need not stop while a core is idle. */
static const struct recipe base[] = {
	INSTRUCTION_RECIPES(&instructions, &cycles),
	LOOKUP_RECIPE(2, 0, REQUESTS_CAVEAT, &l2_lookups, &l2_misses),
	MISS_RECIPES(2, &instructions, 0, REQUESTS_CAVEAT, TOP(&l2_misses, 1)),
	END_OF_RECIPES,
};

#define LAST_LEVEL "The firmware decides which cache these events describe. On some machines its hits count as misses."

/* The capped weight keeps the hits from being negative where misses outnumber lookups. */
static const struct recipe last_level[] = {
	RECIPE(METRIC_L3_HIT, MODELLED, LAST_LEVEL, TOP(&ll_lookups, -1), TIMES(&ll_misses, 1), OVER(&ll_lookups, 1),
	       PLUS(&ll_lookups, 1), BOTTOM(&ll_lookups, 1)),
	MISS_RECIPES(3, &instructions, RECIPE_ESTIMATE, LAST_LEVEL, TOP(&ll_misses, 1)),
	END_OF_RECIPES,
};

/* stall_backend_mem counts the cycles stalled on a load that has missed L2. */
static const struct recipe split_loss[] = {
	SPLIT_STALL_RECIPES("Counted stalls on loads that missed L2, split between the last level's hits and misses as 35 : 180.",
			    &cycles, &memory_stalls, &ll_lookups, &ll_misses, MEMORY_CYCLES / L3_HIT_CYCLES),
	END_OF_RECIPES,
};

/* The slowest dependent miss in the results that the Mess benchmark publishes, on a loaded machine. */
#define SLOWEST_MISS_CYCLES 1040
#define REFILLS_WITHIN(bound, cost) TOP(&l2_misses, cost), TIMES(bound, 1), OVER(&l2_misses, cost), BOTTOM(&cycles, 1)

static const struct recipe both_losses[] = {
	BOTH_LOSSES_RECIPE(&cycles, &memory_stalls),
	RECIPE(METRIC_L3_LOSS, MODELLED | RECIPE_BOTH_LOSSES,
	       "All stalls of the backend, as far as L2 misses could explain them. Those on L3 hits are included.",
	       REFILLS_WITHIN(&backend_stalls, SLOWEST_MISS_CYCLES)),
	RECIPE(METRIC_L3_LOSS, MODELLED | RECIPE_BOTH_LOSSES, MODEL_CAVEAT, REFILLS_WITHIN(&cycles, MEMORY_CYCLES)),
	END_OF_RECIPES,
};

static const struct event stalled = ALIAS("stall_slot");
static const struct event frontend = ALIAS("stall_slot_frontend"), backend = ALIAS("stall_slot_backend");
static const struct event retired = ALIAS("op_retired"), speculated = ALIAS("op_spec");
static const struct event mispredicts = ALIAS("br_mis_pred");

#define ALL_SLOTS SLOTS(PART_BOTTOM, &cycles, 1)
#define USED_SLOTS(excess) SLOTS(PART_TOP, &cycles, 1), TOP(&stalled, -1), TOP(&cycles, excess), OVER(&speculated, 1)

/* The kernel has no alias for it. */
static const struct event flushes = RAW("STALL_FRONTEND_FLUSH", 0x8162);

/*
 * Each `flush` event moves some cycles from the frontend and the backend to bad speculation.
 * `excess` is the slots a cycle that the stall events count too many.
 */
#define SHARES(flags, caveat, flush, from_frontend, from_backend, excess) \
	RECIPE(METRIC_RETIRING, flags, caveat, USED_SLOTS(excess), TIMES(&retired, 1), ALL_SLOTS), \
	RECIPE(METRIC_FRONTEND, flags, caveat, TOP(&frontend, 1), TOP(&cycles, -(excess)), \
	       SLOTS(PART_TOP, flush, -(from_frontend)), ALL_SLOTS), \
	RECIPE(METRIC_BAD_SPEC, flags, caveat, USED_SLOTS(excess), TIMES(&speculated, 1), TIMES(&retired, -1), \
	       SLOTS(PART_PLUS, flush, (from_frontend) + (from_backend)), ALL_SLOTS), \
	RECIPE(METRIC_BACKEND, flags, caveat, TOP(&backend, 1), SLOTS(PART_TOP, flush, -(from_backend)), ALL_SLOTS)
#define UNCORRECTED(excess) \
	SHARES(RECIPE_ESTIMATE, "The architecture's formula. Most cores need a correction for flushes or errata.", NULL, 0, 0, excess)
#define TOPDOWN(flush, from_frontend, from_backend, excess) \
	{ SHARES(0, NULL, flush, from_frontend, from_backend, excess), UNCORRECTED(excess), END_OF_RECIPES }

static const struct recipe generic_topdown[] = { UNCORRECTED(0), END_OF_RECIPES };
static const struct recipe v1_topdown[] = TOPDOWN(&mispredicts, 4, 0, 0);
static const struct recipe n2_topdown[] = TOPDOWN(&mispredicts, 1, 3, 0);
static const struct recipe early_n2_topdown[] = TOPDOWN(&mispredicts, 1, 3, 1);
static const struct recipe n3_topdown[] = TOPDOWN(&flushes, 1, 0, 0);

/* Erratum AC03_CPU_29 spoils its frontend stalls, so that share is what the others leave. */
static const struct recipe ampere_topdown[] = {
	PLAIN(METRIC_RETIRING, TOP(&retired, 1), ALL_SLOTS),
	PLAIN(METRIC_FRONTEND, SLOTS(PART_TOP, &cycles, 1), TOP(&speculated, -1), TOP(&backend, -1), ALL_SLOTS),
	PLAIN(METRIC_BAD_SPEC, TOP(&speculated, 1), TOP(&retired, -1), ALL_SLOTS),
	PLAIN(METRIC_BACKEND, TOP(&backend, 1), ALL_SLOTS),
	END_OF_RECIPES,
};

#define CORE(slots, ...) { .counters = 6, .width = (slots), .cycles = &cycles, .recipes = { base, last_level, __VA_ARGS__ } }

const struct core_table arm_pmuv3 = CORE(0, split_loss, both_losses, generic_topdown);
const struct core_table arm_neoverse_n1 = CORE(0, both_losses);
const struct core_table arm_neoverse_v1 = CORE(8, split_loss, both_losses, v1_topdown);
const struct core_table arm_neoverse_n2_early = CORE(5, split_loss, both_losses, early_n2_topdown);
const struct core_table arm_neoverse_n2 = CORE(5, split_loss, both_losses, n2_topdown);
/* On Grace, loads that the system cache serves count as last-level misses, so nothing can split the stalls. */
const struct core_table arm_neoverse_v2 = CORE(8, both_losses, n2_topdown);
const struct core_table arm_neoverse_n3 = CORE(5, split_loss, both_losses, n3_topdown);
const struct core_table arm_neoverse_v3 = CORE(10, split_loss, both_losses, n3_topdown);
const struct core_table arm_ampere_one = CORE(0, split_loss, both_losses, ampere_topdown);
/* clang-format on */
