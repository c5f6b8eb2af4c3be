/* Recipes that rest on the kernel's own events, for any vendor. */
#include <linux/perf_event.h>

#include "pmu/core.h"

/* clang-format off */
static const struct event generic_events[] = {
	ALIAS("instructions", "instructions"),
	ALIAS("cycles", "cpu-cycles"),
	END_OF_EVENTS,
};

const struct core_table generic_core = { .counters = 4, .events = { generic_events }, .recipes = { instruction_recipes } };

/* Linux, arch/x86/events/msr.c */
static const struct event msr_events[] = {
	ALIAS("cycles", "aperf"),
	TICKS_ALIAS("unhalted", "mperf"),
	END_OF_EVENTS,
};

const struct core_table msr_table = { .events = { msr_events }, .recipes = { busy_recipes, clock_recipes } };

/* perf_event_open(2). Both count nanoseconds. */
static const struct event task_clock[] = { RAW("nanoseconds", "task-clock", PERF_COUNT_SW_TASK_CLOCK), END_OF_EVENTS };
static const struct event cpu_clock[] = { RAW("nanoseconds", "cpu-clock", PERF_COUNT_SW_CPU_CLOCK), END_OF_EVENTS };

static const struct recipe time_recipes[] = {
	{ .metric = "cpu_share", .numerator = "nanoseconds / 1e9" },
	{ .metric = "util", .numerator = "nanoseconds / 1e9", .denominator = "seconds" },
	END_OF_RECIPES,
};

const struct core_table task_clock_table = { .events = { task_clock }, .recipes = { time_recipes } };
const struct core_table cgroup_clock_table = { .events = { cpu_clock }, .recipes = { time_recipes } };
/* clang-format on */
