#include "exporter/naming.h"

#include <string.h>
#include <unistd.h>

static const char *noun_of(const struct metric *metric, enum side side)
{
	return metric->nouns[side] ? metric->nouns[side] : unit_types[metric->unit].nouns[side];
}

/* A name is the key without its unit's suffix, and then what is counted. */
void naming_name(struct buffer *out, const struct plan *plan, enum metric_id id, enum side side)
{
	const struct metric *metric = plan_metric(plan, id);
	const char *stem = metric->series ? metric->series : metric->key;
	const char *suffix = unit_types[metric->unit].key_suffix;
	size_t length = strlen(stem);

	if (length > strlen(suffix) && strcmp(stem + length - strlen(suffix), suffix) == 0)
		length -= strlen(suffix);
	buffer_bytes(out, stem, length);
	if (noun_of(metric, side))
		buffer_printf(out, "_%s", noun_of(metric, side));
	if (!naming_is_gauge(metric))
		buffer_text(out, "_total");
}

void naming_help(struct buffer *out, const struct plan *plan, enum metric_id id, enum side side)
{
	const struct metric *metric = plan_metric(plan, id);

	if (metric->combine == COMBINE_RATIO)
		buffer_printf(out, "%s of %s: ", side == SIDE_NUMERATOR ? "Numerator" : "Denominator",
			      metric->key);
	if (metric->combine == COMBINE_RATE && metric->unit == UNIT_WATTS)
		buffer_text(out, "Integral of: ");
	buffer_text(out, metric->series_help ? metric->series_help : metric->help);
}

double naming_scale(const struct plan *plan, enum metric_id id, enum side side)
{
	const struct shape *shape = plan_find(plan, id, NULL, NULL);
	double scale = unit_types[plan_metric(plan, id)->unit].series_scale;

	if (shape && source_types[shape->source].in_ticks)
		return 1.0 / (double)sysconf(_SC_CLK_TCK);
	return side == SIDE_NUMERATOR && scale ? scale : 1;
}
