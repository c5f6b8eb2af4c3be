/* The language of formulas. */
#include <errno.h>

#include "model/formula.h"
#include "support/testing.h"

static const char *const names[] = { "a", "b", "zero" };
static const double values[] = { 6, 4, 0 };
static struct pcmtop_error error;

static int look_up(void *context, const char *name, struct expression *meaning, struct pcmtop_error *report)
{
	(void)context;
	for (int slot = 0; slot < 3; slot++)
		if (strcmp(names[slot], name) == 0) {
			expression_of_value(meaning, slot, 1);
			return 0;
		}
	return error_set(report, ENOENT, "there is no %s", name);
}

static struct expression parsed(const char *text)
{
	struct expression expression;

	if (expression_parse(&expression, text, look_up, NULL, &error))
		fail_msg("'%s' is wrong %s", text, error.cause);
	return expression;
}

static double value_of(const char *text)
{
	struct expression expression = parsed(text);

	return expression_value(&expression, values);
}

static const char *complaint_about(const char *text)
{
	struct expression expression;

	assert_int_equal(expression_parse(&expression, text, look_up, NULL, &error), -1);
	return error.cause;
}

TEST(products_bind_tighter_than_sums_and_both_go_from_the_left)
{
	assert_near(value_of("a + b * 2"), 14);
	assert_near(value_of("(a + b) * 2"), 20);
	assert_near(value_of("a - b - 1"), 1);
	assert_near(value_of("a / b / 2"), 0.75);
	assert_near(value_of("12 / a * b"), 8);
	assert_near(value_of("-a - -b"), -2);
	assert_near(value_of(" \ta*1e-1+.5\r\n"), 1.1);
}

TEST(functions_take_two_arguments)
{
	assert_near(value_of("min(a, b)"), 4);
	assert_near(value_of("max(a, b + 3)"), 7);
	assert_near(value_of("either(a, b)"), 6);
	assert_near(value_of("either(zero, b)"), 4);
}

TEST(nothing_is_shared_out_among_no_events)
{
	assert_near(value_of("a * min(1, b / zero)"), 0);
}

TEST(a_mistake_is_named_with_its_position)
{
	assert_string_equal(complaint_about("a + "), "at character 5: a number, a name or a '(' is missing");
	assert_string_equal(complaint_about("a b"), "at character 3: an operator is missing");
	assert_string_equal(complaint_about("2 * (a"), "at character 7: a ')' is missing");
	assert_string_equal(complaint_about("a + c"), "at character 5: there is no c");
	assert_int_equal(error.code, ENOENT);
	assert_contains(complaint_about("min(a)"), "character 6: a function takes two");
	assert_contains(complaint_about("0x10"), "not a decimal number");
	assert_contains(complaint_about("1e300 * 1e300"), "too large");
}

TEST(what_is_too_long_or_too_deep_is_refused)
{
	struct buffer text = { 0 };

	buffer_repeat(&text, '(', 100000);
	assert_contains(complaint_about(buffer_string(&text)), "too deep");
	text.length = 0;
	for (int i = 0; i < STEP_LIMIT; i++)
		buffer_text(&text, "a + ");
	assert_contains(complaint_about(buffer_string(&text)), "too long");
	buffer_free(&text);
}

TEST(the_events_that_weigh_an_amount_are_not_its_terms)
{
	struct formula formula = { .sides = { parsed("a * min(1, zero / a) - b"), parsed("zero") } };

	formula_finish(&formula);
	assert_int_equal(formula.uses, 7);
	assert_int_equal(formula.terms, 3);
	assert_int_equal(formula.adds, 1);
}

/* Writes a random formula with all its brackets, and returns its value. */
/* NOLINTNEXTLINE(misc-no-recursion) */
static double write_random(struct buffer *text, uint64_t *seed, int depth)
{
	static const char *const between[] = { " + ", " - ", " * ", ", " };
	int choice = (int)random_below(seed, depth ? 6 : 2);
	int leaf = (int)random_below(seed, 3);
	double left, right;

	if (choice == 0) {
		buffer_text(text, names[leaf]);
		return values[leaf];
	}
	if (choice == 1) {
		buffer_printf(text, "%d", 2 * leaf - 1);
		return 2 * leaf - 1;
	}
	buffer_text(text, choice == 5 ? "min(" : "(");
	left = write_random(text, seed, depth - 1);
	buffer_text(text, between[choice - 2]);
	right = write_random(text, seed, depth - 1);
	buffer_char(text, ')');
	return (double[]){ left + right, left - right, left * right, fmin(left, right) }[choice - 2];
}

TEST(any_formula_has_its_value_and_prints_as_text_that_gives_the_same_steps)
{
	struct buffer text = { 0 };
	uint64_t seed = 1;

	for (int round = 0; round < 5000; round++) {
		struct expression first, second;
		double wanted;

		text.length = 0;
		wanted = write_random(&text, &seed, 4);
		first = parsed(buffer_string(&text));
		assert_near(expression_value(&first, values), wanted);
		text.length = 0;
		expression_print(&text, &first, names);
		second = parsed(buffer_string(&text));
		assert_memory_equal(&first, &second, sizeof first);
	}
	buffer_free(&text);
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(products_bind_tighter_than_sums_and_both_go_from_the_left),
		cmocka_unit_test(functions_take_two_arguments),
		cmocka_unit_test(nothing_is_shared_out_among_no_events),
		cmocka_unit_test(a_mistake_is_named_with_its_position),
		cmocka_unit_test(what_is_too_long_or_too_deep_is_refused),
		cmocka_unit_test(the_events_that_weigh_an_amount_are_not_its_terms),
		cmocka_unit_test(any_formula_has_its_value_and_prints_as_text_that_gives_the_same_steps),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
