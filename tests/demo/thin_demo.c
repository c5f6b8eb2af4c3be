/*
 * Copies a recording from stdin to stdout with less of its tasks, which take three quarters of its size:
 * only the threads of system.slice, with their figures to within 0.4%. The counters stay as they are.
 */
#include <math.h>

#include "base/text.h"
#include "model/task_table.h"
#include "store/reader.h"
#include "store/writer.h"

#define KEPT_BITS 8

static double rounded(double value)
{
	int exponent;
	double fraction = frexp(value, &exponent);

	return ldexp(round(ldexp(fraction, KEPT_BITS)), exponent - KEPT_BITS);
}

static void copy_row(struct task_row *row, struct task_table *to, const struct task_table *from)
{
	uint32_t *texts[] = { &row->name, &row->thread_name, &row->user, &row->cgroup };

	for (size_t i = 0; i < sizeof texts / sizeof texts[0]; i++) /* NOLINT(bugprone-sizeof-expression) */
		*texts[i] = task_table_add_text(to, task_table_text(from, *texts[i]));
	row->seconds = rounded(row->seconds);
	row->counted_seconds = rounded(row->counted_seconds);
	for (int i = 0; i < to->n_metrics; i++)
		row->pairs[i] =
			(struct pair){ rounded(row->pairs[i].numerator), rounded(row->pairs[i].denominator) };
}

static int compare_threads(const void *left, const void *right)
{
	return ((const struct task_row *)left)->tid - ((const struct task_row *)right)->tid;
}

/* In a steady order, the rows differ little from one sample to the next. */
static const struct task_table *thin(struct task_table *to, const struct task_table *from)
{
	if (!from || !task_table_copy(to, from))
		return NULL;
	to->n_rows = 0;
	to->text.length = 0;
	to->seconds = rounded(to->seconds);
	for (int i = 0; i < from->n_rows; i++)
		if (text_starts_with(task_table_text(from, from->rows[i].cgroup), "/system.slice/"))
			to->rows[to->n_rows++] = from->rows[i];
	qsort(to->rows, (size_t)to->n_rows, sizeof *to->rows, compare_threads);
	for (int i = 0; i < to->n_rows; i++)
		copy_row(&to->rows[i], to, from);
	return to;
}

static int copy(struct reader *reader, struct buffer *out, struct pcmtop_error *error)
{
	const struct recorded *sample = reader_sample(reader);
	struct writer *writer = writer_new(reader_header(reader), out, error);
	enum reader_result result = writer ? READER_SAMPLE : READER_FAULT;
	struct task_table table = { 0 };
	bool failed;

	while (result == READER_SAMPLE &&
	       !writer_add(writer, sample->after, thin(&table, sample->tasks), out, error))
		result = reader_next(reader, error);
	failed = result != READER_END || writer_end(writer, out, error);
	task_table_free(&table);
	writer_free(writer);
	return failed ? -1 : 0;
}

int main(void)
{
	struct pcmtop_error error = { .cause = "the recording was not closed" };
	struct reader *reader = reader_open(stdin, "stdin", &error);
	struct buffer out = { 0 };
	bool failed = !reader || copy(reader, &out, &error);

	if (failed)
		fprintf(stderr, "thin_demo: %s\n", error.cause);
	failed = failed || fwrite(out.bytes, 1, out.length, stdout) < out.length || fflush(stdout);
	buffer_free(&out);
	reader_close(reader);
	return failed;
}
