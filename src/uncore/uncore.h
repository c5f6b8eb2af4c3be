/* What is counted outside the cores: memory controllers, home agents, links, energy and sleep states. */
#ifndef PCMTOP_UNCORE_UNCORE_H
#define PCMTOP_UNCORE_UNCORE_H

#include "model/recipe.h"

#define LINE_BYTES 64.0
#define UNIT_RECIPE_LISTS 3
#define UNIT_DEVICES 2
#define PLATFORM_UNITS 10

/* Which of a family's boxes, and which CPUs of their masks, a unit is counted on. */
enum boxes {
	BOXES_ALL,
	BOXES_FIRST, /* the first box, on each CPU of its mask */
	BOXES_REST, /* goes with the unit before it, which has BOXES_FIRST */
	BOXES_ONE_PER_SOCKET,
	BOXES_ONE,
};

/* A family of PMUs. Of several units that give a metric, only the first that exists is used. */
struct uncore_unit {
	const char *pmu; /* uncore_imc stands for uncore_imc_0, uncore_imc_1 and so on */
	const char *driver; /* the kernel module */
	/* Where the core does not tell which machine this is: how its devices' names start, on the platform
	 * bus. */
	const char *devices[UNIT_DEVICES];
	enum scope scope; /* what one box describes */
	int counters; /* 0 if every event has its own */
	const struct recipe *recipes[UNIT_RECIPE_LISTS];
	enum boxes boxes;
	bool renumber; /* box numbers do not restart in each socket */
	bool saturates; /* its counters stick at 2^48 where others wrap */
	bool hex_suffix; /* boxes are named by address, and no mask tells their socket */
	/* AMD's fabric counts several channels in one box; each has the next event number, 0x40 further on.
	 */
	int fabric_channels;
	const char *needed_terms; /* a kernel whose formats cannot hold these would cut the codes short */
};

struct platform {
	const char *link_name; /* QPI, UPI */
	const struct uncore_unit *units[PLATFORM_UNITS];
	const char *energy_driver; /* where it is not the usual one */
	bool times_misses; /* miss_latency_ns is counted in core clocks, and cycle loss uses it */
};

extern const struct platform platform_none, platform_nehalem, platform_nehalem_ex, platform_client,
	platform_alder_lake, platform_meteor_lake, platform_nova_lake, platform_sandy_bridge_ep,
	platform_ivy_bridge_ep, platform_skylake_sp, platform_ice_lake_sp, platform_sapphire_rapids,
	platform_granite_rapids, platform_sierra_forest, platform_intel_aliases, platform_zen1, platform_zen2,
	platform_zen3, platform_zen4, platform_zen5, platform_early_ryzen, platform_zen3_ryzen,
	platform_late_ryzen, platform_amd_umc, platform_yitian, platform_grace;

/* Energy and sleep states, which the kernel names alike on every model of a vendor. */
extern const struct platform intel_power, amd_power;

/* clang-format off */
/* `reads` and `writes` are macros that take a part, and give the terms that count bytes. */
#define TRAFFIC_RECIPES(flags, caveat, reads, writes) \
	RECIPE(METRIC_READ_BYTES, flags, caveat, reads(TOP)), \
	RECIPE(METRIC_WRITE_BYTES, flags, caveat, writes(TOP)), \
	RECIPE(METRIC_TOTAL_BYTES, flags, caveat, reads(TOP), writes(TOP)), \
	RECIPE(METRIC_READ_SHARE, flags, caveat, reads(TOP), reads(BOTTOM), writes(BOTTOM))

#define PEAK_RECIPE(...) FLAGGED_PEAK_RECIPE(0, __VA_ARGS__)
#define FLAGGED_PEAK_RECIPE(flags, ...) \
	RECIPE(METRIC_PEAK_SHARE, RECIPE_IF_USED | (flags), "The peak is channels in use x MT/s x 8 bytes. Real streams level off well below it.", \
	       __VA_ARGS__, BOTTOM(&event_peak_bytes, 1))

/* For boxes that are each one 64-bit channel. */
#define CHANNEL_RECIPES(reads, writes) TRAFFIC_RECIPES(0, NULL, reads, writes), PEAK_RECIPE(reads(TOP), writes(TOP))

/* Every access that did not find its row open needs an activate; those that found another one open, a precharge too. */
#define PAGE_HIT_RECIPE(activates, some, others) \
	PLAIN(METRIC_PAGE_HIT, TOP(some, 1), TOP(others, 1), TOP(activates, -1), BOTTOM(some, 1), BOTTOM(others, 1))
#define PAGE_RECIPES(activates, conflicts, some, others) \
	PLAIN(METRIC_PAGE_EMPTY, TOP(activates, 1), TOP(conflicts, -1), BOTTOM(some, 1), BOTTOM(others, 1)), \
	PLAIN(METRIC_PAGE_MISS, TOP(conflicts, 1), BOTTOM(some, 1), BOTTOM(others, 1)), \
	PAGE_HIT_RECIPE(activates, some, others)
/* clang-format on */

#endif
