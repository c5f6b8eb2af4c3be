/*
 * Arm PMUv3. An event that a core lacks would open and count nothing, so they are taken from the kernel's
 * aliases, which list only what is implemented. Top-down is from Arm's metrics in Linux's
 * tools/perf/pmu-events.
 *
 * There is no recipe for the busy share or the clock: cnt_cycles need not stop while a core is idle.
 */
#include "pmu/core.h"

/* clang-format off */
static const struct event events[] = {
	ALIAS("instructions", "inst_retired"),
	{ .id = "cycles", .name = "cpu_cycles", .kind = EVENT_ALIAS, .counters = GENERAL_COUNTERS | FIXED_COUNTER(0) },
	ALIAS("l2_requests", "l2d_cache"),
	ALIAS("l2_request_misses", "l2d_cache_refill"),
	ALIAS("ll_lookups", "ll_cache_rd"),
	ALIAS("ll_misses", "ll_cache_miss_rd"),
	ALIAS("stalls_l2_miss", "stall_backend_mem"),
	ALIAS("backend_stalls", "stall_backend"),
	/* A miss weighs 180 and a hit 35. The cap keeps the parts within the whole where misses outnumber lookups. */
	DEFINE("miss_share", "min(1, 180 * ll_misses / (35 * ll_lookups + 145 * ll_misses))"),
	DEFINE("usual_refill_cost", MEMORY_CYCLES " * l2_request_misses"),
	/* The slowest dependent miss in the results that the Mess benchmark publishes, on a loaded machine. */
	DEFINE("most_refill_cost", "1040 * l2_request_misses"),

	ALIAS("stall_slot", "stall_slot"),
	ALIAS("stall_slot_frontend", "stall_slot_frontend"),
	ALIAS("stall_slot_backend", "stall_slot_backend"),
	ALIAS("retired", "op_retired"),
	ALIAS("speculated", "op_spec"),
	ALIAS("mispredicts", "br_mis_pred"),
	RAW("flushes", "STALL_FRONTEND_FLUSH", 0x8162), /* the kernel has no alias for it */
	DEFINE("used_slots", "width * cycles - stall_slot"),
	DEFINE("starved_slots", "stall_slot_frontend"),
	DEFINE("wasted_slots", "used_slots * (speculated - retired) / speculated"),
	END_OF_EVENTS,
};

/* Before r0p3, Neoverse N2's stall events count one slot a cycle too many. */
static const struct event early_n2_events[] = {
	DEFINE("used_slots", "width * cycles - stall_slot + cycles"),
	DEFINE("starved_slots", "stall_slot_frontend - cycles"),
	END_OF_EVENTS,
};

#define LAST_LEVEL .flags = RECIPE_ESTIMATE, \
	.caveat = "The firmware decides which cache these events describe. On some machines its hits count as misses."

static const struct recipe last_level_recipes[] = {
	{ .metric = "l3_hit", .numerator = "max(0, ll_lookups - ll_misses)", .denominator = "ll_lookups", LAST_LEVEL },
	{ .metric = "l3_misses_per_s", .numerator = "ll_misses", LAST_LEVEL },
	{ .metric = "l3_mpi", .numerator = "ll_misses", .denominator = "instructions", LAST_LEVEL },
	END_OF_RECIPES,
};

#define SPLIT .denominator = "cycles", .flags = FROM_STALLS, \
	.caveat = "Counted stalls on loads that missed L2, split between the last level's hits and misses as 35 : 180."

static const struct recipe split_recipes[] = {
	{ .metric = "l3_loss", .numerator = "stalls_l2_miss * miss_share", SPLIT },
	{ .metric = "l2_loss", .numerator = "stalls_l2_miss * (1 - miss_share)", SPLIT },
	END_OF_RECIPES,
};

static const struct recipe refill_loss_recipes[] = {
	{ .metric = "l3_loss", .numerator = "most_refill_cost * min(1, backend_stalls / most_refill_cost)", .denominator = "cycles",
	  .flags = RECIPE_ESTIMATE | RECIPE_BOTH_LOSSES,
	  .caveat = "All stalls of the backend, as far as L2 misses could explain them. Those on L3 hits are included." },
	{ .metric = "l3_loss", .numerator = "usual_refill_cost * min(1, cycles / usual_refill_cost)", .denominator = "cycles",
	  .flags = RECIPE_ESTIMATE | RECIPE_BOTH_LOSSES, .caveat = MODEL_CAVEAT },
	END_OF_RECIPES,
};

#define OF_SLOTS .denominator = "width * cycles"
#define UNCORRECTED OF_SLOTS, .flags = RECIPE_ESTIMATE, \
	.caveat = "The architecture's formula. Most cores need a correction for flushes or errata."

static const struct recipe uncorrected_topdown[] = {
	{ .metric = "retiring", .numerator = "used_slots * retired / speculated", UNCORRECTED },
	{ .metric = "frontend", .numerator = "starved_slots", UNCORRECTED },
	{ .metric = "bad_spec", .numerator = "wasted_slots", UNCORRECTED },
	{ .metric = "backend", .numerator = "stall_slot_backend", UNCORRECTED },
	END_OF_RECIPES,
};

/* On these cores each flush moves some cycles from the frontend and the backend to bad speculation. */
static const struct recipe v1_topdown[] = {
	{ .metric = "retiring", .numerator = "used_slots * retired / speculated", OF_SLOTS },
	{ .metric = "frontend", .numerator = "starved_slots - 4 * width * mispredicts", OF_SLOTS },
	{ .metric = "bad_spec", .numerator = "wasted_slots + 4 * width * mispredicts", OF_SLOTS },
	{ .metric = "backend", .numerator = "stall_slot_backend", OF_SLOTS },
	END_OF_RECIPES,
};
static const struct recipe n2_topdown[] = {
	{ .metric = "retiring", .numerator = "used_slots * retired / speculated", OF_SLOTS },
	{ .metric = "frontend", .numerator = "starved_slots - width * mispredicts", OF_SLOTS },
	{ .metric = "bad_spec", .numerator = "wasted_slots + 4 * width * mispredicts", OF_SLOTS },
	{ .metric = "backend", .numerator = "stall_slot_backend - 3 * width * mispredicts", OF_SLOTS },
	END_OF_RECIPES,
};
static const struct recipe n3_topdown[] = {
	{ .metric = "retiring", .numerator = "used_slots * retired / speculated", OF_SLOTS },
	{ .metric = "frontend", .numerator = "starved_slots - width * flushes", OF_SLOTS },
	{ .metric = "bad_spec", .numerator = "wasted_slots + width * flushes", OF_SLOTS },
	{ .metric = "backend", .numerator = "stall_slot_backend", OF_SLOTS },
	END_OF_RECIPES,
};

/* Erratum AC03_CPU_29 spoils its frontend stalls, so that share is what the others leave. */
static const struct recipe ampere_topdown[] = {
	{ .metric = "retiring", .numerator = "retired", OF_SLOTS },
	{ .metric = "frontend", .numerator = "width * cycles - speculated - stall_slot_backend", OF_SLOTS },
	{ .metric = "bad_spec", .numerator = "speculated - retired", OF_SLOTS },
	{ .metric = "backend", .numerator = "stall_slot_backend", OF_SLOTS },
	END_OF_RECIPES,
};

#define UNSPLIT_LOSS both_losses_recipes, refill_loss_recipes
#define CORE(slots, own_events, ...) { \
	.counters = 6, .width = (slots), .events = { own_events, events }, \
	.recipes = { instruction_recipes, l2_lookup_recipes, l2_request_recipes, last_level_recipes, __VA_ARGS__ } }

const struct core_table arm_pmuv3 = CORE(0, NULL, split_recipes, UNSPLIT_LOSS, uncorrected_topdown);
const struct core_table arm_neoverse_n1 = CORE(0, NULL, UNSPLIT_LOSS);
const struct core_table arm_neoverse_v1 = CORE(8, NULL, split_recipes, UNSPLIT_LOSS, v1_topdown, uncorrected_topdown);
const struct core_table arm_neoverse_n2_early = CORE(5, early_n2_events, split_recipes, UNSPLIT_LOSS, n2_topdown, uncorrected_topdown);
const struct core_table arm_neoverse_n2 = CORE(5, NULL, split_recipes, UNSPLIT_LOSS, n2_topdown, uncorrected_topdown);
/* On Grace, loads that the system cache serves count as last-level misses, so nothing can split the stalls. */
const struct core_table arm_neoverse_v2 = CORE(8, NULL, UNSPLIT_LOSS, n2_topdown, uncorrected_topdown);
const struct core_table arm_neoverse_n3 = CORE(5, NULL, split_recipes, UNSPLIT_LOSS, n3_topdown, uncorrected_topdown);
const struct core_table arm_neoverse_v3 = CORE(10, NULL, split_recipes, UNSPLIT_LOSS, n3_topdown, uncorrected_topdown);
const struct core_table arm_ampere_one = CORE(0, NULL, split_recipes, UNSPLIT_LOSS, ampere_topdown);
/* clang-format on */
