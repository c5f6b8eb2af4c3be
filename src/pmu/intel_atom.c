/* Intel's efficient cores, from Intel's event lists (github.com/intel/perfmon). Any event fits any counter.
 */
#include "pmu/core.h"

/* clang-format off */
#define INSTRUCTIONS (&intel_instructions)
#define CYCLES (&intel_cycles)

static const struct event l2_hit = RAW("MEM_LOAD_UOPS_RETIRED.L2_HIT", 0x02d1);
static const struct event bad_spec = RAW("TOPDOWN_BAD_SPECULATION.ALL", 0x73);
static const struct event frontend = RAW("TOPDOWN_FE_BOUND.ALL", 0x71);
static const struct event backend = RAW("TOPDOWN_BE_BOUND.ALL", 0x74);

/* Two of Linux 6.12's top-down aliases disagree with Intel's lists, so these are raw codes. */
#define TOPDOWN(retiring, frontend, backend) \
	SLOT_RECIPE(METRIC_RETIRING, retiring, CYCLES), SLOT_RECIPE(METRIC_FRONTEND, frontend, CYCLES), \
	SLOT_RECIPE(METRIC_BAD_SPEC, &bad_spec, CYCLES), SLOT_RECIPE(METRIC_BACKEND, backend, CYCLES)
#define L2_RECIPES(misses) \
	HIT_RECIPE(2, 0, LOADS_CAVEAT, &l2_hit, misses), MISS_RECIPES(2, INSTRUCTIONS, 0, LOADS_CAVEAT, TOP(misses, 1))
#define L3_RECIPES(hits, misses) \
	HIT_RECIPE(3, 0, LOADS_CAVEAT, hits, misses), MISS_RECIPES(3, INSTRUCTIONS, 0, LOADS_CAVEAT, TOP(misses, 1))

static const struct event grt_l2_miss = RAW("MEM_LOAD_UOPS_RETIRED.L2_MISS", 0x10d1);
static const struct event grt_l3_hit = RAW("MEM_LOAD_UOPS_RETIRED.L3_HIT", 0x04d1);
static const struct event grt_dram_hit = RAW("MEM_LOAD_UOPS_RETIRED.DRAM_HIT", 0x80d1);
static const struct event grt_stalls_l2 = RAW("MEM_BOUND_STALLS.LOAD_L2_MISS", 0x0634);
static const struct event grt_stalls_l3 = RAW("MEM_BOUND_STALLS.LOAD_DRAM_HIT", 0x0434);
static const struct event grt_retiring = RAW("TOPDOWN_RETIRING.ALL", 0xc2);

static const struct recipe gracemont[] = {
	STALL_RECIPES(CYCLES, &grt_stalls_l2, &grt_stalls_l3),
	L2_RECIPES(&grt_l2_miss),
	L3_RECIPES(&grt_l3_hit, &grt_dram_hit),
	TOPDOWN(&grt_retiring, &frontend, &backend),
	END_OF_RECIPES,
};

/* From Crestmont on, the same event numbers have other masks. */
static const struct event l2_miss = RAW("MEM_LOAD_UOPS_RETIRED.L2_MISS", 0x80d1);
static const struct event l3_hit = RAW("MEM_LOAD_UOPS_RETIRED.L3_HIT", 0x1cd1);
static const struct event l3_miss = RAW("MEM_LOAD_UOPS_L3_MISS_RETIRED.ALL", 0xffd3);
static const struct event stalls_l2 = RAW("MEM_BOUND_STALLS_LOAD.L2_MISS", 0x7e34);
static const struct event stalls_l3 = RAW("MEM_BOUND_STALLS_LOAD.LLC_MISS", 0x7834);
static const struct event cmt_retiring = RAW("TOPDOWN_RETIRING.ALL", 0x72);
static const struct event skt_retiring = RAW("TOPDOWN_RETIRING.ALL_P", 0x02c2);
static const struct event skt_frontend = RAW("TOPDOWN_FE_BOUND.ALL_P", 0x019c);
static const struct event skt_backend = RAW("TOPDOWN_BE_BOUND.ALL_P", 0x02a4);

static const struct recipe stalls_and_l2[] = {
	STALL_RECIPES(CYCLES, &stalls_l2, &stalls_l3), L2_RECIPES(&l2_miss), END_OF_RECIPES,
};
static const struct recipe client_l3[] = {
	RECIPE(METRIC_L3_HIT, 0, LOADS_CAVEAT, TOP(&l3_hit, 1), BOTTOM(&l2_miss, 1)),
	MISS_RECIPES(3, INSTRUCTIONS, 0, LOADS_CAVEAT, TOP(&l2_miss, 1), TOP(&l3_hit, -1)),
	END_OF_RECIPES,
};
static const struct recipe server_l3[] = { L3_RECIPES(&l3_hit, &l3_miss), END_OF_RECIPES };
static const struct recipe crestmont_topdown[] = { TOPDOWN(&cmt_retiring, &frontend, &backend), END_OF_RECIPES };
static const struct recipe skymont_topdown[] = { TOPDOWN(&skt_retiring, &skt_frontend, &skt_backend), END_OF_RECIPES };

static const struct event local_dram = RAW("MEM_LOAD_UOPS_L3_MISS_RETIRED.LOCAL_DRAM", 0x01d3);
static const struct event remote_dram = RARE("MEM_LOAD_UOPS_L3_MISS_RETIRED.REMOTE_DRAM_OR_NOFWD", 0x02d3, 0);

static const struct recipe numa[] = { REMOTE_RECIPE(&local_dram, &remote_dram), END_OF_RECIPES };

/* Darkmont's stall masks differ once more, and between its client and its server. */
static const struct event dkt_stalls_l3 = RAW("MEM_BOUND_STALLS_LOAD.LLC_MISS", 0x3834);
static const struct event dkt_stalls_l3_hit = RAW("MEM_BOUND_STALLS_LOAD.LLC_HIT", 0x0634);
static const struct event dkt_stalls_memory = RAW("MEM_BOUND_STALLS_LOAD.LLC_MISS_OTHERMOD and _LOCALMEM", 0x1834);

static const struct recipe darkmont[] = {
	STALL_RECIPES(CYCLES, &stalls_l2, &dkt_stalls_l3), L2_RECIPES(&l2_miss), END_OF_RECIPES,
};
static const struct recipe darkmont_sp[] = {
	SEPARATE_STALL_RECIPES(CYCLES, &dkt_stalls_l3_hit, &dkt_stalls_memory), L2_RECIPES(&l2_miss), END_OF_RECIPES,
};

/* Intel's list for Arctic Wolf has no load or stall events, and no width: the four shares make the whole. */
#define OF_ALL_FOUR(id, share) \
	PLAIN(id, TOP(share, 1), BOTTOM(&skt_retiring, 1), BOTTOM(&skt_frontend, 1), BOTTOM(&bad_spec, 1), BOTTOM(&skt_backend, 1))

static const struct recipe arctic_wolf_topdown[] = {
	OF_ALL_FOUR(METRIC_RETIRING, &skt_retiring), OF_ALL_FOUR(METRIC_FRONTEND, &skt_frontend),
	OF_ALL_FOUR(METRIC_BAD_SPEC, &bad_spec), OF_ALL_FOUR(METRIC_BACKEND, &skt_backend), END_OF_RECIPES,
};

static const struct recipe guest_stalls[] = { BOTH_LOSSES_RECIPE(CYCLES, &stalls_l2), END_OF_RECIPES };

#define CORE(general, slots, in_guest, ...) \
	{ .counters = (general), .width = (slots), .cycles = CYCLES, .recipes = { intel_base_recipes, __VA_ARGS__ }, \
	  .guest_recipes = { intel_request_recipes, in_guest } }

const struct core_table intel_gracemont = CORE(6, 5, NULL, gracemont);
const struct core_table intel_crestmont = CORE(8, 6, guest_stalls, stalls_and_l2, client_l3, crestmont_topdown);
const struct core_table intel_crestmont_sp = CORE(8, 6, guest_stalls, stalls_and_l2, server_l3, crestmont_topdown, numa);
const struct core_table intel_skymont = CORE(8, 8, guest_stalls, stalls_and_l2, client_l3, skymont_topdown);
const struct core_table intel_skymont_lunar = CORE(8, 8, guest_stalls, stalls_and_l2, skymont_topdown);
const struct core_table intel_darkmont = CORE(8, 8, guest_stalls, darkmont, client_l3, skymont_topdown);
const struct core_table intel_darkmont_sp = CORE(8, 8, NULL, darkmont_sp, server_l3, skymont_topdown);
const struct core_table intel_arctic_wolf = CORE(8, 0, NULL, intel_request_recipes, arctic_wolf_topdown);
/* clang-format on */
