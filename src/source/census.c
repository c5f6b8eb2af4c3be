#include "source/census.h"

#include <limits.h>
#include <stdlib.h>
#include <string.h>

#include "base/array.h"
#include "base/text.h"

#define STAT_SIZE 1024
#define MOST_NEW_IDS 4096 /* looked at in one update, so that a storm of forks elsewhere stays cheap */
#define FEW_NEW_IDS 256 /* trying more than these costs more than a listing of /proc */

/* The numbers of proc_pid_stat(5) */
enum field {
	FIELD_STATE = 3,
	FIELD_PARENT = 4,
	FIELD_REAPED_FAULTS = 11,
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

static uint64_t number_of(const char *field)
{
	uint64_t number = 0;

	text_to_unsigned(field, &number);
	return number;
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
		.own_user_ticks = number_of(fields[FIELD_USER_TICKS]),
		.reaped_user_ticks = number_of(fields[FIELD_REAPED_USER_TICKS]),
		.reaped_faults = number_of(fields[FIELD_REAPED_FAULTS]),
	};
	stat->own_ticks = stat->own_user_ticks + number_of(fields[FIELD_SYSTEM_TICKS]);
	stat->reaped_ticks = stat->reaped_user_ticks + number_of(fields[FIELD_REAPED_SYSTEM_TICKS]);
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

struct listing {
	struct census *census;
	int newest_id;
	int count;
	int *ids;
};

static int compare_ids(const void *one, const void *other)
{
	return *(const int *)one - *(const int *)other;
}

static bool was_listed(const struct census *census, int id)
{
	return census->n_listed &&
	       bsearch(&id, census->listed, (size_t)census->n_listed, sizeof id, compare_ids);
}

static bool is_handed_out(const struct listing *listing, int id)
{
	int known = listing->census->newest_id;

	if (listing->newest_id < known)
		return id > known || id <= listing->newest_id;
	return id > known && id <= listing->newest_id;
}

/* The ids may have gone all the way round, so a process outside their range can be new too. */
static void add_entry(void *context, const char *name)
{
	struct listing *listing = context;
	int id = census_id_of(name);
	int *added;

	if (!id)
		return;
	if (is_handed_out(listing, id) || !was_listed(listing->census, id))
		add_task(listing->census, id);
	added = ARRAY_APPEND(listing->ids, listing->count);
	if (added)
		*added = id;
	else
		listing->census->failed = true;
}

static void add_listed_processes(struct census *census, int newest)
{
	struct listing listing = { .census = census, .newest_id = newest };

	census->host->list(census->host, "/proc", add_entry, &listing);
	if (listing.count)
		qsort(listing.ids, (size_t)listing.count, sizeof *listing.ids, compare_ids);
	free(census->listed);
	census->listed = listing.ids;
	census->n_listed = listing.count;
}

static void add_ids_after(struct census *census, int known, int newest)
{
	while (known < newest) {
		known++;
		add_task(census, known);
	}
}

void census_start(struct census *census)
{
	census->newest_id = newest_id(census->host);
}

void census_start_with_all(struct census *census)
{
	census_start(census);
	add_listed_processes(census, census->newest_id);
}

void census_close(struct census *census)
{
	free(census->tasks);
	free(census->listed);
}

void census_update(struct census *census)
{
	int newest = newest_id(census->host);
	int known = census->newest_id;

	if (newest < known) /* the ids have wrapped */
		known = 0;
	if (newest - known > MOST_NEW_IDS)
		known = newest - MOST_NEW_IDS;
	if (known != census->newest_id)
		add_listed_processes(census, newest);
	add_ids_after(census, known, newest);
	census->newest_id = newest;
}

void census_update_processes(struct census *census)
{
	int newest = newest_id(census->host);
	int known = census->newest_id;

	if (newest < known || newest - known > FEW_NEW_IDS)
		add_listed_processes(census, newest);
	else
		add_ids_after(census, known, newest);
	census->newest_id = newest;
}
