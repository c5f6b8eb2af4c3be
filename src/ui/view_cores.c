/* The Cores view: the grid, with bars. */
#include <stdio.h>

#include "base/array.h"
#include "ui/grid.h"

#define NOTICE_ROWS 4

struct cores {
	struct grid grid;
	int page; /* of columns; 0 is the user's selection */
};

static const struct grid_column overview[] = {
	{ .id = METRIC_CPU_SHARE, .priority = 3 },
	{ .id = METRIC_UTIL, .priority = 3, .bar_priority = 8 },
	{ .id = METRIC_ACTIVE_GHZ, .priority = 9 },
	{ .id = METRIC_IPC, .priority = 1 },
	{ .id = METRIC_L2_LOSS, .priority = 6 },
	{ .id = METRIC_L3_LOSS, .priority = 2, .bar_priority = 8 },
	{ .id = METRIC_READ_BYTES, .priority = 4 },
	{ .id = METRIC_WRITE_BYTES, .priority = 5 },
	{ .id = METRIC_TOTAL_BYTES, .priority = 4 },
	{ .id = METRIC_PEAK_SHARE, .priority = 7 },
	{ .id = METRIC_CELSIUS, .priority = 10 },
};

static const struct grid_column caches[] = {
	{ .id = METRIC_L3_MISSES, .priority = 1 },    { .id = METRIC_L3_HIT, .priority = 2 },
	{ .id = METRIC_L3_MPI, .priority = 6 },	      { .id = METRIC_L2_MISSES, .priority = 3 },
	{ .id = METRIC_L2_HIT, .priority = 4 },	      { .id = METRIC_L2_MPI, .priority = 7 },
	{ .id = METRIC_INSTRUCTIONS, .priority = 8 }, { .id = METRIC_REMOTE_SHARE, .priority = 5 },
	{ .id = METRIC_UTIL, .priority = 9 },	      { .id = METRIC_NONE },
};

static const struct grid_column top_down[] = {
	{ .id = METRIC_BACKEND, .priority = 1, .bar_priority = 7 },
	{ .id = METRIC_MEMORY_BOUND, .priority = 8 },
	{ .id = METRIC_CORE_BOUND, .priority = 9 },
	{ .id = METRIC_FRONTEND, .priority = 3 },
	{ .id = METRIC_BAD_SPEC, .priority = 4 },
	{ .id = METRIC_RETIRING, .priority = 2 },
	{ .id = METRIC_UTIL, .priority = 5 },
	{ .id = METRIC_NONE },
};

static const struct grid_column *const pages[] = { NULL, caches, top_down };

/* What the user asked for has a higher claim than any default, and drops from the right. */
static struct grid_column column_for(const struct ui *ui, enum metric_id id)
{
	struct grid_column column = { .id = id, .priority = plan_metric(ui->plan, id)->is_event ? 0 : 11 };

	for (int i = 0; i < ARRAY_SIZE(overview); i++)
		if (overview[i].id == id)
			column = overview[i];
	if (ui->selection->narrow)
		column.priority = 0;
	if (id == METRIC_UTIL && plan_has(ui->plan, METRIC_L3_LOSS))
		column.bar_priority = PRIORITY_LUXURY;
	return column;
}

static void show_selection(struct cores *cores)
{
	const struct ui *ui = cores->grid.view.ui;
	struct grid_column columns[METRIC_LIMIT + 1] = { 0 };
	struct metric_list selected;

	selection_columns(ui->selection, metric_grid, &selected);
	for (int i = 0; i < selected.count; i++)
		columns[i] = column_for(ui, selected.ids[i]);
	grid_set_columns(&cores->grid, columns, ui->selection->narrow);
	/* The plan counts these already, as far as they fit. Selecting them could multiplex. */
	cores->grid.view.counts_nothing_more = true;
	if (!grid_sort_by(&cores->grid, METRIC_L3_LOSS))
		grid_sort_by(&cores->grid, METRIC_UTIL);
}

static bool open_cores(struct view *view)
{
	struct cores *cores = (struct cores *)view;

	if (!grid_open(&cores->grid, view->ui->selection->grouping))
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
