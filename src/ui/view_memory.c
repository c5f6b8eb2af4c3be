/* The Memory view: each socket's channels, above a chart of the traffic. */
#include <math.h>
#include <stdio.h>

#include "ui/chart.h"
#include "ui/grid.h"
#include "ui/scale.h"

#define CHART_LEAST 5
#define CHART_MOST 20
#define TABLE_LEAST 10
#define LEAST_FULL_BYTES_PER_S 1e9 /* so that an idle machine has empty bars */

struct memory {
	struct grid grid;
	char remark[64];
};

static bool has_traffic(const struct plan *plan)
{
	return plan_has(plan, METRIC_READ_BYTES) || plan_has(plan, METRIC_TOTAL_BYTES);
}

static bool open_memory(struct view *view)
{
	struct grid *grid = (struct grid *)view;
	bool split = plan_has(view->ui->plan, METRIC_READ_BYTES);
	const struct grid_column columns[] = {
		{ .id = METRIC_READ_BYTES, .priority = 1, .bar_priority = 4 },
		{ .id = METRIC_WRITE_BYTES, .priority = 2, .bar_priority = 4 },
		{ .id = METRIC_TOTAL_BYTES,
		  .priority = split ? PRIORITY_LUXURY : 1,
		  .bar_priority = split ? 0 : 4 },
		{ .id = METRIC_PEAK_SHARE, .priority = 3, .bar_priority = PRIORITY_LUXURY },
		{ .id = METRIC_READ_SHARE, .priority = 9 },
		{ .id = METRIC_PAGE_HIT, .priority = 7 },
		{ .id = METRIC_PAGE_EMPTY, .priority = 10 },
		{ .id = METRIC_PAGE_MISS, .priority = 8 },
		{ .id = METRIC_LOCAL_SHARE, .priority = 6 },
		{ .id = METRIC_MISS_LATENCY, .priority = 5 },
		{ .id = METRIC_LINK_OUT_BYTES, .priority = PRIORITY_LUXURY },
		{ .id = METRIC_IO_BYTES, .priority = 11 },
		{ .id = METRIC_NONE },
	};

	if (!grid_open(grid, SCOPE_CHANNEL))
		return false;
	grid_set_columns(grid, columns, false);
	return true;
}

/* One scale for all bars, which changes only when the busiest has left its upper two thirds. */
static void scale_bars(struct memory *memory)
{
	const struct ui *ui = memory->grid.view.ui;
	enum metric_id bar = plan_has(ui->plan, METRIC_READ_BYTES) ? METRIC_READ_BYTES : METRIC_TOTAL_BYTES;
	double highest = LEAST_FULL_BYTES_PER_S, *full = &memory->grid.full_bytes_per_s;
	enum scope scope = plan_count(ui->plan, SCOPE_CHANNEL) ? SCOPE_CHANNEL : SCOPE_SYSTEM;

	if (ui->sheet)
		FOR_EACH_PLACE(place, ui->plan, scope) {
			highest = fmax(highest, sheet_cell(ui->sheet, place, bar).value);
			highest = fmax(highest, sheet_cell(ui->sheet, place, METRIC_WRITE_BYTES).value);
		}
	if (highest > *full || highest < *full / 3)
		*full = scale_round_up(highest);
	snprintf(memory->remark, sizeof memory->remark, "a full bar is %.0f GB/s each", *full / 1e9);
	memory->grid.table.remark = memory->remark;
}

static void draw(struct view *view, struct area area)
{
	struct ui *ui = view->ui;
	int chart;

	if (!has_traffic(ui->plan)) {
		ui_explain_absence(ui, area, "Memory bandwidth", METRIC_TOTAL_BYTES);
		return;
	}
	chart = clamp(area.height - table_height(view->table), CHART_LEAST, CHART_MOST);
	if (area.height - chart < smaller(TABLE_LEAST, table_height(view->table)))
		chart = 0;
	scale_bars((struct memory *)view);
	grid_draw(view, (struct area){ area.top, area.height - chart });
	if (chart && ui->sheet)
		chart_draw(&ui->canvas, (struct area){ area.top + area.height - chart, chart }, ui->feed);
	if (ui->machine->other_memory)
		ui_note(ui, "This is DRAM only: the machine's CXL, HBM or persistent memory is not counted");
	ui_note_missing(ui, "PEAK", ui->plan->absent[METRIC_PEAK_SHARE]);
}

static const struct hint hints[] = { { "s", "Sort", NULL },
				     { "/", "Find", GRID_FIND_HELP },
				     { NULL, NULL, NULL } };

const struct view_type view_memory = {
	.name = "Memory",
	.about =
		"DRAM traffic as the memory controllers count it, with prefetches and devices. The bars of a socket "
		"are the mean of its channels. The chart is the whole machine's, one column a sample.",
	.hints = hints,
	.size = sizeof(struct memory),
	.open = open_memory,
	.close = grid_close,
	.draw = draw,
};
