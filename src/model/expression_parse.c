/* From text to steps, by recursive descent. What has only numbers in it is worked out on the way. */
#include <errno.h>
#include <math.h>
#include <string.h>

#include "base/array.h"
#include "base/text.h"
#include "model/expression.h"

#define SPACES " \t\r\n"
#define DIGITS "0123456789"
#define LETTERS "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ_"

static const struct {
	const char *name;
	enum operation operation;
} functions[] = {
	{ .name = "min", .operation = LESSER },
	{ .name = "max", .operation = GREATER },
	{ .name = "either", .operation = EITHER },
};

struct parser {
	const char *text, *at;
	struct expression *out;
	expression_lookup *lookup;
	void *context;
	struct pcmtop_error *error;
	int depth;
};

static bool is_one_of(char character, const char *set)
{
	return character && strchr(set, character);
}

static size_t name_length(const char *text)
{
	return is_one_of(*text, LETTERS) ? strspn(text, LETTERS DIGITS) : 0;
}

/* An index in `functions`, or -1. */
static int find_function(const char *name)
{
	for (int i = 0; i < ARRAY_SIZE(functions); i++)
		if (strcmp(functions[i].name, name) == 0)
			return i;
	return -1;
}

const char *expression_next_name(const char *text, char name[EXPRESSION_NAME_SIZE])
{
	while (*text) {
		size_t length = name_length(text);

		if (length) {
			text_copy(name, length < EXPRESSION_NAME_SIZE ? length + 1 : EXPRESSION_NAME_SIZE,
				  text);
			if (find_function(name) < 0)
				return text;
		} else if (is_one_of(*text, DIGITS)) {
			length = strspn(text, DIGITS ".eE");
		} else {
			length = 1;
		}
		text += length;
	}
	return NULL;
}

static int fail(const struct parser *parser, int code, const char *complaint)
{
	return error_set(parser->error, code, "at character %d: %s", (int)(parser->at - parser->text) + 1,
			 complaint);
}

/* The next character that is no space. It is not taken. */
static char peek(struct parser *parser)
{
	parser->at += strspn(parser->at, SPACES);
	return *parser->at;
}

static int expect(struct parser *parser, char wanted, const char *complaint)
{
	if (peek(parser) != wanted)
		return fail(parser, EINVAL, complaint);
	parser->at++;
	return 0;
}

static int push(struct parser *parser, struct step step)
{
	if (parser->out->n_steps == STEP_LIMIT)
		return fail(parser, EINVAL, "the formula is too long");
	if (!isfinite(step.number))
		return fail(parser, EINVAL, "a number is too large");
	parser->out->steps[parser->out->n_steps++] = step;
	return 0;
}

/* Whether one step can do the work of the two and the operation. If so, it is put in `folded`. */
static bool fold(const struct step *left, const struct step *right, enum operation operation,
		 struct step *folded)
{
	bool scales = operation == MULTIPLY || operation == DIVIDE;
	bool takes_number = left->operation == PUSH_NUMBER || (left->operation == PUSH_VALUE && scales);

	if (takes_number && right->operation == PUSH_NUMBER)
		*folded = *left;
	else if (left->operation == PUSH_NUMBER && right->operation == PUSH_VALUE && operation == MULTIPLY)
		*folded = *right;
	else
		return false;
	folded->number = operation_apply(operation, left->number, right->number);
	return true;
}

/* Both operands have been parsed. */
static int combine(struct parser *parser, enum operation operation)
{
	const struct step *end = parser->out->steps + parser->out->n_steps;
	struct step folded;

	if (!fold(end - 2, end - 1, operation, &folded))
		return push(parser, (struct step){ .operation = operation });
	parser->out->n_steps -= 2;
	return push(parser, folded);
}

static int parse_number(struct parser *parser)
{
	char *end;
	double number = text_to_double(parser->at, &end);

	/* strtod would also take hex. */
	if (end == parser->at || strspn(parser->at, DIGITS ".eE+-") < (size_t)(end - parser->at))
		return fail(parser, EINVAL, "this is not a decimal number");
	if (push(parser, (struct step){ .operation = PUSH_NUMBER, .number = number }))
		return -1;
	parser->at = end;
	return 0;
}

static int push_meaning(struct parser *parser, const char *name)
{
	struct pcmtop_error inner = { 0 };
	struct expression meaning;

	if (parser->lookup(parser->context, name, &meaning, &inner))
		return fail(parser, inner.code, inner.cause);
	FOR_EACH_IN(step, &meaning.steps[0], meaning.n_steps)
		if (push(parser, *step))
			return -1;
	parser->at += strlen(name);
	return 0;
}

/* NESTING_LIMIT bounds the recursion. */
/* NOLINTBEGIN(misc-no-recursion) */
static int parse_sum(struct parser *parser);

static int parse_arguments(struct parser *parser, enum operation operation)
{
	if (expect(parser, '(', "a function's name needs a '(' after it") || parse_sum(parser))
		return -1;
	if (expect(parser, ',', "a function takes two arguments, with a ',' between them") ||
	    parse_sum(parser))
		return -1;
	if (expect(parser, ')', "a ')' is missing"))
		return -1;
	return combine(parser, operation);
}

static int parse_name(struct parser *parser)
{
	size_t length = name_length(parser->at);
	char name[EXPRESSION_NAME_SIZE];
	int function;

	if (length >= sizeof name)
		return fail(parser, EINVAL, "the name is too long");
	text_copy(name, length + 1, parser->at);
	function = find_function(name);
	if (function < 0)
		return push_meaning(parser, name);
	parser->at += length;
	return parse_arguments(parser, functions[function].operation);
}

static int parse_factor(struct parser *parser);

static int parse_negation(struct parser *parser)
{
	parser->at++;
	if (push(parser, (struct step){ .operation = PUSH_NUMBER, .number = -1 }) || parse_factor(parser))
		return -1;
	return combine(parser, MULTIPLY);
}

static int parse_brackets(struct parser *parser)
{
	parser->at++;
	if (parse_sum(parser))
		return -1;
	return expect(parser, ')', "a ')' is missing");
}

static int parse_factor(struct parser *parser)
{
	char next = peek(parser);
	int result;

	if (parser->depth == NESTING_LIMIT)
		return fail(parser, EINVAL, "the brackets go too deep");
	parser->depth++;
	if (next == '-')
		result = parse_negation(parser);
	else if (next == '(')
		result = parse_brackets(parser);
	else if (is_one_of(next, DIGITS "."))
		result = parse_number(parser);
	else if (is_one_of(next, LETTERS))
		result = parse_name(parser);
	else
		result = fail(parser, EINVAL, "a number, a name or a '(' is missing");
	parser->depth--;
	return result;
}

static int parse_product(struct parser *parser)
{
	if (parse_factor(parser))
		return -1;
	while (is_one_of(peek(parser), "*/")) {
		enum operation operation = *parser->at == '*' ? MULTIPLY : DIVIDE;

		parser->at++;
		if (parse_factor(parser) || combine(parser, operation))
			return -1;
	}
	return 0;
}

static int parse_sum(struct parser *parser)
{
	if (parse_product(parser))
		return -1;
	while (is_one_of(peek(parser), "+-")) {
		enum operation operation = *parser->at == '+' ? ADD : SUBTRACT;

		parser->at++;
		if (parse_product(parser) || combine(parser, operation))
			return -1;
	}
	return 0;
}
/* NOLINTEND(misc-no-recursion) */

int expression_parse(struct expression *expression, const char *text, expression_lookup *lookup,
		     void *context, struct pcmtop_error *error)
{
	struct parser parser = { .text = text,
				 .at = text,
				 .out = expression,
				 .lookup = lookup,
				 .context = context,
				 .error = error };

	memset(expression, 0, sizeof *expression);
	if (parse_sum(&parser))
		return -1;
	if (peek(&parser))
		return fail(&parser, EINVAL, "an operator is missing");
	memset(expression->steps + expression->n_steps, 0,
	       (size_t)(STEP_LIMIT - expression->n_steps) * sizeof *expression->steps);
	return 0;
}
