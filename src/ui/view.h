/* A view fills the body of the screen. Each is one file, and one row of the list in ui.c. */
#ifndef PCMTOP_UI_VIEW_H
#define PCMTOP_UI_VIEW_H

#include "model/sheet.h"
#include "ui/keys.h"
#include "ui/table.h"

struct ui;
struct view;

/* For the bottom line and the help. */
struct hint {
	const char *key;
	const char *label; /* NULL to keep it off the bottom line */
	const char *help; /* NULL if the help's common keys cover it */
};

/* All but `name`, `size` and `draw` may be left out. */
struct view_type {
	const char *name;
	const char *about; /* a paragraph for the help */
	const struct hint *hints; /* ends with a NULL key */
	size_t size; /* of its state, which starts with a struct view and comes zeroed */

	/* Once each. `open` returns false without memory; `close` is called even then. */
	bool (*open)(struct view *view);
	void (*close)(struct view *view);

	/* It becomes, or stops being, the one on the screen. The last `leave` comes before `close`. */
	void (*enter)(struct view *view);
	void (*leave)(struct view *view);

	/* A new sample is about to be shown. Not called while a live screen is paused, nor for other views.
	 */
	void (*sample)(struct view *view, const struct sheet *sheet);

	void (*draw)(struct view *view, struct area area);

	/* It is asked first, then its table, then the screen. False passes the key on. */
	bool (*key)(struct view *view, int key);
};

struct view {
	const struct view_type *type;
	struct ui *ui;
	/* If set, it gets the keys for moving, sorting and finding, and is invalidated when the sheet
	 * changes. */
	struct table *table;
	/* Counted while the view is up, and explained by the help. After a change, call ui_recount. */
	struct metric_set metrics;
	bool counts_nothing_more; /* they are only explained */
};

enum view_id {
	VIEW_CORES,
	VIEW_MEMORY,
	VIEW_MAP,
	VIEW_TASKS,
	VIEW_POWER,
	VIEW_COUNT
};

extern const struct view_type view_cores, view_memory, view_map, view_tasks, view_power;

#endif
