/* Energy and sleep states, by the aliases of Linux's arch/x86/events/rapl.c and intel/cstate.c. */
#include "uncore/uncore.h"

/* clang-format off */
static const struct event events[] = {
	SCALED_ALIAS("package_joules", "energy-pkg"),
	SCALED_ALIAS("dram_joules", "energy-ram"),
	SCALED_ALIAS("cores_joules", "energy-cores"),
	SCALED_ALIAS("graphics_joules", "energy-gpu"),
	SCALED_ALIAS("platform_joules", "energy-psys"),
	TICKS_ALIAS("c2", "c2-residency"),
	TICKS_ALIAS("c3", "c3-residency"),
	TICKS_ALIAS("c6", "c6-residency"),
	TICKS_ALIAS("c7", "c7-residency"),
	TICKS_ALIAS("c8", "c8-residency"),
	TICKS_ALIAS("c9", "c9-residency"),
	TICKS_ALIAS("c10", "c10-residency"),
	END_OF_EVENTS,
};

static const struct recipe package[] = {
	{ .metric = "package_watts", .numerator = "package_joules" },
	END_OF_RECIPES,
};
static const struct recipe domains[] = {
	{ .metric = "dram_watts", .numerator = "dram_joules" },
	{ .metric = "cores_watts", .numerator = "cores_joules" },
	{ .metric = "graphics_watts", .numerator = "graphics_joules" },
	END_OF_RECIPES,
};
static const struct recipe whole[] = {
	{ .metric = "platform_watts", .numerator = "platform_joules" },
	END_OF_RECIPES,
};
static const struct recipe core_sleep[] = {
	{ .metric = "c3", .numerator = "c3", .denominator = "seconds" },
	{ .metric = "c6", .numerator = "c6", .denominator = "seconds" },
	{ .metric = "c7", .numerator = "c7", .denominator = "seconds" },
	END_OF_RECIPES,
};
static const struct recipe package_sleep[] = {
	{ .metric = "package_c2", .numerator = "c2", .denominator = "seconds" },
	{ .metric = "package_c3", .numerator = "c3", .denominator = "seconds" },
	{ .metric = "package_c6", .numerator = "c6", .denominator = "seconds" },
	{ .metric = "package_c7", .numerator = "c7", .denominator = "seconds" },
	{ .metric = "package_c8", .numerator = "c8", .denominator = "seconds" },
	{ .metric = "package_c9", .numerator = "c9", .denominator = "seconds" },
	{ .metric = "package_c10", .numerator = "c10", .denominator = "seconds" },
	END_OF_RECIPES,
};

#define UNIT(name, module, where, which, ...) \
	(&(const struct uncore_unit){ .pmu = (name), .driver = (module), .scope = (where), .boxes = (which), \
				      .events = { events }, .recipes = { __VA_ARGS__ } })

const struct platform intel_power = { .units = {
	UNIT("power", "rapl", SCOPE_SOCKET, BOXES_ALL, package, domains),
	UNIT("power", "rapl", SCOPE_SYSTEM, BOXES_ONE, whole),
	UNIT("cstate_core", "intel_cstate", SCOPE_CPU, BOXES_ALL, core_sleep),
	UNIT("cstate_pkg", "intel_cstate", SCOPE_SOCKET, BOXES_ALL, package_sleep),
	UNIT("cstate_die", "intel_cstate", SCOPE_SOCKET, BOXES_ALL, package_sleep),
} };

/* The counter is the package's, though some kernels list a CPU of every chiplet; older ones name domains that it lacks. */
const struct platform amd_power = { .units = { UNIT("power", "rapl", SCOPE_SOCKET, BOXES_ONE_PER_SOCKET, package) } };
/* clang-format on */
