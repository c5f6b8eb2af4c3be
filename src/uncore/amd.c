/* AMD's memory controllers, fabric and L3, from the lists that it gives to Linux (tools/perf/pmu-events). */
#include "uncore/uncore.h"

/* clang-format off */
#define DRIVER "amd_uncore"

static const struct event umc_reads = RAW("umc_cas_cmd.rd", 0x10a), umc_writes = RAW("umc_cas_cmd.wr", 0x20a);
static const struct event umc_activates = RAW("umc_act_cmd.all", 0x05);

#define UMC_READS(part) part(&umc_reads, LINE_BYTES)
#define UMC_WRITES(part) part(&umc_writes, LINE_BYTES)
/* The precharge event is not documented as conflicts alone, so empty and miss cannot be told apart. */
static const struct recipe umc_recipes[] = {
	TRAFFIC_RECIPES(0, NULL, UMC_READS, UMC_WRITES), PAGE_HIT_RECIPE(&umc_activates, &umc_reads, &umc_writes), END_OF_RECIPES,
};

/* A box is a 64-bit channel on EPYC, but half of one in a laptop. AMD's own figure needs neither width nor speed. */
static const struct event data_clocks = RAW("umc_data_slot_clks.all", 0x14), memory_clocks = RAW("umc_mem_clk", 0x00);

/* It cancels out. Prometheus shows both sides, as the bytes of a 64-bit channel. */
#define CLOCK_BYTES 16.0

static const struct recipe epyc_peak[] = { PEAK_RECIPE(UMC_READS(TOP), UMC_WRITES(TOP)), END_OF_RECIPES };
static const struct recipe bus_use[] = {
	RECIPE(METRIC_PEAK_SHARE, RECIPE_IF_USED, "The share of the time that the data bus was in use. Real streams level off well below 1.",
	       TOP(&data_clocks, CLOCK_BYTES / 2), BOTTOM(&memory_clocks, CLOCK_BYTES)),
	END_OF_RECIPES,
};

/* The fabric sees the same traffic. These are channel 0's codes; bits 8 to 11 of a mask go in config bits 24 to 27. */
static const struct event transfers = RAW("dram_channel_data_controller", 0x3807);
static const struct event local_reads = RAW("local_processor_read_data_beats_cs", 0x0700fe1f);
static const struct event local_writes = RAW("local_processor_write_data_beats_cs", 0x0700ff1f);
static const struct event remote_reads = RAW("remote_processor_read_data_beats_cs", 0x0b00fe1f);
static const struct event remote_writes = RAW("remote_processor_write_data_beats_cs", 0x0b00ff1f);
static const struct event all_reads = RAW("local_or_remote_socket_read_data_beats_dram", 0x0f00fe1f);
static const struct event all_writes = RAW("local_or_remote_socket_write_data_beats_dram", 0x0f00ff1f);

#define ZEN4_READS(part) part(&local_reads, LINE_BYTES), part(&remote_reads, LINE_BYTES)
#define ZEN4_WRITES(part) part(&local_writes, LINE_BYTES), part(&remote_writes, LINE_BYTES)
#define ZEN5_READS(part) part(&all_reads, LINE_BYTES)
#define ZEN5_WRITES(part) part(&all_writes, LINE_BYTES)
#define BOTH_WAYS "Reads and writes together. AMD calls the figure approximate."
#define SEVERAL_NODES "Reads and writes together. AMD documents these events only for one NUMA node a socket."
static const struct recipe zen1_fabric[] = {
	RECIPE(METRIC_TOTAL_BYTES, 0, BOTH_WAYS, TOP(&transfers, LINE_BYTES)), PEAK_RECIPE(TOP(&transfers, LINE_BYTES)), END_OF_RECIPES,
};
static const struct recipe zen2_fabric[] = {
	RECIPE(METRIC_TOTAL_BYTES, RECIPE_ONE_NODE, BOTH_WAYS, TOP(&transfers, LINE_BYTES)),
	RECIPE(METRIC_TOTAL_BYTES, RECIPE_ESTIMATE, SEVERAL_NODES, TOP(&transfers, LINE_BYTES)),
	FLAGGED_PEAK_RECIPE(RECIPE_ONE_NODE, TOP(&transfers, LINE_BYTES)),
	FLAGGED_PEAK_RECIPE(RECIPE_ESTIMATE, TOP(&transfers, LINE_BYTES)),
	END_OF_RECIPES,
};
static const struct recipe zen4_fabric[] = { CHANNEL_RECIPES(ZEN4_READS, ZEN4_WRITES), END_OF_RECIPES };
static const struct recipe zen5_fabric[] = { CHANNEL_RECIPES(ZEN5_READS, ZEN5_WRITES), END_OF_RECIPES };

/* The high bits select every core, thread and slice. The unit is 10 ns. */
static const struct event waited = RAW("l3_xi_sampled_latency.all", 0x0303c00000003fac);
static const struct event timed = RAW("l3_xi_sampled_latency_requests.all", 0x0303c00000003fad);
static const struct recipe l3_recipes[] = {
	RECIPE(METRIC_MISS_LATENCY, 0, "The hardware times a sample of the misses.", TOP(&waited, 10), BOTTOM(&timed, 1)),
	END_OF_RECIPES,
};

/* Before Zen 4 the wait is counted in units of 16 core clocks. The kernel selects every thread and slice. */
static const struct event fill_clocks = RAW("xi_sys_fill_latency", 0x90);
static const struct event zen2_fills = RAW("xi_ccx_sdp_req1.all_l3_miss_req_typs", 0x3f9a);
static const struct event zen3_fills = RAW("xi_ccx_sdp_req1", 0xff9a);

#define CLOCKED_LATENCY(fills) { \
	RECIPE(METRIC_MISS_LATENCY, RECIPE_CORE_CLOCKS | RECIPE_ESTIMATE, "Counted in core clocks, and divided by the cores' mean clock rate.", \
	       TOP(&fill_clocks, 16), BOTTOM(fills, 1)), \
	END_OF_RECIPES }
static const struct recipe zen2_latency[] = CLOCKED_LATENCY(&zen2_fills);
static const struct recipe zen3_latency[] = CLOCKED_LATENCY(&zen3_fills);

/* Some Zen 4 parts have sixteen counters and some four, and most kernels accept a group that can never run. */
#define FABRIC(channels, list, terms) \
	(&(const struct uncore_unit){ .pmu = "amd_df", .driver = DRIVER, .scope = SCOPE_CHANNEL, .counters = 4, \
				      .recipes = { list }, .renumber = true, .fabric_channels = (channels), .needed_terms = (terms) })

/* Until a fix of April 2025, the kernel lets a controller's counter run until it sticks. */
#define UMC(...) \
	(&(const struct uncore_unit){ .pmu = "amd_umc", .driver = DRIVER, .scope = SCOPE_CHANNEL, .counters = 4, \
				      .recipes = { umc_recipes, __VA_ARGS__ }, .renumber = true, .saturates = true })
#define L3(list) \
	(&(const struct uncore_unit){ .pmu = "amd_l3", .driver = DRIVER, .scope = SCOPE_SOCKET, .counters = 6, .recipes = { list } })

const struct platform platform_zen1 = { .units = { FABRIC(2, zen1_fabric, NULL), L3(zen2_latency) }, .times_misses = true };
const struct platform platform_zen2 = { .units = { FABRIC(8, zen2_fabric, NULL), L3(zen2_latency) }, .times_misses = true };
const struct platform platform_zen3 = { .units = { FABRIC(8, zen2_fabric, NULL), L3(zen3_latency) }, .times_misses = true };
const struct platform platform_zen4 = { .units = { UMC(epyc_peak, bus_use), FABRIC(12, zen4_fabric, "umask=0xfff"), L3(l3_recipes) } };
const struct platform platform_zen5 = { .units = { UMC(epyc_peak, bus_use), FABRIC(12, zen5_fabric, "umask=0xfff"), L3(l3_recipes) } };
const struct platform platform_early_ryzen = { .units = { L3(zen2_latency) }, .times_misses = true };
const struct platform platform_zen3_ryzen = { .units = { L3(zen3_latency) }, .times_misses = true };
const struct platform platform_late_ryzen = { .units = { UMC(bus_use), L3(l3_recipes) } };
const struct platform platform_amd_umc = { .units = { UMC(bus_use) } };
/* clang-format on */
