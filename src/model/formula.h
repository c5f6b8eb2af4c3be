/* A recipe, made concrete for one event group of one machine. */
#ifndef PCMTOP_MODEL_FORMULA_H
#define PCMTOP_MODEL_FORMULA_H

#include "model/cell.h"
#include "model/expression.h"

/* A formula's values are those of its group's events, by their position, and then these two. */
#define GROUP_EVENT_LIMIT 16
#define SLOT_SECONDS GROUP_EVENT_LIMIT /* the length of the interval */
#define SLOT_MISS_CYCLES (SLOT_SECONDS + 1) /* the measured latency of a miss; 0 if there is none */
#define FORMULA_VALUES (SLOT_MISS_CYCLES + 1)

struct formula {
	enum metric_id metric;
	unsigned flags; /* enum recipe_flag */
	int place_step; /* added to the group's place, where one PMU counts several parts of a socket */

	/* Sets of slots, from formula_finish */
	unsigned uses;
	unsigned terms; /* the events that the numerator is a sum of, as opposed to those that weigh them */
	unsigned adds; /* those of the terms that are added, and not taken away */

	struct expression sides[SIDE_COUNT]; /* a rate has no denominator */
	char text[512]; /* for people, in the vendor's event names */
	char caveat[128];
};

/* Once its slots are those of a group. */
void formula_finish(struct formula *formula);

static inline struct pair formula_apply(const struct formula *formula, const double values[FORMULA_VALUES])
{
	return (struct pair){ .numerator = expression_value(&formula->sides[SIDE_NUMERATOR], values),
			      .denominator = expression_value(&formula->sides[SIDE_DENOMINATOR], values) };
}

#endif
