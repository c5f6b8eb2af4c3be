/* Formulas. Whatever parses can be worked out, and prints as text with the same value. */
#include <errno.h>
#include <math.h>

#include "fuzz/fuzz.h"

static const char *const names[] = { "a", "b", "seconds" };
static const double values[] = { 6, 0, 1e9 };

static int look_up(void *context, const char *name, struct expression *meaning, struct pcmtop_error *error)
{
	(void)context;
	for (int slot = 0; slot < ARRAY_SIZE(names); slot++)
		if (strcmp(names[slot], name) == 0) {
			expression_of_value(meaning, slot, 1);
			return 0;
		}
	return error_set(error, ENOENT, "there is no %s", name);
}

static void check(struct formula *formula)
{
	double value = expression_value(&formula->sides[SIDE_NUMERATOR], values);
	struct buffer printed = { 0 };
	struct pcmtop_error error;
	struct expression again;

	formula_finish(formula);
	REQUIRE((formula->terms & ~formula->uses) == 0);
	expression_print(&printed, &formula->sides[SIDE_NUMERATOR], names);
	/* A factor in front of a name takes a step or a bracket more, until the two are folded again. */
	if (expression_parse(&again, buffer_string(&printed), look_up, NULL, &error))
		REQUIRE(strstr(error.cause, "too long") || strstr(error.cause, "too deep"));
	else
		REQUIRE(isnan(value) || expression_value(&again, values) == value);
	buffer_free(&printed);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
	char *text = fuzz_text(data, size);
	char name[EXPRESSION_NAME_SIZE];
	struct formula formula = { 0 };
	struct pcmtop_error error;

	if (expression_next_name(text, name))
		REQUIRE(name[0] && strstr(text, name));
	if (expression_parse(&formula.sides[SIDE_NUMERATOR], text, look_up, NULL, &error))
		fuzz_check_error(&error);
	else
		check(&formula);
	free(text);
	return 0;
}
