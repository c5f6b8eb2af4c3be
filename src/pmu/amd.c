/*
 * AMD Zen, from the event lists that AMD gives to Linux (tools/perf/pmu-events/arch/x86/amdzen*).
 * Zen 1's event 0x43 is from likwid's list. Bits 8 to 11 of an event number go in config bits 32 to 35.
 */
#include "pmu/core.h"

/* clang-format off */
static const struct event instructions = { .name = "ex_ret_instr", .config = 0xc0, .msr_twin = "irperf" };
static const struct event cycles = RAW("ls_not_halted_cyc", 0x76);

static const struct recipe base[] = { INSTRUCTION_RECIPES(&instructions, &cycles), END_OF_RECIPES };

/* On a model without a table, the kernel's cache-misses is an L2 miss. */
static const struct event generic_misses = ALIAS("cache-misses");

static const struct recipe generic_l2[] = {
	MISS_RECIPES(2, &instructions, 0, REQUESTS_CAVEAT, TOP(&generic_misses, 1)), END_OF_RECIPES,
};

/* Demand fills of the L1 data cache. Each mask bit is one source of the line; later cores know more sources. */
static const struct event l2_hit = RAW("ls_dmnd_fills_from_sys.local_l2", 0x0143);
static const struct event l3_hit = RAW("ls_dmnd_fills_from_sys.local_ccx", 0x0243);
static const struct event local_dram = RAW("ls_dmnd_fills_from_sys.dram_io_near", 0x0843);
static const struct event remote_dram = RARE("ls_dmnd_fills_from_sys.dram_io_far", 0x4043, 0);
static const struct event zen2_l3_miss = RAW("ls_refills_from_sys, sources beyond the CCX", 0x5843);
static const struct event zen3_l3_miss = RAW("ls_dmnd_fills_from_sys, sources beyond the CCX", 0x5c43);
static const struct event zen4_l3_miss = RAW("ls_dmnd_fills_from_sys, sources beyond the CCX", 0xdc43);

/* A dependent miss takes 123 ns on an idle EPYC 7742, in the results that the Mess benchmark publishes. */
#define MEMORY_NS 120
#define LATENCY_CAVEAT "Misses times their latency: amd_l3's figure, or else 120 ns. Overlapping misses are each charged in full."
#define WITHIN_CYCLES(l3_miss) \
	TIMES(&cycles, 1), MISSES_OF_NS(PART_OVER, l3_miss, MEMORY_NS), OVER(&l3_hit, L3_HIT_CYCLES), BOTTOM(&cycles, 1)

#define FILL_RECIPES(l3_miss) \
	HIT_RECIPE(3, 0, LOADS_CAVEAT, &l3_hit, l3_miss), \
	RECIPE(METRIC_L2_HIT, 0, LOADS_CAVEAT, TOP(&l2_hit, 1), BOTTOM(&l2_hit, 1), BOTTOM(&l3_hit, 1), BOTTOM(l3_miss, 1)), \
	MISS_RECIPES(3, &instructions, 0, LOADS_CAVEAT, TOP(l3_miss, 1)), \
	MISS_RECIPES(2, &instructions, 0, LOADS_CAVEAT, TOP(&l3_hit, 1), TOP(l3_miss, 1)), \
	RECIPE(METRIC_L3_LOSS, MODELLED, LATENCY_CAVEAT, MISSES_OF_NS(PART_TOP, l3_miss, MEMORY_NS), WITHIN_CYCLES(l3_miss)), \
	RECIPE(METRIC_L2_LOSS, MODELLED, LATENCY_CAVEAT, TOP(&l3_hit, L3_HIT_CYCLES), WITHIN_CYCLES(l3_miss))

static const struct recipe zen2_fills[] = { FILL_RECIPES(&zen2_l3_miss), END_OF_RECIPES };
static const struct recipe zen3_fills[] = { FILL_RECIPES(&zen3_l3_miss), END_OF_RECIPES };
static const struct recipe numa[] = { REMOTE_RECIPE(&local_dram, &remote_dram), END_OF_RECIPES };

/*
 * From Zen 4 on the core counts the cycles in which its oldest operation waits for a load, from whatever level.
 * The fills share those cycles out, each by the usual latency of its source.
 *
 * L1 hits cause such stalls too, and no fill. So a fill is charged at most ten times its usual latency: a miss on
 * a loaded machine takes six times as long, and in a stream it stands for prefetched lines as well.
 */
static const struct event load_stalls = RAW("ex_no_retire.load_not_complete", 0xa2d6);

#define MOST_LATENCIES 10
#define MISS_COST(part) part(&zen4_l3_miss, MOST_LATENCIES * MEMORY_CYCLES)
#define L3_HIT_COST(part) part(&l3_hit, MOST_LATENCIES * L3_HIT_CYCLES)
#define L2_HIT_COST(part) part(&l2_hit, MOST_LATENCIES * L2_HIT_CYCLES)
#define SHARED_STALL_RECIPES(caveat, ...) \
	RECIPE(METRIC_L3_LOSS, FROM_STALLS, caveat, MISS_COST(TOP), TIMES(&load_stalls, 1), __VA_ARGS__, BOTTOM(&cycles, 1)), \
	RECIPE(METRIC_L2_LOSS, FROM_STALLS, caveat, L3_HIT_COST(TOP), TIMES(&load_stalls, 1), __VA_ARGS__, BOTTOM(&cycles, 1))

/*
 * Cloud guests often hide every fill but L2's own. A chain of L1 hits stalls 0.3 of its cycles, so what exceeds
 * that, and the L2 hits, went further. The capped weight keeps the difference from being negative.
 */
#define L1_STALLS 0.3
#define PAST_L1(part, sign) part(&load_stalls, (sign) / (1 - L1_STALLS))

static const struct recipe zen4_stalls[] = {
	SHARED_STALL_RECIPES("Counted stalls on loads, shared out among misses, L3 hits and L2 hits as 180 : 35 : 14.",
			     MISS_COST(OVER), L3_HIT_COST(OVER), L2_HIT_COST(OVER)),
	SHARED_STALL_RECIPES("Counted stalls on loads, shared out among misses and L3 hits. Those on L2 hits are included.",
			     MISS_COST(OVER), L3_HIT_COST(OVER)),
	RECIPE(METRIC_L3_LOSS, FROM_STALLS | RECIPE_BOTH_LOSSES | RECIPE_IN_GUEST,
	       "Counted stalls on loads, less what L1 and L2 hits can explain. Those on L3 hits are included.",
	       PAST_L1(TOP, -1), TIMES(&cycles, L1_STALLS / (1 - L1_STALLS)), TIMES(&l2_hit, L2_HIT_CYCLES), PAST_L1(OVER, 1),
	       PAST_L1(PLUS, 1), BOTTOM(&cycles, 1)),
	END_OF_RECIPES,
};

static const struct event reference = { .name = "ls_not_halted_p0_cyc.p0_freq_cyc", .config = 0x100000120, .in_ticks = true };

static const struct recipe zen4_fills[] = { FILL_RECIPES(&zen4_l3_miss), GHZ_RECIPE(&cycles, &reference), END_OF_RECIPES };

/* Top-down, by AMD's metrics */

static const struct event retired = RAW("ex_ret_ops", 0xc1);
static const struct event microcode = RARE("ex_ret_ucode_ops", 0x1000000c2, 0);
static const struct event dispatched = RAW("de_src_op_disp.all", 0x07aa);
static const struct event frontend = RAW("de_no_dispatch_per_slot.no_ops_from_frontend", 0x1000001a0);
static const struct event backend = RAW("de_no_dispatch_per_slot.backend_stalls", 0x100001ea0);
static const struct event any_stalls = RAW("ex_no_retire.not_complete", 0x02d6);
static const struct event mispredicts = RAW("ex_ret_brn_misp", 0xc3);
static const struct event zen4_restarts = RARE("resyncs_or_nc_redirects", 0x96, 0);
static const struct event zen5_restarts = RARE("bp_redirects.resync", 0x019f, 0);
/* The threshold is the core's width, so these count the cycles in which every slot waited for the frontend. */
static const struct event zen4_starved = RAW("de_no_dispatch_per_slot.no_ops_from_frontend, in all 6 slots", 0x1060001a0);
static const struct event zen5_starved = RAW("de_no_dispatch_per_slot.no_ops_from_frontend, in all 8 slots", 0x1080001a0);

#define OF_SLOTS(id, flags, ...) \
	RECIPE(id, flags, "Slots lost to the SMT sibling are a fifth share, so the four add up to less than 1.", __VA_ARGS__, \
	       SLOTS(PART_BOTTOM, &cycles, 1))
#define ON_LOADS TIMES(&load_stalls, 1), OVER(&any_stalls, 1)
#define FETCH_RECIPES(starved) \
	OF_SLOTS(METRIC_FETCH_LATENCY, 0, SLOTS(PART_TOP, starved, 1)), \
	OF_SLOTS(METRIC_FETCH_BANDWIDTH, 0, TOP(&frontend, 1), SLOTS(PART_TOP, starved, -1))
#define FLUSH_RECIPE(id, cause, restarts) \
	OF_SLOTS(id, 0, TOP(&dispatched, 1), TOP(&retired, -1), TIMES(cause, 1), OVER(&mispredicts, 1), OVER(restarts, 1))
#define FLUSH_RECIPES(restarts) \
	FLUSH_RECIPE(METRIC_MISPREDICTS, &mispredicts, restarts), FLUSH_RECIPE(METRIC_MACHINE_CLEARS, restarts, restarts)

static const struct recipe topdown[] = {
	OF_SLOTS(METRIC_RETIRING, 0, TOP(&retired, 1)),
	OF_SLOTS(METRIC_FRONTEND, 0, TOP(&frontend, 1)),
	OF_SLOTS(METRIC_BAD_SPEC, 0, TOP(&dispatched, 1), TOP(&retired, -1)),
	OF_SLOTS(METRIC_BACKEND, 0, TOP(&backend, 1)),
	OF_SLOTS(METRIC_MEMORY_BOUND, RECIPE_CAPPED, TOP(&backend, 1), ON_LOADS),
	OF_SLOTS(METRIC_CORE_BOUND, RECIPE_CAPPED, TOP(&backend, -1), ON_LOADS, PLUS(&backend, 1)),
	OF_SLOTS(METRIC_HEAVY_OPS, 0, TOP(&microcode, 1)),
	OF_SLOTS(METRIC_LIGHT_OPS, 0, TOP(&retired, 1), TOP(&microcode, -1)),
	END_OF_RECIPES,
};
static const struct recipe zen4_topdown[] = { FETCH_RECIPES(&zen4_starved), FLUSH_RECIPES(&zen4_restarts), END_OF_RECIPES };
static const struct recipe zen5_topdown[] = { FETCH_RECIPES(&zen5_starved), FLUSH_RECIPES(&zen5_restarts), END_OF_RECIPES };
/* No list confirms Zen 5's event for restarts. */
static const struct recipe zen6_topdown[] = { FETCH_RECIPES(&zen5_starved), END_OF_RECIPES };

#define CORE(slots, ...) .counters = 6, .width = (slots), .cycles = &cycles, .recipes = { base, __VA_ARGS__ }
#define EARLY_ZEN(...) { CORE(6, __VA_ARGS__), .guest_recipes = { generic_l2 } }
#define LATE_ZEN(slots, own_topdown) \
	{ CORE(slots, zen4_stalls, zen4_fills, topdown, own_topdown, numa), .guest_recipes = { generic_l2 }, \
	  .needs_every_counter = true }

const struct core_table amd_architectural = { CORE(0, generic_l2) };
const struct core_table amd_zen1 = EARLY_ZEN(zen2_fills);
const struct core_table amd_zen2 = EARLY_ZEN(zen2_fills, numa);
const struct core_table amd_zen3 = EARLY_ZEN(zen3_fills, numa);
const struct core_table amd_zen4 = LATE_ZEN(6, zen4_topdown);
const struct core_table amd_zen5 = LATE_ZEN(8, zen5_topdown);
const struct core_table amd_zen6 = LATE_ZEN(8, zen6_topdown);
/* clang-format on */
