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

void metric_set_add_inputs(struct metric_set *set, bool times_misses)
{
	if (times_misses) {
		set->has[METRIC_ACTIVE_GHZ] |= set->has[METRIC_MISS_LATENCY];
		set->has[METRIC_MISS_LATENCY] |= set->has[METRIC_L3_LOSS] || set->has[METRIC_L2_LOSS];
	}
	FOR_EACH_BUILT_IN(id)
		if (set->has[id])
			metric_set_add(set, metrics[id].inputs);
}
