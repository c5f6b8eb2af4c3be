/* Working out an expression, and writing it as text. */
#include "model/expression.h"

#include <stdio.h>
#include <string.h>

double expression_run(const struct expression *expression, const double *values)
{
	double below[STEP_LIMIT];
	double top = 0;
	int depth = 0;

	for (const struct step *step = expression->steps; step < expression->steps + expression->n_steps;
	     step++) {
		if (step->operation == PUSH_NUMBER || step->operation == PUSH_VALUE) {
			below[depth++] = top;
			top = step->operation == PUSH_NUMBER ? step->number :
							       step->number * values[step->slot];
		} else if (depth) {
			top = operation_apply(step->operation, below[--depth], top);
		}
	}
	return top;
}

enum binding {
	AS_SUM,
	AS_PRODUCT,
	AS_FACTOR
};

static const struct {
	const char *before, *between, *after;
	enum binding binding;
} notations[] = {
	[ADD] = { .before = "", .between = " + ", .after = "", .binding = AS_SUM },
	[SUBTRACT] = { .before = "", .between = " - ", .after = "", .binding = AS_SUM },
	[MULTIPLY] = { .before = "", .between = " * ", .after = "", .binding = AS_PRODUCT },
	[DIVIDE] = { .before = "", .between = " / ", .after = "", .binding = AS_PRODUCT },
	[LESSER] = { .before = "min(", .between = ", ", .after = ")", .binding = AS_FACTOR },
	[GREATER] = { .before = "max(", .between = ", ", .after = ")", .binding = AS_FACTOR },
	[EITHER] = { .before = "either(", .between = ", ", .after = ")", .binding = AS_FACTOR },
};

static bool pushes(const struct step *step)
{
	return step->operation == PUSH_NUMBER || step->operation == PUSH_VALUE;
}

/* The last step of the left operand of the operation at `step`. */
static const struct step *left_of(const struct step *step)
{
	int needed = 1;

	while (needed) {
		step--;
		needed += pushes(step) ? -1 : 1;
	}
	return step - 1;
}

/* Enough digits to read back the same, and a decimal point in every locale. */
static void print_number(struct buffer *out, double number)
{
	char text[NUMBER_SIZE];
	char *comma;

	snprintf(text, sizeof text, "%.17g", number);
	comma = strchr(text, ',');
	if (comma)
		*comma = '.';
	buffer_text(out, text);
}

static enum binding binding_of(const struct step *step)
{
	if (step->operation == PUSH_VALUE && step->number != 1)
		return AS_PRODUCT;
	return pushes(step) ? AS_FACTOR : notations[step->operation].binding;
}

/* It goes no deeper than there are steps. */
/* NOLINTNEXTLINE(misc-no-recursion) */
static void print_step(struct buffer *out, const struct step *step, enum binding least,
		       const char *const *names)
{
	enum binding binding = binding_of(step);

	if (binding < least)
		buffer_char(out, '(');
	if (step->operation == PUSH_NUMBER) {
		print_number(out, step->number);
	} else if (step->operation == PUSH_VALUE) {
		if (step->number != 1) {
			print_number(out, step->number);
			buffer_text(out, " * ");
		}
		buffer_text(out, names[step->slot]);
	} else {
		bool is_function = binding == AS_FACTOR;

		buffer_text(out, notations[step->operation].before);
		print_step(out, left_of(step), is_function ? AS_SUM : binding, names);
		buffer_text(out, notations[step->operation].between);
		print_step(out, step - 1, is_function ? AS_SUM : binding + 1, names);
		buffer_text(out, notations[step->operation].after);
	}
	if (binding < least)
		buffer_char(out, ')');
}

void expression_print(struct buffer *out, const struct expression *expression, const char *const *names)
{
	if (expression->n_steps)
		print_step(out, &expression->steps[expression->n_steps - 1], AS_SUM, names);
}
