/* The Power view: watts, clock rates, temperatures and sleep states. */
#include "ui/grid.h"

static const struct grid_column columns[] = {
	{ METRIC_PACKAGE_WATTS, 1, 0 },
	{ METRIC_DRAM_WATTS, 5, 0 },
	{ METRIC_CORES_WATTS, 11, 0 },
	{ METRIC_GRAPHICS_WATTS, 14, 0 },
	{ METRIC_PLATFORM_WATTS, 15, 0 },
	{ METRIC_ACTIVE_GHZ, 3, 0 },
	{ METRIC_UNCORE_GHZ, 12, 0 },
	{ METRIC_CELSIUS, 2, 8 },
	{ METRIC_HEADROOM, 13, 0 },
	{ METRIC_UTIL, 4, 0 },
	{ METRIC_C1, 7, 0 },
	{ METRIC_C3, 10, 0 },
	{ METRIC_C6, 6, PRIORITY_LUXURY },
	{ METRIC_C7, 9, 0 },
	{ METRIC_PACKAGE_C2, 17, 0 },
	{ METRIC_PACKAGE_C3, 18, 0 },
	{ METRIC_PACKAGE_C6, 9, 0 },
	{ METRIC_PACKAGE_C7, 18, 0 },
	{ METRIC_PACKAGE_C8, 18, 0 },
	{ METRIC_PACKAGE_C9, 18, 0 },
	{ METRIC_PACKAGE_C10, 16, 0 },
	{ METRIC_NONE, 0, 0 },
};

static bool open_power(struct view *view)
{
	struct grid *grid = (struct grid *)view;

	if (!grid_open(grid, view->ui->machine->count[SCOPE_CORE] ? SCOPE_CORE : SCOPE_CPU))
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
