#include "model/task_table.h"

#include <string.h>

#include "base/text.h"

void task_table_free(struct task_table *table)
{
	free(table->rows);
	buffer_free(&table->text);
	*table = (struct task_table){ 0 };
}

void task_table_clear(struct task_table *table)
{
	*table = (struct task_table){ .row_capacity = table->row_capacity,
				      .rows = table->rows,
				      .text = { .bytes = table->text.bytes,
						.capacity = table->text.capacity } };
}

static bool reserve(struct task_table *table, int capacity)
{
	struct task_row *rows = reallocarray(table->rows, (size_t)capacity, sizeof *rows);

	if (rows) {
		table->rows = rows;
		table->row_capacity = capacity;
	}
	return rows;
}

struct task_row *task_table_add_row(struct task_table *table)
{
	if (table->n_rows == TASK_ROW_LIMIT ||
	    (table->n_rows == table->row_capacity && !reserve(table, 2 * table->n_rows + 16)))
		return NULL;
	return memset(&table->rows[table->n_rows++], 0, sizeof *table->rows);
}

uint32_t task_table_add_text(struct task_table *table, const char *text)
{
	struct buffer *pool = &table->text;
	size_t size = strlen(text) + 1;
	char *copy;

	if (size == 1 || !buffer_room(pool, size + 1))
		return 0;
	if (!pool->length)
		buffer_char(pool, '\0');
	copy = memcpy(pool->bytes + pool->length, text, size);
	text_make_printable(copy);
	pool->length += strlen(copy) + 1;
	return (uint32_t)(copy - pool->bytes);
}

const char *task_table_text(const struct task_table *table, uint32_t offset)
{
	return offset < table->text.length ? table->text.bytes + offset : "";
}

bool task_table_copy(struct task_table *to, const struct task_table *from)
{
	struct task_table copy = *from;

	task_table_clear(to);
	if ((to->row_capacity < from->n_rows && !reserve(to, from->n_rows)) ||
	    !buffer_room(&to->text, from->text.length))
		return false;
	if (from->n_rows)
		memcpy(to->rows, from->rows, (size_t)from->n_rows * sizeof *to->rows);
	if (from->text.length)
		buffer_bytes(&to->text, from->text.bytes, from->text.length);
	copy.rows = to->rows;
	copy.row_capacity = to->row_capacity;
	copy.text = to->text;
	*to = copy;
	return true;
}
