/*
 * AMD Zen, from the event lists that AMD gives to Linux (tools/perf/pmu-events/arch/x86/amdzen*).
 * Zen 1's event 0x43 is from likwid's list. Bits 8 to 11 of an event number go in config bits 32 to 35.
 */
#include "pmu/core.h"

/* clang-format off */
static const struct event instructions = RAW("ex_ret_instr", 0xc0);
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
static const struct event remote_dram = RAW("ls_dmnd_fills_from_sys.dram_io_far", 0x4043);
static const struct event zen2_l3_miss = RAW("ls_refills_from_sys, sources beyond the CCX", 0x5843);
static const struct event zen3_l3_miss = RAW("ls_dmnd_fills_from_sys, sources beyond the CCX", 0x5c43);
static const struct event zen4_l3_miss = RAW("ls_dmnd_fills_from_sys, sources beyond the CCX", 0xdc43);

#define FILL_RECIPES(l3_miss) \
	HIT_RECIPE(3, 0, LOADS_CAVEAT, &l3_hit, l3_miss), \
	RECIPE(METRIC_L2_HIT, 0, LOADS_CAVEAT, TOP(&l2_hit, 1), BOTTOM(&l2_hit, 1), BOTTOM(&l3_hit, 1), BOTTOM(l3_miss, 1)), \
	MISS_RECIPES(3, &instructions, 0, LOADS_CAVEAT, TOP(l3_miss, 1)), \
	MISS_RECIPES(2, &instructions, 0, LOADS_CAVEAT, TOP(&l3_hit, 1), TOP(l3_miss, 1)), \
	ESTIMATED_LOSS_RECIPES(0, &cycles, &cycles, &l3_hit, l3_miss, 0)

static const struct recipe zen2_fills[] = { FILL_RECIPES(&zen2_l3_miss), END_OF_RECIPES };
static const struct recipe zen3_fills[] = { FILL_RECIPES(&zen3_l3_miss), END_OF_RECIPES };
static const struct recipe numa[] = { REMOTE_RECIPE(&local_dram, &remote_dram), END_OF_RECIPES };

/* Waits for a load from any level: an upper bound on both losses. */
static const struct event load_stalls = RAW("ex_no_retire.load_not_complete", 0xa2d6);
static const struct event reference = { .name = "ls_not_halted_p0_cyc.p0_freq_cyc", .config = 0x100000120, .in_ticks = true };
static const struct event retired = RAW("ex_ret_ops", 0xc1);
static const struct event dispatched = RAW("de_src_op_disp.all", 0x07aa);
static const struct event frontend = RAW("de_no_dispatch_per_slot.no_ops_from_frontend", 0x1000001a0);
static const struct event backend = RAW("de_no_dispatch_per_slot.backend_stalls", 0x100001ea0);

#define OF_SLOTS(id, ...) \
	RECIPE(id, 0, "Slots lost to the SMT sibling are a fifth share, so the four add up to less than 1.", __VA_ARGS__, \
	       SLOTS(PART_BOTTOM, &cycles, 1))

static const struct recipe zen4[] = {
	ESTIMATED_LOSS_RECIPES(0, &cycles, &load_stalls, &l3_hit, &zen4_l3_miss, 0),
	FILL_RECIPES(&zen4_l3_miss),
	GHZ_RECIPE(&cycles, &reference),
	OF_SLOTS(METRIC_RETIRING, TOP(&retired, 1)),
	OF_SLOTS(METRIC_FRONTEND, TOP(&frontend, 1)),
	OF_SLOTS(METRIC_BAD_SPEC, TOP(&dispatched, 1), TOP(&retired, -1)),
	OF_SLOTS(METRIC_BACKEND, TOP(&backend, 1)),
	END_OF_RECIPES,
};

#define CORE(slots, ...) { .counters = 6, .width = (slots), .cycles = &cycles, .recipes = { base, __VA_ARGS__ } }

const struct core_table amd_architectural = CORE(0, generic_l2);
const struct core_table amd_zen1 = CORE(6, zen2_fills);
const struct core_table amd_zen2 = CORE(6, zen2_fills, numa);
const struct core_table amd_zen3 = CORE(6, zen3_fills, numa);
const struct core_table amd_zen4 = CORE(6, zen4, numa);
const struct core_table amd_zen5 = CORE(8, zen4, numa);
/* clang-format on */
