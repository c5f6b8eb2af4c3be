/* Works out one formula. */
#ifndef PCMTOP_MODEL_FORMULA_H
#define PCMTOP_MODEL_FORMULA_H

#include "model/cell.h"
#include "model/plan.h"

#define FORMULA_VALUES (SLOT_MISS_CYCLES + 1)

/* `values` has each event's count in its slot, the seconds that they stand for in SLOT_SECONDS, and
 * SLOT_MISS_CYCLES. */
static inline struct pair formula_apply(const struct formula *formula, const double values[FORMULA_VALUES])
{
	double sums[PART_COUNT] = { 0 };
	bool weighted = false;

	for (const struct operand *operand = formula->operands;
	     operand < formula->operands + formula->n_operands; operand++) {
		double factor = operand->factor;

		if (operand->per_miss && values[SLOT_MISS_CYCLES] > 0)
			factor = values[SLOT_MISS_CYCLES];
		sums[operand->part] += factor * values[operand->slot];
		weighted |= operand->part > PART_BOTTOM;
	}
	if (weighted) {
		double weight = sums[PART_OVER] > 0 ? sums[PART_TIMES] / sums[PART_OVER] : 0;

		if (formula->flags & RECIPE_CAPPED && weight > 1)
			weight = 1;
		sums[PART_TOP] = sums[PART_TOP] * weight + sums[PART_PLUS];
	}
	return (struct pair){ sums[PART_TOP], sums[PART_BOTTOM] };
}

#endif
