/* The help: the view's columns as this processor counts them, then the marks and the keys. */
#include <stdarg.h>
#include <stdio.h>
#include <string.h>

#include "base/array.h"
#include "ui/ui.h"

#define TERM_WIDTH 13

struct page {
	struct ui *ui;
	struct area area;
	int y;
};

static const char *const marks[][2] = {
	{ "~", "Estimated from a model, since this processor cannot count it" },
	{ "*", "Scaled up: it needs more counters than there are, so they take turns" },
	{ "!", "A total that lacks one of its parts, such as a CPU or a channel" },
	{ "-", "Missing; the line under the view says why" },
	{ "own CPU", "The share of one CPU that pcmtop itself uses" },
};

static const char *const table_keys[][2] = {
	{ "↑↓ PgUp PgDn", "Move the cursor; Home and End go to the ends" },
	{ "[ ]", "Scroll the columns left and right" },
	{ "s S  > <", "Sort by the next column, or the one before; r reverses" },
};

static const char *const common_keys[][2] = {
	{ "1-5 Tab", "Change the view" },
	{ "Space", "Pause, or play on" },
	{ "Left Right", "One sample back or forward; , and . go ten; { and } a tenth of all" },
	{ "t", "Go to a time of day" },
	{ "+ -", "A longer or shorter delay, and d to type one; in a replay, its speed" },
	{ "q", "Quit; Ctrl-Z suspends, Ctrl-L redraws" },
};

static void heading(struct page *page, const char *text)
{
	page->y += page->y > page->area.top - page->ui->help_top;
	page->y = canvas_wrap(&page->ui->canvas, page->area, 0, page->y, STYLE_BOLD, text);
}

static void entry(struct page *page, const char *term, enum style style, const char *format, ...)
	PRINTF_LIKE(4);
static void entry(struct page *page, const char *term, enum style style, const char *format, ...)
{
	struct canvas *canvas = &page->ui->canvas;
	int indent = canvas->width < 3 * TERM_WIDTH ? 1 : TERM_WIDTH + 1;
	int below = canvas_wrap(canvas, page->area, indent > 1, page->y, STYLE_LABEL, term);
	va_list arguments;
	char text[1024];

	va_start(arguments, format);
	vsnprintf(text, sizeof text, format, arguments);
	va_end(arguments);
	page->y = canvas_wrap(canvas, page->area, indent,
			      canvas_measure(canvas, term) + 1 < indent ? page->y : below, style, text);
}

static void list(struct page *page, const char *const entries[][2], int count)
{
	for (int i = 0; i < count; i++)
		entry(page, entries[i][0], STYLE_PLAIN, "%s", entries[i][1]);
}

static void explain_formulas(struct page *page, enum metric_id id)
{
	const struct ui *ui = page->ui;
	const struct formula *formula, *previous = NULL;
	int previous_kind = -1;

	for (const struct shape *shape = plan_find(ui->plan, id, NULL, &formula); shape;
	     shape = plan_find(ui->plan, id, shape + 1, &formula)) {
		const char *kind = shape->kind >= 0 ? ui->machine->kinds[shape->kind].label : "";

		if (previous && previous_kind == shape->kind && strcmp(previous->text, formula->text) == 0)
			continue;
		entry(page, "", STYLE_DIM, "%s%s%s%s", kind, *kind ? ": " : "",
		      formula->flags & RECIPE_ESTIMATE ? "estimated as " : "", formula->text);
		entry(page, "", STYLE_PLAIN, "%s", formula->caveat);
		previous = formula;
		previous_kind = shape->kind;
	}
}

static void explain_metrics(struct page *page)
{
	const struct ui *ui = page->ui;
	bool any = false;

	FOR_EACH_METRIC(id, ui->plan) {
		const struct metric *metric = plan_metric(ui->plan, id);
		enum reason reason = ui->plan->absent[id];

		if (!ui->view->metrics.has[id])
			continue;
		if (!any)
			heading(page, "Columns, as they are counted on this processor");
		any = true;
		entry(page, metric->heading, STYLE_PLAIN, "%s", metric->help);
		explain_formulas(page, id);
		if (!reason && ui->sheet)
			reason = sheet_total(ui->sheet, id).missing;
		if (reason && reason != REASON_NOT_AT_SCOPE)
			entry(page, "", STYLE_WARN, "Missing: %s", reason_text(reason));
	}
}

static int write_page(struct ui *ui, struct area area)
{
	const struct view_type *type = ui->view->type;
	struct page page = { ui, area, area.top - ui->help_top };

	heading(&page, "Keys");
	for (const struct hint *hint = type->hints; hint->key; hint++)
		if (hint->help)
			entry(&page, hint->key, STYLE_PLAIN, "%s", hint->help);
	list(&page, table_keys, ui->view->table ? ARRAY_SIZE(table_keys) : 0);
	list(&page, common_keys, ARRAY_SIZE(common_keys));
	heading(&page, type->name);
	page.y = canvas_wrap(&ui->canvas, area, 1, page.y, STYLE_PLAIN, type->about ? type->about : "");
	explain_metrics(&page);
	heading(&page, "Marks");
	list(&page, marks, ARRAY_SIZE(marks));
	return page.y - area.top + ui->help_top;
}

void ui_draw_help(struct ui *ui, struct area area)
{
	int banner = area.height > 3, rows = write_page(ui, (struct area){ 0 });
	char text[96];

	ui->help_page = area.height - banner;
	ui->help_top = clamp(ui->help_top, 0, rows - ui->help_page);
	write_page(ui, (struct area){ area.top + banner, ui->help_page });
	if (!banner)
		return;
	snprintf(text, sizeof text, " Help on %s: lines %d-%d of %d", ui->view->type->name, ui->help_top + 1,
		 smaller(rows, ui->help_top + ui->help_page), rows);
	canvas_restyle(&ui->canvas, area.top, STYLE_HEADING);
	canvas_text(&ui->canvas, 0, area.top, STYLE_HEADING, text);
}
