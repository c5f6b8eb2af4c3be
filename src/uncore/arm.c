/* Memory controllers of those Arm servers whose bytes per count are documented. */
#include "uncore/uncore.h"

/* clang-format off */

/*
 * Yitian 710, from Linux's Documentation/admin-guide/perf/alibaba_pmu.rst. A PMU is a sub-channel. Its driver
 * refuses a second event in a group, so no figure can add two.
 */
static const struct event drw_events[] = {
	ALIAS("reads", "hif_rd"),
	ALIAS("writes", "hif_wr"),
	/* The names in the vendor's first kernels */
	ALIAS("older_reads", "perf_hif_rd"),
	ALIAS("older_writes", "perf_hif_wr"),
	END_OF_EVENTS,
};

#define WHOLE_LINES .flags = RECIPE_RESET_BY_OPEN | RECIPE_ESTIMATE, .caveat = "Leaves out writes of part of a line."

static const struct recipe drw_recipes[] = {
	{ .metric = "read_bytes_per_s", .numerator = "64 * reads", .flags = RECIPE_RESET_BY_OPEN },
	{ .metric = "write_bytes_per_s", .numerator = "64 * writes", WHOLE_LINES },
	{ .metric = "read_bytes_per_s", .numerator = "64 * older_reads", .flags = RECIPE_RESET_BY_OPEN },
	{ .metric = "write_bytes_per_s", .numerator = "64 * older_writes", WHOLE_LINES },
	END_OF_RECIPES,
};

/* Grace, with likwid's factors. A PMU is a socket's whole memory. */
static const struct event scf_events[] = {
	ALIAS("read_beats", "cmem_rd_data"),
	ALIAS("written_bytes", "cmem_wr_total_bytes"),
	DEFINE("read_bytes", "32 * read_beats"),
	END_OF_EVENTS,
};
static const struct recipe scf_recipes[] = {
	TRAFFIC_RECIPES(0, "Other PMUs count the GPU's traffic, and most of PCIe's."), END_OF_RECIPES,
};

static const struct uncore_unit yitian = {
	.pmu = "ali_drw", .driver = "alibaba_uncore_drw_pmu", .scope = SCOPE_CHANNEL, .counters = 1,
	.events = { drw_events }, .recipes = { drw_recipes },
	.renumber = true, .hex_suffix = true, .devices = { "BABA5000", "ARMHD700" },
};
static const struct uncore_unit grace = {
	.pmu = "nvidia_scf_pmu", .driver = "arm_cspmu_module", .scope = SCOPE_CHANNEL, .counters = 6,
	.events = { scf_events }, .recipes = { scf_recipes }, .renumber = true, .devices = { "arm-cs-arch-pmu" },
};

const struct platform platform_yitian = { .units = { &yitian } };
const struct platform platform_grace = { .units = { &grace } };
/* clang-format on */
