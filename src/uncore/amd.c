/* AMD's memory controllers, fabric and L3, from the lists that it gives to Linux (tools/perf/pmu-events). */
#include "uncore/uncore.h"

/* clang-format off */
#define DRIVER "amd_uncore"

/* The precharge event is not documented as conflicts alone, so an empty page and a miss cannot be told apart. */
static const struct event umc_events[] = {
	RAW("cas_reads", "umc_cas_cmd.rd", 0x10a),
	RAW("cas_writes", "umc_cas_cmd.wr", 0x20a),
	RAW("activates", "umc_act_cmd.all", 0x05),
	RAW("data_clocks", "umc_data_slot_clks.all", 0x14),
	RAW("memory_clocks", "umc_mem_clk", 0x00),
	END_OF_EVENTS,
};

/*
 * A controller is a 64-bit channel on EPYC, but half of one in a laptop. AMD's own figure needs neither width nor
 * speed. Its two sides are scaled for Prometheus, which shows them as the bytes of a 64-bit channel.
 */
static const struct recipe bus_use_recipes[] = {
	{ .metric = "peak_share", .numerator = "8 * data_clocks", .denominator = "16 * memory_clocks", .flags = RECIPE_IF_USED,
	  .caveat = "The share of the time that the data bus was in use. Real streams level off well below 1." },
	END_OF_RECIPES,
};

/* The fabric sees the same traffic. These are channel 0's codes; bits 8 to 11 of a mask go in config bits 24 to 27. */
static const struct event early_fabric_events[] = {
	RAW("transfers", "dram_channel_data_controller", 0x3807), END_OF_EVENTS,
};
static const struct event zen4_fabric_events[] = {
	RAW("local_reads", "local_processor_read_data_beats_cs", 0x0700fe1f),
	RAW("local_writes", "local_processor_write_data_beats_cs", 0x0700ff1f),
	RAW("remote_reads", "remote_processor_read_data_beats_cs", 0x0b00fe1f),
	RAW("remote_writes", "remote_processor_write_data_beats_cs", 0x0b00ff1f),
	DEFINE("read_bytes", "64 * (local_reads + remote_reads)"),
	DEFINE("written_bytes", "64 * (local_writes + remote_writes)"),
	END_OF_EVENTS,
};
static const struct event zen5_fabric_events[] = {
	RAW("reads", "local_or_remote_socket_read_data_beats_dram", 0x0f00fe1f),
	RAW("writes", "local_or_remote_socket_write_data_beats_dram", 0x0f00ff1f),
	DEFINE("read_bytes", "64 * reads"),
	DEFINE("written_bytes", "64 * writes"),
	END_OF_EVENTS,
};

#define BOTH_WAYS "Reads and writes together. AMD calls the figure approximate."
#define OF_PEAK .metric = "peak_share", .numerator = "64 * transfers", .denominator = "peak_bytes", .caveat = PEAK_CAVEAT

static const struct recipe zen1_fabric_recipes[] = {
	{ .metric = "total_bytes_per_s", .numerator = "64 * transfers", .caveat = BOTH_WAYS },
	{ OF_PEAK, .flags = RECIPE_IF_USED },
	END_OF_RECIPES,
};
static const struct recipe zen2_fabric_recipes[] = {
	{ .metric = "total_bytes_per_s", .numerator = "64 * transfers", .flags = RECIPE_ONE_NODE, .caveat = BOTH_WAYS },
	{ .metric = "total_bytes_per_s", .numerator = "64 * transfers", .flags = RECIPE_ESTIMATE,
	  .caveat = "Reads and writes together. AMD documents these events only for one NUMA node a socket." },
	{ OF_PEAK, .flags = RECIPE_IF_USED | RECIPE_ONE_NODE },
	{ OF_PEAK, .flags = RECIPE_IF_USED | RECIPE_ESTIMATE },
	END_OF_RECIPES,
};

/* The high bits select every core, thread and slice. The unit is 10 ns. */
static const struct event sampled_latency_events[] = {
	RAW("waited", "l3_xi_sampled_latency.all", 0x0303c00000003fac),
	RAW("timed", "l3_xi_sampled_latency_requests.all", 0x0303c00000003fad),
	END_OF_EVENTS,
};
static const struct recipe sampled_latency_recipes[] = {
	{ .metric = "miss_latency_ns", .numerator = "10 * waited", .denominator = "timed",
	  .caveat = "The hardware times a sample of the misses." },
	END_OF_RECIPES,
};

/* Before Zen 4 the wait is counted in units of 16 core clocks. The kernel selects every thread and slice. */
static const struct event zen2_latency_events[] = {
	RAW("waited", "xi_sys_fill_latency", 0x90),
	RAW("fills", "xi_ccx_sdp_req1.all_l3_miss_req_typs", 0x3f9a),
	END_OF_EVENTS,
};
static const struct event zen3_latency_events[] = {
	RAW("waited", "xi_sys_fill_latency", 0x90),
	RAW("fills", "xi_ccx_sdp_req1", 0xff9a),
	END_OF_EVENTS,
};
static const struct recipe clocked_latency_recipes[] = {
	{ .metric = "miss_latency_ns", .numerator = "16 * waited", .denominator = "fills",
	  .flags = RECIPE_CORE_CLOCKS | RECIPE_ESTIMATE,
	  .caveat = "Counted in core clocks, and divided by the cores' mean clock rate." },
	END_OF_RECIPES,
};

/* Some Zen 4 parts have sixteen counters and some four, and most kernels accept a group that can never run. */
#define FABRIC(channels) \
	.pmu = "amd_df", .driver = DRIVER, .scope = SCOPE_CHANNEL, .counters = 4, .renumber = true, .fabric_channels = (channels)

static const struct uncore_unit zen1_fabric = { FABRIC(2), .events = { early_fabric_events }, .recipes = { zen1_fabric_recipes } };
static const struct uncore_unit zen2_fabric = { FABRIC(8), .events = { early_fabric_events }, .recipes = { zen2_fabric_recipes } };
static const struct uncore_unit zen4_fabric = {
	FABRIC(12), .needed_terms = "umask=0xfff", .events = { zen4_fabric_events }, .recipes = { traffic_recipes, peak_recipes },
};
static const struct uncore_unit zen5_fabric = {
	FABRIC(12), .needed_terms = "umask=0xfff", .events = { zen5_fabric_events }, .recipes = { traffic_recipes, peak_recipes },
};

/* Until a fix of April 2025, the kernel lets a controller's counter run until it sticks. */
#define UMC .pmu = "amd_umc", .driver = DRIVER, .scope = SCOPE_CHANNEL, .counters = 4, .renumber = true, .saturates = true, \
	.events = { umc_events, cas_definitions }

static const struct uncore_unit epyc_umc = { UMC, .recipes = { traffic_recipes, page_hit_recipes, peak_recipes, bus_use_recipes } };
static const struct uncore_unit any_umc = { UMC, .recipes = { traffic_recipes, page_hit_recipes, bus_use_recipes } };

#define L3 .pmu = "amd_l3", .driver = DRIVER, .scope = SCOPE_SOCKET, .counters = 6

static const struct uncore_unit zen2_l3 = { L3, .events = { zen2_latency_events }, .recipes = { clocked_latency_recipes } };
static const struct uncore_unit zen3_l3 = { L3, .events = { zen3_latency_events }, .recipes = { clocked_latency_recipes } };
static const struct uncore_unit zen4_l3 = { L3, .events = { sampled_latency_events }, .recipes = { sampled_latency_recipes } };

const struct platform platform_zen1 = { .units = { &zen1_fabric, &zen2_l3 }, .times_misses = true };
const struct platform platform_zen2 = { .units = { &zen2_fabric, &zen2_l3 }, .times_misses = true };
const struct platform platform_zen3 = { .units = { &zen2_fabric, &zen3_l3 }, .times_misses = true };
const struct platform platform_zen4 = { .units = { &epyc_umc, &zen4_fabric, &zen4_l3 } };
const struct platform platform_zen5 = { .units = { &epyc_umc, &zen5_fabric, &zen4_l3 } };
const struct platform platform_early_ryzen = { .units = { &zen2_l3 }, .times_misses = true };
const struct platform platform_zen3_ryzen = { .units = { &zen3_l3 }, .times_misses = true };
const struct platform platform_late_ryzen = { .units = { &any_umc, &zen4_l3 } };
const struct platform platform_amd_umc = { .units = { &any_umc } };
/* clang-format on */
