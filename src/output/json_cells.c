#include "output/json.h"

#include <string.h>

void json_string(struct buffer *out, const char *text)
{
	char *start = buffer_room(out, 2 * strlen(text) + 2), *end = start;

	if (!start)
		return;
	*end++ = '"';
	for (; *text; *end++ = *text++)
		if (*text == '"' || *text == '\\')
			*end++ = '\\';
	*end++ = '"';
	out->length += (size_t)(end - start);
}

static void put_item(struct buffer *out, const char *name)
{
	if (out->length && out->bytes[out->length - 1] != '{' && out->bytes[out->length - 1] != '[')
		buffer_char(out, ',');
	json_string(out, name);
}

HOT void json_key(struct buffer *out, const char *key)
{
	put_item(out, key);
	buffer_char(out, ':');
}

static void put_marked(struct buffer *out, const char *name, unsigned mark, const struct plan *plan,
		       const enum metric_id *ids, const struct cell *cells, int count)
{
	json_key(out, name);
	buffer_char(out, '[');
	for (int i = 0; i < count; i++)
		if (cells[i].marks & mark)
			put_item(out, plan_metric(plan, ids[i])->key);
	buffer_char(out, ']');
}

static void put_coverage(struct buffer *out, const struct plan *plan, const enum metric_id *ids,
			 const struct cell *cells, int count)
{
	json_key(out, "coverage");
	buffer_char(out, '{');
	for (int i = 0; i < count; i++)
		if (cells[i].marks & (MARK_SCALED | MARK_PARTIAL)) {
			json_key(out, plan_metric(plan, ids[i])->key);
			buffer_significant(out, cell_marked_coverage(&cells[i]), 4, 0);
		}
	buffer_char(out, '}');
}

/* Why the machine lacks a metric altogether is said once, at the top of the line. */
static void put_reasons(struct buffer *out, const struct plan *plan, const enum metric_id *ids,
			const struct cell *cells, int count)
{
	json_key(out, "missing");
	buffer_char(out, '{');
	for (int i = 0; i < count; i++)
		if (cells[i].missing && plan_has(plan, ids[i])) {
			json_key(out, plan_metric(plan, ids[i])->key);
			json_string(out, reason_key(cells[i].missing));
		}
	buffer_char(out, '}');
}

HOT void json_cells(struct buffer *out, const struct plan *plan, const enum metric_id *ids,
		    const struct cell *cells, int count)
{
	bool any_missing = false;
	unsigned marks = 0;

	for (int i = 0; i < count; i++) {
		json_key(out, plan_metric(plan, ids[i])->key);
		if (cells[i].missing)
			buffer_text(out, "null");
		else
			buffer_precise(out, cells[i].value);
		marks |= cells[i].marks;
		any_missing |= cells[i].missing && plan_has(plan, ids[i]);
	}
	if (marks & MARK_ESTIMATED)
		put_marked(out, "estimated", MARK_ESTIMATED, plan, ids, cells, count);
	if (marks & MARK_PARTIAL)
		put_marked(out, "partial", MARK_PARTIAL, plan, ids, cells, count);
	if (marks & (MARK_SCALED | MARK_PARTIAL))
		put_coverage(out, plan, ids, cells, count);
	if (any_missing)
		put_reasons(out, plan, ids, cells, count);
}
