/*
 * The real host, without the calls that act on the whole process, which is the caller's. libsensors has one
 * state for all its users and switches the locale when it starts. localtime_r loads the time zone, under a
 * lock that a forked child can inherit.
 */
#include "api/private_host.h"

#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

#include "base/text.h"

#define HWMON_FOLDER "/sys/class/hwmon"
#define INPUT_SUFFIX "_input"

struct search {
	struct host *host;
	host_sensor_visitor *visit;
	void *context;
	char folder[64]; /* of the chip in hand */
	struct sensor chip; /* what its inputs have in common */
};

/* As libsensors numbers them: N for the platform device NAME.N, and a PCI function's packed address. */
static int address_of(const char *folder)
{
	char link[PATH_MAX], device[PATH_MAX];
	unsigned domain, bus, slot, function;
	const char *name;

	snprintf(link, sizeof link, "%s/device", folder);
	if (!realpath(link, device))
		return -1;
	name = strrchr(device, '/') + 1;
	/* NOLINTNEXTLINE(cert-err34-c): the widths keep each number in range */
	if (sscanf(name, "%4x:%2x:%2x.%1x", &domain, &bus, &slot, &function) == 4)
		return (int)(domain << 16 | bus << 8 | slot << 3 | function);
	name = strrchr(name, '.');
	return name ? (int)strtol(name + 1, NULL, 10) : -1;
}

static void visit_file(void *context, const char *name)
{
	const struct search *search = context;
	struct sensor sensor = search->chip;
	int stem = (int)strcspn(name, "_");

	if (!text_starts_with(name, "temp") || strcmp(name + stem, INPUT_SUFFIX) != 0)
		return;
	snprintf(sensor.path, sizeof sensor.path, "%s/%.32s", search->folder, name);
	host_read_text(search->host, sensor.label, sizeof sensor.label, "%s/%.*s_label", search->folder, stem,
		       name);
	search->visit(search->context, &sensor);
}

static void visit_chip(void *context, const char *name)
{
	struct search *search = context;
	struct sensor *chip = &search->chip;

	snprintf(search->folder, sizeof search->folder, HWMON_FOLDER "/%.32s", name);
	host_read_text(search->host, chip->chip, sizeof chip->chip, "%s/name", search->folder);
	if (strcmp(chip->chip, "coretemp") != 0 && strcmp(chip->chip, "k10temp") != 0)
		return;
	chip->address = address_of(search->folder);
	if (chip->address >= 0)
		search->host->list(search->host, search->folder, visit_file, search);
}

static void list_sensors_from_sysfs(struct host *host, host_sensor_visitor *visit, void *context)
{
	struct search search = { .host = host, .visit = visit, .context = context };

	host->list(host, HWMON_FOLDER, visit_chip, &search);
}

static int64_t read_clock(clockid_t clock)
{
	struct timespec time;

	clock_gettime(clock, &time);
	return time.tv_sec * NS_PER_S + time.tv_nsec;
}

/* No result of the library has a time of day. */
static void now_without_zone(struct host *host, struct clocks *clocks)
{
	(void)host;
	clocks->monotonic_ns = read_clock(CLOCK_MONOTONIC);
	clocks->boottime_ns = read_clock(CLOCK_BOOTTIME);
	clocks->realtime_ns = read_clock(CLOCK_REALTIME);
	clocks->utc_offset_s = 0;
}

struct host *private_host_open(struct pcmtop_error *error)
{
	struct host *host = host_open(NULL, error);

	if (!host)
		return NULL;
	host->list_sensors = list_sensors_from_sysfs;
	host->now = now_without_zone;
	return host;
}
