#include "store/tasks.h"

#include <string.h>

#include "base/text.h"
#include "store/version1.h"

#define LONGEST_SECONDS 1e10
#define LARGEST_PAIR 1e100
#define KNOWN_MARKS (MARK_ESTIMATED | MARK_SCALED | MARK_PARTIAL)

_Static_assert(MARK_ESTIMATED == 1 && MARK_SCALED == 2 && MARK_PARTIAL == 4, "recordings hold these numbers");
_Static_assert(TASK_THREAD == 0 && TASK_UNATTRIBUTED == 1 && TASK_IDLE == 2 && TASK_FOREIGN == 3 &&
		       TASK_ENDED == 1 && TASK_INHERITED == 2,
	       "recordings hold these numbers");

/* Moves are made on copies, since each call gives back what it wrote. */
struct passage {
	struct coder *coder;
	const struct header *header;
	struct task_table table;
	int n_stored;
	bool known[TASK_METRIC_LIMIT]; /* the metrics that this release lacks are left out */
};

static void move_summary(struct passage *passage)
{
	struct task_table *table = &passage->table;
	struct coder *coder = passage->coder;
	size_t length = strlen(table->note);
	const char *note;

	table->seconds = coder_real(coder, table->seconds, 0, LONGEST_SECONDS);
	table->switches = coder_number(coder, table->switches);
	table->lost_records = coder_number(coder, table->lost_records);
	table->stopped_cpus = coder_index(coder, table->stopped_cpus, ID_LIMIT + 1);
	note = coder_bytes(coder, table->note, &length);
	memmove(table->note, note, length < sizeof table->note ? length : sizeof table->note - 1);
	text_make_printable(table->note);
	passage->n_stored = coder_index(coder, table->n_metrics, TASK_METRIC_LIMIT + 1);
	table->n_metrics = 0;
	for (int i = 0; i < passage->n_stored; i++) {
		int stored =
			coder_index(coder, header_position_of(table->metrics[i]), passage->header->n_metrics);

		passage->known[i] = passage->header->metrics[stored] != METRIC_NONE;
		if (passage->known[i])
			table->metrics[table->n_metrics++] = passage->header->metrics[stored];
	}
}

static uint32_t move_id(struct coder *coder, uint32_t id, uint32_t guess)
{
	return (uint32_t)coder_near(coder, id, guess);
}

/* An offset into the middle of a string could split a character. */
static uint32_t move_text(struct passage *passage, uint32_t offset)
{
	const struct buffer *text = &passage->table.text;

	offset = (uint32_t)coder_index(passage->coder, (int)offset, text->length ? (int)text->length : 1);
	passage->coder->failed |= offset && text->bytes[offset - 1];
	return offset;
}

static void move_figures(struct passage *passage, struct task_row *row)
{
	struct coder *coder = passage->coder;

	row->seconds = coder_real(coder, row->seconds, 0, LONGEST_SECONDS);
	row->counted_seconds = coder_real(coder, row->counted_seconds, 0, LONGEST_SECONDS);
	if (passage->header->version == 1)
		version1_upgrade_task_row(row);
	else if (row->kind == TASK_UNATTRIBUTED)
		row->spanned_seconds = coder_real(coder, row->spanned_seconds, 0, LONGEST_SECONDS);
	else
		row->spanned_seconds = row->seconds;
	for (int stored = 0, i = 0; stored < passage->n_stored; i += passage->known[stored++]) {
		struct pair *pair = &row->pairs[i];

		row->marks[i] = (uint8_t)(coder_number(coder, row->marks[i]) & KNOWN_MARKS);
		row->missing[i] =
			(uint8_t)passage->header
				->reasons[coder_index(coder, row->missing[i], passage->header->n_reasons)];
		pair->numerator = coder_real(coder, pair->numerator, -LARGEST_PAIR, LARGEST_PAIR);
		pair->denominator = coder_real(coder, pair->denominator, -LARGEST_PAIR, LARGEST_PAIR);
	}
}

static void move_row(struct passage *passage, struct task_row *row)
{
	struct coder *coder = passage->coder;

	row->kind = (uint8_t)coder_index(coder, row->kind, TASK_KINDS);
	row->flags = (uint8_t)coder_number(coder, row->flags);
	row->cpu = coder_index(coder, row->cpu, passage->header->machine->count[SCOPE_CPU]);
	row->pid = (int32_t)move_id(coder, (uint32_t)row->pid, 0);
	row->tid = (int32_t)move_id(coder, (uint32_t)row->tid, (uint32_t)row->pid);
	row->process_serial = move_id(coder, row->process_serial, 0);
	row->thread_serial = move_id(coder, row->thread_serial, row->process_serial);
	row->name = move_text(passage, row->name);
	row->thread_name = move_text(passage, row->thread_name);
	row->user = move_text(passage, row->user);
	row->cgroup = move_text(passage, row->cgroup);
	move_figures(passage, row);
}

void tasks_write(struct coder *coder, const struct header *header, const struct task_table *table)
{
	struct passage passage = { .coder = coder, .header = header, .table = *table };

	move_summary(&passage);
	coder_bytes(coder, table->text.bytes, &passage.table.text.length);
	coder_index(coder, table->n_rows, TASK_ROW_LIMIT + 1);
	for (int i = 0; i < table->n_rows; i++) {
		struct task_row row = table->rows[i];

		move_row(&passage, &row);
	}
}

static void read_text(struct coder *coder, struct buffer *text)
{
	size_t length = 0;
	const char *bytes = coder_bytes(coder, NULL, &length);

	buffer_bytes(text, bytes, length);
	coder->failed |= text->failed || (length && (bytes[0] || bytes[length - 1]));
	if (coder->failed)
		return;
	for (size_t at = 0; at < length; at += strlen(text->bytes + at) + 1)
		text_make_printable(text->bytes + at);
}

void tasks_read(struct coder *coder, const struct header *header, struct task_table *table)
{
	struct passage passage = { .coder = coder, .header = header };

	task_table_clear(table);
	passage.table = *table;
	move_summary(&passage);
	read_text(coder, &passage.table.text);
	for (int left = coder_index(coder, 0, TASK_ROW_LIMIT + 1); left > 0; left--) {
		struct task_row *row;

		if (coder->failed)
			break;
		row = task_table_add_row(&passage.table);
		coder->failed = !row;
		if (row)
			move_row(&passage, row);
	}
	*table = passage.table;
}
