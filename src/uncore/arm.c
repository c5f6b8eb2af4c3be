/* Memory controllers of those Arm servers whose bytes per count are documented. */
#include "uncore/uncore.h"

/* clang-format off */
#define NAMED(alias) (&(const struct event)ALIAS(alias))

/* Yitian 710, from Linux's Documentation/admin-guide/perf/alibaba_pmu.rst. A box is a sub-channel. */
#define DRW_READS(part) part(NAMED("hif_rd"), LINE_BYTES)
#define DRW_WRITES(part) part(NAMED("hif_wr"), LINE_BYTES), part(NAMED("hif_rmw"), LINE_BYTES)
static const struct recipe drw_recipes[] = { TRAFFIC_RECIPES(0, NULL, DRW_READS, DRW_WRITES), END_OF_RECIPES };

/* Grace, with likwid's factors. A box is a socket's whole memory. */
#define SCF_READS(part) part(NAMED("cmem_rd_data"), 32)
#define SCF_WRITES(part) part(NAMED("cmem_wr_total_bytes"), 1)
static const struct recipe scf_recipes[] = { TRAFFIC_RECIPES(0, NULL, SCF_READS, SCF_WRITES), END_OF_RECIPES };

static const struct uncore_unit yitian = {
	.pmu = "ali_drw", .driver = "alibaba_uncore_drw_pmu", .scope = SCOPE_CHANNEL, .counters = 16,
	.recipes = { drw_recipes }, .renumber = true, .hex_suffix = true,
};
static const struct uncore_unit grace = {
	.pmu = "nvidia_scf_pmu", .driver = "arm_cspmu_module", .scope = SCOPE_CHANNEL, .counters = 6,
	.recipes = { scf_recipes }, .renumber = true,
};

const struct platform platform_yitian = { .units = { &yitian } };
const struct platform platform_grace = { .units = { &grace } };
/* clang-format on */
