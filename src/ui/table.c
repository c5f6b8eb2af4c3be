/* A table's order, cursor and keys. */
#include "ui/table.h"

#include <ctype.h>
#include <math.h>
#include <string.h>

#include "ui/keys.h"

struct table_row {
	double key;
	int item;
};

void table_free(struct table *table)
{
	free(table->rows);
}

void table_add_column(struct table *table, struct table_column column)
{
	if (table->n_columns < TABLE_COLUMN_LIMIT)
		table->columns[table->n_columns++] = column;
}

void table_invalidate(struct table *table)
{
	table->valid = false;
}

void table_rewind(struct table *table)
{
	table->cursor = table->top = 0;
	table->valid = table->has_cursor = table->has_identity = false;
}

void table_sort_by(struct table *table, int column)
{
	table->sort = column;
	table->ranking = NULL;
	table->reversed = false;
	table_rewind(table);
}

int table_item(const struct table *table, int row)
{
	return table->rows[row].item;
}

static int compare_rows(const void *first, const void *second, void *context)
{
	const struct table_row *a = first, *b = second;
	const struct table *table = context;
	const struct table_column *column = &table->columns[table->sort];
	int order = (a->key > b->key) - (a->key < b->key);

	if (!isnan(a->key) != !isnan(b->key))
		return isnan(a->key) ? 1 : -1;
	if (!order && table->source->key_text) {
		const char *a_text = table->source->key_text(table->owner, a->item, column);
		const char *b_text = table->source->key_text(table->owner, b->item, column);

		order = a_text && b_text ? strcasecmp(a_text, b_text) : 0;
	}
	if (!order)
		return a->item - b->item;
	return (column->kind == COLUMN_NUMBER) != table->reversed ? -order : order;
}

static uint64_t identity_of(const struct table *table, int row)
{
	int item = table->rows[row].item;

	return table->source->identity ? table->source->identity(table->owner, item) : (uint64_t)item;
}

static void place_cursor(struct table *table, int row)
{
	table->cursor = clamp(row, 0, table->n_rows - 1);
	table->has_identity = table->has_cursor && table->n_rows;
	if (table->has_identity)
		table->identity = identity_of(table, table->cursor);
}

/* The cursor follows its item within the page. Following it further would scroll at every sample. */
static void follow_item(struct table *table)
{
	int found = table->cursor, end = smaller(table->top + table->page, table->n_rows);

	for (int row = table->top; row < end; row++)
		if (table->has_identity && identity_of(table, row) == table->identity)
			found = row;
	place_cursor(table, found);
}

void table_refresh(struct table *table)
{
	if (table->valid)
		return;
	if (table->n_items > table->capacity) {
		struct table_row *rows = reallocarray(table->rows, (size_t)table->n_items * 2, sizeof *rows);

		table->capacity = rows ? table->n_items * 2 : table->capacity;
		table->rows = rows ? rows : table->rows;
	}
	table->n_rows = 0;
	for (int item = table->n_fixed; item < smaller(table->n_items, table->capacity); item++)
		if (table->source->matches(table->owner, item, table->find))
			table->rows[table->n_rows++] = (struct table_row){
				table->source->key(table->owner, item, &table->columns[table->sort]), item
			};
	if (table->n_rows)
		qsort_r(table->rows, (size_t)table->n_rows, sizeof *table->rows, compare_rows, table);
	follow_item(table);
	table->valid = true;
}

int table_selected(struct table *table)
{
	table_refresh(table);
	return table->n_rows ? table->rows[table->cursor].item : -1;
}

static void move(struct table *table, int rows, bool turn_page)
{
	bool appears = !table->has_cursor && abs(rows) == 1;

	table_refresh(table);
	table->has_cursor = true;
	table->top = larger(0, table->top + (turn_page ? rows : 0));
	place_cursor(table, table->cursor + (appears ? 0 : rows));
}

static void step_sort(struct table *table, int step)
{
	int column = table->sort;

	/* A ranking comes just before its column. */
	if (table->ranking && step > 0)
		column--;
	do
		column = (column + step + table->n_columns) % table->n_columns;
	while (table->columns[column].kind == COLUMN_BAR || table->columns[column].unsortable);
	table_sort_by(table, column);
	table->skipped_columns = 0;
}

static bool move_key(struct table *table, int key)
{
	int page = larger(table->page, 1);

	if (key == PRESS_UP || key == 'k' || key == PRESS_DOWN || key == 'j')
		move(table, key == PRESS_UP || key == 'k' ? -1 : 1, false);
	else if (key == PRESS_PAGE_UP || key == PRESS_PAGE_DOWN)
		move(table, key == PRESS_PAGE_UP ? -page : page, true);
	else if (key == PRESS_HOME || key == PRESS_END)
		move(table, key == PRESS_HOME ? -table->n_items - 2 : table->n_items + 2, false);
	else if (key == '[')
		table->skipped_columns -= table->skipped_columns > 0;
	else if (key == ']')
		table->skipped_columns += table->clipped && table->skipped_columns < table->n_columns - 1;
	else
		return false;
	return true;
}

bool table_key(struct table *table, int key)
{
	if (key == 's' || key == '>' || key == PRESS_SORT) {
		step_sort(table, 1);
	} else if (key == 'S' || key == '<') {
		step_sort(table, -1);
	} else if (key == 'r' || key == 'R' || key == 'I') {
		table->reversed = !table->reversed;
		table_rewind(table);
	} else {
		return move_key(table, key);
	}
	return true;
}

static bool starts_with_ignoring_spaces(const char *have, const char *want)
{
	for (;; have++, want++) {
		have += strspn(have, " ");
		want += strspn(want, " ");
		if (!*want)
			return true;
		if (tolower((unsigned char)*have) != tolower((unsigned char)*want))
			return false;
	}
}

bool table_text_matches(const char *text, const char *find)
{
	size_t length = strlen(text);

	for (size_t start = 0; start <= length; start++)
		if (starts_with_ignoring_spaces(text + start, find))
			return true;
	return false;
}
