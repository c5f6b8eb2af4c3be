/*
 * A task table has a row for each thread on each CPU. To make a sheet of it, the rows are sorted so that
 * those of one place are adjacent, and each such run is added up to one row of tallies.
 */
#include "model/task_sheet.h"

#include <string.h>

#include "base/array.h"

#define NEARLY_WHOLE 0.999
#define NOT_IN_TABLE (-1)
#define COMPARE(a, b) (((a) > (b)) - ((a) < (b)))

const enum metric_id task_main_metrics[] = {
	METRIC_CPU_SHARE, METRIC_IPC, METRIC_L2_LOSS, METRIC_L3_LOSS, METRIC_LOST_CYCLES, METRIC_NONE,
};

struct job {
	struct task_sheet *tasks;
	const struct task_table *table;
	enum scope scope;
	int position_of[METRIC_LIMIT]; /* among the table's metrics, or NOT_IN_TABLE */
};

/* The rows of one place. */
struct run {
	const struct task_row *const *rows;
	int count;
};

static int compare_places_of(const struct job *job, const struct task_row *a, const struct task_row *b)
{
	if (job->scope == SCOPE_SYSTEM)
		return 0;
	if (a->kind != b->kind)
		return COMPARE(a->kind, b->kind);
	if (job->scope == SCOPE_CGROUP)
		return strcmp(task_table_text(job->table, a->cgroup), task_table_text(job->table, b->cgroup));
	if (job->scope == SCOPE_PROCESS)
		return COMPARE(a->process_serial, b->process_serial);
	return COMPARE(a->thread_serial, b->thread_serial);
}

static int compare_rows(const void *left, const void *right, void *job)
{
	const struct task_row *a = *(const struct task_row *const *)left;
	const struct task_row *b = *(const struct task_row *const *)right;
	int order = compare_places_of(job, a, b);

	if (order)
		return order;
	if (a->process_serial != b->process_serial)
		return COMPARE(a->process_serial, b->process_serial);
	return COMPARE(a->thread_serial, b->thread_serial);
}

/* Many parts, so that a coverage keeps its digits. Unless the tally is partial, what it lacks is scaled. */
static void set_coverage(struct tally *tally, double coverage)
{
	tally->parts = WHOLE;
	tally->counted = (uint64_t)WHOLE * WHOLE;
	if (!(coverage < NEARLY_WHOLE)) {
		tally->marks &= MARK_ESTIMATED;
		tally->reason = REASON_NONE;
		return;
	}
	tally->counted = 1 + (uint64_t)(coverage * (double)tally->counted);
	if (!tally->reason)
		tally->marks |= MARK_SCALED;
}

/* The unattributed row has counts from time that has gone to tasks, so alone it goes by the time they span.
 */
static double seconds_to_cover(const struct task_place *place, struct run run)
{
	double spanned = 0;

	for (int i = 0; i < run.count; i++) {
		if (run.rows[i]->kind != TASK_UNATTRIBUTED)
			return place->seconds;
		spanned += run.rows[i]->spanned_seconds;
	}
	return spanned;
}

static struct tally add_up(struct run run, int position, double seconds)
{
	struct tally sum = { 0 };
	double counted_seconds = 0;
	bool any = false;

	for (int i = 0; i < run.count; i++) {
		const struct task_row *row = run.rows[i];

		if (row->missing[position]) {
			sum.reason = row->missing[position];
			continue;
		}
		if (row->marks[position] & MARK_PARTIAL)
			sum.reason = REASON_STANDBY;
		any = true;
		sum.numerator += row->pairs[position].numerator;
		sum.denominator += row->pairs[position].denominator;
		sum.marks |= row->marks[position];
		counted_seconds += row->counted_seconds;
	}
	if (any)
		set_coverage(&sum, seconds > 0 ? counted_seconds / seconds : 1);
	return sum;
}

/* Without an L3 nothing can miss L2 and hit L3, so such a core's L3 loss is its whole loss. */
static bool lacks_l2_loss(const struct job *job, struct run run)
{
	int position = job->position_of[METRIC_L2_LOSS];

	for (int i = 0; i < run.count; i++) {
		const struct task_row *row = run.rows[i];
		enum reason reason = position == NOT_IN_TABLE ? REASON_NOT_ASKED : row->missing[position];

		if (reason && reason != REASON_IN_L3_LOSS &&
		    !job->tasks->sheet.machine->cpus[row->cpu].lacks_l3)
			return true;
	}
	return false;
}

/* Both losses have cycles as their denominators. A missing cell is all zeros. */
static struct tally lost_cycles(const struct job *job, struct run run, const struct place *place)
{
	struct cell l2 = sheet_cell(&job->tasks->sheet, place, METRIC_L2_LOSS);
	struct cell l3 = sheet_cell(&job->tasks->sheet, place, METRIC_L3_LOSS);
	double coverage = l3.coverage;
	struct tally lost = {
		.numerator = l2.value * l2.denominator + l3.value * l3.denominator,
		.marks = l3.marks | (l2.marks & MARK_ESTIMATED),
	};

	if (l2.missing && l3.missing)
		return (struct tally){ .reason = l3.missing };
	if (l3.marks & MARK_PARTIAL)
		lost.reason = REASON_STANDBY;
	if (l3.missing || lacks_l2_loss(job, run)) {
		coverage = (l2.coverage + l3.coverage) / 2;
		lost.reason = REASON_STANDBY;
	}
	set_coverage(&lost, coverage);
	return lost;
}

static void fill_row(const struct job *job, struct run run, const struct task_place *place)
{
	const struct sheet *sheet = &job->tasks->sheet;
	struct tally *row = sheet_row(sheet, &place->place);
	double seconds = seconds_to_cover(place, run);

	for (int column = 0; column < sheet->n_columns; column++) {
		int position = job->position_of[sheet->columns[column].id];

		row[column] = position == NOT_IN_TABLE ? (struct tally){ 0 } : add_up(run, position, seconds);
	}
	row[sheet->column_of[METRIC_CPU_SHARE]] =
		(struct tally){ .numerator = place->seconds, .counted = WHOLE, .parts = 1 };
	row[sheet->column_of[METRIC_LOST_CYCLES]] = lost_cycles(job, run, &place->place);
	/* Gaps leave an amount short, but a ratio is only taken from a part of the time. */
	for (int column = 0; column < sheet->n_columns; column++) {
		if (sheet->columns[column].metric->combine != COMBINE_RATIO)
			continue;
		if (row[column].counted && row[column].reason) {
			row[column].reason = REASON_NONE;
			row[column].marks |= MARK_SCALED;
		}
	}
}

static const char *name_of(const struct job *job, const struct task_row *row)
{
	static const char *const kinds[TASK_KINDS] = {
		[TASK_UNATTRIBUTED] = "unattributed",
		[TASK_IDLE] = "idle",
		[TASK_FOREIGN] = "idle or outside",
	};

	if (job->scope == SCOPE_SYSTEM)
		return "Total";
	if (row->kind != TASK_THREAD)
		return kinds[row->kind];
	if (job->scope == SCOPE_CGROUP)
		return task_table_text(job->table, row->cgroup);
	return task_table_text(job->table, job->scope == SCOPE_PROCESS ? row->name : row->thread_name);
}

static void add_number(struct place *place, const char *key, int number)
{
	place_add_label(place, (struct label){ .key = key, .scope = SCOPE_NONE, .number = number });
}

static void add_text(struct place *place, const char *key, const char *text)
{
	place_add_label(place,
			(struct label){ .key = key, .kind = LABEL_TEXT, .scope = SCOPE_NONE, .text = text });
}

static void add_flag(struct place *place, const char *key, bool applies)
{
	if (applies)
		place_add_label(place, (struct label){ .key = key, .kind = LABEL_TRUE, .scope = SCOPE_NONE });
}

static void label_process(const struct job *job, struct task_place *process)
{
	const struct task_row *row = process->row;
	struct place *place = &process->place;

	add_number(place, "pid", row->kind == TASK_THREAD ? row->pid : -1);
	add_text(place, "name", place->name);
	if (row->kind != TASK_THREAD)
		return;
	add_text(place, "user", task_table_text(job->table, row->user));
	add_text(place, "cgroup", task_table_text(job->table, row->cgroup));
	add_number(place, "threads", process->n_threads);
	add_number(place, "cpu", sheet_place(&job->tasks->sheet, SCOPE_CPU, row->cpu)->number);
	add_flag(place, "ended", row->flags & TASK_ENDED);
	add_flag(place, "owner_inherited", row->flags & TASK_INHERITED);
}

static void describe(const struct job *job, struct run run, struct task_place *place, int index)
{
	*place = (struct task_place){ .row = run.rows[0], .n_processes = 1, .n_threads = 1 };
	for (int i = 0; i < run.count; i++) {
		const struct task_row *row = run.rows[i];

		place->seconds += row->seconds;
		if (row->seconds > place->row->seconds)
			place->row = row;
		if (i == 0)
			continue;
		place->n_processes += row->process_serial != run.rows[i - 1]->process_serial;
		place->n_threads += row->thread_serial != run.rows[i - 1]->thread_serial;
	}
	place->place.scope = job->scope;
	place->place.index = index;
	place->place.row = index;
	place->place.number = job->scope == SCOPE_THREAD ? place->row->tid : place->row->pid;
	place->place.socket = -1;
	place->place.name = name_of(job, place->row);
	if (job->scope == SCOPE_PROCESS)
		label_process(job, place);
}

static int compare_places(const void *left, const void *right, void *job)
{
	const struct task_place *a = left, *b = right;
	int order = COMPARE(a->row->kind >= TASK_IDLE, b->row->kind >= TASK_IDLE);

	if (order)
		return order;
	if (a->seconds != b->seconds)
		return COMPARE(b->seconds, a->seconds);
	return compare_places_of(job, a->row, b->row);
}

static void add_column(struct job *job, enum metric_id id, enum reason uncounted)
{
	struct sheet *sheet = &job->tasks->sheet;
	struct column *column;

	if (sheet->column_of[id] != NO_COLUMN)
		return;
	column = sheet_add_column(sheet, id);
	column->leaf = job->scope;
	column->scopes = SCOPE_BIT(job->scope);
	column->uncounted = uncounted;
}

/* A user's event that is not read at each switch keeps its column, which says why it is empty. */
static void list_columns(struct job *job)
{
	const struct task_table *table = job->table;
	const struct plan *plan = job->tasks->sheet.plan;

	sheet_clear_columns(&job->tasks->sheet);
	for (int id = 0; id < METRIC_LIMIT; id++)
		job->position_of[id] = NOT_IN_TABLE;
	for (const enum metric_id *id = task_main_metrics; *id; id++)
		add_column(job, *id, REASON_NOT_ASKED);
	FOR_EACH_METRIC(id, plan) {
		const struct metric *metric = plan_metric(plan, id);

		if (metric->is_event && metric->scopes & SCOPE_BIT(SCOPE_CPU))
			add_column(job, id, REASON_NOT_AT_SWITCH);
	}
	for (int i = 0; i < table->n_metrics; i++) {
		job->position_of[table->metrics[i]] = i;
		add_column(job, table->metrics[i], REASON_NOT_ASKED);
	}
}

static int select_rows(const struct task_table *table, const struct task_query *query,
		       const struct task_row **order)
{
	int count = 0;

	FOR_EACH_IN(row, table->rows, table->n_rows)
		if (!query->accepts || query->accepts(table, row, query->context))
			order[count++] = row;
	return count;
}

static struct run first_run(const struct job *job, const struct task_row *const *rows, int count)
{
	struct run run = { .rows = rows, .count = 1 };

	while (run.count < count && compare_places_of(job, rows[0], rows[run.count]) == 0)
		run.count++;
	return run;
}

static bool reserve(struct task_sheet *tasks, size_t n_places)
{
	size_t row_size = (size_t)tasks->sheet.n_columns * sizeof(struct tally);

	tasks->places = (void *)buffer_room(&tasks->place_memory, n_places * sizeof *tasks->places);
	tasks->sheet.tallies = (void *)buffer_room(&tasks->tally_memory, n_places * row_size);
	return tasks->places && tasks->sheet.tallies;
}

bool task_sheet_make(struct task_sheet *tasks, const struct task_table *table, const struct sheet *whole,
		     const struct task_query *query)
{
	struct job job = { .tasks = tasks, .table = table, .scope = query->scope };
	const struct task_row **order =
		(void *)buffer_room(&tasks->order, (size_t)table->n_rows * sizeof(void *));
	size_t n_places = 0;
	int count;

	tasks->n_places = 0;
	tasks->sheet.machine = whole->machine;
	tasks->sheet.plan = whole->plan;
	tasks->sheet.clocks = whole->clocks;
	tasks->sheet.seconds = table->seconds;
	list_columns(&job);
	if (!order)
		return false;
	count = select_rows(table, query, order);
	qsort_r(order, (size_t)count, sizeof(void *), compare_rows, &job);
	for (int at = 0; at < count; at += first_run(&job, order + at, count - at).count)
		n_places++;
	if (!reserve(tasks, n_places))
		return false;
	for (int at = 0; at < count; tasks->n_places++) {
		struct run run = first_run(&job, order + at, count - at);

		describe(&job, run, &tasks->places[tasks->n_places], tasks->n_places);
		fill_row(&job, run, &tasks->places[tasks->n_places]);
		at += run.count;
	}
	qsort_r(tasks->places, n_places, sizeof *tasks->places, compare_places, &job);
	return true;
}

void task_sheet_free(struct task_sheet *tasks)
{
	buffer_free(&tasks->order);
	buffer_free(&tasks->place_memory);
	buffer_free(&tasks->tally_memory);
	*tasks = (struct task_sheet){ 0 };
}
