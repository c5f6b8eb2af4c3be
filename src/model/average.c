#include "model/average.h"

void average_add(struct average *average, const struct metric *metric, const struct cell *cell,
		 double seconds)
{
	double weight = metric->combine == COMBINE_RATIO ? cell->denominator : seconds;
	struct tally *sum = &average->sum;

	if (cell->missing) {
		if (!average->first_reason)
			average->first_reason = cell->missing;
		/* An idle sample has no weight, so nothing is lost with it. */
		if (cell->missing != REASON_IDLE)
			sum->reason = cell->missing;
		return;
	}
	if (!sum->counted || cell->value > average->highest.value)
		average->highest = *cell;
	/* By way of the value, which is clamped: a bare numerator can be a little below zero. */
	sum->numerator += cell->value * weight;
	sum->denominator += weight;
	sum->counted = WHOLE;
	sum->parts = 1;
	sum->marks |= cell->marks;
}

struct cell average_mean(const struct average *average, const struct metric *metric)
{
	const struct metric weighted = { .unit = metric->unit, .combine = COMBINE_RATIO };
	struct cell mean;

	if (!average->sum.counted || !(average->sum.denominator > 0))
		return average_highest(average);
	mean = tally_divide(&average->sum, &weighted, 0);
	mean.marks |= average->sum.marks & MARK_PARTIAL;
	return mean;
}

struct cell average_highest(const struct average *average)
{
	return average->sum.counted ? average->highest : cell_missing(average->first_reason);
}
