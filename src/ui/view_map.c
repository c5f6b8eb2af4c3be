/* The Map view: one cell a CPU, coloured by one metric. */
#include <math.h>
#include <stdio.h>
#include <string.h>

#include "base/array.h"
#include "ui/map_layout.h"
#include "ui/scale.h"
#include "ui/ui.h"

#define NO_CURSOR (-1)
#define IDLE_TEXT "idle"

/* The levels are `step` apart from `base`. A step of 0 follows the highest value. */
struct colouring {
	enum metric_id id;
	double base, step;
};

static const struct colouring usual[] = {
	{ .id = METRIC_L3_LOSS, .step = 0.1 },
	{ .id = METRIC_L2_LOSS, .step = 0.1 },
	{ .id = METRIC_IPC, .step = 0.5 },
	{ .id = METRIC_UTIL, .step = 0.2 },
	{ .id = METRIC_ACTIVE_GHZ, .base = 1.5, .step = 0.5 },
	{ .id = METRIC_CELSIUS, .base = 40, .step = 10 },
	{ .id = METRIC_L3_MISSES },
	{ .id = METRIC_REMOTE_SHARE, .step = 0.2 },
	{ .id = METRIC_BACKEND, .step = 0.2 },
	{ .id = METRIC_C6, .step = 0.2 },
};

struct map {
	struct view view;
	int n_cells, n_colourings, chosen;
	struct map_cell *cells;
	struct colouring colourings[ARRAY_SIZE(usual) + METRIC_LIMIT];
	struct colouring now; /* the chosen one, with its step */
	struct display_format format; /* of its values */
	struct map_layout layout;
	struct area area; /* of the cells */
	int cursor, top;
};

static const struct place *cpu_place(const struct map *map, int cpu)
{
	return plan_place(map->view.ui->plan, SCOPE_CPU, cpu);
}

static void offer(struct map *map, struct colouring colouring)
{
	for (int i = 0; i < map->n_colourings; i++)
		if (map->colourings[i].id == colouring.id)
			return;
	FOR_EACH_IN(cell, map->cells, map->n_cells)
		if (sheet_offers(map->view.ui->layout, cpu_place(map, cell->cpu), colouring.id)) {
			map->colourings[map->n_colourings++] = colouring;
			return;
		}
}

static void choose(struct map *map, int step)
{
	map->chosen = (map->chosen + step + map->n_colourings) % map->n_colourings;
	map->view.metrics = (struct metric_set){ 0 };
	map->view.metrics.has[map->colourings[map->chosen].id] = true;
}

static bool open_map(struct view *view)
{
	struct map *map = (struct map *)view;
	const struct ui *ui = view->ui;
	struct metric_list selected;

	map->cursor = NO_CURSOR;
	map->cells = calloc((size_t)ui->machine->count[SCOPE_CPU], sizeof *map->cells);
	if (!map->cells)
		return false;
	for (int cpu = 0; cpu < ui->machine->count[SCOPE_CPU]; cpu++)
		if (selection_shows(ui->selection, cpu_place(map, cpu)))
			map->cells[map->n_cells++].cpu = cpu;
	map_order(ui->machine, map->cells, map->n_cells);
	for (int i = 0; i < ARRAY_SIZE(usual); i++)
		offer(map, usual[i]);
	selection_columns(ui->selection, metric_grid, &selected);
	for (int i = 0; i < selected.count; i++)
		offer(map, (struct colouring){ .id = selected.ids[i] });
	if (map->n_colourings)
		choose(map, 0);
	return true;
}

static void close_map(struct view *view)
{
	free(((struct map *)view)->cells);
}

static const struct metric *metric_of(const struct map *map)
{
	return plan_metric(map->view.ui->plan, map->now.id);
}

static struct cell value_at(const struct map *map, int cpu)
{
	return sheet_cell(map->view.ui->sheet, cpu_place(map, cpu), map->now.id);
}

static bool means_little(const struct map *map, int cpu)
{
	const struct ui *ui = map->view.ui;

	return metric_of(map)->of_cycles && display_is_quiet(ui->sheet, cpu_place(map, cpu));
}

/* The cell with the highest value that means something, or NO_CURSOR. */
static int find_highest(const struct map *map)
{
	double highest = -INFINITY;
	int found = NO_CURSOR;

	for (int i = 0; i < map->n_cells; i++) {
		struct cell value = value_at(map, map->cells[i].cpu);

		if (!value.missing && value.value > highest && !means_little(map, map->cells[i].cpu)) {
			highest = value.value;
			found = i;
		}
	}
	return found;
}

static int widest_value(const struct map *map)
{
	int widest = larger(map->format.width, (int)strlen(IDLE_TEXT));

	for (int i = 0; i < map->n_cells; i++) {
		struct cell value = value_at(map, map->cells[i].cpu);
		char text[DISPLAY_SIZE];

		widest = larger(widest, display_cell(text, &map->format, &value));
	}
	return widest;
}

static uint32_t symbol_of(const struct canvas *canvas, int level)
{
	return (uint32_t)(canvas->unicode ? L"▁▂▄▆█" : L"_:+#@")[level];
}

static void draw_cell(struct map *map, int at, int y)
{
	struct ui *ui = map->view.ui;
	const struct map_cell *cell = &map->cells[at];
	struct cell value = value_at(map, cell->cpu);
	int level = (int)fmax(0, fmin((value.value - map->now.base) / map->now.step + 1e-9, HEAT_LEVELS - 1));
	bool faint = value.missing || means_little(map, cell->cpu), tiled = map->layout.detail != MAP_SYMBOL;
	enum style style = (enum style)((tiled ? STYLE_TILE : STYLE_HEAT) + level);
	uint32_t symbol = tiled ? ' ' : symbol_of(&ui->canvas, level);
	int end = cell->x + map->layout.cell_width - 1;
	struct table_cell text = { 0 };

	ui_note_missing(ui, metric_of(map)->heading, value.missing);
	ui_format(ui, &map->format, &value, &text);
	if (faint)
		style = STYLE_DIM;
	if (at == map->cursor)
		style = STYLE_REVERSE;
	if (faint && !tiled)
		symbol = value.missing && value.missing != REASON_IDLE ? '-' : L'·';
	canvas_repeat(&ui->canvas, cell->x, y, style, symbol, map->layout.cell_width);
	if (!tiled)
		return;
	if (map->layout.detail == MAP_NUMBER_AND_VALUE) {
		char number[NUMBER_SIZE];

		*number_fixed(number, ui->machine->ids[SCOPE_CPU][cell->cpu], 0) = '\0';
		canvas_text(&ui->canvas, cell->x + 1, y++, style, number);
		/* The value changes at every sample, and in colour would cost twice the bytes. */
		style = faint || at == map->cursor ? style : STYLE_PLAIN;
		canvas_repeat(&ui->canvas, cell->x, y, style, ' ', map->layout.cell_width);
	}
	/* Dimming alone would not tell them apart on every terminal. */
	if (faint && !value.missing)
		text = (struct table_cell){ .text = IDLE_TEXT, .suffix = ' ' };
	canvas_right(&ui->canvas, end, y, style, text.text);
	canvas_repeat(&ui->canvas, end, y, style, (uint32_t)text.suffix, 1);
}

/* "Socket 1  34%". Returns the next x. */
static int draw_summary(struct map *map, int x, int y, const struct place *place)
{
	struct ui *ui = map->view.ui;
	struct cell value = sheet_cell(ui->sheet, place, map->now.id);
	struct table_cell text = { 0 };

	x = canvas_text(&ui->canvas, x, y, STYLE_BOLD, place->name);
	ui_format(ui, &map->format, &value, &text);
	x = canvas_text(&ui->canvas, x + 2, y, STYLE_PLAIN, text.text);
	return canvas_repeat(&ui->canvas, x, y, STYLE_PLAIN, (uint32_t)text.suffix, 1);
}

static void draw_labels(struct map *map, int at, int y)
{
	struct ui *ui = map->view.ui;
	int cpu = map->cells[at].cpu, socket = ui->machine->cpus[cpu].in[SCOPE_SOCKET];
	bool first = !at || ui->machine->cpus[map->cells[at - 1].cpu].in[SCOPE_SOCKET] != socket;
	char label[NUMBER_SIZE];

	if (first && map->layout.headed && y > map->area.top) {
		if (socket >= 0)
			draw_summary(map, 0, y - 1, plan_place(ui->plan, SCOPE_SOCKET, socket));
		else
			canvas_text(&ui->canvas, 0, y - 1, STYLE_BOLD, "Offline");
	}
	if (!map->layout.margin)
		return;
	snprintf(label, sizeof label, "%d ", ui->machine->ids[SCOPE_CPU][cpu]);
	canvas_right(&ui->canvas, map->layout.margin, y, STYLE_LABEL, label);
	snprintf(label, sizeof label, "s%d", socket);
	if (first && !map->layout.headed && socket >= 0)
		canvas_text(&ui->canvas, 0, y, STYLE_BOLD, label);
}

static void draw_legend(struct map *map, int y)
{
	struct ui *ui = map->view.ui;
	struct canvas *canvas = &ui->canvas;
	bool tiled = map->layout.detail != MAP_SYMBOL;
	int x = canvas_text(canvas, 0, y, STYLE_BOLD, metric_of(map)->heading);

	for (int level = 0; level < HEAT_LEVELS; level++) {
		struct cell edge = { .value = map->now.base + map->now.step * larger(1, level) };
		char text[DISPLAY_SIZE];

		display_cell(text, &map->format, &edge);
		x = canvas_repeat(canvas, x + 2, y, (enum style)((tiled ? STYLE_TILE : STYLE_HEAT) + level),
				  tiled ? ' ' : symbol_of(canvas, level), 2);
		x = canvas_text(canvas, x + 1, y, STYLE_PLAIN, level ? "" : "<");
		x = canvas_text(canvas, canvas_text(canvas, x, y, STYLE_PLAIN, text), y, STYLE_PLAIN,
				level ? "+" : "");
	}
	x = canvas_text(canvas, x + 1, y, STYLE_DIM, scale_unit(metric_of(map)->unit));
	if (!tiled && metric_of(map)->of_cycles)
		canvas_text(canvas, x + 1, y, STYLE_DIM, "· idle");
}

static void draw_detail(struct map *map, int y, int highest)
{
	struct canvas *canvas = &map->view.ui->canvas;
	int at = map->cursor == NO_CURSOR ? highest : map->cursor, x = 0;
	char text[64];

	if (at != NO_CURSOR) {
		x = canvas_text(canvas, 0, y, STYLE_DIM, map->cursor == NO_CURSOR ? "Highest: " : "Cursor: ");
		x = draw_summary(map, x, y, cpu_place(map, map->cells[at].cpu)) + 2;
	}
	if (map->layout.height <= map->area.height) {
		canvas_fit(canvas, x, y, canvas->width - x, STYLE_DIM, metric_of(map)->help);
		return;
	}
	snprintf(text, sizeof text, "rows %d-%d of %d", map->top + 1, map->top + map->area.height,
		 map->layout.height);
	canvas_text(canvas, x, y, STYLE_DIM, text);
}

static void draw_cells(struct map *map)
{
	struct area area = map->area;

	if (map->cursor != NO_CURSOR)
		map->top = clamp(map->top, map->cells[map->cursor].y - area.height + 1,
				 map->cells[map->cursor].y - map->layout.headed);
	map->top = clamp(map->top, 0, map->layout.height - area.height);
	for (int i = 0; i < map->n_cells; i++) {
		int row = map->cells[i].y - map->top;

		if (row < 0 || row >= area.height)
			continue;
		if (map->cells[i].x == map->layout.margin)
			draw_labels(map, i, area.top + row);
		draw_cell(map, i, area.top + row);
	}
}

static const char *why_no_map(const struct map *map)
{
	if (target_is_tasks(&map->view.ui->plan->target))
		return "There is no map: a process is counted as a whole, not CPU by CPU";
	if (!map->n_cells)
		return "There is no map: the options hide every CPU";
	return "There is no map: nothing is counted for single CPUs";
}

static void draw(struct view *view, struct area area)
{
	struct map *map = (struct map *)view;
	struct ui *ui = view->ui;
	int legend = area.height >= 3, detail = area.height >= 6, highest;

	if (!map->n_colourings) {
		ui_explain(ui, area, why_no_map(map), "");
		return;
	}
	if (!ui->sheet)
		return;
	map->now = map->colourings[map->chosen];
	map->format = display_column_format(ui->sheet, map->now.id);
	highest = find_highest(map);
	if (!map->now.step) {
		double value = highest == NO_CURSOR ? 0 : value_at(map, map->cells[highest].cpu).value;

		map->now.step = scale_round_up(fmax(value, 1e-3) / HEAT_LEVELS);
	}
	map->area = (struct area){ area.top + legend, area.height - legend - detail };
	map->layout = map_lay_out(ui->machine, map->cells, map->n_cells, widest_value(map), ui->canvas.width,
				  map->area.height);
	if (map->layout.height < map->area.height)
		map->area = (struct area){ map->area.top + 1, map->area.height - 1 };
	if (legend)
		draw_legend(map, area.top);
	draw_cells(map);
	if (detail)
		draw_detail(map, area.top + area.height - 1, highest);
}

/* The nearest cell so many rows away. */
static int cell_beyond(const struct map *map, int rows)
{
	int step = rows < 0 ? -1 : 1, at = map->cursor, x = map->cells[at].x;
	int end = rows < 0 ? -1 : map->n_cells;

	for (int next = at; next != end; next += step) {
		bool new_row = map->cells[next].y != map->cells[at].y;

		if (new_row && !rows)
			break;
		rows -= new_row ? step : 0;
		if (new_row || abs(map->cells[next].x - x) < abs(map->cells[at].x - x))
			at = next;
	}
	return at;
}

/* How far a key moves the cursor: by rows, or else along the cells. */
struct move {
	int rows, cells;
};

static struct move move_of(const struct map *map, int key)
{
	int page = larger(1, map->area.height);

	switch (key) {
	case PRESS_DOWN:
	case 'j':
		return (struct move){ .rows = 1 };
	case PRESS_UP:
	case 'k':
		return (struct move){ .rows = -1 };
	case PRESS_PAGE_DOWN:
		return (struct move){ .rows = page };
	case PRESS_PAGE_UP:
		return (struct move){ .rows = -page };
	case ']':
		return (struct move){ .cells = 1 };
	case '[':
		return (struct move){ .cells = -1 };
	case PRESS_END:
		return (struct move){ .cells = map->n_cells };
	case PRESS_HOME:
		return (struct move){ .cells = -map->n_cells };
	default:
		return (struct move){ 0 };
	}
}

static bool move_cursor(struct map *map, int key)
{
	struct move move = move_of(map, key);

	if (!move.rows && !move.cells)
		return false;
	if (map->cursor == NO_CURSOR) {
		map->cursor = 0;
		if (abs(move.rows + move.cells) == 1)
			return true;
	}
	if (move.cells)
		map->cursor = clamp(map->cursor + move.cells, 0, map->n_cells - 1);
	else
		map->cursor = cell_beyond(map, move.rows);
	return true;
}

static void open_tasks_of_cursor(struct map *map)
{
	int at = map->cursor;

	map->now = map->colourings[map->chosen];
	if (at == NO_CURSOR)
		at = larger(0, find_highest(map));
	ui_switch(map->view.ui, VIEW_TASKS, cpu_place(map, map->cells[at].cpu));
}

static bool press(struct view *view, int key)
{
	struct map *map = (struct map *)view;

	if (!map->n_colourings || !view->ui->sheet)
		return false;
	if (key == 'm' || key == 's' || key == '>' || key == PRESS_SORT) {
		choose(map, 1);
		ui_recount(view->ui);
	} else if (key == 'M' || key == 'S' || key == '<') {
		choose(map, -1);
		ui_recount(view->ui);
	} else if (key == PRESS_ENTER) {
		open_tasks_of_cursor(map);
	} else if (key == PRESS_ESCAPE) {
		map->cursor = NO_CURSOR;
	} else {
		return move_cursor(map, key);
	}
	return true;
}

static const struct hint hints[] = {
	{ "m", "Metric", "Colour by the next metric; M by the one before" },
	{ "↑↓[]", "Cursor", "Move the cursor from CPU to CPU" },
	{ "Enter", NULL, "The tasks on the CPU under the cursor, or on the highest" },
	{ NULL, NULL, NULL },
};

const struct view_type view_map = {
	.name = "Map",
	.about =
		"One cell for each CPU, by socket, with the threads of a core side by side. Where a cell has no "
		"room for its CPU's number, the margin has that of the row's first.",
	.hints = hints,
	.size = sizeof(struct map),
	.open = open_map,
	.close = close_map,
	.draw = draw,
	.key = press,
};
