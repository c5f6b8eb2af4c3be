/* A table of metrics by places: the system and the sockets stay put above CPUs, or other places. */
#ifndef PCMTOP_UI_GRID_H
#define PCMTOP_UI_GRID_H

#include "ui/ui.h"

#define GRID_FIND_HELP "Find rows by name, or by a list of numbers such as 0-7,32; Esc shows all again"

struct grid_column {
	enum metric_id id;
	int priority; /* as in a table */
	int bar_priority; /* of a bar after it; 0 for none */
};

struct grid_row {
	const struct place *place;
};

/* A view's state starts with this. */
struct grid {
	struct view view;
	struct table table;
	enum scope grouping; /* the user's choice */
	enum scope scope; /* of the scrolling rows: the grouping, but cores where CPUs would have no values */
	bool needs_cores;
	struct grid_row *rows;
	double full_bytes_per_s; /* the whole bar of one of the scrolling rows */
	int known_item; /* whose quietness has been looked up in this drawing */
	bool quiet;
};

bool grid_open(struct grid *grid, enum scope scope);
void grid_close(struct view *view);

/*
 * The list ends in METRIC_NONE. What the machine lacks is left out, unless `keep_absent`, which says that the
 * user named them. The rows are cores if the first column, or a named one, is counted only for whole cores.
 */
void grid_set_columns(struct grid *grid, const struct grid_column *columns, bool keep_absent);

/* Sorts by the metric, if the scrolling rows have it. A loss is ranked by the cycles that it stands for. */
bool grid_sort_by(struct grid *grid, enum metric_id id);

/* `g` groups the CPUs, and Enter leads to their tasks. */
bool grid_key(struct view *view, int key);
void grid_draw(struct view *view, struct area area);

#endif
