#include "output/json_place.h"

struct figures {
	const struct plan *plan;
	const enum metric_id *ids;
	int count;
	struct cell cells[METRIC_LIMIT];
};

void json_label(struct buffer *out, const struct label *label)
{
	json_key(out, label->key);
	if (label->kind == LABEL_TRUE)
		buffer_text(out, "true");
	else if (label->kind == LABEL_TEXT && *label->text)
		json_string(out, label->text);
	else if (label->kind == LABEL_NUMBER && label->number >= 0)
		buffer_fixed(out, label->number, 0);
	else
		buffer_text(out, "null");
}

static const char *key_of(const struct figures *figures, int i)
{
	return plan_metric(figures->plan, figures->ids[i])->key;
}

static void put_marked(struct buffer *out, const struct figures *figures, const char *name, unsigned mark)
{
	json_key(out, name);
	buffer_char(out, '[');
	for (int i = 0; i < figures->count; i++)
		if (figures->cells[i].marks & mark) {
			json_separate(out);
			json_string(out, key_of(figures, i));
		}
	buffer_char(out, ']');
}

static void put_coverage(struct buffer *out, const struct figures *figures)
{
	json_key(out, "coverage");
	buffer_char(out, '{');
	for (int i = 0; i < figures->count; i++)
		if (figures->cells[i].marks & (MARK_SCALED | MARK_PARTIAL)) {
			json_key(out, key_of(figures, i));
			buffer_significant(out, cell_marked_coverage(&figures->cells[i]), 4, 0);
		}
	buffer_char(out, '}');
}

/* Why the machine lacks a metric altogether is said once, at the top of the line. */
static bool needs_reason(const struct figures *figures, int i)
{
	return figures->cells[i].missing && plan_has(figures->plan, figures->ids[i]);
}

static void put_reasons(struct buffer *out, const struct figures *figures)
{
	json_key(out, "missing");
	buffer_char(out, '{');
	for (int i = 0; i < figures->count; i++)
		if (needs_reason(figures, i)) {
			json_key(out, key_of(figures, i));
			json_string(out, reason_key(figures->cells[i].missing));
		}
	buffer_char(out, '}');
}

HOT void json_figures(struct buffer *out, const struct sheet *sheet, const struct place *place,
		      const enum metric_id *ids, int count)
{
	struct figures figures;
	bool any_missing = false;
	unsigned marks = 0;

	figures.plan = sheet->plan;
	figures.ids = ids;
	figures.count = count;
	for (int i = 0; i < count; i++) {
		figures.cells[i] = sheet_cell(sheet, place, ids[i]);
		json_key(out, key_of(&figures, i));
		if (figures.cells[i].missing)
			buffer_text(out, "null");
		else
			buffer_precise(out, figures.cells[i].value);
		marks |= figures.cells[i].marks;
		any_missing |= needs_reason(&figures, i);
	}
	if (marks & MARK_ESTIMATED)
		put_marked(out, &figures, "estimated", MARK_ESTIMATED);
	if (marks & MARK_PARTIAL)
		put_marked(out, &figures, "partial", MARK_PARTIAL);
	if (marks & (MARK_SCALED | MARK_PARTIAL))
		put_coverage(out, &figures);
	if (any_missing)
		put_reasons(out, &figures);
}
