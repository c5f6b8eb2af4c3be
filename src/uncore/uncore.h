/* What is counted outside the cores: memory controllers, home agents, links, energy and sleep states. */
#ifndef PCMTOP_UNCORE_UNCORE_H
#define PCMTOP_UNCORE_UNCORE_H

#include "model/recipe.h"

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
	const struct event *events[EVENT_LISTS];
	const struct recipe *recipes[RECIPE_LISTS];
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
	const struct uncore_unit *units[PLATFORM_UNITS + 1]; /* ending in NULL */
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

/* common.c. The recipes need read_bytes and written_bytes, and those for pages accesses, activates and
 * conflicts. */
extern const struct event
	cas_definitions[]; /* the first three, from cas_reads and cas_writes of one line each */
extern const struct recipe traffic_recipes[], peak_recipes[], page_hit_recipes[], page_miss_recipes[];

/* clang-format off */
#define PEAK_CAVEAT "The peak is channels in use x MT/s x 8 bytes. Real streams level off well below it."

#define TRAFFIC_RECIPES(marks, warning) \
	{ .metric = "read_bytes_per_s", .numerator = "read_bytes", .flags = (marks), .caveat = (warning) }, \
	{ .metric = "write_bytes_per_s", .numerator = "written_bytes", .flags = (marks), .caveat = (warning) }, \
	{ .metric = "total_bytes_per_s", .numerator = "read_bytes + written_bytes", .flags = (marks), .caveat = (warning) }, \
	{ .metric = "read_share", .numerator = "read_bytes", .denominator = "read_bytes + written_bytes", \
	  .flags = (marks), .caveat = (warning) }
/* clang-format on */

#endif
