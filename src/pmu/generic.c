/* Recipes that rest on the kernel's own events, for any vendor. */
#include <linux/perf_event.h>

#include "pmu/core.h"

/* clang-format off */
static const struct event instructions = ALIAS("instructions");
static const struct event cycles = ALIAS("cpu-cycles");

static const struct recipe base[] = { INSTRUCTION_RECIPES(&instructions, &cycles), END_OF_RECIPES };

const struct core_table generic_core = { .counters = 4, .cycles = &cycles, .recipes = { base } };

/* Linux, arch/x86/events/msr.c */
static const struct event aperf = ALIAS("aperf");
static const struct event mperf = TICKS_ALIAS("mperf");

const struct recipe msr_recipes[] = { CLOCK_RECIPES(&aperf, &mperf), END_OF_RECIPES };

/* perf_event_open(2). Both count nanoseconds. */
static const struct event task_clock = RAW("task-clock", PERF_COUNT_SW_TASK_CLOCK);
static const struct event cpu_clock = RAW("cpu-clock", PERF_COUNT_SW_CPU_CLOCK);

#define TIME_RECIPES(clock) \
	PLAIN(METRIC_CPU_SHARE, TOP(clock, 1e-9)), PLAIN(METRIC_UTIL, TOP(clock, 1e-9), BOTTOM(&event_seconds, 1))

const struct recipe task_clock_recipes[] = { TIME_RECIPES(&task_clock), END_OF_RECIPES };
const struct recipe cgroup_clock_recipes[] = { TIME_RECIPES(&cpu_clock), END_OF_RECIPES };
/* clang-format on */
