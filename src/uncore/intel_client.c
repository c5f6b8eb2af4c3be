/*
 * Memory controllers of Intel's clients, of Nehalem, and of models without a table. Aliases are those of
 * Linux's arch/x86/events/intel/uncore_*.c; raw codes are from Intel's event lists
 * (github.com/intel/perfmon).
 */
#include "uncore/uncore.h"

/* clang-format off */
#define CONTROLLER(name, general, ...) \
	{ .pmu = (name), .driver = "intel_uncore", .scope = SCOPE_CHANNEL, .counters = (general), .recipes = { __VA_ARGS__ } }
#define NAMED(alias) (&(const struct event)ALIAS(alias))
#define BYTES(alias) (&(const struct event)SCALED_ALIAS(alias))

/* These aliases have no scale. */
#define QMC_READS(part) part(NAMED("qmc_normal_reads_any"), LINE_BYTES)
#define QMC_WRITES(part) part(NAMED("qmc_writes_full_any"), LINE_BYTES)
#define BBOX_READS(part) part(NAMED("bbox_cmds_read"), LINE_BYTES)
#define BBOX_WRITES(part) part(NAMED("bbox_cmds_write"), LINE_BYTES)
static const struct recipe qmc[] = { TRAFFIC_RECIPES(0, NULL, QMC_READS, QMC_WRITES), END_OF_RECIPES };
static const struct recipe bbox[] = {
	PLAIN(METRIC_READ_BYTES, BBOX_READS(TOP)),
	TRAFFIC_RECIPES(RECIPE_ESTIMATE, "That a write command moves one line is assumed.", BBOX_READS, BBOX_WRITES),
	END_OF_RECIPES,
};

/* Until Rocket Lake, one box runs free for all channels. */
#define ALL_READS(part) part(BYTES("data_reads"), 1)
#define ALL_WRITES(part) part(BYTES("data_writes"), 1)
static const struct recipe all_channels[] = {
	TRAFFIC_RECIPES(0, NULL, ALL_READS, ALL_WRITES),
	PLAIN(METRIC_IO_BYTES, TOP(BYTES("io_requests"), 1)),
	PLAIN(METRIC_IA_BYTES, TOP(BYTES("ia_requests"), 1)),
	PLAIN(METRIC_GT_BYTES, TOP(BYTES("gt_requests"), 1)),
	END_OF_RECIPES,
};

#define FREE_READS(part) part(BYTES("data_read"), 1)
#define FREE_WRITES(part) part(BYTES("data_write"), 1)
static const struct recipe free_running[] = { TRAFFIC_RECIPES(0, NULL, FREE_READS, FREE_WRITES), END_OF_RECIPES };
static const struct recipe doubtful_free_running[] = {
	TRAFFIC_RECIPES(RECIPE_ESTIMATE, "Taken as 64 bytes an access; with some memory it is 32.", FREE_READS, FREE_WRITES),
	END_OF_RECIPES,
};

/* From Alder Lake on there are programmable boxes too, named like a server's but with other codes. */
static const struct event cas_reads = RAW("UNC_M_CAS_COUNT_RD", 0x22), cas_writes = RAW("UNC_M_CAS_COUNT_WR", 0x23);
static const struct event activates = RAW("UNC_M_ACT_COUNT_TOTAL", 0x26), conflicts = RAW("UNC_M_PRE_COUNT_PAGE_MISS", 0x27);
static const struct event data_read = RAW("UNC_M_RD_DATA", 0x3a), data_written = RAW("UNC_M_WR_DATA", 0x3b);

#define CAS_READS(part) part(&cas_reads, LINE_BYTES)
#define CAS_WRITES(part) part(&cas_writes, LINE_BYTES)
#define DATA_READS(part) part(&data_read, 32)
#define DATA_WRITES(part) part(&data_written, 32)
static const struct recipe pages[] = { PAGE_RECIPES(&activates, &conflicts, &cas_reads, &cas_writes), END_OF_RECIPES };
static const struct recipe cas_traffic[] = { TRAFFIC_RECIPES(0, NULL, CAS_READS, CAS_WRITES), END_OF_RECIPES };
static const struct recipe data_traffic[] = { TRAFFIC_RECIPES(0, NULL, DATA_READS, DATA_WRITES), END_OF_RECIPES };

/* A server without a table: the kernel's word for it. */
#define SUB_READS(part) part(BYTES("cas_count_read_sch0"), 1), part(BYTES("cas_count_read_sch1"), 1)
#define SUB_WRITES(part) part(BYTES("cas_count_write_sch0"), 1), part(BYTES("cas_count_write_sch1"), 1)
#define BOX_READS(part) part(BYTES("cas_count_read"), 1)
#define BOX_WRITES(part) part(BYTES("cas_count_write"), 1)
static const struct recipe server_aliases[] = {
	CHANNEL_RECIPES(SUB_READS, SUB_WRITES), CHANNEL_RECIPES(BOX_READS, BOX_WRITES), END_OF_RECIPES,
};

static const struct uncore_unit nehalem = CONTROLLER("uncore", 8, qmc);
static const struct uncore_unit nehalem_ex = CONTROLLER("uncore_mbox", 6, bbox);
static const struct uncore_unit one_box = CONTROLLER("uncore_imc", 0, all_channels);
static const struct uncore_unit free_boxes = CONTROLLER("uncore_imc_free_running", 0, free_running);
static const struct uncore_unit doubtful_free_boxes = CONTROLLER("uncore_imc_free_running", 0, doubtful_free_running);
static const struct uncore_unit alder_lake = CONTROLLER("uncore_imc", 5, cas_traffic, pages);
static const struct uncore_unit meteor_lake = CONTROLLER("uncore_imc", 5, data_traffic, pages);
static const struct uncore_unit nova_lake = CONTROLLER("uncore_imc", 5, data_traffic);
static const struct uncore_unit any_server = CONTROLLER("uncore_imc", 4, server_aliases);

const struct platform platform_none = { .units = { NULL } };
const struct platform platform_nehalem = { .units = { &nehalem } };
const struct platform platform_nehalem_ex = { .units = { &nehalem_ex } };
const struct platform platform_client = { .units = { &one_box, &free_boxes } };
const struct platform platform_alder_lake = { .units = { &free_boxes, &alder_lake } };
const struct platform platform_meteor_lake = { .units = { &meteor_lake, &doubtful_free_boxes } };
const struct platform platform_nova_lake = { .units = { &nova_lake } };
const struct platform platform_intel_aliases = { .units = { &any_server, &one_box, &free_boxes } };
/* clang-format on */
