#include "model/formula.h"

#include "base/array.h"

/* The events that a part of an expression grows with, and those that it shrinks with. */
struct signs {
	unsigned plus, minus;
};

static struct signs signs_of_value(const struct step *step)
{
	unsigned slot =
		step->operation == PUSH_VALUE && step->slot < GROUP_EVENT_LIMIT ? 1U << step->slot : 0;

	return step->number < 0 ? (struct signs){ .minus = slot } : (struct signs){ .plus = slot };
}

/* In a product or a quotient the first events are the amount, and the others only weigh it. */
static struct signs combine(enum operation operation, struct signs left, struct signs right)
{
	if (operation == MULTIPLY)
		return left.plus | left.minus ? left : right;
	if (operation == DIVIDE)
		return left;
	if (operation == SUBTRACT)
		return (struct signs){ .plus = left.plus | right.minus, .minus = left.minus | right.plus };
	return (struct signs){ .plus = left.plus | right.plus, .minus = left.minus | right.minus };
}

static struct signs signs_of(const struct expression *expression)
{
	struct signs stack[STEP_LIMIT] = { 0 };
	int depth = 0;

	FOR_EACH_IN(step, &expression->steps[0], expression->n_steps) {
		if (step->operation == PUSH_NUMBER || step->operation == PUSH_VALUE) {
			stack[depth++] = signs_of_value(step);
		} else if (depth > 1) {
			depth--;
			stack[depth - 1] = combine(step->operation, stack[depth - 1], stack[depth]);
		}
	}
	return stack[0];
}

void formula_finish(struct formula *formula)
{
	struct signs signs = signs_of(&formula->sides[SIDE_NUMERATOR]);

	formula->adds = signs.plus;
	formula->terms = signs.plus | signs.minus;
	formula->uses = 0;
	for (enum side side = 0; side < SIDE_COUNT; side++)
		FOR_EACH_IN(step, &formula->sides[side].steps[0], formula->sides[side].n_steps)
			if (step->operation == PUSH_VALUE)
				formula->uses |= 1U << step->slot;
}
