/* A table of metrics by places: the system and the sockets stay put above CPUs, cores or channels. */
#ifndef PCMTOP_UI_GRID_H
#define PCMTOP_UI_GRID_H

#include "ui/ui.h"

struct grid_column {
	enum metric_id id;
	int priority; /* as in a table */
	int bar_priority; /* of a bar after it; 0 for none */
};

struct grid_row {
	struct place place;
	char label[DISPLAY_SIZE];
};

/* A view's state starts with this. */
struct grid {
	struct view view;
	struct table table;
	enum scope scope; /* of the scrolling rows */
	struct grid_row *rows;
	double full_bytes_per_s; /* a channel's whole bar */
	int known_item; /* whose quietness has been looked up in this drawing */
	bool quiet;
};

bool grid_open(struct grid *grid, enum scope scope);
void grid_close(struct view *view);

/* The list ends in METRIC_NONE. What the machine lacks is left out, unless `keep_absent`. */
void grid_set_columns(struct grid *grid, const struct grid_column *columns, bool keep_absent);

/* Sorts by the metric, if it is a column. */
bool grid_sort_by(struct grid *grid, enum metric_id id);

/* `g` groups the CPUs, and Enter leads to their tasks. */
bool grid_key(struct view *view, int key);
void grid_draw(struct view *view, struct area area);

#endif
