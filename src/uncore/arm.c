/* Memory controllers of those Arm servers whose bytes per count are documented. */
#include "uncore/uncore.h"

/* clang-format off */
#define NAMED(alias) (&(const struct event)ALIAS(alias))

/*
 * Yitian 710, from Linux's Documentation/admin-guide/perf/alibaba_pmu.rst. A box is a sub-channel. Its driver
 * refuses a second event in a group, so no figure can add two.
 */
#define DRW_RECIPES(reads, writes) \
	RECIPE(METRIC_READ_BYTES, RECIPE_RESET_BY_OPEN, NULL, TOP(NAMED(reads), LINE_BYTES)), \
	RECIPE(METRIC_WRITE_BYTES, RECIPE_RESET_BY_OPEN | RECIPE_ESTIMATE, "Leaves out writes of part of a line.", \
	       TOP(NAMED(writes), LINE_BYTES))
/* The vendor's first kernels have the second pair of names. */
static const struct recipe drw_recipes[] = {
	DRW_RECIPES("hif_rd", "hif_wr"), DRW_RECIPES("perf_hif_rd", "perf_hif_wr"), END_OF_RECIPES,
};

/* Grace, with likwid's factors. A box is a socket's whole memory. */
#define SCF_READS(part) part(NAMED("cmem_rd_data"), 32)
#define SCF_WRITES(part) part(NAMED("cmem_wr_total_bytes"), 1)
static const struct recipe scf_recipes[] = {
	TRAFFIC_RECIPES(0, "Other PMUs count the GPU's traffic, and most of PCIe's.", SCF_READS, SCF_WRITES), END_OF_RECIPES,
};

static const struct uncore_unit yitian = {
	.pmu = "ali_drw", .driver = "alibaba_uncore_drw_pmu", .scope = SCOPE_CHANNEL, .counters = 1,
	.recipes = { drw_recipes }, .renumber = true, .hex_suffix = true, .devices = { "BABA5000", "ARMHD700" },
};
static const struct uncore_unit grace = {
	.pmu = "nvidia_scf_pmu", .driver = "arm_cspmu_module", .scope = SCOPE_CHANNEL, .counters = 6,
	.recipes = { scf_recipes }, .renumber = true, .devices = { "arm-cs-arch-pmu" },
};

const struct platform platform_yitian = { .units = { &yitian } };
const struct platform platform_grace = { .units = { &grace } };
/* clang-format on */
