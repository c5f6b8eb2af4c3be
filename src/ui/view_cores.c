/* The Cores view: the grid, with bars. */
#include <stdio.h>

#include "base/array.h"
#include "present/selection.h"
#include "ui/grid.h"

#define NOTICE_ROWS 4

struct cores {
	struct grid grid;
	int page; /* of columns; 0 is the user's selection */
};

static const struct grid_column overview[] = {
	{ METRIC_CPU_SHARE, 3, 0 },  { METRIC_UTIL, 3, 8 },	   { METRIC_ACTIVE_GHZ, 9, 0 },
	{ METRIC_IPC, 1, 0 },	     { METRIC_L2_LOSS, 6, 0 },	   { METRIC_L3_LOSS, 2, 8 },
	{ METRIC_READ_BYTES, 4, 0 }, { METRIC_WRITE_BYTES, 5, 0 }, { METRIC_TOTAL_BYTES, 4, 0 },
	{ METRIC_PEAK_SHARE, 7, 0 }, { METRIC_CELSIUS, 10, 0 },
};

static const struct grid_column caches[] = {
	{ METRIC_L3_MISSES, 1, 0 },    { METRIC_L3_HIT, 2, 0 },	      { METRIC_L3_MPI, 6, 0 },
	{ METRIC_L2_MISSES, 3, 0 },    { METRIC_L2_HIT, 4, 0 },	      { METRIC_L2_MPI, 7, 0 },
	{ METRIC_INSTRUCTIONS, 8, 0 }, { METRIC_REMOTE_SHARE, 5, 0 }, { METRIC_UTIL, 9, 0 },
	{ METRIC_NONE, 0, 0 },
};

static const struct grid_column top_down[] = {
	{ METRIC_BACKEND, 1, 7 },  { METRIC_MEMORY_BOUND, 8, 0 }, { METRIC_CORE_BOUND, 9, 0 },
	{ METRIC_FRONTEND, 3, 0 }, { METRIC_BAD_SPEC, 4, 0 },	  { METRIC_RETIRING, 2, 0 },
	{ METRIC_UTIL, 5, 0 },	   { METRIC_NONE, 0, 0 },
};

static const struct grid_column *const pages[] = { NULL, caches, top_down };

/* What the user asked for has a higher claim than any default, and drops from the right. */
static struct grid_column column_for(const struct ui *ui, const struct selection *selection,
				     enum metric_id id)
{
	struct grid_column column = { id, id >= METRIC_NAMED ? 0 : 11, 0 };

	for (int i = 0; i < ARRAY_SIZE(overview); i++)
		column = overview[i].id == id ? overview[i] : column;
	if (selection->narrow)
		column.priority = 0;
	if (id == METRIC_UTIL && plan_has(ui->plan, METRIC_L3_LOSS))
		column.bar_priority = PRIORITY_LUXURY;
	return column;
}

static void show_selection(struct cores *cores)
{
	const struct ui *ui = cores->grid.view.ui;
	struct grid_column columns[METRIC_LIMIT + 1] = { 0 };
	struct selection selection;

	selection_make(&selection, ui->session->options, ui->plan, metric_grid);
	for (int i = 0; i < selection.count; i++)
		columns[i] = column_for(ui, &selection, selection.ids[i]);
	grid_set_columns(&cores->grid, columns, selection.narrow);
	/* The plan counts these already, as far as they fit. Selecting them could multiplex. */
	cores->grid.view.counts_nothing_more = true;
	if (!grid_sort_by(&cores->grid, METRIC_L3_LOSS))
		grid_sort_by(&cores->grid, METRIC_UTIL);
}

static bool open_cores(struct view *view)
{
	struct cores *cores = (struct cores *)view;

	if (!grid_open(&cores->grid, SCOPE_CPU))
		return false;
	show_selection(cores);
	return true;
}

static void turn_page(struct cores *cores)
{
	struct view *view = &cores->grid.view;
	const struct grid_column *columns;

	do {
		cores->page = (cores->page + 1) % ARRAY_SIZE(pages);
		columns = pages[cores->page];
		if (columns && !plan_has(view->ui->plan, columns->id))
			ui_say(view->ui, "The %s columns are missing: %s",
			       columns == caches ? "cache" : "top-down",
			       reason_text(view->ui->plan->absent[columns->id]));
	} while (columns && !plan_has(view->ui->plan, columns->id));
	view->counts_nothing_more = false;
	if (columns) {
		grid_set_columns(&cores->grid, columns, false);
		grid_sort_by(&cores->grid, columns->id);
	} else {
		show_selection(cores);
	}
	ui_recount(view->ui);
}

static bool press(struct view *view, int key)
{
	struct cores *cores = (struct cores *)view;

	if (key == 'P' || key == 'M')
		return grid_sort_by(&cores->grid, key == 'P' ? METRIC_UTIL : METRIC_L3_LOSS);
	if (key == 'N')
		table_sort_by(view->table, 0);
	else if (key == 'c')
		turn_page(cores);
	else
		return grid_key(view, key);
	return true;
}

static void draw(struct view *view, struct area area)
{
	struct ui *ui = view->ui;
	const struct pcmtop_error *notice = &ui->plan->notice;

	if (notice->code && area.height >= 2 * NOTICE_ROWS) {
		int rows = ui_explain(ui, (struct area){ area.top, area.height / 2 }, "", notice->remedy);

		area = (struct area){ area.top + rows, area.height - rows };
	}
	grid_draw(view, area);
	if (!notice->code && view->metrics.has[METRIC_L3_LOSS])
		ui_note_missing(ui, "Cycle loss", ui->plan->absent[METRIC_L3_LOSS]);
	if (!notice->code && view->metrics.has[METRIC_READ_BYTES])
		ui_note_missing(ui, "Memory bandwidth", ui->plan->absent[METRIC_READ_BYTES]);
}

static const struct hint hints[] = {
	{ "s", "Sort", NULL },
	{ "g", "Group", "Group by CPU, core, core type, L3 cache, NUMA node or socket; G goes back" },
	{ "/", "Find", GRID_FIND_HELP },
	{ "c", "Columns", "Other columns: caches, then top-down. They may need more counters." },
	{ "Enter", NULL, "The tasks on the CPUs under the cursor" },
	{ "P M N", NULL, "Sort by busy share, by cycles lost a second to L3 misses, by number" },
	{ NULL, NULL, NULL },
};

const struct view_type view_cores = {
	.name = "Cores",
	.about =
		"How much work each CPU gets done, and how many of its cycles it loses waiting for data. At first, and "
		"after M, the order is by cycles lost a second, so a busy CPU comes before a nearly idle one. Below 2% busy "
		"a CPU's ratios are dimmed, have no bar, and sort last.",
	.hints = hints,
	.size = sizeof(struct cores),
	.open = open_cores,
	.close = grid_close,
	.draw = draw,
	.key = press,
};
