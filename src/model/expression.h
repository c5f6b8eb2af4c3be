/*
 * Arithmetic as text, compiled once so that working it out allocates nothing.
 *
 *   sum     = product, then any number of "+" or "-" and a product
 *   product = factor, then any number of "*" or "/" and a factor
 *   factor  = number | name | "-" factor | "(" sum ")" | function "(" sum "," sum ")"
 *
 * The functions are min, max and either, which is its first argument if that is above 0, and else its second.
 * A division by 0 gives 0: it shares out nothing among no events.
 */
#ifndef PCMTOP_MODEL_EXPRESSION_H
#define PCMTOP_MODEL_EXPRESSION_H

#include "base/buffer.h"

#define STEP_LIMIT 64
#define EXPRESSION_NAME_SIZE 48
#define NESTING_LIMIT 32

/* The first two push onto a stack. The others replace its top two by one. */
enum operation {
	PUSH_NUMBER,
	PUSH_VALUE, /* the number times the value in a slot */
	ADD,
	SUBTRACT,
	MULTIPLY,
	DIVIDE,
	LESSER,
	GREATER,
	EITHER,
};

struct step {
	enum operation operation;
	int slot;
	double number;
};

/* In postfix order. With no steps it is 0. */
struct expression {
	int n_steps;
	struct step steps[STEP_LIMIT];
};

/* Sets what a name stands for. Returns 0, or -1 with an error. */
typedef int expression_lookup(void *context, const char *name, struct expression *meaning,
			      struct pcmtop_error *error);

/* An error says at which character, from 1, the mistake is. It keeps the code of a lookup's error. */
int expression_parse(struct expression *expression, const char *text, expression_lookup *lookup,
		     void *context, struct pcmtop_error *error);

/* Text that parses to the same steps, if each of `names` stands for the value in that slot. */
void expression_print(struct buffer *out, const struct expression *expression, const char *const *names);

/* The first name in the text that is no function's, or NULL. `name` gets it, and the result is its start. */
const char *expression_next_name(const char *text, char name[EXPRESSION_NAME_SIZE]);

static inline void expression_of_number(struct expression *expression, double number)
{
	expression->n_steps = 1;
	expression->steps[0] = (struct step){ .operation = PUSH_NUMBER, .number = number };
}

static inline void expression_of_value(struct expression *expression, int slot, double factor)
{
	expression->n_steps = 1;
	expression->steps[0] = (struct step){ .operation = PUSH_VALUE, .slot = slot, .number = factor };
}

static inline double operation_apply(enum operation operation, double left, double right)
{
	switch (operation) {
	case ADD:
		return left + right;
	case SUBTRACT:
		return left - right;
	case MULTIPLY:
		return left * right;
	case DIVIDE:
		return right == 0 ? 0 : left / right;
	case LESSER:
		return left < right ? left : right;
	case GREATER:
		return left > right ? left : right;
	default:
		return left > 0 ? left : right;
	}
}

/* `values` has an entry for each slot that the expression uses. */
double expression_run(const struct expression *expression, const double *values);

static inline double expression_value(const struct expression *expression, const double *values)
{
	const struct step *first = expression->steps;

	/* Most are one count. */
	if (expression->n_steps == 1 && first->operation == PUSH_VALUE)
		return first->number * values[first->slot];
	return expression->n_steps ? expression_run(expression, values) : 0;
}

#endif
