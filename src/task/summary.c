#include "task/summary.h"

#include <math.h>
#include <string.h>

#define NEARLY_WHOLE 0.999

struct job {
	const struct task_table *table;
	const struct machine *machine;
	const struct plan *plan;
	const struct task_query *query;
};

/* The rows of one line. */
struct span {
	const struct task_row *const *first, *const *end;
};

#define COMPARE(a, b) (((a) > (b)) - ((a) < (b)))

static int compare_keys(const struct job *job, const struct task_row *a, const struct task_row *b)
{
	if (a->kind != b->kind || job->query->grouping == TASKS_TOGETHER)
		return COMPARE(a->kind, b->kind);
	if (job->query->grouping == TASKS_BY_CGROUP)
		return strcmp(task_table_text(job->table, a->cgroup), task_table_text(job->table, b->cgroup));
	return job->query->grouping == TASKS_BY_PROCESS ? COMPARE(a->process_serial, b->process_serial) :
							  COMPARE(a->thread_serial, b->thread_serial);
}

static int compare_rows(const void *left, const void *right, void *job)
{
	const struct task_row *a = *(const struct task_row *const *)left,
			      *b = *(const struct task_row *const *)right;
	int order = compare_keys(job, a, b);

	if (!order)
		order = COMPARE(a->process_serial, b->process_serial);
	return order ? order : COMPARE(a->thread_serial, b->thread_serial);
}

static struct cell finish_cell(struct cell cell, const struct metric *metric, double seconds)
{
	if (metric->combine == COMBINE_RATE)
		cell.denominator = seconds;
	if (!(cell.denominator > 0))
		return (struct cell){ .missing = REASON_IDLE };
	cell.value = fmax(cell.numerator / cell.denominator, 0);
	if (!isfinite(cell.value))
		return (struct cell){ .missing = REASON_IMPLAUSIBLE };
	if (metric->unit == UNIT_SHARE)
		cell.value = fmin(cell.value, 1);
	if (!(cell.coverage < NEARLY_WHOLE)) {
		cell.coverage = 1;
		cell.marks &= MARK_ESTIMATED;
	} else if (!(cell.marks & MARK_PARTIAL)) {
		cell.marks |= MARK_SCALED;
	}
	return cell;
}

/* Among the table's metrics; their count if it is not one of them. */
static int position_of(const struct task_table *table, enum metric_id id)
{
	int at = 0;

	while (at < table->n_metrics && table->metrics[at] != id)
		at++;
	return at;
}

static struct cell add_up(const struct job *job, struct span span, int column, double seconds)
{
	const struct metric *metric = task_column_metric(job->plan, job->table, column);
	struct cell cell = { 0 };
	enum reason reason = REASON_NOT_ASKED;
	double counted_seconds = 0;
	bool any = false;
	int at = position_of(job->table, task_column_id(job->table, column));

	for (const struct task_row *const *row = span.first; at < job->table->n_metrics && row < span.end;
	     row++) {
		if ((*row)->missing[at]) {
			reason = (*row)->missing[at];
			cell.marks |= MARK_PARTIAL;
			continue;
		}
		any = true;
		cell.numerator += (*row)->pairs[at].numerator;
		cell.denominator += (*row)->pairs[at].denominator;
		cell.marks |= (*row)->marks[at];
		counted_seconds += (*row)->counted_seconds;
	}
	if (!any)
		return (struct cell){ .missing = (uint8_t)reason };
	cell.coverage = seconds > 0 ? (float)(counted_seconds / seconds) : 1;
	return finish_cell(cell, metric, job->table->seconds);
}

/* Without an L3 nothing can miss L2 and hit L3, so such a core's L3 loss is its whole loss. */
static bool lacks_l2_loss(const struct job *job, struct span span)
{
	int at = position_of(job->table, METRIC_L2_LOSS);

	for (const struct task_row *const *row = span.first; row < span.end; row++) {
		enum reason reason = at < job->table->n_metrics ? (*row)->missing[at] : REASON_NOT_ASKED;

		if (reason && reason != REASON_IN_L3_LOSS && !job->machine->cpus[(*row)->cpu].lacks_l3)
			return true;
	}
	return false;
}

/* Both losses have cycles as their denominators. A missing cell is all zeros. */
static struct cell lost_cycles(const struct job *job, struct span span, const struct task_line *line)
{
	const struct cell *l2 = &line->cells[TASK_L2_LOSS], *l3 = &line->cells[TASK_L3_LOSS];
	struct cell lost = {
		.numerator = l2->value * l2->denominator + l3->value * l3->denominator,
		.coverage = l3->coverage,
		.marks = l3->marks | (l2->marks & MARK_ESTIMATED),
	};

	if (l2->missing && l3->missing)
		return *l3;
	if (l3->missing || lacks_l2_loss(job, span)) {
		lost.coverage = (l2->coverage + l3->coverage) / 2;
		lost.marks |= MARK_PARTIAL;
	}
	return finish_cell(lost, task_column_metric(job->plan, job->table, TASK_LOST), job->table->seconds);
}

static const char *name_of(const struct job *job, const struct task_row *row)
{
	static const char *const kinds[TASK_KINDS] = {
		[TASK_UNATTRIBUTED] = "unattributed",
		[TASK_IDLE] = "idle",
		[TASK_FOREIGN] = "idle or outside",
	};
	enum task_grouping grouping = job->query->grouping;

	if (row->kind != TASK_THREAD)
		return kinds[row->kind];
	return task_table_text(job->table, grouping == TASKS_BY_CGROUP	? row->cgroup :
					   grouping == TASKS_BY_PROCESS ? row->name :
									  row->thread_name);
}

static void make_line(const struct job *job, struct span span, struct task_line *line)
{
	double seconds = 0;

	*line = (struct task_line){ .row = *span.first };
	for (const struct task_row *const *row = span.first; row < span.end; row++) {
		seconds += (*row)->seconds;
		if ((*row)->seconds > line->row->seconds)
			line->row = *row;
		line->n_processes += row == span.first || (*row)->process_serial != row[-1]->process_serial;
		line->n_threads += row == span.first || (*row)->thread_serial != row[-1]->thread_serial;
	}
	line->name = name_of(job, line->row);
	line->cells[TASK_CPU_SHARE] = finish_cell((struct cell){ .numerator = seconds, .coverage = 1 },
						  &metrics[METRIC_CPU_SHARE], job->table->seconds);
	for (int column = TASK_FIRST_METRIC; column < task_column_count(job->table); column++)
		line->cells[column] = add_up(job, span, column, seconds);
	line->cells[TASK_LOST] = lost_cycles(job, span, line);
	/* Gaps leave an amount short, but a ratio is only taken from a part of the time. */
	for (int column = TASK_FIRST_METRIC; column < task_column_count(job->table); column++)
		if (line->cells[column].marks & MARK_PARTIAL &&
		    task_column_metric(job->plan, job->table, column)->combine == COMBINE_RATIO)
			line->cells[column].marks = (line->cells[column].marks & ~MARK_PARTIAL) | MARK_SCALED;
}

static int compare_lines(const void *left, const void *right, void *job)
{
	const struct task_line *a = left, *b = right;
	int order = (a->row->kind >= TASK_IDLE) - (b->row->kind >= TASK_IDLE);

	if (!order)
		order = COMPARE(b->cells[TASK_CPU_SHARE].value, a->cells[TASK_CPU_SHARE].value);
	return order ? order : compare_keys(job, a->row, b->row);
}

static size_t select_rows(const struct job *job, const struct task_row **order)
{
	const struct task_query *query = job->query;
	size_t count = 0;

	for (int i = 0; i < job->table->n_rows; i++) {
		const struct task_row *row = &job->table->rows[i];

		if (!query->accepts || query->accepts(job->table, row, query->context))
			order[count++] = row;
	}
	return count;
}

bool task_summary_make(struct task_summary *summary, const struct task_table *table,
		       const struct frame *frame, const struct task_query *query)
{
	struct job job = {
		.table = table, .machine = frame_machine(frame), .plan = frame_plan(frame), .query = query
	};
	const struct task_row **order =
		(void *)buffer_room(&summary->order, (size_t)table->n_rows * sizeof(void *));
	size_t count = order ? select_rows(&job, order) : 0;

	summary->n_lines = 0;
	summary->memory.length = 0;
	if (!count)
		return order;
	qsort_r(order, count, sizeof(void *), compare_rows, &job);
	for (struct span span = { order, order }; span.first < order + count; span.first = span.end) {
		struct task_line *line = (void *)buffer_room(&summary->memory, sizeof *line);

		if (!line)
			return false;
		while (span.end < order + count && compare_keys(&job, *span.first, *span.end) == 0)
			span.end++;
		make_line(&job, span, line);
		summary->memory.length += sizeof *line;
	}
	summary->lines = (void *)summary->memory.bytes;
	summary->n_lines = (int)(summary->memory.length / sizeof *summary->lines);
	qsort_r(summary->lines, (size_t)summary->n_lines, sizeof *summary->lines, compare_lines, &job);
	return true;
}

void task_summary_free(struct task_summary *summary)
{
	buffer_free(&summary->order);
	buffer_free(&summary->memory);
	*summary = (struct task_summary){ 0 };
}
