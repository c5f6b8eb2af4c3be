/* Energy and sleep states, by the aliases of Linux's arch/x86/events/rapl.c and intel/cstate.c. */
#include "uncore/uncore.h"

/* clang-format off */
#define ENERGY(id, alias) PLAIN(id, TOP(&(const struct event)SCALED_ALIAS(alias), 1))
#define ASLEEP(id, state) PLAIN(id, TOP(&(const struct event)TICKS_ALIAS(state "-residency"), 1), BOTTOM(&event_seconds, 1))

static const struct recipe package[] = { ENERGY(METRIC_PACKAGE_WATTS, "energy-pkg"), END_OF_RECIPES };
static const struct recipe domains[] = {
	ENERGY(METRIC_DRAM_WATTS, "energy-ram"), ENERGY(METRIC_CORES_WATTS, "energy-cores"),
	ENERGY(METRIC_GRAPHICS_WATTS, "energy-gpu"), END_OF_RECIPES,
};
static const struct recipe whole[] = { ENERGY(METRIC_PLATFORM_WATTS, "energy-psys"), END_OF_RECIPES };
static const struct recipe core_sleep[] = {
	ASLEEP(METRIC_C3, "c3"), ASLEEP(METRIC_C6, "c6"), ASLEEP(METRIC_C7, "c7"), END_OF_RECIPES,
};
static const struct recipe package_sleep[] = {
	ASLEEP(METRIC_PACKAGE_C2, "c2"), ASLEEP(METRIC_PACKAGE_C3, "c3"), ASLEEP(METRIC_PACKAGE_C6, "c6"),
	ASLEEP(METRIC_PACKAGE_C7, "c7"), ASLEEP(METRIC_PACKAGE_C8, "c8"), ASLEEP(METRIC_PACKAGE_C9, "c9"),
	ASLEEP(METRIC_PACKAGE_C10, "c10"), END_OF_RECIPES,
};

#define UNIT(name, module, where, which, ...) \
	(&(const struct uncore_unit){ .pmu = (name), .driver = (module), .scope = (where), .boxes = (which), \
				      .recipes = { __VA_ARGS__ } })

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
