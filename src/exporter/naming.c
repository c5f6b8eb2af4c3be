#include "exporter/naming.h"

#include <string.h>
#include <unistd.h>

#include "base/array.h"

/* A name is the key without its unit's suffix, and then what is counted. */
static const struct {
	const char *suffix;
	const char *nouns[2];
	double scale; /* of the numerator */
} units[] = {
	[UNIT_RATIO] = { "", { "numerator", "denominator" }, 1 },
	[UNIT_SHARE] = { "_share", { "numerator", "denominator" }, 1 },
	[UNIT_CPUS] = { "_share", { "seconds" }, 1 },
	[UNIT_GHZ] = { "_ghz", { "cycles", "seconds" }, 1e9 },
	[UNIT_PER_S] = { "_per_s", { NULL }, 1 },
	[UNIT_BYTES_PER_S] = { "_bytes_per_s", { "bytes" }, 1 },
	[UNIT_WATTS] = { "_watts", { "joules" }, 1 },
	[UNIT_NS] = { "_ns", { "seconds", "events" }, 1e-9 },
	[UNIT_CELSIUS] = { "_celsius", { "celsius" }, 1 },
};

/* Better words than the unit's, for runs of neighbours in the metric table. A new metric works without. */
static const struct {
	enum metric_id first, last;
	const char *nouns[2];
} wordings[] = {
	{ METRIC_IPC, METRIC_IPC, { "instructions", "cycles" } },
	{ METRIC_L3_LOSS, METRIC_L2_LOSS, { "stalled_cycles", "cycles" } },
	{ METRIC_UTIL, METRIC_UTIL, { "busy_seconds", "seconds" } },
	{ METRIC_PEAK_SHARE, METRIC_PEAK_SHARE, { "used_bytes", "capacity_bytes" } },
	{ METRIC_READ_SHARE, METRIC_READ_SHARE, { "share_read_bytes", "share_bytes" } },
	{ METRIC_EXEC, METRIC_EXEC, { "instructions", "nominal_cycles" } },
	{ METRIC_FREQ, METRIC_FREQ, { "cycles", "nominal_cycles" } },
	{ METRIC_L3_HIT, METRIC_L3_HIT, { "hits", "lookups" } },
	{ METRIC_L2_HIT, METRIC_L2_HIT, { "hits", "lookups" } },
	{ METRIC_L3_MPI, METRIC_L2_MPI, { "misses", "instructions" } },
	{ METRIC_REMOTE_SHARE, METRIC_REMOTE_SHARE, { "loads", "all_loads" } },
	{ METRIC_RETIRING, METRIC_LIGHT_OPS, { "slots", "all_slots" } },
	{ METRIC_PAGE_HIT, METRIC_PAGE_MISS, { "accesses", "all_accesses" } },
	{ METRIC_LOCAL_SHARE, METRIC_LOCAL_SHARE, { "requests", "all_requests" } },
	{ METRIC_MISS_LATENCY, METRIC_MISS_LATENCY, { "seconds", "misses" } },
	{ METRIC_LINK_IN_SHARE, METRIC_LINK_TRAFFIC_SHARE, { "used_bytes", "capacity_bytes" } },
	{ METRIC_C1, METRIC_PACKAGE_C10, { "residency_seconds", "seconds" } },
};

static const char *noun_of(const struct metric *metric, enum metric_id id, enum side side)
{
	for (int i = 0; i < ARRAY_SIZE(wordings); i++)
		if (id >= wordings[i].first && id <= wordings[i].last)
			return wordings[i].nouns[side];
	return units[metric->unit].nouns[side] || side == SIDE_NUMERATOR ? units[metric->unit].nouns[side] :
									   "denominator";
}

void naming_name(struct buffer *out, const struct plan *plan, enum metric_id id, enum side side)
{
	const struct metric *metric = plan_metric(plan, id);
	const char *stem = id >= METRIC_NAMED ? "event" : id == METRIC_CELSIUS ? "temperature" : metric->key;
	const char *suffix = units[metric->unit].suffix, *noun = noun_of(metric, id, side);
	size_t length = strlen(stem);

	if (length > strlen(suffix) && strcmp(stem + length - strlen(suffix), suffix) == 0)
		length -= strlen(suffix);
	buffer_bytes(out, stem, length);
	if (noun)
		buffer_printf(out, "_%s", noun);
	if (!naming_is_gauge(metric))
		buffer_text(out, "_total");
}

void naming_help(struct buffer *out, const struct plan *plan, enum metric_id id, enum side side)
{
	const struct metric *metric = plan_metric(plan, id);

	if (metric->combine == COMBINE_RATIO)
		buffer_printf(out, "%s of %s: ", side == SIDE_NUMERATOR ? "Numerator" : "Denominator",
			      metric->key);
	buffer_text(out,
		    metric->combine == COMBINE_RATE && metric->unit == UNIT_WATTS ? "Integral of: " : "");
	buffer_text(out, metric->unit == UNIT_CPUS ? "CPU time that the watched tasks used" : metric->help);
}

double naming_scale(const struct plan *plan, enum metric_id id, enum side side)
{
	const struct shape *shape = plan_find(plan, id, NULL, NULL);

	if (shape && shape->source == SOURCE_SCHEDULER)
		return 1.0 / (double)sysconf(_SC_CLK_TCK);
	return side == SIDE_NUMERATOR ? units[plan_metric(plan, id)->unit].scale : 1;
}
