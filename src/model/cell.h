/*
 * From counts to a figure: subtract, scale, sum, and only then divide. A tally is the state after "sum", and
 * a cell the result. Whatever is added up, be it CPUs, tasks or samples, it is divided here.
 */
#ifndef PCMTOP_MODEL_CELL_H
#define PCMTOP_MODEL_CELL_H

#include <math.h>
#include <stdint.h>

#include "model/metric.h"
#include "model/reason.h"

#define WHOLE 65536U /* one part, counted throughout */

/* Recordings hold the numbers of the first three. */
enum mark {
	MARK_ESTIMATED = 1 << 0, /* modelled, at least in part */
	MARK_SCALED = 1 << 1, /* counted for part of the interval */
	MARK_PARTIAL = 1 << 2, /* a total that lacks one of its parts */
	MARK_OFFERED = 1 << 3, /* only from sheet_offers */
};

struct pair {
	double numerator, denominator;
};

struct tally {
	double numerator, denominator;
	uint64_t counted; /* in 1/WHOLE of a part */
	uint32_t parts; /* that should have been counted */
	uint8_t marks;
	uint8_t reason; /* enum reason: why some part was not */
};

struct cell {
	double value; /* finite, and within the range of its unit */
	/* value = numerator / denominator, before clamping. For a rate they are an amount and seconds. */
	double numerator, denominator;
	float coverage; /* the share of the interval and of the parts that was counted */
	uint8_t marks;
	uint8_t missing; /* enum reason. Unless it is REASON_NONE, the rest is zero. */
};

/* Forgets what has been added. */
static inline void tally_void(struct tally *tally, enum reason reason)
{
	*tally = (struct tally){ .parts = tally->parts, .reason = (uint8_t)reason };
}

/* Adds a part that was not counted. */
static inline void tally_lack(struct tally *tally, enum reason reason)
{
	tally->parts++;
	tally->reason = (uint8_t)reason;
}

static inline bool tally_outdoes(const struct tally *part, const struct tally *total, enum combine combine)
{
	if (!part->counted)
		return false;
	if (!total->counted)
		return true;
	return (part->numerator > total->numerator) == (combine == COMBINE_HIGHEST);
}

static inline void tally_add(struct tally *total, const struct tally *part, enum combine combine)
{
	if (combine_adds(combine)) {
		total->numerator += part->numerator;
		total->denominator += part->denominator;
	} else if (tally_outdoes(part, total, combine)) {
		total->numerator = part->numerator;
	}
	total->counted += part->counted;
	total->parts += part->parts;
	total->marks |= part->marks;
	if (part->parts && part->reason)
		total->reason = part->reason;
}

static inline struct cell cell_missing(enum reason reason)
{
	return (struct cell){ .missing = (uint8_t)reason };
}

/* `seconds` is the denominator of a rate. */
static inline struct cell tally_divide(const struct tally *tally, const struct metric *metric, double seconds)
{
	const struct unit_type *unit = &unit_types[metric->unit];
	struct cell cell = {
		.numerator = tally->numerator,
		.denominator = tally->denominator,
		.coverage = 1,
		.marks = tally->marks & (MARK_ESTIMATED | MARK_SCALED),
	};

	if (!tally->counted)
		return cell_missing(tally->reason);
	if (metric->combine == COMBINE_RATE)
		cell.denominator = seconds;
	else if (metric->combine != COMBINE_RATIO)
		cell.denominator = 1;
	if (!(cell.denominator > 0))
		return cell_missing(REASON_IDLE);
	cell.value = cell.numerator / cell.denominator;
	if (!isfinite(cell.value))
		return cell_missing(REASON_IMPLAUSIBLE);
	/* Events of one group are not read in the same instant, and some overlap a little. */
	if (signbit(cell.value) && !unit->may_be_negative)
		cell.value = 0;
	if (cell.value > 1 && unit->at_most_one)
		cell.value = 1;
	if (tally->counted < (uint64_t)tally->parts * WHOLE)
		cell.coverage = (float)(int64_t)tally->counted / (float)((int64_t)tally->parts * WHOLE);
	if (tally->reason)
		cell.marks |= MARK_PARTIAL;
	return cell;
}

/* For printing in four digits: a value that is marked never has its coverage rounded up to 1. */
static inline double cell_marked_coverage(const struct cell *cell)
{
	if (cell->marks & (MARK_SCALED | MARK_PARTIAL) && cell->coverage > 0.9999F)
		return 0.9999;
	return cell->coverage;
}

#endif
