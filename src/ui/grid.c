#include "ui/grid.h"

#include <math.h>
#include <string.h>

#include "base/array.h"
#include "ui/scale.h"

#define BAR_LEAST 4
#define BAR_MOST 40

/* What `g` goes through. */
static const enum scope groupings[] = {
	SCOPE_CPU, SCOPE_CORE, SCOPE_KIND, SCOPE_L3, SCOPE_NODE, SCOPE_SOCKET
};

static bool is_loss(int id)
{
	return id == METRIC_L3_LOSS || id == METRIC_L2_LOSS;
}

static struct cell cell_at(const struct grid *grid, int item, enum metric_id id)
{
	const struct sheet *sheet = grid->view.ui->sheet;

	return sheet ? sheet_cell(sheet, grid->rows[item].place, id) : cell_missing(REASON_NOT_AT_SCOPE);
}

static bool means_little(struct grid *grid, int item, enum metric_id id)
{
	const struct ui *ui = grid->view.ui;

	if (!ui->sheet || !plan_metric(ui->plan, id)->of_cycles)
		return false;
	if (grid->known_item != item)
		grid->quiet = display_is_quiet(ui->sheet, grid->rows[item].place);
	grid->known_item = item;
	return grid->quiet;
}

static void fill_bar(const struct grid *grid, int item, enum metric_id id, double value,
		     struct table_cell *cell)
{
	const struct plan *plan = grid->view.ui->plan;
	enum unit unit = plan_metric(plan, id)->unit;

	cell->share = unit == UNIT_CELSIUS ? value / 100 : value;
	cell->style = scale_severity(id, value);
	if (unit == UNIT_BYTES_PER_S) {
		cell->share /= grid->full_bytes_per_s *
			       larger(1, plan_count_in(plan, grid->scope, grid->rows[item].place));
		cell->style = id == METRIC_WRITE_BYTES ? STYLE_WRITE : STYLE_READ;
	}
}

static void fill_cell(void *owner, int item, const struct table_column *column, struct table_cell *cell)
{
	struct grid *grid = owner;
	struct ui *ui = grid->view.ui;
	enum metric_id id = column->id;
	const struct metric *metric = plan_metric(ui->plan, id);
	struct display_format format;
	struct cell value;

	if (column->kind == COLUMN_TEXT) {
		cell->text = grid->rows[item].place->name;
		cell->style = item < grid->table.n_fixed ? STYLE_BOLD : STYLE_LABEL;
		return;
	}
	value = cell_at(grid, item, id);
	if (column->kind == COLUMN_BAR) {
		if (!value.missing && !means_little(grid, item, id))
			fill_bar(grid, item, id, value.value, cell);
		return;
	}
	if (means_little(grid, item, id))
		cell->style = STYLE_DIM;
	else if (scale_severity(id, value.value) == STYLE_BAD && !is_loss(id))
		cell->style = STYLE_ALERT;
	format = display_column_format(ui->sheet ? ui->sheet : ui->layout, id);
	ui_format(ui, &format, &value, cell);
	if (value.missing && !(ui->plan->notice.code && value.missing == ui->plan->absent[METRIC_IPC]))
		ui_note_missing(
			ui, value.missing == REASON_OFFLINE ? grid->rows[item].place->name : metric->heading,
			value.missing);
}

/* Cores are listed as their first CPUs are, which need not be the order of their ids. */
static double place_key(const struct grid *grid, int item)
{
	const struct place *place = grid->rows[item].place;

	if (place->scope != SCOPE_CORE)
		return item;
	return (double)place->socket * INT32_MAX + place->number;
}

static double sort_key(void *owner, int item, const struct table_column *column)
{
	struct grid *grid = owner;
	struct cell value;

	if (column->kind == COLUMN_TEXT)
		return place_key(grid, item);
	value = cell_at(grid, item, column->id);
	grid->known_item = -1;
	if (value.missing || means_little(grid, item, column->id))
		return NAN;
	return grid->table.ranking ? value.numerator : value.value;
}

/* A list of numbers finds those places, also after "CPU"; after "socket", what is in those sockets. */
static bool matches(void *owner, int item, const char *find)
{
	const struct grid *grid = owner;
	const struct place *place = grid->rows[item].place;
	struct idlist numbers;

	if (!*find)
		return true;
	numbers = (struct idlist){ 0 };
	if (strncasecmp(find, "socket", strlen("socket")) == 0 && place->scope != SCOPE_SOCKET)
		return idlist_parse(&numbers, find + strlen("socket")) && idlist_has(&numbers, place->socket);
	if (!idlist_parse(&numbers, find + (strncasecmp(find, "cpu ", 4) ? 0 : 4)) ||
	    idlist_next(&numbers, 0) < 0)
		return table_text_matches(place->name, find);
	return idlist_has(&numbers, place->number);
}

static const struct table_source source = { .cell = fill_cell, .key = sort_key, .matches = matches };

static bool has_a_figure(const struct grid *grid, const struct place *place)
{
	for (int i = 1; i < grid->table.n_columns; i++)
		if (sheet_offers(grid->view.ui->layout, place, grid->table.columns[i].id))
			return true;
	return place->scope == SCOPE_SYSTEM || place->scope == SCOPE_CPU;
}

static bool is_shown(const struct grid *grid, const struct place *place)
{
	const struct selection *selection = grid->view.ui->selection;
	bool stands_for_cpus = place->scope == grid->scope && place->n_cpus;

	if (!has_a_figure(grid, place))
		return false;
	if (stands_for_cpus && !selection_groups_by(selection, place->scope))
		return selection_shows_a_cpu_of(selection, place);
	return selection_shows(selection, place);
}

static void add_rows(struct grid *grid, enum scope scope)
{
	struct table *table = &grid->table;

	FOR_EACH_PLACE(place, grid->view.ui->plan, scope) {
		if (!is_shown(grid, place))
			continue;
		grid->rows[table->n_items++].place = place;
		table->columns[0].width = larger(table->columns[0].width, (int)strlen(place->name));
	}
}

static bool scrolling_rows_have(const struct grid *grid, enum metric_id id)
{
	for (int item = grid->table.n_fixed; item < grid->table.n_items; item++)
		if (sheet_offers(grid->view.ui->layout, grid->rows[item].place, id))
			return true;
	return false;
}

static void mark_unsortable(struct grid *grid)
{
	struct table *table = &grid->table;

	for (int i = 1; i < table->n_columns; i++)
		table->columns[i].unsortable =
			table->n_items > table->n_fixed && !scrolling_rows_have(grid, table->columns[i].id);
	if (table->columns[table->sort].unsortable)
		table_sort_by(table, 0);
}

static void list_rows(struct grid *grid)
{
	const struct plan *plan = grid->view.ui->plan;
	struct table *table = &grid->table;

	grid->scope = grid->grouping == SCOPE_CPU && grid->needs_cores ? SCOPE_CORE : grid->grouping;
	table->n_items = table->columns[0].width = 0;
	add_rows(grid, SCOPE_SYSTEM);
	if (grid->scope != SCOPE_SOCKET)
		add_rows(grid, SCOPE_SOCKET);
	if (grid->scope != SCOPE_KIND && !plan_is_of_parts(plan, grid->scope))
		add_rows(grid, SCOPE_KIND);
	table->n_fixed = table->n_items;
	add_rows(grid, grid->scope);
	table->noun = plan->scopes[grid->scope].plural;
	mark_unsortable(grid);
	table_rewind(table);
}

bool grid_open(struct grid *grid, enum scope scope)
{
	grid->view.table = &grid->table;
	grid->table.source = &source;
	grid->table.owner = grid;
	grid->grouping = scope;
	grid->rows = calloc((size_t)grid->view.ui->plan->places.count, sizeof *grid->rows);
	return grid->rows;
}

void grid_close(struct view *view)
{
	struct grid *grid = (struct grid *)view;

	table_free(&grid->table);
	free(grid->rows);
}

static void add_column(struct grid *grid, const struct grid_column *column)
{
	const struct ui *ui = grid->view.ui;
	const struct metric *metric = plan_metric(ui->plan, column->id);
	bool wide = metric->unit == UNIT_GHZ ||
		    sheet_offers(ui->layout, plan_system(ui->plan), column->id) & MARK_ESTIMATED;

	table_add_column(&grid->table,
			 (struct table_column){
				 .heading = metric->heading,
				 .unit = scale_unit(metric->unit),
				 .width = display_column_format(ui->layout, column->id).width + wide,
				 .priority = column->priority,
				 .id = column->id,
			 });
	if (column->bar_priority && plan_has(ui->plan, column->id))
		table_add_column(&grid->table, (struct table_column){ .kind = COLUMN_BAR,
								      .width = BAR_LEAST,
								      .most = BAR_MOST,
								      .priority = column->bar_priority,
								      .id = column->id });
}

static bool is_core_only(const struct grid *grid, enum metric_id id)
{
	return sheet_is_core_only(grid->view.ui->layout, id);
}

void grid_set_columns(struct grid *grid, const struct grid_column *columns, bool keep_absent)
{
	struct table *table = &grid->table;

	table->n_columns = table->skipped_columns = 0;
	table_sort_by(table, 0);
	grid->needs_cores = is_core_only(grid, columns->id);
	grid->view.metrics = (struct metric_set){ 0 };
	table_add_column(table, (struct table_column){ .heading = "PLACE", .kind = COLUMN_TEXT });
	for (; columns->id; columns++) {
		grid->view.metrics.has[columns->id] = true;
		grid->needs_cores |= keep_absent && is_core_only(grid, columns->id);
		/* IPC stays, since its absence is the news. */
		if (keep_absent || plan_has(grid->view.ui->plan, columns->id) || columns->id == METRIC_IPC)
			add_column(grid, columns);
	}
	list_rows(grid);
}

bool grid_sort_by(struct grid *grid, enum metric_id id)
{
	for (int i = 1; i < grid->table.n_columns; i++) {
		const struct table_column *column = &grid->table.columns[i];

		if (column->id == (int)id && !column->unsortable && plan_has(grid->view.ui->plan, id)) {
			table_sort_by(&grid->table, i);
			grid->table.ranking = is_loss(id) ? "cycles lost a second" : NULL;
			return true;
		}
	}
	return false;
}

static bool can_group_by(const struct grid *grid, enum scope scope)
{
	if (scope == SCOPE_CPU)
		return !grid->needs_cores;
	return grid->view.ui->machine->count[scope] >= (scope == SCOPE_KIND ? 2 : 1);
}

static void regroup(struct grid *grid, int step)
{
	int at = 0;

	for (int i = 0; i < ARRAY_SIZE(groupings); i++)
		if (groupings[i] == grid->scope)
			at = i;
	do
		at = (at + step + ARRAY_SIZE(groupings)) % ARRAY_SIZE(groupings);
	while (!can_group_by(grid, groupings[at]));
	grid->grouping = groupings[at];
	list_rows(grid);
}

bool grid_key(struct view *view, int key)
{
	struct grid *grid = (struct grid *)view;

	if (key == 'g' || key == 'G')
		regroup(grid, key == 'g' ? 1 : -1);
	else if (key == PRESS_ENTER && table_selected(&grid->table) >= 0 &&
		 !plan_is_of_parts(view->ui->plan, grid->scope))
		ui_switch(view->ui, VIEW_TASKS, grid->rows[table_selected(&grid->table)].place);
	else
		return false;
	return true;
}

void grid_draw(struct view *view, struct area area)
{
	struct grid *grid = (struct grid *)view;

	grid->known_item = -1;
	table_draw(&grid->table, &view->ui->canvas, area);
}
