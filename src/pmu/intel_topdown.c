/* Top-down on Intel's large cores, by the metrics beside Intel's event lists (github.com/intel/perfmon). */
#include "pmu/intel.h"

/* clang-format off */

/* From ordinary events, Sandy Bridge to Cascade Lake */

const struct event four_wide_events[] = {
	RAW("undelivered", "IDQ_UOPS_NOT_DELIVERED.CORE", 0x019c),
	RAW("retired", "UOPS_RETIRED.RETIRE_SLOTS", 0x02c2),
	RAW("issued", "UOPS_ISSUED.ANY", 0x010e),
	RAW_ON("core_cycles", "CPU_CLK_UNHALTED.THREAD_P_ANY", 0x3c | ANY_THREAD, GENERAL_COUNTERS | FIXED_COUNTER(1)),
	/*
	 * A guest has no any-thread events. Intel's substitute gives a thread half of the core's slots, and all of them
	 * while its sibling is idle. Both events tick at the crystal's rate.
	 */
	RAW("crystal", "CPU_CLK_UNHALTED.REF_XCLK", 0x013c),
	RARE("crystal_alone", "CPU_CLK_UNHALTED.ONE_THREAD_ACTIVE", 0x023c, 0),
	DEFINE("sharing", "crystal / (crystal + crystal_alone)"),
	END_OF_EVENTS,
};
const struct event sandy_bridge_topdown_events[] = {
	RAW("recovery", "INT_MISC.RECOVERY_CYCLES", 0x0100030d),
	RAW("core_recovery", "INT_MISC.RECOVERY_CYCLES_ANY", 0x0100030d | ANY_THREAD),
	END_OF_EVENTS,
};
const struct event skylake_topdown_events[] = {
	RAW("recovery", "INT_MISC.RECOVERY_CYCLES", 0x010d),
	RAW("core_recovery", "INT_MISC.RECOVERY_CYCLES_ANY", 0x010d | ANY_THREAD),
	END_OF_EVENTS,
};

#define ALONE .denominator = "4 * cycles", .flags = RECIPE_WITHOUT_SMT
/* Both siblings count the core's cycles, so each takes half of its four slots. */
#define BY_CORE .denominator = "2 * core_cycles", .flags = RECIPE_WITH_SMT | RECIPE_CORE_ONLY | RECIPE_ON_METAL
#define IN_GUEST .denominator = "2 * cycles", .flags = RECIPE_ESTIMATE | RECIPE_WITH_SMT | RECIPE_IN_GUEST
#define OWN_SLOTS "The thread's part of the core's slots is inferred from the time that it ran alone."
#define NO_RECOVERY "The thread's slots are inferred, and recovery from a flush counts as backend: there is no counter left for it."

/* Retired operations cancel out of the backend's remainder, so no recipe needs more than four counters. */
const struct recipe four_wide_recipes[] = {
	{ .metric = "retiring", .numerator = "retired", ALONE },
	{ .metric = "frontend", .numerator = "undelivered", ALONE },
	{ .metric = "bad_spec", .numerator = "issued - retired + 4 * recovery", ALONE },
	{ .metric = "backend", .numerator = "4 * cycles - undelivered - issued - 4 * recovery", ALONE },

	{ .metric = "retiring", .numerator = "retired", BY_CORE },
	{ .metric = "frontend", .numerator = "undelivered", BY_CORE },
	{ .metric = "bad_spec", .numerator = "issued - retired + 2 * core_recovery", BY_CORE },
	{ .metric = "backend", .numerator = "2 * core_cycles - undelivered - issued - 2 * core_recovery", BY_CORE },

	{ .metric = "retiring", .numerator = "retired * sharing", IN_GUEST, .caveat = OWN_SLOTS },
	{ .metric = "frontend", .numerator = "undelivered * sharing", IN_GUEST, .caveat = OWN_SLOTS },
	{ .metric = "bad_spec", .numerator = "(issued - retired) * sharing", IN_GUEST, .caveat = NO_RECOVERY },
	{ .metric = "backend", .numerator = "2 * cycles - (undelivered + issued) * sharing", IN_GUEST, .caveat = NO_RECOVERY },
	END_OF_RECIPES,
};

/* From the metrics register, from Ice Lake on. Each share has a place of its own there. */

#define SHARE(role, alias, n) \
	{ .id = (role), .name = (alias), .kind = EVENT_ALIAS, .counters = FIXED_COUNTER(16 + (n)), .leader = "slots" }

const struct event metrics_register_events[] = {
	SHARE("retiring", "topdown-retiring", 0),
	SHARE("raw_bad_spec", "topdown-bad-spec", 1),
	SHARE("raw_frontend", "topdown-fe-bound", 2),
	SHARE("raw_backend", "topdown-be-bound", 3),
	SHARE("heavy_ops", "topdown-heavy-ops", 4),
	SHARE("mispredicts", "topdown-br-mispredict", 5),
	SHARE("raw_fetch_latency", "topdown-fetch-lat", 6),
	SHARE("memory_bound", "topdown-mem-bound", 7),
	DEFINE("all_slots", "retiring + raw_bad_spec + raw_frontend + raw_backend"),
	/* Most hypervisors keep the metrics register to themselves, but ordinary events give the first level. */
	RAW("guest_slots", "TOPDOWN.SLOTS_P", 0x01a4),
	RAW("retired_slots", "UOPS_RETIRED.SLOTS", 0x02c2),
	RAW("undelivered", "IDQ_UOPS_NOT_DELIVERED.CORE", 0x019c),
	RAW("backend_slots", "TOPDOWN.BACKEND_BOUND_SLOTS", 0x02a4),
	END_OF_EVENTS,
};

/*
 * Until Redwood Cove, Intel's metrics move the operations that the frontend drops to bad speculation. On Ice Lake
 * they also move five slots for each clear from there to the backend.
 */
const struct event ice_lake_corrections[] = {
	RAW("dropped", "INT_MISC.UOP_DROPPING", 0x100d),
	RAW("clears", "INT_MISC.CLEARS_COUNT", 0x0104010d),
	DEFINE("bad_spec", "raw_bad_spec + dropped - 5 * clears"),
	DEFINE("flushed", "raw_bad_spec + dropped"),
	DEFINE("frontend", "raw_frontend - dropped"),
	DEFINE("fetch_latency", "raw_fetch_latency - dropped"),
	DEFINE("backend", "raw_backend + 5 * clears"),
	DEFINE("guest_frontend", "undelivered - dropped"),
	DEFINE("guest_backend", "backend_slots + 5 * clears"),
	END_OF_EVENTS,
};
const struct event golden_cove_corrections[] = {
	RAW("dropped", "INT_MISC.UOP_DROPPING", 0x10ad),
	DEFINE("bad_spec", "raw_bad_spec + dropped"),
	DEFINE("flushed", "bad_spec"),
	DEFINE("frontend", "raw_frontend - dropped"),
	DEFINE("fetch_latency", "raw_fetch_latency - dropped"),
	DEFINE("backend", "raw_backend"),
	DEFINE("guest_frontend", "undelivered - dropped"),
	DEFINE("guest_backend", "backend_slots"),
	END_OF_EVENTS,
};
const struct event no_corrections[] = {
	DEFINE("bad_spec", "raw_bad_spec"),
	DEFINE("flushed", "bad_spec"),
	DEFINE("frontend", "raw_frontend"),
	DEFINE("fetch_latency", "raw_fetch_latency"),
	DEFINE("backend", "raw_backend"),
	DEFINE("guest_frontend", "undelivered"),
	DEFINE("guest_backend", "backend_slots"),
	END_OF_EVENTS,
};

/* The caveat goes to those that a correction would change. */
#define REGISTER_RECIPES(warning) \
	{ .metric = "retiring", .numerator = "retiring", .denominator = "all_slots" }, \
	{ .metric = "heavy_ops", .numerator = "heavy_ops", .denominator = "all_slots" }, \
	{ .metric = "light_ops", .numerator = "retiring - heavy_ops", .denominator = "all_slots" }, \
	{ .metric = "bad_spec", .numerator = "bad_spec", .denominator = "all_slots", .caveat = (warning) }, \
	{ .metric = "mispredicts", .numerator = "mispredicts", .denominator = "all_slots" }, \
	{ .metric = "machine_clears", .numerator = "flushed - mispredicts", .denominator = "all_slots", .caveat = (warning) }, \
	{ .metric = "frontend", .numerator = "frontend", .denominator = "all_slots", .caveat = (warning) }, \
	{ .metric = "fetch_latency", .numerator = "fetch_latency", .denominator = "all_slots", .caveat = (warning) }, \
	{ .metric = "fetch_bandwidth", .numerator = "raw_frontend - raw_fetch_latency", .denominator = "all_slots" }, \
	{ .metric = "backend", .numerator = "backend", .denominator = "all_slots" }, \
	{ .metric = "memory_bound", .numerator = "memory_bound", .denominator = "all_slots" }, \
	{ .metric = "core_bound", .numerator = "raw_backend - memory_bound", .denominator = "all_slots" }

const struct recipe metrics_register_recipes[] = { REGISTER_RECIPES(NULL), END_OF_RECIPES };
const struct recipe uncorrected_register_recipes[] = {
	REGISTER_RECIPES("The register as it is. Some cores need a correction for dropped operations."), END_OF_RECIPES,
};

#define UNCORRECTED .denominator = "guest_slots", .flags = RECIPE_ESTIMATE, \
	.caveat = "Without Intel's correction: operations that the frontend drops count as frontend, not as bad speculation."

const struct recipe guest_slot_recipes[] = {
	{ .metric = "retiring", .numerator = "retired_slots", .denominator = "guest_slots" },
	{ .metric = "frontend", .numerator = "guest_frontend", .denominator = "guest_slots" },
	{ .metric = "backend", .numerator = "guest_backend", .denominator = "guest_slots" },
	{ .metric = "bad_spec", .numerator = "guest_slots - retired_slots - guest_frontend - guest_backend",
	  .denominator = "guest_slots" },

	{ .metric = "frontend", .numerator = "undelivered", UNCORRECTED },
	{ .metric = "backend", .numerator = "backend_slots", UNCORRECTED },
	{ .metric = "bad_spec", .numerator = "guest_slots - retired_slots - undelivered - backend_slots", UNCORRECTED },
	END_OF_RECIPES,
};
/* clang-format on */
