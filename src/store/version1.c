#include "store/version1.h"

#include <json-c/json.h>
#include <limits.h>
#include <math.h>
#include <string.h>

#include "base/array.h"

#define NANOSECOND 1e-9

/* NULL unless `holder` is an object with such a member of that type. */
static struct json_object *member(struct json_object *holder, const char *key, enum json_type type)
{
	struct json_object *found = NULL;

	if (!json_object_is_type(holder, json_type_object) || !json_object_object_get_ex(holder, key, &found))
		return NULL;
	return json_object_is_type(found, type) ? found : NULL;
}

/* It had two kinds of part, each with a list of its own. */
static void upgrade_parts(struct json_object *plan)
{
	static const enum scope scopes[] = { SCOPE_CHANNEL, SCOPE_LINK };
	struct json_object *parts = json_object_new_array();

	if (!parts || json_object_object_add(plan, "parts", parts))
		return;
	for (int i = 0; i < ARRAY_SIZE(scopes); i++) {
		const struct scope_type *type = &scope_types[scopes[i]];
		struct json_object *entry = json_object_new_object();

		if (!entry || json_object_array_add(parts, entry))
			return;
		json_object_object_add(entry, "key", json_object_new_string(type->key));
		json_object_object_add(entry, "places",
				       json_object_get(member(plan, type->list, json_type_array)));
	}
}

/* Anything but a list has no items. */
static size_t count_of(struct json_object *list)
{
	return list ? json_object_array_length(list) : 0;
}

static void write_term(struct buffer *text, struct json_object *term)
{
	struct json_object *event = member(term, "event", json_type_int);
	struct json_object *factor = json_object_object_get(term, "factor");
	int slot = event ? json_object_get_int(event) : INT_MAX;

	buffer_text(text, json_object_to_json_string(factor));
	if (slot == -1)
		buffer_text(text, " * seconds");
	else
		buffer_printf(text, " * e%d", slot);
}

/* The sum of the terms of one part, in brackets. Returns how many there are. */
static int write_part(struct buffer *text, struct json_object *terms, const char *part)
{
	int count = 0;

	buffer_char(text, '(');
	for (size_t i = 0; i < count_of(terms); i++) {
		struct json_object *term = json_object_array_get_idx(terms, i);
		struct json_object *own_part = member(term, "part", json_type_string);

		if (!own_part || strcmp(json_object_get_string(own_part), part) != 0)
			continue;
		buffer_text(text, count ? " + " : "");
		write_term(text, term);
		count++;
	}
	buffer_text(text, count ? ")" : "0)");
	return count;
}

/* The numerator was `top`; or, with any of the other three, top * (times / over) + plus. */
static void write_numerator(struct buffer *text, struct json_object *terms, bool capped)
{
	size_t plain_length;
	int others = 0;

	write_part(text, terms, "top");
	plain_length = text->length;
	buffer_text(text, capped ? " * min(1, " : " * (");
	others += write_part(text, terms, "times");
	buffer_text(text, " / ");
	others += write_part(text, terms, "over");
	buffer_text(text, ") + ");
	others += write_part(text, terms, "plus");
	if (!others)
		text->length = plain_length;
}

/* "capped" is now said in the numerator. */
static bool upgrade_flags(struct json_object *formula)
{
	struct json_object *flags = member(formula, "flags", json_type_array);
	bool capped = false;

	if (!flags)
		return false;
	for (size_t i = 0; i < count_of(flags); i++) {
		const char *flag = json_object_get_string(json_object_array_get_idx(flags, i));

		if (flag && strcmp(flag, "capped") == 0) {
			json_object_array_del_idx(flags, i, 1);
			capped = true;
			break;
		}
	}
	return capped;
}

/* A formula was a list of terms, each a factor times a count, in one of five parts. */
static void upgrade_formula(struct json_object *formula)
{
	struct json_object *terms = member(formula, "terms", json_type_array);
	struct buffer text = { 0 };

	if (!terms)
		return;
	write_numerator(&text, terms, upgrade_flags(formula));
	json_object_object_add(formula, "numerator", json_object_new_string(buffer_string(&text)));
	text.length = 0;
	if (write_part(&text, terms, "bottom"))
		json_object_object_add(formula, "denominator", json_object_new_string(buffer_string(&text)));
	buffer_free(&text);
}

void version1_upgrade_header(struct node top)
{
	struct json_object *plan = member(top.holder, "plan", json_type_object);
	struct json_object *shapes = member(plan, "shapes", json_type_array);

	if (plan)
		upgrade_parts(plan);
	for (size_t shape = 0; shape < count_of(shapes); shape++) {
		struct json_object *formulas =
			member(json_object_array_get_idx(shapes, shape), "formulas", json_type_array);

		for (size_t i = 0; i < count_of(formulas); i++)
			upgrade_formula(json_object_array_get_idx(formulas, i));
	}
}

/* An unattributed row with counts had a nanosecond added to its time, which then also gave their coverage. */
void version1_upgrade_task_row(struct task_row *row)
{
	row->spanned_seconds = row->seconds;
	if (row->kind == TASK_UNATTRIBUTED && (row->counted_seconds > 0 || row->seconds == NANOSECOND))
		row->seconds = fmax(row->seconds - NANOSECOND, 0);
}
