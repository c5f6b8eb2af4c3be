/*
 * Memory controllers of Intel's clients, of Nehalem, and of models without a table. Aliases are those of
 * Linux's arch/x86/events/intel/uncore_*.c; raw codes are from Intel's event lists
 * (github.com/intel/perfmon).
 */
#include "uncore/uncore.h"

/* clang-format off */
#define CONTROLLER(name, general) .pmu = (name), .driver = "intel_uncore", .scope = SCOPE_CHANNEL, .counters = (general)

/* Nehalem. These aliases have no scale. */

static const struct event qmc_events[] = {
	ALIAS("cas_reads", "qmc_normal_reads_any"), ALIAS("cas_writes", "qmc_writes_full_any"), END_OF_EVENTS,
};
static const struct event bbox_events[] = {
	ALIAS("cas_reads", "bbox_cmds_read"), ALIAS("cas_writes", "bbox_cmds_write"), END_OF_EVENTS,
};
static const struct recipe bbox_recipes[] = {
	{ .metric = "read_bytes_per_s", .numerator = "read_bytes" },
	TRAFFIC_RECIPES(RECIPE_ESTIMATE, "That a write command moves one line is assumed."),
	END_OF_RECIPES,
};

static const struct uncore_unit nehalem = {
	CONTROLLER("uncore", 8), .events = { qmc_events, cas_definitions }, .recipes = { traffic_recipes },
};
static const struct uncore_unit nehalem_ex = {
	CONTROLLER("uncore_mbox", 6), .events = { bbox_events, cas_definitions }, .recipes = { bbox_recipes },
};

/* Until Rocket Lake, one PMU runs free for all channels. */

static const struct event all_channel_events[] = {
	SCALED_ALIAS("read_bytes", "data_reads"),
	SCALED_ALIAS("written_bytes", "data_writes"),
	SCALED_ALIAS("device_bytes", "io_requests"),
	SCALED_ALIAS("core_bytes", "ia_requests"),
	SCALED_ALIAS("graphics_bytes", "gt_requests"),
	END_OF_EVENTS,
};
static const struct recipe origin_recipes[] = {
	{ .metric = "io_bytes_per_s", .numerator = "device_bytes" },
	{ .metric = "ia_bytes_per_s", .numerator = "core_bytes" },
	{ .metric = "gt_bytes_per_s", .numerator = "graphics_bytes" },
	END_OF_RECIPES,
};

static const struct uncore_unit one_box = {
	CONTROLLER("uncore_imc", 0), .events = { all_channel_events }, .recipes = { traffic_recipes, origin_recipes },
};

/* Later, one runs free for each controller. */

static const struct event free_running_events[] = {
	SCALED_ALIAS("read_bytes", "data_read"), SCALED_ALIAS("written_bytes", "data_write"), END_OF_EVENTS,
};
static const struct recipe doubtful_traffic_recipes[] = {
	TRAFFIC_RECIPES(RECIPE_ESTIMATE, "Taken as 64 bytes an access; with some memory it is 32."), END_OF_RECIPES,
};

static const struct uncore_unit free_boxes = {
	CONTROLLER("uncore_imc_free_running", 0), .events = { free_running_events }, .recipes = { traffic_recipes },
};
static const struct uncore_unit doubtful_free_boxes = {
	CONTROLLER("uncore_imc_free_running", 0), .events = { free_running_events }, .recipes = { doubtful_traffic_recipes },
};

/* From Alder Lake on there are programmable ones too, named like a server's but with other codes. */

static const struct event command_events[] = {
	RAW("cas_reads", "UNC_M_CAS_COUNT_RD", 0x22),
	RAW("cas_writes", "UNC_M_CAS_COUNT_WR", 0x23),
	RAW("activates", "UNC_M_ACT_COUNT_TOTAL", 0x26),
	RAW("conflicts", "UNC_M_PRE_COUNT_PAGE_MISS", 0x27),
	END_OF_EVENTS,
};
static const struct event data_events[] = {
	RAW("data_read", "UNC_M_RD_DATA", 0x3a),
	RAW("data_written", "UNC_M_WR_DATA", 0x3b),
	DEFINE("read_bytes", "32 * data_read"),
	DEFINE("written_bytes", "32 * data_written"),
	END_OF_EVENTS,
};

static const struct uncore_unit alder_lake = {
	CONTROLLER("uncore_imc", 5), .events = { command_events, cas_definitions },
	.recipes = { traffic_recipes, page_miss_recipes, page_hit_recipes },
};
static const struct uncore_unit meteor_lake = {
	CONTROLLER("uncore_imc", 5), .events = { data_events, command_events, cas_definitions },
	.recipes = { traffic_recipes, page_miss_recipes, page_hit_recipes },
};
static const struct uncore_unit nova_lake = {
	CONTROLLER("uncore_imc", 5), .events = { data_events }, .recipes = { traffic_recipes },
};

/* A server without a table: the kernel's word for it, with sub-channels or without. */

static const struct event sub_channel_aliases[] = {
	SCALED_ALIAS("first_reads", "cas_count_read_sch0"),
	SCALED_ALIAS("second_reads", "cas_count_read_sch1"),
	SCALED_ALIAS("first_writes", "cas_count_write_sch0"),
	SCALED_ALIAS("second_writes", "cas_count_write_sch1"),
	DEFINE("read_bytes", "first_reads + second_reads"),
	DEFINE("written_bytes", "first_writes + second_writes"),
	END_OF_EVENTS,
};
static const struct event channel_aliases[] = {
	SCALED_ALIAS("read_bytes", "cas_count_read"), SCALED_ALIAS("written_bytes", "cas_count_write"), END_OF_EVENTS,
};

static const struct uncore_unit split_server = {
	CONTROLLER("uncore_imc", 4), .events = { sub_channel_aliases }, .recipes = { traffic_recipes, peak_recipes },
};
static const struct uncore_unit any_server = {
	CONTROLLER("uncore_imc", 4), .events = { channel_aliases }, .recipes = { traffic_recipes, peak_recipes },
};

const struct platform platform_none = { .units = { NULL } };
const struct platform platform_nehalem = { .units = { &nehalem } };
const struct platform platform_nehalem_ex = { .units = { &nehalem_ex } };
const struct platform platform_client = { .units = { &one_box, &free_boxes } };
const struct platform platform_alder_lake = { .units = { &free_boxes, &alder_lake } };
const struct platform platform_meteor_lake = { .units = { &meteor_lake, &doubtful_free_boxes } };
const struct platform platform_nova_lake = { .units = { &nova_lake } };
const struct platform platform_intel_aliases = { .units = { &split_server, &any_server, &one_box, &free_boxes } };
/* clang-format on */
