/*
 * A metric is a row of a table. metric_table.c has the built-in rows, and a plan appends the user's events
 * and whatever else a recording describes.
 */
#ifndef PCMTOP_MODEL_METRIC_H
#define PCMTOP_MODEL_METRIC_H

#include <stdbool.h>

#include "model/scope.h"
#include "model/unit.h"

#define METRIC_INPUT_LIMIT 8
#define NAMED_LIMIT 32 /* events that a user may add as columns */

/* Positions in the table, which is the order of -all. They are not stable: files hold keys. */
enum metric_id {
	METRIC_NONE,
	METRIC_LOST_CYCLES, /* only tasks have it, so the loops over metrics start after it */
	METRIC_IPC,
	METRIC_L3_LOSS,
	METRIC_L2_LOSS,
	METRIC_UTIL,
	METRIC_ACTIVE_GHZ,
	METRIC_CPU_SHARE,
	METRIC_READ_BYTES,
	METRIC_WRITE_BYTES,
	METRIC_TOTAL_BYTES,
	METRIC_PEAK_SHARE,
	METRIC_READ_SHARE,
	METRIC_INSTRUCTIONS,
	METRIC_CYCLES,
	METRIC_EXEC,
	METRIC_FREQ,
	METRIC_L3_HIT,
	METRIC_L3_MISSES,
	METRIC_L2_HIT,
	METRIC_L2_MISSES,
	METRIC_L3_MPI,
	METRIC_L2_MPI,
	METRIC_REMOTE_SHARE,
	METRIC_RETIRING,
	METRIC_FRONTEND,
	METRIC_BAD_SPEC,
	METRIC_BACKEND,
	METRIC_FETCH_LATENCY,
	METRIC_FETCH_BANDWIDTH,
	METRIC_MISPREDICTS,
	METRIC_MACHINE_CLEARS,
	METRIC_MEMORY_BOUND,
	METRIC_CORE_BOUND,
	METRIC_HEAVY_OPS,
	METRIC_LIGHT_OPS,
	METRIC_PAGE_HIT,
	METRIC_PAGE_EMPTY,
	METRIC_PAGE_MISS,
	METRIC_PARTIAL_WRITES,
	METRIC_IO_BYTES,
	METRIC_IA_BYTES,
	METRIC_GT_BYTES,
	METRIC_LOCAL_SHARE,
	METRIC_MISS_LATENCY,
	METRIC_UNCORE_GHZ,
	METRIC_LINK_OUT_BYTES,
	METRIC_LINK_IN_BYTES,
	METRIC_LINK_TRAFFIC_BYTES,
	METRIC_LINK_IN_SHARE,
	METRIC_LINK_TRAFFIC_SHARE,
	METRIC_PACKAGE_WATTS,
	METRIC_DRAM_WATTS,
	METRIC_CORES_WATTS,
	METRIC_GRAPHICS_WATTS,
	METRIC_PLATFORM_WATTS,
	METRIC_C1,
	METRIC_C3,
	METRIC_C6,
	METRIC_C7,
	METRIC_PACKAGE_C0,
	METRIC_PACKAGE_C2,
	METRIC_PACKAGE_C3,
	METRIC_PACKAGE_C6,
	METRIC_PACKAGE_C7,
	METRIC_PACKAGE_C8,
	METRIC_PACKAGE_C9,
	METRIC_PACKAGE_C10,
	METRIC_CELSIUS,
	METRIC_HEADROOM,
};

#define METRIC_FIRST METRIC_IPC
#define METRIC_LIMIT 160 /* rows in a plan's table */

#define FOR_EACH_BUILT_IN(id) for (enum metric_id id = METRIC_FIRST; (int)(id) < n_built_in_metrics; (id)++)

/* How places make a total. */
enum combine {
	COMBINE_RATIO, /* add the numerators, add the denominators, divide */
	COMBINE_RATE, /* add the amounts, divide by the interval */
	COMBINE_HIGHEST,
	COMBINE_LOWEST,
};

static inline bool combine_adds(enum combine combine)
{
	return combine == COMBINE_RATIO || combine == COMBINE_RATE;
}

struct metric {
	const char *key; /* in JSON, -show and recordings */
	const char *heading; /* on the screen; a built-in one has at most eight characters */
	const char *help;
	enum unit unit;
	enum combine combine;
	unsigned scopes; /* a bit for each scope at which it has a value */
	int priority; /* its claim on counters: the highest is served first */
	int decimals; /* 0 for those of its unit */

	/* The other metrics that it may be worked out from, ending in METRIC_NONE. Asking for it asks for
	 * them. */
	enum metric_id inputs[METRIC_INPUT_LIMIT];
	bool is_remainder; /* it is the share of the time that its inputs leave */

	/* Prometheus's names for it. Each is NULL where the key, the unit or the help will do. */
	const char *series, *nouns[SIDE_COUNT], *series_help;

	bool is_event; /* added with -e */
	bool of_cycles; /* a ratio of a CPU's work, which means little while the CPU is nearly idle */
	bool from_sensor;
	bool needs_l3;
	bool never_zero; /* if its events have never counted, they do not work */
	bool never_stops; /* nor do they in an interval in which they have not counted */
};

#define SCOPES_TOTALS (SCOPE_BIT(SCOPE_SYSTEM) | SCOPE_BIT(SCOPE_SOCKET))
#define SCOPES_CPUS (SCOPE_BIT(CPU_SCOPES) - 1)
#define SCOPES_TASKS (SCOPE_BIT(SCOPE_THREAD) | SCOPE_BIT(SCOPE_PROCESS) | SCOPE_BIT(SCOPE_CGROUP))

extern const struct metric metrics[];
extern const int n_built_in_metrics; /* one more than the last id */

struct metric_set {
	bool has[METRIC_LIMIT];
};

/* The columns of the default grid, from left to right, ending in METRIC_NONE. */
extern const enum metric_id metric_grid[];

/* By key or heading, in any letter case. METRIC_NONE if there is none. */
enum metric_id metric_find(const char *name);

/* Adds a list that ends in METRIC_NONE. */
void metric_set_add(struct metric_set *set, const enum metric_id *list);

/* Adds the inputs of the set's metrics. `times_misses` is the platform's. */
void metric_set_add_inputs(struct metric_set *set, bool times_misses);

#endif
