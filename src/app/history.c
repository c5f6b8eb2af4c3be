#include "app/history.h"

#include <math.h>
#include <string.h>

/* Entry n is the end of sample n and the start of the next, so the first entry is no sample. */
struct history {
	size_t snapshot_bytes, entry_bytes;
	int64_t capacity, first, end;
	char *entries;
};

struct history *history_new(size_t snapshot_bytes, size_t limit_bytes)
{
	struct history *history = calloc(1, sizeof *history);

	if (!history)
		return NULL;
	history->snapshot_bytes = snapshot_bytes;
	history->entry_bytes = sizeof(struct moment) + snapshot_bytes;
	history->capacity =
		limit_bytes < 2 * history->entry_bytes ? 2 : (int64_t)(limit_bytes / history->entry_bytes);
	history->first = history->end = -1;
	history->entries = malloc((size_t)history->capacity * history->entry_bytes);
	if (history->entries)
		return history;
	free(history);
	return NULL;
}

void history_free(struct history *history)
{
	if (history)
		free(history->entries);
	free(history);
}

static struct moment *entry(const struct history *history, int64_t number)
{
	return (struct moment *)(history->entries +
				 (size_t)((number + 1) % history->capacity) * history->entry_bytes);
}

static struct moment *append(struct history *history, const struct snapshot *snapshot)
{
	struct moment *moment = entry(history, history->end++);

	history->first += history->end - history->first > history->capacity;
	*moment = (struct moment){ .clocks = snapshot->clocks,
				   .total_bytes_per_s = NAN,
				   .write_bytes_per_s = NAN };
	memcpy(moment + 1, snapshot, history->snapshot_bytes);
	return moment;
}

static float system_rate(const struct sheet *sheet, enum metric_id id)
{
	struct cell cell = sheet_total(sheet, id);

	return cell.missing ? NAN : (float)cell.value;
}

void history_add(struct history *history, const struct sheet *sheet, const struct snapshot *before,
		 const struct snapshot *after)
{
	int64_t start_ns = before->clocks.monotonic_ns;
	struct moment *moment;

	while (history->end > history->first &&
	       entry(history, history->end - 1)->clocks.monotonic_ns != start_ns)
		history->end--;
	if (history->end == history->first)
		append(history, before);
	moment = append(history, after);
	moment->write_bytes_per_s = system_rate(sheet, METRIC_WRITE_BYTES);
	moment->total_bytes_per_s = system_rate(sheet, METRIC_TOTAL_BYTES);
	if (isnan(moment->total_bytes_per_s))
		moment->total_bytes_per_s = system_rate(sheet, METRIC_READ_BYTES) + moment->write_bytes_per_s;
}

int64_t history_oldest(const struct history *history)
{
	return history->first + 1;
}

int64_t history_newest(const struct history *history)
{
	return history->end - 1;
}

const struct moment *history_moment(const struct history *history, int64_t number)
{
	return entry(history, number);
}

void history_compute(const struct history *history, int64_t number, struct frame *frame)
{
	frame_compute(frame, (const struct snapshot *)(entry(history, number - 1) + 1),
		      (const struct snapshot *)(entry(history, number) + 1));
}
