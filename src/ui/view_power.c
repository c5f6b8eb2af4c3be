/* The Power view: watts, clock rates, temperatures and sleep states. */
#include "ui/grid.h"

static const struct grid_column columns[] = {
	{ .id = METRIC_PACKAGE_WATTS, .priority = 1 },
	{ .id = METRIC_DRAM_WATTS, .priority = 5 },
	{ .id = METRIC_CORES_WATTS, .priority = 11 },
	{ .id = METRIC_GRAPHICS_WATTS, .priority = 14 },
	{ .id = METRIC_PLATFORM_WATTS, .priority = 15 },
	{ .id = METRIC_ACTIVE_GHZ, .priority = 3 },
	{ .id = METRIC_UNCORE_GHZ, .priority = 12 },
	{ .id = METRIC_CELSIUS, .priority = 2, .bar_priority = 8 },
	{ .id = METRIC_HEADROOM, .priority = 13 },
	{ .id = METRIC_UTIL, .priority = 4 },
	{ .id = METRIC_C1, .priority = 7 },
	{ .id = METRIC_C3, .priority = 10 },
	{ .id = METRIC_C6, .priority = 6, .bar_priority = PRIORITY_LUXURY },
	{ .id = METRIC_C7, .priority = 9 },
	{ .id = METRIC_PACKAGE_C2, .priority = 17 },
	{ .id = METRIC_PACKAGE_C3, .priority = 18 },
	{ .id = METRIC_PACKAGE_C6, .priority = 9 },
	{ .id = METRIC_PACKAGE_C7, .priority = 18 },
	{ .id = METRIC_PACKAGE_C8, .priority = 18 },
	{ .id = METRIC_PACKAGE_C9, .priority = 18 },
	{ .id = METRIC_PACKAGE_C10, .priority = 16 },
	{ .id = METRIC_NONE },
};

static bool open_power(struct view *view)
{
	struct grid *grid = (struct grid *)view;
	enum scope grouping = view->ui->selection->grouping;

	if (grouping == SCOPE_CPU || plan_is_of_parts(view->ui->plan, grouping))
		grouping = SCOPE_CORE;
	if (!grid_open(grid, grouping))
		return false;
	grid_set_columns(grid, columns, false);
	return true;
}

static void draw(struct view *view, struct area area)
{
	struct ui *ui = view->ui;
	bool any = false;

	for (int i = 1; i < view->table->n_columns; i++)
		any |= view->table->columns[i].id != METRIC_UTIL;
	if (!any) {
		ui_explain_absence(ui, area, "Power", METRIC_PACKAGE_WATTS);
		return;
	}
	ui_note_missing(ui, "Power", ui->plan->absent[METRIC_PACKAGE_WATTS]);
	grid_draw(view, area);
	ui_note_missing(ui, "Temperature", ui->plan->absent[METRIC_CELSIUS]);
}

static const struct hint hints[] = {
	{ "s", "Sort", NULL },
	{ "g", "Group", "Group by CPU, core, core type, L3 cache, NUMA node or socket; G goes back" },
	{ "/", "Find", GRID_FIND_HELP },
	{ "Enter", NULL, "The tasks on the CPUs under the cursor" },
	{ NULL, NULL, NULL },
};

const struct view_type view_power = {
	.name = "Power",
	.about = "What each socket draws, and how fast, how hot and how deeply asleep each core is. A full "
		 "temperature bar is 100 °C.",
	.hints = hints,
	.size = sizeof(struct grid),
	.open = open_power,
	.close = grid_close,
	.draw = draw,
	.key = grid_key,
};
