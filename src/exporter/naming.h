/* What Prometheus calls a metric. */
#ifndef PCMTOP_EXPORTER_NAMING_H
#define PCMTOP_EXPORTER_NAMING_H

#include "base/buffer.h"
#include "model/plan.h"

/* Appends the name that follows "pcmtop_". The user's events of one unit share theirs. */
void naming_name(struct buffer *out, const struct plan *plan, enum metric_id id, enum side side);
void naming_help(struct buffer *out, const struct plan *plan, enum metric_id id, enum side side);

/* What brings a cell's numerator or denominator to base units. */
double naming_scale(const struct plan *plan, enum metric_id id, enum side side);

static inline bool naming_is_gauge(const struct metric *metric)
{
	return !combine_adds(metric->combine);
}

#endif
