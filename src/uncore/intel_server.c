/*
 * Xeon memory controllers, home agents and links, from Intel's event lists (github.com/intel/perfmon).
 * The codes are raw: some kernels have no aliases for them, and some have one that counts half the traffic.
 */
#include "uncore/uncore.h"

/* clang-format off */
#define DRIVER "intel_uncore"
#define IMC(name, ...) { .pmu = (name), .driver = DRIVER, .scope = SCOPE_CHANNEL, .counters = 4, .recipes = { __VA_ARGS__ } }
#define EVENT(name, code) (&(const struct event)RAW(name, code))

/* Memory controllers */

#define CAS(direction, code) EVENT("UNC_M_CAS_COUNT." direction, code)
#define ACTIVATES(code) EVENT("UNC_M_ACT_COUNT.ALL", code)
#define CONFLICTS(code) EVENT("UNC_M_PRE_COUNT.PAGE_MISS", code)
#define UNDERFILLS(code) PLAIN(METRIC_PARTIAL_WRITES, TOP(CAS("RD_UNDERFILL", code), 1))

#define SNB_READS(part) part(CAS("RD", 0x0304), LINE_BYTES)
#define SNB_WRITES(part) part(CAS("WR", 0x0c04), LINE_BYTES)
#define SNB_PAGES(activates) PAGE_RECIPES(ACTIVATES(activates), CONFLICTS(0x0102), CAS("RD", 0x0304), CAS("WR", 0x0c04))
static const struct recipe snb_traffic[] = { CHANNEL_RECIPES(SNB_READS, SNB_WRITES), UNDERFILLS(0x0204), END_OF_RECIPES };
static const struct recipe snb_pages[] = { SNB_PAGES(0x0001), END_OF_RECIPES };
static const struct recipe ivb_pages[] = { SNB_PAGES(0x0b01), END_OF_RECIPES };

#define ICX_READS(part) part(CAS("RD", 0x0f04), LINE_BYTES)
#define ICX_WRITES(part) part(CAS("WR", 0x3004), LINE_BYTES)
static const struct recipe icx_memory[] = {
	CHANNEL_RECIPES(ICX_READS, ICX_WRITES),
	PAGE_RECIPES(ACTIVATES(0x0b01), CONFLICTS(0x0c02), CAS("RD", 0x0f04), CAS("WR", 0x3004)),
	UNDERFILLS(0x0404),
	END_OF_RECIPES,
};

#define SPR_READS(part) part(CAS("RD", 0xcf05), LINE_BYTES)
#define SPR_WRITES(part) part(CAS("WR", 0xf005), LINE_BYTES)
static const struct recipe spr_memory[] = {
	CHANNEL_RECIPES(SPR_READS, SPR_WRITES),
	PAGE_RECIPES(ACTIVATES(0xff02), EVENT("UNC_M_PRE_COUNT, for RD, WR and UFILL", 0x7703), CAS("RD", 0xcf05), CAS("WR", 0xf005)),
	UNDERFILLS(0xc405),
	END_OF_RECIPES,
};

/* Each of a channel's two sub-channels has an event number of its own. */
#define SUB_CAS(n, direction, mask) EVENT("UNC_M_CAS_COUNT_SCH" #n "." direction, (mask) << 8 | (0x05 + (n)))
#define GNR_READS(part) part(SUB_CAS(0, "RD", 0xcf), LINE_BYTES), part(SUB_CAS(1, "RD", 0xcf), LINE_BYTES)
#define GNR_WRITES(part) part(SUB_CAS(0, "WR", 0xf0), LINE_BYTES), part(SUB_CAS(1, "WR", 0xf0), LINE_BYTES)
static const struct recipe gnr_memory[] = {
	CHANNEL_RECIPES(GNR_READS, GNR_WRITES),
	PAGE_RECIPES(ACTIVATES(0xf702), EVENT("UNC_M_PRE_COUNT, for RD, WR and UFILL", 0xf703), SUB_CAS(0, "ALL", 0xff),
		     SUB_CAS(1, "ALL", 0xff)),
	END_OF_RECIPES,
};

/* The same traffic again, for each controller; used only without the boxes above. */
static const struct event free_read = SCALED_ALIAS("read"), free_write = SCALED_ALIAS("write");
#define FREE_READS(part) part(&free_read, 1)
#define FREE_WRITES(part) part(&free_write, 1)
static const struct recipe icx_free[] = { TRAFFIC_RECIPES(0, NULL, FREE_READS, FREE_WRITES), END_OF_RECIPES };

static const struct uncore_unit snb_imc = IMC("uncore_imc", snb_traffic, snb_pages);
static const struct uncore_unit ivb_imc = IMC("uncore_imc", snb_traffic, ivb_pages);
static const struct uncore_unit icx_imc = IMC("uncore_imc", icx_memory);
static const struct uncore_unit spr_imc = IMC("uncore_imc", spr_memory);
static const struct uncore_unit gnr_imc = IMC("uncore_imc", gnr_memory);
/* A kernel that does not know the model names boxes by their discovery type; its later drivers call 6 the IMC. */
static const struct uncore_unit nameless_imc = IMC("uncore_type_6", spr_memory);
static const struct uncore_unit gnr_nameless_imc = IMC("uncore_type_6", gnr_memory);
static const struct uncore_unit icx_free_running = {
	.pmu = "uncore_imc_free_running", .driver = DRIVER, .scope = SCOPE_CHANNEL, .recipes = { icx_free },
};

/* Caching and home agents */

#define LOCALITY(unit, event) \
	PLAIN(METRIC_LOCAL_SHARE, TOP(EVENT(unit "_REQUESTS, local reads and writes", 0x0500 | (event)), 1), \
	      BOTTOM(EVENT(unit "_REQUESTS, all reads and writes", 0x0f00 | (event)), 1))
#define QUEUE(title, code, filter, allowed) \
	(&(const struct event){ .name = (title), .config = (code), .config1 = (filter), .counters = (allowed) })
/* Occupancy runs on counter 0 only. */
#define LATENCY(unit, mask, filter) { \
	RECIPE(METRIC_MISS_LATENCY, RECIPE_UNCORE_CLOCKS, "From the L3 onward: the time to reach the L3 is not included.", \
	       TOP(QUEUE(unit "_TOR_OCCUPANCY, read misses", (mask) | 0x36, filter, 1), 1), \
	       BOTTOM(QUEUE(unit "_TOR_INSERTS, read misses", (mask) | 0x35, filter, 0), 1)), \
	END_OF_RECIPES }
#define CLOCK(unit, code) { \
	PLAIN(METRIC_UNCORE_GHZ, TOP(EVENT(unit "_CLOCKTICKS", code), 1e-9), BOTTOM(&event_seconds, 1)), END_OF_RECIPES }

static const struct recipe ha_locality[] = { LOCALITY("UNC_H", 0x01), END_OF_RECIPES };
static const struct recipe cha_locality[] = { LOCALITY("UNC_CHA", 0x50), END_OF_RECIPES };
/* Opcode 0x182 is a demand read. Linux's filter_opc starts at bit 23 on Sandy Bridge-EP, and at bit 52 after it. */
static const struct recipe snb_latency[] = LATENCY("UNC_C", 0x0300, 0x182ULL << 23);
static const struct recipe ivb_latency[] = LATENCY("UNC_C", 0x0300, 0x182ULL << 52);
static const struct recipe skx_latency[] = LATENCY("UNC_CHA", 0x2100, 0x4043300000000);
static const struct recipe icx_latency[] = LATENCY("UNC_CHA", 0xc817fe00000100, 0);
static const struct recipe srf_latency[] = LATENCY("UNC_CHA", 0xc827fe00000100, 0);
static const struct recipe cbox_clock[] = CLOCK("UNC_C", 0x00);
static const struct recipe skx_clock[] = CLOCK("UNC_CHA", 0x00);
static const struct recipe spr_clock[] = CLOCK("UNC_CHA", 0x01);

/* One box counts the clock for all. A fifth event in every box would set dozens of multiplexing timers going. */
#define AGENT(name, which, ...) \
	(&(const struct uncore_unit){ .pmu = (name), .driver = DRIVER, .scope = SCOPE_SOCKET, .counters = 4, \
				      .boxes = (which), .recipes = { __VA_ARGS__ } })
#define AGENTS(name, clock, ...) AGENT(name, BOXES_FIRST, clock, __VA_ARGS__), AGENT(name, BOXES_REST, __VA_ARGS__)
#define HOME_AGENTS AGENT("uncore_ha", BOXES_ALL, ha_locality)

/* Links. Bytes a flit and a link clock are those of Intel's pcm. */

#define LINK_RECIPES(flit_bytes, clock_bytes, clock, data, other, received, more_received) { \
	PLAIN(METRIC_LINK_OUT_BYTES, TOP(data, flit_bytes)), \
	PLAIN(METRIC_LINK_IN_BYTES, TOP(received, flit_bytes), TOP(more_received, flit_bytes)), \
	PLAIN(METRIC_LINK_TRAFFIC_BYTES, TOP(data, flit_bytes), TOP(other, flit_bytes)), \
	PLAIN(METRIC_LINK_IN_SHARE, TOP(received, flit_bytes), TOP(more_received, flit_bytes), BOTTOM(clock, clock_bytes)), \
	PLAIN(METRIC_LINK_TRAFFIC_SHARE, TOP(data, flit_bytes), TOP(other, flit_bytes), BOTTOM(clock, clock_bytes)), \
	END_OF_RECIPES }

static const struct recipe qpi_flits[] =
	LINK_RECIPES(8, 16, EVENT("UNC_Q_CLOCKTICKS", 0x14), EVENT("UNC_Q_TxL_FLITS_G0.DATA", 0x0200),
		     EVENT("UNC_Q_TxL_FLITS_G0.NON_DATA", 0x0400), EVENT("UNC_Q_RxL_FLITS_G1.DRS_DATA", 0x200802),
		     EVENT("UNC_Q_RxL_FLITS_G2.NCB_DATA", 0x200403));
/* Nine flits carry a line; five flits of 172 bits pass in six clocks. */
static const struct recipe upi_flits[] =
	LINK_RECIPES(LINE_BYTES / 9, 172.0 / 8 * 5 / 6, EVENT("UNC_UPI_CLOCKTICKS", 0x01), EVENT("UNC_UPI_TxL_FLITS.ALL_DATA", 0x0f02),
		     EVENT("UNC_UPI_TxL_FLITS.NON_DATA", 0x9702), EVENT("UNC_UPI_RxL_FLITS.ALL_DATA", 0x0f03), NULL);

#define LINK(name, flits) { .pmu = (name), .driver = DRIVER, .scope = SCOPE_LINK, .counters = 4, .recipes = { flits } }
static const struct uncore_unit qpi = LINK("uncore_qpi", qpi_flits), upi = LINK("uncore_upi", upi_flits);

const struct platform platform_sandy_bridge_ep = { .link_name = "QPI", .units = { &snb_imc, &qpi, AGENTS("uncore_cbox", cbox_clock, snb_latency) } };
const struct platform platform_ivy_bridge_ep = {
	.link_name = "QPI", .units = { &ivb_imc, &qpi, AGENTS("uncore_cbox", cbox_clock, ivb_latency), HOME_AGENTS },
};
const struct platform platform_skylake_sp = {
	.link_name = "UPI", .units = { &ivb_imc, &upi, AGENTS("uncore_cha", skx_clock, cha_locality, skx_latency) },
};
const struct platform platform_ice_lake_sp = {
	.link_name = "UPI", .units = { &icx_imc, &icx_free_running, &upi, AGENTS("uncore_cha", skx_clock, cha_locality, icx_latency) },
};
const struct platform platform_sapphire_rapids = {
	.link_name = "UPI", .units = { &spr_imc, &nameless_imc, &upi, AGENTS("uncore_cha", spr_clock, cha_locality, icx_latency) },
};
const struct platform platform_granite_rapids = {
	.link_name = "UPI", .units = { &gnr_imc, &gnr_nameless_imc, &upi, AGENTS("uncore_cha", spr_clock, cha_locality, icx_latency) },
	.energy_driver = "intel_rapl_tpmi",
};
const struct platform platform_sierra_forest = {
	.link_name = "UPI", .units = { &gnr_imc, &gnr_nameless_imc, &upi, AGENTS("uncore_cha", spr_clock, cha_locality, srf_latency) },
	.energy_driver = "intel_rapl_tpmi",
};
/* clang-format on */
