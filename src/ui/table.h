/*
 * Rows that can be sorted, searched and scrolled, below some that stay put. The owner numbers its items from
 * 0, the fixed ones first, and is asked for the text of only those that are on the screen.
 */
#ifndef PCMTOP_UI_TABLE_H
#define PCMTOP_UI_TABLE_H

#include "model/metric.h"
#include "present/display.h"
#include "ui/canvas.h"

#define TABLE_COLUMN_LIMIT (METRIC_LIMIT + 8)
#define FIND_SIZE 64
#define PRIORITY_LUXURY 100 /* a column for wide terminals only, which nobody misses on others */

enum column_kind {
	COLUMN_NUMBER, /* aligned right, with room for a mark after it; it sorts from the highest */
	COLUMN_TEXT, /* aligned left; it sorts from the lowest */
	COLUMN_BAR, /* not sortable */
};

struct table_column {
	const char *heading, *unit; /* either may be NULL */
	enum column_kind kind;
	int width; /* of its values; drawing widens it for a number that would be cut */
	int most; /* the width that it may stretch to, or 0 */
	int priority; /* the highest is dropped first. The first column and the sort column never are. */
	int id; /* the owner's */
	bool unsortable; /* no scrolling row has a value in it */
};

/* It comes blank. */
struct table_cell {
	const char *text; /* it starts as `digits`, and may be pointed elsewhere */
	char digits[DISPLAY_SIZE];
	char suffix;
	enum style style;
	double share; /* of a bar, which is left out while its style is plain */
};

/* `owner` is the table's. */
struct table_source {
	void (*cell)(void *owner, int item, const struct table_column *column, struct table_cell *cell);
	/* NAN sorts last in both directions. */
	double (*key)(void *owner, int item, const struct table_column *column);
	/* Optional: the text that orders items whose keys are equal, or NULL. Their numbers decide the rest.
	 */
	const char *(*key_text)(void *owner, int item, const struct table_column *column);
	/* Whether a scrolling item is listed. `find` may be empty. */
	bool (*matches)(void *owner, int item, const char *find);
	/* Optional: what the cursor knows an item by, where numbers change between samples. */
	uint64_t (*identity)(void *owner, int item);
};

struct table_row;

/* Start with zeros, and set the first part. Call table_invalidate when the items or their values change. */
struct table {
	const struct table_source *source;
	void *owner;
	const char *noun; /* for the caption: "CPUs" */
	const char *remark; /* more for the caption, or NULL */
	int n_columns, n_fixed, n_items; /* n_items includes the fixed ones */
	struct table_column columns[TABLE_COLUMN_LIMIT];
	int sort; /* a column's position */
	/* Unless NULL, the rows are not in the order of the sort column's values, but of what this names. */
	const char *ranking;
	bool reversed;
	char find[FIND_SIZE];

	struct table_row *rows;
	int n_rows, capacity;
	bool valid, has_cursor, has_identity, clipped;
	int cursor, top, page, skipped_columns;
	uint64_t identity;
};

void table_free(struct table *table);
void table_add_column(struct table *table, struct table_column column);
void table_invalidate(struct table *table);

/* Back to the first row, with no cursor: for when the rows have become different things. */
void table_rewind(struct table *table);
void table_sort_by(struct table *table, int column); /* it ends a ranking */

/* Moving, scrolling and sorting. False for any other key. */
bool table_key(struct table *table, int key);

/* The item under the cursor, or the top one while there is no cursor; -1 without rows. */
int table_selected(struct table *table);

/* The rows of the canvas that all of it would take. */
int table_height(struct table *table);
void table_draw(struct table *table, struct canvas *canvas, struct area area);

/* For `matches`: ignores letter case and spaces. */
bool table_text_matches(const char *text, const char *find);

/* For table_draw: brings the rows up to date, and gives the item of one. */
void table_refresh(struct table *table);
int table_item(const struct table *table, int row);

#endif
