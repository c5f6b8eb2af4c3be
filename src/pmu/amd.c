/*
 * AMD Zen, from the event lists that AMD gives to Linux (tools/perf/pmu-events/arch/x86/amdzen*).
 * Zen 1's event 0x43 is from likwid's list. Bits 8 to 11 of an event number go in config bits 32 to 35.
 */
#include "pmu/core.h"

/* clang-format off */
static const struct event zen_events[] = {
	{ .id = "instructions", .name = "ex_ret_instr", .config = 0xc0, .msr_twin = "irperf" },
	RAW("cycles", "ls_not_halted_cyc", 0x76),
	/* The kernel's name for an L2 miss, for a model without a table and for guests. */
	ALIAS("l2_request_misses", "cache-misses"),

	/* Demand fills of the L1 data cache. Each mask bit is one source of the line; later cores know more sources. */
	RAW("l2_hit", "ls_dmnd_fills_from_sys.local_l2", 0x0143),
	RAW("l3_hit", "ls_dmnd_fills_from_sys.local_ccx", 0x0243),
	RAW("local_dram", "ls_dmnd_fills_from_sys.dram_io_near", 0x0843),
	RARE("remote_dram", "ls_dmnd_fills_from_sys.dram_io_far", 0x4043, 0),
	DEFINE("l2_miss", "l3_hit + l3_miss"),

	/* A dependent miss takes 123 ns on an idle EPYC 7742, in the results that the Mess benchmark publishes. */
	DEFINE("miss_cost", "either(timed_miss_cycles, 120e-9 * nominal_hz) * l3_miss"),
	DEFINE("hit_cost", L3_HIT_CYCLES " * l3_hit"),
	END_OF_EVENTS,
};
static const struct event zen2_events[] = {
	RAW("l3_miss", "ls_refills_from_sys, sources beyond the CCX", 0x5843), END_OF_EVENTS,
};
static const struct event zen3_events[] = {
	RAW("l3_miss", "ls_dmnd_fills_from_sys, sources beyond the CCX", 0x5c43), END_OF_EVENTS,
};

#define BY_LATENCY .denominator = "cycles", .flags = RECIPE_ESTIMATE, \
	.caveat = "Misses times their latency: amd_l3's figure, or else 120 ns. Overlapping misses are each charged in full."

static const struct recipe latency_loss_recipes[] = {
	{ .metric = "l3_loss", .numerator = "miss_cost * min(1, cycles / (miss_cost + hit_cost))", BY_LATENCY },
	{ .metric = "l2_loss", .numerator = "hit_cost * min(1, cycles / (miss_cost + hit_cost))", BY_LATENCY },
	END_OF_RECIPES,
};

static const struct event late_zen_events[] = {
	RAW("l3_miss", "ls_dmnd_fills_from_sys, sources beyond the CCX", 0xdc43),
	{ .id = "unhalted", .name = "ls_not_halted_p0_cyc.p0_freq_cyc", .config = 0x100000120, .in_ticks = true },

	/*
	 * From Zen 4 on the core counts the cycles in which its oldest operation waits for a load, from whatever level.
	 * The fills share those cycles out, each by the usual latency of its source: 180, 35 and 14 cycles.
	 *
	 * L1 hits cause such stalls too, and no fill. So a fill is charged at most ten times its usual latency: a miss on
	 * a loaded machine takes six times as long, and in a stream it stands for prefetched lines as well.
	 */
	RAW("load_stalls", "ex_no_retire.load_not_complete", 0xa2d6),
	DEFINE("most_for_misses", "1800 * l3_miss"),
	DEFINE("most_for_l3_hits", "350 * l3_hit"),
	DEFINE("most_for_l2_hits", "140 * l2_hit"),
	DEFINE("share_of_most", "min(1, load_stalls / (most_for_misses + most_for_l3_hits + most_for_l2_hits))"),
	DEFINE("share_without_l2", "min(1, load_stalls / (most_for_misses + most_for_l3_hits))"),

	/* Top-down, by AMD's metrics */
	RAW("retired", "ex_ret_ops", 0xc1),
	RARE("microcode", "ex_ret_ucode_ops", 0x1000000c2, 0),
	RAW("dispatched", "de_src_op_disp.all", 0x07aa),
	RAW("frontend", "de_no_dispatch_per_slot.no_ops_from_frontend", 0x1000001a0),
	RAW("backend", "de_no_dispatch_per_slot.backend_stalls", 0x100001ea0),
	RAW("any_stalls", "ex_no_retire.not_complete", 0x02d6),
	RAW("mispredicts", "ex_ret_brn_misp", 0xc3),
	END_OF_EVENTS,
};

/* `starved` has the core's width as its threshold, so it counts the cycles in which every slot waited for the frontend. */
static const struct event zen4_events[] = {
	RARE("restarts", "resyncs_or_nc_redirects", 0x96, 0),
	RAW("starved", "de_no_dispatch_per_slot.no_ops_from_frontend, in all 6 slots", 0x1060001a0),
	END_OF_EVENTS,
};
static const struct event zen5_events[] = {
	RARE("restarts", "bp_redirects.resync", 0x019f, 0),
	RAW("starved", "de_no_dispatch_per_slot.no_ops_from_frontend, in all 8 slots", 0x1080001a0),
	END_OF_EVENTS,
};

#define AMONG_THREE .denominator = "cycles", .flags = FROM_STALLS, \
	.caveat = "Counted stalls on loads, shared out among misses, L3 hits and L2 hits as 180 : 35 : 14."
#define AMONG_TWO .denominator = "cycles", .flags = FROM_STALLS, \
	.caveat = "Counted stalls on loads, shared out among misses and L3 hits. Those on L2 hits are included."

static const struct recipe shared_stall_recipes[] = {
	{ .metric = "l3_loss", .numerator = "most_for_misses * share_of_most", AMONG_THREE },
	{ .metric = "l2_loss", .numerator = "most_for_l3_hits * share_of_most", AMONG_THREE },
	{ .metric = "l3_loss", .numerator = "most_for_misses * share_without_l2", AMONG_TWO },
	{ .metric = "l2_loss", .numerator = "most_for_l3_hits * share_without_l2", AMONG_TWO },
	/*
	 * Cloud guests often hide every fill but L2's own. A chain of L1 hits stalls 0.3 of its cycles, so what exceeds
	 * that, and the L2 hits, went further.
	 */
	{ .metric = "l3_loss", .numerator = "max(0, (load_stalls - 0.3 * cycles) / 0.7 - 14 * l2_hit)", .denominator = "cycles",
	  .flags = FROM_STALLS | RECIPE_BOTH_LOSSES | RECIPE_IN_GUEST,
	  .caveat = "Counted stalls on loads, less what L1 and L2 hits can explain. Those on L3 hits are included." },
	END_OF_RECIPES,
};

#define OF_SLOTS .denominator = "width * cycles", \
	.caveat = "Slots lost to the SMT sibling are a fifth share, so the four add up to less than 1."

static const struct recipe topdown_recipes[] = {
	{ .metric = "retiring", .numerator = "retired", OF_SLOTS },
	{ .metric = "frontend", .numerator = "frontend", OF_SLOTS },
	{ .metric = "bad_spec", .numerator = "dispatched - retired", OF_SLOTS },
	{ .metric = "backend", .numerator = "backend", OF_SLOTS },
	{ .metric = "memory_bound", .numerator = "backend * min(1, load_stalls / any_stalls)", OF_SLOTS },
	{ .metric = "core_bound", .numerator = "backend * (1 - min(1, load_stalls / any_stalls))", OF_SLOTS },
	{ .metric = "heavy_ops", .numerator = "microcode", OF_SLOTS },
	{ .metric = "light_ops", .numerator = "retired - microcode", OF_SLOTS },
	{ .metric = "fetch_latency", .numerator = "width * starved", OF_SLOTS },
	{ .metric = "fetch_bandwidth", .numerator = "frontend - width * starved", OF_SLOTS },
	END_OF_RECIPES,
};
static const struct recipe flush_recipes[] = {
	{ .metric = "mispredicts", .numerator = "(dispatched - retired) * mispredicts / (mispredicts + restarts)", OF_SLOTS },
	{ .metric = "machine_clears", .numerator = "(dispatched - retired) * restarts / (mispredicts + restarts)", OF_SLOTS },
	END_OF_RECIPES,
};

#define FILL_RECIPES l3_load_recipes, l2_load_recipes, latency_loss_recipes
#define EARLY_ZEN(own_events, more) { \
	.counters = 6, .width = 6, .events = { own_events, zen_events }, \
	.recipes = { instruction_recipes, FILL_RECIPES, more }, .guest_recipes = { l2_request_recipes } }
#define LATE_ZEN(slots, own_events, more) { \
	.counters = 6, .width = (slots), .events = { own_events, late_zen_events, zen_events }, \
	.recipes = { instruction_recipes, shared_stall_recipes, FILL_RECIPES, clock_recipes, topdown_recipes, more, remote_recipes }, \
	.guest_recipes = { l2_request_recipes }, .needs_every_counter = true }

const struct core_table amd_architectural = {
	.counters = 6, .events = { zen_events }, .recipes = { instruction_recipes, l2_request_recipes },
};
const struct core_table amd_zen1 = EARLY_ZEN(zen2_events, NULL);
const struct core_table amd_zen2 = EARLY_ZEN(zen2_events, remote_recipes);
const struct core_table amd_zen3 = EARLY_ZEN(zen3_events, remote_recipes);
const struct core_table amd_zen4 = LATE_ZEN(6, zen4_events, flush_recipes);
const struct core_table amd_zen5 = LATE_ZEN(8, zen5_events, flush_recipes);
/* No list confirms Zen 5's event for restarts. */
const struct core_table amd_zen6 = LATE_ZEN(8, zen5_events, NULL);
/* clang-format on */
