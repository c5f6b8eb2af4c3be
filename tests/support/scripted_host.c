/* The scripted host's files, handles and clock. */
#include <errno.h>
#include <limits.h>
#include <search.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

#include "base/array.h"
#include "base/text.h"
#include "support/scripted_state.h"

#define EPOCH_NS (1798908575 * NS_PER_S) /* 2027-01-02 16:49:35 UTC */

static int compare_paths(const void *left, const void *right)
{
	return strcmp(((const struct scripted_file *)left)->path,
		      ((const struct scripted_file *)right)->path);
}

struct scripted_file *scripted_find(struct scripted *scripted, const char *path)
{
	struct scripted_file **found =
		tfind(&(struct scripted_file){ .path = (char *)path }, &scripted->state->tree, compare_paths);

	return found ? *found : NULL;
}

void scripted_file(struct scripted *scripted, const char *text, const char *path, ...)
{
	struct scripted_state *state = scripted->state;
	struct scripted_file *file;
	char name[PATH_MAX];
	va_list arguments;

	va_start(arguments, path);
	vsnprintf(name, sizeof name, path, arguments);
	va_end(arguments);
	file = scripted_find(scripted, name);
	if (!file) {
		file = calloc(1, sizeof *file);
		*file = (struct scripted_file){ .path = strdup(name), .cpu = -1 };
		tsearch(file, &state->tree, compare_paths);
		*ARRAY_APPEND(state->files, state->n_files) = file; /* NOLINT(bugprone-sizeof-expression) */
	}
	free(file->text);
	file->text = text ? strdup(text) : NULL;
	file->length = text ? strlen(text) : 0;
}

bool scripted_faults(struct scripted *scripted, enum scripted_call call)
{
	if (++scripted->calls[call] != scripted->fault_at || call != scripted->fault_call)
		return false;
	if (scripted->fault_stall_ns)
		scripted_advance(scripted, scripted->fault_stall_ns);
	return !scripted->fault_stall_ns;
}

static int open_refusal(struct scripted *scripted)
{
	if (scripted_faults(scripted, CALL_OPEN_FILE) && scripted->fault_errno)
		return scripted->fault_errno;
	return scripted->descriptor_limit && scripted->open_handles >= scripted->descriptor_limit ? EMFILE :
												    0;
}

int scripted_new_handle(struct scripted *scripted, struct scripted_handle handle)
{
	struct scripted_state *state = scripted->state;
	int number = state->lowest_free;

	while (number < state->n_handles && (state->handles[number].file || state->handles[number].group))
		number++;
	if (number == state->n_handles)
		ARRAY_APPEND(state->handles, state->n_handles);
	state->handles[number] = handle;
	state->lowest_free = number + 1;
	scripted->open_handles++;
	return number;
}

static int open_file(struct host *host, const char *path)
{
	struct scripted *scripted = (struct scripted *)host;
	struct scripted_file *file = scripted_find(scripted, path);
	int code = open_refusal(scripted);

	if (code)
		return -code;
	return file && file->text ?
		       scripted_new_handle(scripted,
					   (struct scripted_handle){ .file = file, .life = file->life }) :
		       -ENOENT;
}

static ssize_t read_file(struct host *host, int handle, void *bytes, size_t size)
{
	struct scripted *scripted = (struct scripted *)host;
	struct scripted_file *file = scripted->state->handles[handle].file;

	/* The kernel gives a sysfs value whole or not at all. */
	if (scripted_faults(scripted, CALL_READ_FILE))
		return -scripted->fault_errno;
	if (strcmp(file->path, "/proc/stat") == 0)
		scripted_write_stat(scripted);
	if (!file->text || file->life != scripted->state->handles[handle].life)
		return -ENODEV;
	if (file->cpu >= 0)
		scripted->reads_on[file->cpu]++;
	size = size < file->length ? size : file->length;
	memcpy(bytes, file->text, size);
	return (ssize_t)size;
}

/* A folder's files are adjacent, since they are made together. */
static int list(struct host *host, const char *path, host_name_visitor *visit, void *context)
{
	const struct scripted_state *state = ((struct scripted *)host)->state;
	char name[NAME_MAX + 1], previous[NAME_MAX + 1] = "";
	size_t length = strlen(path);
	int code = open_refusal((struct scripted *)host);

	if (code)
		return (int)host_note(host, -code, path);
	for (int i = 0; i < state->n_files; i++) {
		const struct scripted_file *file = state->files[i];

		if (!file->text || !text_starts_with(file->path, path) || file->path[length] != '/')
			continue;
		TEXT_COPY(name, file->path + length + 1);
		name[strcspn(name, "/")] = '\0';
		if (strcmp(name, previous) != 0)
			visit(context, name);
		TEXT_COPY(previous, name);
	}
	return previous[0] ? 0 : -ENOENT;
}

static void close_handle(struct host *host, int handle)
{
	struct scripted *scripted = (struct scripted *)host;
	struct scripted_state *state = scripted->state;

	if (handle < 0)
		return;
	if (!state->handles[handle].file && !state->handles[handle].group)
		abort(); /* closed twice */
	if (state->handles[handle].group)
		scripted_leave_group(scripted, state->handles[handle].group);
	state->handles[handle] = (struct scripted_handle){ 0 };
	state->lowest_free = handle < state->lowest_free ? handle : state->lowest_free;
	scripted->open_handles--;
}

int64_t scripted_now_ns(const struct scripted *scripted)
{
	struct timespec time;

	if (!scripted->script.real_time)
		return scripted->state->now_ns;
	clock_gettime(CLOCK_MONOTONIC, &time);
	return time.tv_sec * NS_PER_S + time.tv_nsec;
}

static void now(struct host *host, struct clocks *clocks)
{
	const struct scripted *scripted = (struct scripted *)host;
	int64_t now_ns = scripted_now_ns(scripted), boottime_ns = now_ns + scripted->suspended_ns;

	*clocks = (struct clocks){ now_ns, boottime_ns, EPOCH_NS + boottime_ns + scripted->clock_step_ns, 0 };
}

void scripted_advance(struct scripted *scripted, int64_t duration_ns)
{
	if (scripted->script.real_time)
		nanosleep(&(struct timespec){ duration_ns / NS_PER_S, duration_ns % NS_PER_S }, NULL);
	scripted->state->now_ns += duration_ns;
	for (int cpu = 0; cpu < scripted->state->n_cpus; cpu++)
		scripted_sync_cpu(scripted, cpu);
}

static void sleep_for(struct host *host, int64_t duration_ns)
{
	scripted_advance((struct scripted *)host, duration_ns);
}

static void free_file(void *entry)
{
	struct scripted_file *file = entry;

	free(file->path);
	free(file->text);
	free(file);
}

static void destroy(struct host *host)
{
	struct scripted *scripted = (struct scripted *)host;

	tdestroy(scripted->state->tree, free_file);
	free(scripted->state->files);
	free(scripted->state->handles);
	free(scripted->state);
	free(scripted);
}

/* It has no tasks, so nothing that follows them gets further than these two. */
static int map_no_ring(struct host *host, int handle, size_t size, void **memory)
{
	(void)host, (void)handle, (void)size, (void)memory;
	return -ENOTSUP;
}

static int stat_no_file(struct host *host, const char *path, struct stat *status)
{
	(void)host, (void)path, (void)status;
	return -ENOENT;
}

struct scripted *scripted_new(struct script script)
{
	struct scripted *scripted = calloc(1, sizeof *scripted);

	scripted->host = (struct host){
		.open_file = open_file,
		.read_file = read_file,
		.list = list,
		.open_counter = scripted_open_counter,
		.read_counter = scripted_read_counter,
		.switch_counter = scripted_switch_counter,
		.map_ring = map_no_ring,
		.stat_file = stat_no_file,
		.close = close_handle,
		.list_sensors = scripted_list_sensors,
		.now = now,
		.sleep = sleep_for,
		.destroy = destroy,
	};
	scripted->script = script;
	scripted->state = calloc(1, sizeof *scripted->state);
	scripted->state->now_ns = NS_PER_S;
	scripted->state->n_cpus = script.sockets * script.cores * script.threads;
	scripted_build_machine(scripted);
	return scripted;
}
