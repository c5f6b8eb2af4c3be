#include "source/census.h"

#include <limits.h>
#include <string.h>

#include "base/array.h"
#include "base/text.h"

#define STAT_SIZE 1024
#define MOST_NEW_IDS 4096 /* looked at in one update, so that a storm of forks elsewhere stays cheap */

/* The numbers of proc_pid_stat(5) */
enum field {
	FIELD_STATE = 3,
	FIELD_PARENT = 4,
	FIELD_USER_TICKS = 14,
	FIELD_SYSTEM_TICKS = 15,
	FIELD_REAPED_USER_TICKS = 16,
	FIELD_REAPED_SYSTEM_TICKS = 17,
	FIELD_EXIT_SIGNAL = 38,
};

int census_id_of(const char *name)
{
	uint64_t id;

	return text_to_unsigned(name, &id) && id <= INT_MAX ? (int)id : 0;
}

static uint64_t sum_of(const char *first, const char *second)
{
	uint64_t one = 0;
	uint64_t other = 0;

	text_to_unsigned(first, &one);
	text_to_unsigned(second, &other);
	return one + other;
}

bool task_stat_parse(const char *text, struct task_stat *stat)
{
	const char *fields[FIELD_EXIT_SIGNAL + 1];
	char copy[STAT_SIZE];
	char *rest;

	TEXT_COPY(copy, text);
	/* The name may hold spaces and brackets, but nothing after it does. */
	rest = strrchr(copy, ')');
	if (!rest || rest[1] != ' ')
		return false;
	rest += 2;
	for (int field = FIELD_STATE; field <= FIELD_EXIT_SIGNAL; field++) {
		fields[field] = strsep(&rest, " ");
		if (!fields[field])
			return false;
	}
	copy[strcspn(copy, " ")] = '\0';
	*stat = (struct task_stat){
		.id = census_id_of(copy),
		.parent = census_id_of(fields[FIELD_PARENT]),
		.is_thread = strcmp(fields[FIELD_EXIT_SIGNAL], "-1") == 0,
		.own_ticks = sum_of(fields[FIELD_USER_TICKS], fields[FIELD_SYSTEM_TICKS]),
		.reaped_ticks = sum_of(fields[FIELD_REAPED_USER_TICKS], fields[FIELD_REAPED_SYSTEM_TICKS]),
	};
	return stat->id > 0;
}

bool task_stat_read(struct host *host, int id, struct task_stat *stat)
{
	char text[STAT_SIZE];

	if (id)
		host_read_text(host, text, sizeof text, "/proc/%d/stat", id);
	else
		host_read_text(host, text, sizeof text, "/proc/self/stat");
	return task_stat_parse(text, stat);
}

/* The last field of /proc/loadavg. */
static int newest_id(struct host *host)
{
	char text[128];
	const char *last;

	host_read_text(host, text, sizeof text, "/proc/loadavg");
	last = strrchr(text, ' ');
	return last ? census_id_of(last + 1) : 0;
}

static void add_task(struct census *census, int id)
{
	struct task_stat stat;
	struct task_stat *added;

	if (!id || !task_stat_read(census->host, id, &stat))
		return;
	added = ARRAY_APPEND(census->tasks, census->count);
	if (added)
		*added = stat;
	else
		census->failed = true;
}

static void add_entry(void *census, const char *name)
{
	add_task(census, census_id_of(name));
}

void census_start(struct census *census)
{
	census->newest_id = newest_id(census->host);
}

void census_start_with_all(struct census *census)
{
	census_start(census);
	census->host->list(census->host, "/proc", add_entry, census);
}

void census_update(struct census *census)
{
	int newest = newest_id(census->host);
	int known = census->newest_id;

	if (newest < known) /* the ids have wrapped */
		known = 0;
	if (newest - known > MOST_NEW_IDS)
		known = newest - MOST_NEW_IDS;
	while (known < newest) {
		known++;
		add_task(census, known);
	}
	census->newest_id = newest;
}
