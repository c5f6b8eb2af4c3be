/* Drawing a table: headings, units, the fixed rows, a rule with a caption, and a page of the others. */
#include <stdio.h>

#include "ui/layout.h"
#include "ui/table.h"

#define WIDE 110
#define HEADING_LIMIT 24 /* columns; a user's event can have a very long name */

struct drawing {
	struct table *table;
	struct canvas *canvas;
	struct span spans[TABLE_COLUMN_LIMIT];
	bool outgrown; /* a column has been widened since the spans were placed */
};

static bool has_units(const struct table *table)
{
	for (int i = 0; i < table->n_columns; i++)
		if (table->columns[i].unit && *table->columns[i].unit)
			return true;
	return false;
}

static bool scrolls(const struct table *table)
{
	return table->n_items > table->n_fixed;
}

int table_height(struct table *table)
{
	table_refresh(table);
	return 1 + has_units(table) + table->n_fixed + scrolls(table) + table->n_rows;
}

/* Unscrolled, columns drop by priority. Scrolled, they come in order, so that each can be reached. */
static void place_columns(struct drawing *drawing)
{
	struct table *table = drawing->table;

	for (int i = 0; i < table->n_columns; i++) {
		const struct table_column *column = &table->columns[i];
		int heading = column->heading ? canvas_measure(drawing->canvas, column->heading) : 0;
		int least = larger(column->width, smaller(heading, HEADING_LIMIT)) + 1;
		bool left_out = (i && i < table->skipped_columns) ||
				(column->priority == PRIORITY_LUXURY && drawing->canvas->width < WIDE);

		drawing->spans[i] = (struct span){
			.least = left_out ? 0 : least,
			.most = column->most + 1,
			.priority = i == table->sort ? -1 : column->priority,
		};
		/* Once the user has scrolled, columns drop from the right. */
		if (table->skipped_columns)
			drawing->spans[i].priority = i;
	}
	table->clipped = layout_spans(drawing->spans, table->n_columns, drawing->canvas->width) > 0;
}

/* The last column of a span is for a mark, or else blank. */
static int put_aligned(const struct drawing *drawing, int column, int y, enum style style, const char *text)
{
	const struct span *span = &drawing->spans[column];
	struct canvas *canvas = drawing->canvas;
	int room = span->width - 1;

	if (drawing->table->columns[column].kind == COLUMN_NUMBER)
		return canvas_fit(canvas, span->x + larger(0, room - canvas_measure(canvas, text)), y, room,
				  style, text);
	return canvas_fit(canvas, span->x, y, room, style, text);
}

static const char *arrow_of(const struct table *table)
{
	return (table->columns[table->sort].kind == COLUMN_NUMBER) != table->reversed ? "▼" : "▲";
}

static void draw_headings(const struct drawing *drawing, int y)
{
	const struct table *table = drawing->table;
	struct canvas *canvas = drawing->canvas;

	canvas_restyle(canvas, y, STYLE_HEADING);
	for (int i = 0; i < table->n_columns; i++) {
		const struct table_column *column = &table->columns[i];
		bool sorted = i == table->sort && scrolls(table) && !table->ranking;
		int end;

		if (!drawing->spans[i].width)
			continue;
		if (sorted)
			canvas_repeat(canvas, drawing->spans[i].x, y, STYLE_SORTED, ' ',
				      drawing->spans[i].width);
		end = put_aligned(drawing, i, y, sorted ? STYLE_SORTED : STYLE_HEADING,
				  column->heading ? column->heading : "");
		if (sorted)
			canvas_text(canvas, end, y, STYLE_SORTED, arrow_of(table));
	}
}

static void draw_units(const struct drawing *drawing, int y)
{
	for (int i = 0; i < drawing->table->n_columns; i++)
		if (drawing->spans[i].width && drawing->table->columns[i].unit)
			put_aligned(drawing, i, y, STYLE_DIM, drawing->table->columns[i].unit);
}

/* A number that is cut short is of no use. */
static void make_room(struct drawing *drawing, int column, const char *number)
{
	int width = canvas_measure(drawing->canvas, number);

	if (width < drawing->spans[column].width || width <= drawing->table->columns[column].width)
		return;
	drawing->table->columns[column].width = width;
	drawing->outgrown = true;
}

static void draw_row(struct drawing *drawing, int item, int y)
{
	const struct table *table = drawing->table;

	for (int i = 0; i < table->n_columns; i++) {
		const struct span *span = &drawing->spans[i];
		struct table_cell cell = { .text = cell.digits };
		int end;

		if (!span->width)
			continue;
		table->source->cell(table->owner, item, &table->columns[i], &cell);
		if (table->columns[i].kind == COLUMN_BAR) {
			if (cell.style != STYLE_PLAIN)
				canvas_bar(drawing->canvas, span->x, y, span->width - 1, cell.style,
					   cell.share);
			continue;
		}
		if (table->columns[i].kind == COLUMN_NUMBER)
			make_room(drawing, i, cell.text);
		end = put_aligned(drawing, i, y, cell.style, cell.text);
		canvas_repeat(drawing->canvas, end, y, cell.style, (uint32_t)cell.suffix, cell.suffix != 0);
	}
}

static void draw_caption(const struct drawing *drawing, int y)
{
	const struct table *table = drawing->table;
	struct canvas *canvas = drawing->canvas;
	char left[256], right[96], order[64] = "";
	int length = 0, end;

	if (table->page < table->n_rows)
		length = snprintf(right, sizeof right, " %d-%d of %d ", table->top + 1,
				  table->top + table->page, table->n_rows);
	snprintf(right + length, sizeof right - (size_t)length, "%s",
		 table->clipped || table->skipped_columns ? " [ ] more columns " : "");
	if (table->ranking)
		snprintf(order, sizeof order, ", by %s%s", table->ranking, arrow_of(table));
	snprintf(left, sizeof left, " %s%s%s%s%s%s%s%s ", table->n_rows ? "" : "no ", table->noun,
		 *table->find ? " matching \"" : "", table->find, *table->find ? "\"" : "", order,
		 table->remark ? ", " : "", table->remark ? table->remark : "");
	canvas_repeat(canvas, 0, y, STYLE_DIM, L'─', canvas->width);
	end = canvas_fit(canvas, 2, y, canvas->width - 2, *table->find ? STYLE_BOLD : STYLE_DIM, left);
	if (end + canvas_measure(canvas, right) + 2 > canvas->width)
		right[length] = '\0';
	if (end + canvas_measure(canvas, right) + 2 <= canvas->width)
		canvas_right(canvas, canvas->width - 2, y, STYLE_DIM, right);
}

/* False if a column turned out to be too narrow. */
static bool draw_once(struct table *table, struct canvas *canvas, struct area area)
{
	struct drawing drawing = { .table = table, .canvas = canvas };
	int y = area.top, end = area.top + area.height, fixed;
	bool captioned = scrolls(table) && area.height >= 6;

	place_columns(&drawing);
	if (area.height > 1)
		draw_headings(&drawing, y++);
	if (area.height >= 8 && has_units(table))
		draw_units(&drawing, y++);
	/* In a small window the scrolling rows keep a third of it. */
	fixed = end - y - captioned;
	fixed = smaller(table->n_fixed, larger(1, fixed - smaller(table->n_rows, (fixed + 2) / 3)));
	for (int item = 0; item < fixed; item++)
		draw_row(&drawing, item, y++);
	table->page = end - y - captioned;
	table->top = clamp(table->top, table->cursor - table->page + 1, table->cursor);
	table->top = clamp(table->top, 0, table->n_rows - table->page);
	if (captioned)
		draw_caption(&drawing, y++);
	for (int row = table->top; row < table->n_rows; row++, y++) {
		if (y >= end)
			break;
		draw_row(&drawing, table_item(table, row), y);
		if (table->has_cursor && row == table->cursor)
			canvas_restyle(canvas, y, STYLE_CURSOR);
	}
	return !drawing.outgrown;
}

void table_draw(struct table *table, struct canvas *canvas, struct area area)
{
	if (area.height < 1)
		return;
	table_refresh(table);
	while (!draw_once(table, canvas, area))
		for (int y = area.top; y < area.top + area.height; y++)
			canvas_repeat(canvas, 0, y, STYLE_PLAIN, ' ', canvas->width);
}
