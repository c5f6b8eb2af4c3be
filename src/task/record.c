#include "task/record.h"

#include <string.h>

#define WORD sizeof(uint64_t)

/* PERF_SAMPLE_TID and PERF_SAMPLE_TIME. A sample starts with this, and any other record ends with it. */
struct origin {
	struct task_id task;
	int64_t time_ns;
};

static enum task_record_kind parse_sample(const char *body, size_t size, struct task_record *record)
{
	struct task_reading *reading = &record->reading;
	uint64_t n_events;

	if (size == 0)
		return RECORD_PRESENT;
	if (size < 4 * WORD)
		return RECORD_OTHER;
	memcpy(&n_events, body, WORD);
	if (n_events != size / WORD - 3 || n_events > GROUP_EVENT_LIMIT + 1)
		return RECORD_OTHER;
	record->n_values = (int)n_events - 1;
	memcpy(&reading->enabled_ns, body + WORD, WORD);
	memcpy(&reading->running_ns, body + 2 * WORD, WORD);
	memcpy(reading->values, body + 3 * WORD, (size_t)record->n_values * WORD);
	return RECORD_COUNTS;
}

static void parse_name(const char *body, size_t size, struct task_record *record)
{
	size_t room = size - sizeof record->task;

	memcpy(&record->task, body, sizeof record->task);
	memset(record->name, 0, sizeof record->name);
	memcpy(record->name, body + sizeof record->task, room < TASK_COMM_SIZE ? room : TASK_COMM_SIZE - 1);
}

static void parse_family(const char *body, struct task_record *record)
{
	struct {
		int32_t pid, parent_pid, tid, parent_tid;
	} ids;

	memcpy(&ids, body, sizeof ids);
	record->task = (struct task_id){ ids.pid, ids.tid };
	record->other = (struct task_id){ ids.parent_pid, ids.parent_tid };
}

static enum task_record_kind parse_body(const struct perf_event_header *header, const char *body, size_t size,
					struct task_record *record)
{
	if (header->type == PERF_RECORD_SAMPLE)
		return parse_sample(body, size, record);
	if (header->type == PERF_RECORD_SWITCH_CPU_WIDE && size >= WORD) {
		memcpy(&record->other, body, sizeof record->other);
		return header->misc & PERF_RECORD_MISC_SWITCH_OUT ? RECORD_SWITCH : RECORD_PRESENT;
	}
	if (size < 2 * WORD)
		return RECORD_OTHER;
	switch (header->type) {
	case PERF_RECORD_LOST:
		memcpy(&record->lost, body + WORD, WORD);
		return RECORD_LOST;
	case PERF_RECORD_COMM:
		parse_name(body, size, record);
		return header->misc & PERF_RECORD_MISC_COMM_EXEC ? RECORD_EXEC : RECORD_RENAME;
	case PERF_RECORD_FORK:
	case PERF_RECORD_EXIT:
		parse_family(body, record);
		return header->type == PERF_RECORD_FORK ? RECORD_FORK : RECORD_EXIT;
	default:
		return RECORD_OTHER;
	}
}

size_t task_record_parse(const void *bytes, size_t length, struct task_record *record)
{
	struct perf_event_header header;
	struct origin origin;
	const char *body;
	size_t size;

	record->kind = RECORD_OTHER;
	record->time_ns = 0;
	if (length < sizeof header)
		return 0;
	memcpy(&header, bytes, sizeof header);
	if (header.size < sizeof header || header.size > length)
		return 0;
	if (header.size < sizeof header + sizeof origin)
		return header.size;
	body = (const char *)bytes + sizeof header;
	size = header.size - sizeof header - sizeof origin;
	if (header.type == PERF_RECORD_SAMPLE) {
		memcpy(&origin, body, sizeof origin);
		body += sizeof origin;
	} else {
		memcpy(&origin, body + size, sizeof origin);
	}
	record->task = origin.task;
	record->time_ns = origin.time_ns;
	record->kind = parse_body(&header, body, size, record);
	return header.size;
}
