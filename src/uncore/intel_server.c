/*
 * Xeon memory controllers, home agents and links, from Intel's event lists (github.com/intel/perfmon).
 * The codes are raw: some kernels have no aliases for them, and some have one that counts half the traffic.
 */
#include "uncore/uncore.h"

/* clang-format off */
#define DRIVER "intel_uncore"

/* Memory controllers */

static const struct event snb_events[] = {
	RAW("cas_reads", "UNC_M_CAS_COUNT.RD", 0x0304),
	RAW("cas_writes", "UNC_M_CAS_COUNT.WR", 0x0c04),
	RAW("underfills", "UNC_M_CAS_COUNT.RD_UNDERFILL", 0x0204),
	RAW("activates", "UNC_M_ACT_COUNT.ALL", 0x0001),
	RAW("conflicts", "UNC_M_PRE_COUNT.PAGE_MISS", 0x0102),
	END_OF_EVENTS,
};
static const struct event ivb_events[] = { RAW("activates", "UNC_M_ACT_COUNT.ALL", 0x0b01), END_OF_EVENTS };
static const struct event icx_events[] = {
	RAW("cas_reads", "UNC_M_CAS_COUNT.RD", 0x0f04),
	RAW("cas_writes", "UNC_M_CAS_COUNT.WR", 0x3004),
	RAW("underfills", "UNC_M_CAS_COUNT.RD_UNDERFILL", 0x0404),
	RAW("activates", "UNC_M_ACT_COUNT.ALL", 0x0b01),
	RAW("conflicts", "UNC_M_PRE_COUNT.PAGE_MISS", 0x0c02),
	END_OF_EVENTS,
};
static const struct event spr_events[] = {
	RAW("cas_reads", "UNC_M_CAS_COUNT.RD", 0xcf05),
	RAW("cas_writes", "UNC_M_CAS_COUNT.WR", 0xf005),
	RAW("underfills", "UNC_M_CAS_COUNT.RD_UNDERFILL", 0xc405),
	RAW("activates", "UNC_M_ACT_COUNT.ALL", 0xff02),
	RAW("conflicts", "UNC_M_PRE_COUNT, for RD, WR and UFILL", 0x7703),
	END_OF_EVENTS,
};

/* Each of a channel's two sub-channels has an event number of its own. */
static const struct event gnr_events[] = {
	RAW("first_reads", "UNC_M_CAS_COUNT_SCH0.RD", 0xcf05),
	RAW("second_reads", "UNC_M_CAS_COUNT_SCH1.RD", 0xcf06),
	RAW("first_writes", "UNC_M_CAS_COUNT_SCH0.WR", 0xf005),
	RAW("second_writes", "UNC_M_CAS_COUNT_SCH1.WR", 0xf006),
	RAW("first_accesses", "UNC_M_CAS_COUNT_SCH0.ALL", 0xff05),
	RAW("second_accesses", "UNC_M_CAS_COUNT_SCH1.ALL", 0xff06),
	RAW("activates", "UNC_M_ACT_COUNT.ALL", 0xf702),
	RAW("conflicts", "UNC_M_PRE_COUNT, for RD, WR and UFILL", 0xf703),
	DEFINE("read_bytes", "64 * (first_reads + second_reads)"),
	DEFINE("written_bytes", "64 * (first_writes + second_writes)"),
	DEFINE("accesses", "first_accesses + second_accesses"),
	END_OF_EVENTS,
};

static const struct recipe underfill_recipes[] = {
	{ .metric = "partial_writes_per_s", .numerator = "underfills" }, END_OF_RECIPES,
};

#define CHANNEL_RECIPES traffic_recipes, peak_recipes, page_miss_recipes, page_hit_recipes
#define IMC(name) .pmu = (name), .driver = DRIVER, .scope = SCOPE_CHANNEL, .counters = 4
#define WHOLE_CHANNEL(...) .events = { __VA_ARGS__, cas_definitions }, .recipes = { CHANNEL_RECIPES, underfill_recipes }
#define SPLIT_CHANNEL .events = { gnr_events }, .recipes = { CHANNEL_RECIPES }

static const struct uncore_unit snb_imc = { IMC("uncore_imc"), WHOLE_CHANNEL(snb_events) };
static const struct uncore_unit ivb_imc = { IMC("uncore_imc"), WHOLE_CHANNEL(ivb_events, snb_events) };
static const struct uncore_unit icx_imc = { IMC("uncore_imc"), WHOLE_CHANNEL(icx_events) };
static const struct uncore_unit spr_imc = { IMC("uncore_imc"), WHOLE_CHANNEL(spr_events) };
static const struct uncore_unit gnr_imc = { IMC("uncore_imc"), SPLIT_CHANNEL };
/* A kernel that does not know the model names PMUs by their discovery type; its later drivers call 6 the IMC. */
static const struct uncore_unit nameless_imc = { IMC("uncore_type_6"), WHOLE_CHANNEL(spr_events) };
static const struct uncore_unit gnr_nameless_imc = { IMC("uncore_type_6"), SPLIT_CHANNEL };

/* The same traffic again, for each controller; used only without the PMUs above. */
static const struct event free_running_events[] = {
	SCALED_ALIAS("read_bytes", "read"), SCALED_ALIAS("written_bytes", "write"), END_OF_EVENTS,
};
static const struct uncore_unit icx_free_running = {
	.pmu = "uncore_imc_free_running", .driver = DRIVER, .scope = SCOPE_CHANNEL,
	.events = { free_running_events }, .recipes = { traffic_recipes },
};

/* Caching and home agents. Occupancy runs on counter 0 only. */

#define OCCUPANCY(vendor_name, code, filter) \
	{ .id = "occupancy", .name = (vendor_name), .config = (code), .config1 = (filter), .counters = 1 }
#define INSERTS(vendor_name, code, filter) { .id = "inserts", .name = (vendor_name), .config = (code), .config1 = (filter) }

/* Opcode 0x182 is a demand read. Linux's filter_opc starts at bit 23 on Sandy Bridge-EP, and at bit 52 after it. */
static const struct event snb_cbox_events[] = {
	RAW("clocks", "UNC_C_CLOCKTICKS", 0x00),
	OCCUPANCY("UNC_C_TOR_OCCUPANCY, read misses", 0x0336, 0x182ULL << 23),
	INSERTS("UNC_C_TOR_INSERTS, read misses", 0x0335, 0x182ULL << 23),
	END_OF_EVENTS,
};
static const struct event ivb_cbox_events[] = {
	RAW("clocks", "UNC_C_CLOCKTICKS", 0x00),
	OCCUPANCY("UNC_C_TOR_OCCUPANCY, read misses", 0x0336, 0x182ULL << 52),
	INSERTS("UNC_C_TOR_INSERTS, read misses", 0x0335, 0x182ULL << 52),
	END_OF_EVENTS,
};
static const struct event home_events[] = {
	RAW("local_requests", "UNC_H_REQUESTS, local reads and writes", 0x0501),
	RAW("requests", "UNC_H_REQUESTS, all reads and writes", 0x0f01),
	END_OF_EVENTS,
};

/* Each later list has what has changed since the one before. */
static const struct event skx_cha_events[] = {
	RAW("clocks", "UNC_CHA_CLOCKTICKS", 0x00),
	RAW("local_requests", "UNC_CHA_REQUESTS, local reads and writes", 0x0550),
	RAW("requests", "UNC_CHA_REQUESTS, all reads and writes", 0x0f50),
	OCCUPANCY("UNC_CHA_TOR_OCCUPANCY, read misses", 0x2136, 0x4043300000000),
	INSERTS("UNC_CHA_TOR_INSERTS, read misses", 0x2135, 0x4043300000000),
	END_OF_EVENTS,
};
static const struct event icx_cha_events[] = {
	OCCUPANCY("UNC_CHA_TOR_OCCUPANCY, read misses", 0xc817fe00000136, 0),
	INSERTS("UNC_CHA_TOR_INSERTS, read misses", 0xc817fe00000135, 0),
	END_OF_EVENTS,
};
static const struct event spr_cha_events[] = { RAW("clocks", "UNC_CHA_CLOCKTICKS", 0x01), END_OF_EVENTS };
static const struct event srf_cha_events[] = {
	OCCUPANCY("UNC_CHA_TOR_OCCUPANCY, read misses", 0xc827fe00000136, 0),
	INSERTS("UNC_CHA_TOR_INSERTS, read misses", 0xc827fe00000135, 0),
	END_OF_EVENTS,
};

static const struct recipe uncore_clock_recipes[] = {
	{ .metric = "uncore_ghz", .numerator = "clocks / 1e9", .denominator = "seconds" }, END_OF_RECIPES,
};
static const struct recipe locality_recipes[] = {
	{ .metric = "local_share", .numerator = "local_requests", .denominator = "requests" }, END_OF_RECIPES,
};
static const struct recipe latency_recipes[] = {
	{ .metric = "miss_latency_ns", .numerator = "occupancy", .denominator = "inserts", .flags = RECIPE_UNCORE_CLOCKS,
	  .caveat = "From the L3 onward: the time to reach the L3 is not included." },
	END_OF_RECIPES,
};

#define AGENT(name) .pmu = (name), .driver = DRIVER, .scope = SCOPE_SOCKET, .counters = 4

static const struct uncore_unit home_agents = { AGENT("uncore_ha"), .events = { home_events }, .recipes = { locality_recipes } };

/* Two units, since one agent counts the clock for all. A fifth event in each would set dozens of multiplexing timers going. */
#define AGENTS(name, locality, ...) \
	&(const struct uncore_unit){ AGENT(name), .boxes = BOXES_FIRST, .events = { __VA_ARGS__ }, \
				     .recipes = { uncore_clock_recipes, locality, latency_recipes } }, \
	&(const struct uncore_unit){ AGENT(name), .boxes = BOXES_REST, .events = { __VA_ARGS__ }, \
				     .recipes = { locality, latency_recipes } }
#define CBOXES(events) AGENTS("uncore_cbox", NULL, events)
#define CHAS(...) AGENTS("uncore_cha", locality_recipes, __VA_ARGS__)

/* Links. The bytes of a flit and of a link clock are those of Intel's pcm. */

static const struct event qpi_events[] = {
	RAW("clocks", "UNC_Q_CLOCKTICKS", 0x14),
	RAW("data_sent", "UNC_Q_TxL_FLITS_G0.DATA", 0x0200),
	RAW("other_sent", "UNC_Q_TxL_FLITS_G0.NON_DATA", 0x0400),
	RAW("responses_received", "UNC_Q_RxL_FLITS_G1.DRS_DATA", 0x200802),
	RAW("bypass_received", "UNC_Q_RxL_FLITS_G2.NCB_DATA", 0x200403),
	DEFINE("data_received", "responses_received + bypass_received"),
	DEFINE("flit_bytes", "8"),
	DEFINE("clock_bytes", "16"),
	END_OF_EVENTS,
};
static const struct event upi_events[] = {
	RAW("clocks", "UNC_UPI_CLOCKTICKS", 0x01),
	RAW("data_sent", "UNC_UPI_TxL_FLITS.ALL_DATA", 0x0f02),
	RAW("other_sent", "UNC_UPI_TxL_FLITS.NON_DATA", 0x9702),
	RAW("data_received", "UNC_UPI_RxL_FLITS.ALL_DATA", 0x0f03),
	DEFINE("flit_bytes", "64 / 9"), /* nine flits carry a line */
	DEFINE("clock_bytes", "172 / 8 * 5 / 6"), /* five flits of 172 bits pass in six clocks */
	END_OF_EVENTS,
};

static const struct recipe link_recipes[] = {
	{ .metric = "link_out_bytes_per_s", .numerator = "flit_bytes * data_sent" },
	{ .metric = "link_in_bytes_per_s", .numerator = "flit_bytes * data_received" },
	{ .metric = "link_traffic_bytes_per_s", .numerator = "flit_bytes * (data_sent + other_sent)" },
	{ .metric = "link_in_share", .numerator = "flit_bytes * data_received", .denominator = "clock_bytes * clocks" },
	{ .metric = "link_traffic_share", .numerator = "flit_bytes * (data_sent + other_sent)",
	  .denominator = "clock_bytes * clocks" },
	END_OF_RECIPES,
};

#define LINK(name) .pmu = (name), .driver = DRIVER, .scope = SCOPE_LINK, .counters = 4, .recipes = { link_recipes }

static const struct uncore_unit qpi = { LINK("uncore_qpi"), .events = { qpi_events } };
static const struct uncore_unit upi = { LINK("uncore_upi"), .events = { upi_events } };

const struct platform platform_sandy_bridge_ep = { .link_name = "QPI", .units = { &snb_imc, &qpi, CBOXES(snb_cbox_events) } };
const struct platform platform_ivy_bridge_ep = {
	.link_name = "QPI", .units = { &ivb_imc, &qpi, CBOXES(ivb_cbox_events), &home_agents },
};
const struct platform platform_skylake_sp = { .link_name = "UPI", .units = { &ivb_imc, &upi, CHAS(skx_cha_events) } };
const struct platform platform_ice_lake_sp = {
	.link_name = "UPI", .units = { &icx_imc, &icx_free_running, &upi, CHAS(icx_cha_events, skx_cha_events) },
};
const struct platform platform_sapphire_rapids = {
	.link_name = "UPI", .units = { &spr_imc, &nameless_imc, &upi, CHAS(spr_cha_events, icx_cha_events, skx_cha_events) },
};
const struct platform platform_granite_rapids = {
	.link_name = "UPI", .units = { &gnr_imc, &gnr_nameless_imc, &upi, CHAS(spr_cha_events, icx_cha_events, skx_cha_events) },
	.energy_driver = "intel_rapl_tpmi",
};
const struct platform platform_sierra_forest = {
	.link_name = "UPI", .units = { &gnr_imc, &gnr_nameless_imc, &upi, CHAS(srf_cha_events, spr_cha_events, skx_cha_events) },
	.energy_driver = "intel_rapl_tpmi",
};
/* clang-format on */
