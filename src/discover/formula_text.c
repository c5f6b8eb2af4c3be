#include "discover/formula_text.h"

#include <string.h>

#include "model/expression.h"

#define ADDING "+-"
#define ANY_OPERATOR "+-*/"

struct writer {
	struct buffer *out;
	const struct event *const *lists;
	int width;
};

/* The tables have no definition that needs itself. */
/* NOLINTBEGIN(misc-no-recursion) */

/* Whether one of the operators stands outside all brackets, once the text is written out. */
static bool has_bare(const struct writer *writer, const char *text, const char *operators)
{
	const struct event *whole = event_find(writer->lists, text);
	int depth = 0;

	if (whole && whole->formula)
		return has_bare(writer, whole->formula, operators);
	for (const char *at = text; *at; at++) {
		depth += (*at == '(') - (*at == ')');
		/* The tables put spaces round an operator, and none round an exponent's sign. */
		if (depth == 0 && at[1] == ' ' && strchr(operators, *at))
			return true;
	}
	return false;
}

static void write_out(const struct writer *writer, const char *text);

static void write_operand(const struct writer *writer, const char *text, const char *weaker_operators)
{
	bool brackets = has_bare(writer, text, weaker_operators);

	buffer_text(writer->out, brackets ? "(" : "");
	write_out(writer, text);
	buffer_text(writer->out, brackets ? ")" : "");
}

/* The operators that would bind less tightly than those next to a name, which is `length` long. */
static const char *weaker_around(const char *text, const char *name, size_t length)
{
	char before = name - text >= 2 ? name[-2] : ' ';
	char after = name[length] == ' ' ? name[length + 1] : ' ';

	if (before == '/')
		return ANY_OPERATOR;
	if (before == '*' || before == '-' || after == '*' || after == '/')
		return ADDING;
	return "";
}

static void write_name(const struct writer *writer, const char *name, const char *weaker_operators)
{
	const struct event *event = event_find(writer->lists, name);

	if (strcmp(name, "width") == 0)
		buffer_printf(writer->out, "%d", writer->width);
	else if (!event)
		buffer_text(writer->out, name);
	else if (event->formula)
		write_operand(writer, event->formula, weaker_operators);
	else
		buffer_printf(writer->out, "%s%s", event->name, event->in_ticks ? " in seconds" : "");
}

static void write_out(const struct writer *writer, const char *text)
{
	char name[EXPRESSION_NAME_SIZE];
	const char *rest = text;

	for (const char *at = expression_next_name(rest, name); at; at = expression_next_name(rest, name)) {
		buffer_bytes(writer->out, rest, (size_t)(at - rest));
		write_name(writer, name, weaker_around(text, at, strlen(name)));
		rest = at + strlen(name);
	}
	buffer_text(writer->out, rest);
}
/* NOLINTEND(misc-no-recursion) */

void formula_text(struct buffer *text, const struct recipe *recipe,
		  const struct event *const lists[EVENT_LISTS], int width)
{
	const struct writer writer = { .out = text, .lists = lists, .width = width };
	enum combine combine = metrics[recipe_metric(recipe)].combine;

	write_operand(&writer, recipe->numerator, combine_adds(combine) ? ADDING : "");
	if (recipe->denominator) {
		buffer_text(text, " / ");
		write_operand(&writer, recipe->denominator, ANY_OPERATOR);
	}
	if (combine == COMBINE_RATE)
		buffer_text(text, " / seconds");
	if (recipe->flags & RECIPE_UNCORE_CLOCKS)
		buffer_text(text, " / uncore_ghz");
	if (recipe->flags & RECIPE_CORE_CLOCKS)
		buffer_text(text, " / active_ghz");
}
