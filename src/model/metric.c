#include "model/metric.h"

#include <strings.h>

const enum metric_id metric_grid[] = {
	METRIC_CPU_SHARE,   METRIC_UTIL,       METRIC_ACTIVE_GHZ, METRIC_IPC,
	METRIC_L2_LOSS,	    METRIC_L3_LOSS,    METRIC_READ_BYTES, METRIC_WRITE_BYTES,
	METRIC_TOTAL_BYTES, METRIC_PEAK_SHARE, METRIC_CELSIUS,	  METRIC_NONE,
};

enum metric_id metric_find(const char *name)
{
	FOR_EACH_BUILT_IN(id)
		if (strcasecmp(name, metrics[id].key) == 0 || strcasecmp(name, metrics[id].heading) == 0)
			return id;
	return METRIC_NONE;
}

void metric_set_add(struct metric_set *set, const enum metric_id *list)
{
	for (; *list; list++)
		set->has[*list] = true;
}

const enum metric_id *metric_inputs(enum metric_id id)
{
	static const enum metric_id of_c1[] = { METRIC_UTIL, METRIC_C3, METRIC_C6, METRIC_C7, METRIC_NONE };
	static const enum metric_id of_package_c0[] = { METRIC_PACKAGE_C2,  METRIC_PACKAGE_C3,
							METRIC_PACKAGE_C6,  METRIC_PACKAGE_C7,
							METRIC_PACKAGE_C8,  METRIC_PACKAGE_C9,
							METRIC_PACKAGE_C10, METRIC_NONE };
	static const enum metric_id of_latency[] = { METRIC_UNCORE_GHZ, METRIC_NONE };
	static const enum metric_id of_clock[] = { METRIC_CYCLES, METRIC_UTIL, METRIC_NONE };
	static const enum metric_id nothing[] = { METRIC_NONE };

	switch (id) {
	case METRIC_C1:
		return of_c1;
	case METRIC_PACKAGE_C0:
		return of_package_c0;
	case METRIC_MISS_LATENCY:
		return of_latency;
	case METRIC_ACTIVE_GHZ:
		return of_clock;
	default:
		return nothing;
	}
}

void metric_set_add_inputs(struct metric_set *set, bool times_misses)
{
	if (times_misses) {
		set->has[METRIC_ACTIVE_GHZ] |= set->has[METRIC_MISS_LATENCY];
		set->has[METRIC_MISS_LATENCY] |= set->has[METRIC_L3_LOSS] || set->has[METRIC_L2_LOSS];
	}
	FOR_EACH_BUILT_IN(id)
		if (set->has[id])
			metric_set_add(set, metric_inputs(id));
}
