/* A host that is nothing but a fuzzer's input. */
#include <errno.h>
#include <limits.h>

#include "base/array.h"
#include "base/text.h"
#include "fuzz/fuzz.h"

#define FILE_LIMIT 1024
#define COUNTER_LIMIT 4096 /* as a limit on descriptors would */

struct tree {
	struct host host;
	int64_t now_ns;
	int n_files, open_handles;
	struct {
		const char *path, *text;
	} files[FILE_LIMIT];
};

static const char *shorten(const char *path, char short_path[PATH_MAX])
{
	static const char devices[] = "/sys/devices/system/";

	if (text_starts_with(path, PMU_FOLDER)) {
		snprintf(short_path, PATH_MAX, "pmu%s", path + strlen(PMU_FOLDER));
		return short_path;
	}
	return text_starts_with(path, devices) ? path + strlen(devices) : path;
}

static int open_file(struct host *host, const char *path)
{
	struct tree *tree = (struct tree *)host;
	char room[PATH_MAX];

	path = shorten(path, room);
	for (int i = 0; i < tree->n_files; i++)
		if (tree->files[i].path[0] == path[0] && strcmp(tree->files[i].path, path) == 0) {
			tree->open_handles++;
			return i;
		}
	return -ENOENT;
}

static ssize_t read_file(struct host *host, int handle, void *bytes, size_t size)
{
	const char *text = ((struct tree *)host)->files[handle].text;

	size = strnlen(text, size);
	memcpy(bytes, text, size);
	return (ssize_t)size;
}

static int list(struct host *host, const char *path, host_name_visitor *visit, void *context)
{
	const struct tree *tree = (struct tree *)host;
	char room[PATH_MAX], name[NAME_MAX + 1], former[NAME_MAX + 1] = "";
	size_t length;

	path = shorten(path, room);
	length = strlen(path);
	for (int i = 0; i < tree->n_files; i++) {
		if (!text_starts_with(tree->files[i].path, path) || tree->files[i].path[length] != '/')
			continue;
		TEXT_COPY(name, tree->files[i].path + length + 1);
		name[strcspn(name, "/")] = '\0';
		if (name[0] && strcmp(name, former) != 0)
			visit(context, name);
		TEXT_COPY(former, name);
	}
	return former[0] ? 0 : -ENOENT;
}

static void list_sensors(struct host *host, host_sensor_visitor *visit, void *context)
{
	const struct tree *tree = (struct tree *)host;

	for (int i = 0; i < tree->n_files; i++) {
		struct sensor sensor = { .limit_celsius = 100 };
		char address[8];

		if (sscanf(tree->files[i].path, "sensor/%31[^/]/%7[^/]/%31s", sensor.chip, address,
			   sensor.label) != 3)
			continue;
		sensor.address = (int)strtol(address, NULL, 10);
		for (char *gap = sensor.label; (gap = strchr(gap, '_'));)
			*gap = ' ';
		TEXT_COPY(sensor.path, tree->files[i].path);
		visit(context, &sensor);
	}
}

static int open_counter(struct host *host, struct perf_event_attr *attr, int pid, int cpu, int leader,
			unsigned long flags)
{
	struct tree *tree = (struct tree *)host;

	(void)attr, (void)pid, (void)cpu, (void)leader, (void)flags;
	return tree->open_handles < COUNTER_LIMIT ? FILE_LIMIT + tree->open_handles++ : -EMFILE;
}

static ssize_t read_counter(struct host *host, int handle, void *bytes, size_t size)
{
	uint64_t *words = bytes;

	(void)handle;
	for (size_t i = 0; i < size / sizeof *words; i++)
		words[i] = (uint64_t)((struct tree *)host)->now_ns / (i < WORD_VALUES ? 1 : i);
	return (ssize_t)size;
}

static int switch_counter(struct host *host, int handle, bool on)
{
	(void)host, (void)handle, (void)on;
	return 0;
}

static void close_handle(struct host *host, int handle)
{
	((struct tree *)host)->open_handles -= handle >= 0;
}

static void now(struct host *host, struct clocks *clocks)
{
	int64_t now_ns = ((struct tree *)host)->now_ns;

	*clocks = (struct clocks){ now_ns, now_ns, now_ns, 0 };
}

static void sleep_for(struct host *host, int64_t duration_ns)
{
	((struct tree *)host)->now_ns += duration_ns;
}

static void destroy(struct host *host)
{
	REQUIRE(((struct tree *)host)->open_handles == 0);
	free(host);
}

struct host *fuzz_tree(char *text)
{
	struct tree *tree = calloc(1, sizeof *tree);

	tree->host = (struct host){ .open_file = open_file,
				    .read_file = read_file,
				    .list = list,
				    .open_counter = open_counter,
				    .read_counter = read_counter,
				    .switch_counter = switch_counter,
				    .close = close_handle,
				    .list_sensors = list_sensors,
				    .now = now,
				    .sleep = sleep_for,
				    .destroy = destroy };
	tree->now_ns = NS_PER_S;
	for (char *line; tree->n_files < ARRAY_SIZE(tree->files) && (line = strsep(&text, "\n"));
	     tree->n_files++) {
		tree->files[tree->n_files].path = strsep(&line, " ");
		tree->files[tree->n_files].text = line ? line : "";
		while (line && (line = strchr(line, '|')))
			*line = '\n';
	}
	return &tree->host;
}
