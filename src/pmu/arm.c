/*
 * Arm PMUv3. An event that a core lacks would open and count nothing, so all are taken from the kernel's
 * aliases, which list only what is implemented. Top-down is from Arm's metrics in Linux's
 * tools/perf/pmu-events.
 */
#include "pmu/core.h"

/* clang-format off */
static const struct event instructions = ALIAS("inst_retired");
static const struct event cycles = { .name = "cpu_cycles", .kind = EVENT_ALIAS, .counters = GENERAL_COUNTERS | FIXED_COUNTER(0) };
static const struct event reference = TICKS_ALIAS("cnt_cycles");
static const struct event l2_lookups = ALIAS("l2d_cache"), l2_misses = ALIAS("l2d_cache_refill");
static const struct event ll_lookups = ALIAS("ll_cache_rd"), ll_misses = ALIAS("ll_cache_miss_rd");
static const struct event memory_stalls = ALIAS("stall_backend_mem"), backend_stalls = ALIAS("stall_backend");

#define LAST_LEVEL "Reads of the last cache level. That is the system cache only if the firmware has set it so."

static const struct recipe base[] = {
	INSTRUCTION_RECIPES(&instructions, &cycles),
	CLOCK_RECIPES(&cycles, &reference),
	ESTIMATED_LOSS_RECIPES(0, &cycles, &memory_stalls, &ll_lookups, &ll_misses, 1),
	ESTIMATED_LOSS_RECIPES(0, &cycles, &backend_stalls, &ll_lookups, &ll_misses, 1),
	ESTIMATED_LOSS_RECIPES(0, &cycles, &cycles, &ll_lookups, &ll_misses, 1),
	LOOKUP_RECIPE(2, 0, REQUESTS_CAVEAT, &l2_lookups, &l2_misses),
	MISS_RECIPES(2, &instructions, 0, REQUESTS_CAVEAT, TOP(&l2_misses, 1)),
	LOOKUP_RECIPE(3, 0, LAST_LEVEL, &ll_lookups, &ll_misses),
	MISS_RECIPES(3, &instructions, 0, LAST_LEVEL, TOP(&ll_misses, 1)),
	END_OF_RECIPES,
};

static const struct event stalled = ALIAS("stall_slot");
static const struct event frontend = ALIAS("stall_slot_frontend"), backend = ALIAS("stall_slot_backend");
static const struct event retired = ALIAS("op_retired"), speculated = ALIAS("op_spec");
static const struct event mispredicts = ALIAS("br_mis_pred");

#define ALL_SLOTS SLOTS(PART_BOTTOM, &cycles, 1)
#define USED_SLOTS(excess) SLOTS(PART_TOP, &cycles, 1), TOP(&stalled, -1), TOP(&cycles, excess), OVER(&speculated, 1)

/*
 * Each mispredicted branch moves some cycles from the frontend and the backend to bad speculation.
 * `excess` is the slots a cycle that the stall events count too many.
 */
#define TOPDOWN(flags, caveat, from_frontend, from_backend, excess) \
	RECIPE(METRIC_RETIRING, flags, caveat, USED_SLOTS(excess), TIMES(&retired, 1), ALL_SLOTS), \
	RECIPE(METRIC_FRONTEND, flags, caveat, TOP(&frontend, 1), TOP(&cycles, -(excess)), \
	       SLOTS(PART_TOP, &mispredicts, -(from_frontend)), ALL_SLOTS), \
	RECIPE(METRIC_BAD_SPEC, flags, caveat, USED_SLOTS(excess), TIMES(&speculated, 1), TIMES(&retired, -1), \
	       SLOTS(PART_PLUS, &mispredicts, (from_frontend) + (from_backend)), ALL_SLOTS), \
	RECIPE(METRIC_BACKEND, flags, caveat, TOP(&backend, 1), SLOTS(PART_TOP, &mispredicts, -(from_backend)), ALL_SLOTS), \
	END_OF_RECIPES

static const struct recipe generic_topdown[] = {
	TOPDOWN(RECIPE_ESTIMATE, "The architecture's formula. Most cores need a correction for flushes or errata.", 0, 0, 0)
};
static const struct recipe v1_topdown[] = { TOPDOWN(0, NULL, 4, 0, 0) };
static const struct recipe n2_topdown[] = { TOPDOWN(0, NULL, 1, 3, 0) };
static const struct recipe early_n2_topdown[] = { TOPDOWN(0, NULL, 1, 3, 1) };

/* Erratum AC03_CPU_29 spoils its frontend stalls, so that share is what the others leave. */
static const struct recipe ampere_topdown[] = {
	PLAIN(METRIC_RETIRING, TOP(&retired, 1), ALL_SLOTS),
	PLAIN(METRIC_FRONTEND, SLOTS(PART_TOP, &cycles, 1), TOP(&speculated, -1), TOP(&backend, -1), ALL_SLOTS),
	PLAIN(METRIC_BAD_SPEC, TOP(&speculated, 1), TOP(&retired, -1), ALL_SLOTS),
	PLAIN(METRIC_BACKEND, TOP(&backend, 1), ALL_SLOTS),
	END_OF_RECIPES,
};

#define CORE(slots, topdown) { .counters = 6, .width = (slots), .cycles = &cycles, .recipes = { base, topdown } }

const struct core_table arm_pmuv3 = CORE(0, generic_topdown);
const struct core_table arm_neoverse_n1 = CORE(0, NULL);
const struct core_table arm_neoverse_v1 = CORE(8, v1_topdown);
const struct core_table arm_neoverse_n2_early = CORE(5, early_n2_topdown);
const struct core_table arm_neoverse_n2 = CORE(5, n2_topdown);
const struct core_table arm_neoverse_v2 = CORE(8, n2_topdown);
const struct core_table arm_ampere_one = CORE(0, ampere_topdown);
/* clang-format on */
