/*
 * Energy from the powercap files, for kernels whose power PMU does not know the processor. Only root can read
 * them. Their layout is in Linux's Documentation/power/powercap/powercap.rst.
 */
#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "base/array.h"
#include "base/text.h"
#include "source/sampler_state.h"

#define ZONE_LIMIT 64
#define SUBZONE_LIMIT 8
#define PATH_SIZE 96
#define MOST_WATTS 1000

/* A box is a zone's number times SUBZONE_LIMIT, plus 0 for the zone itself or 1 + the number of a subzone. */
static const char *path_of(int box, const char *file, char path[PATH_SIZE])
{
	int zone = box / SUBZONE_LIMIT;
	int subzone = box % SUBZONE_LIMIT - 1;

	if (subzone < 0)
		snprintf(path, PATH_SIZE, "/sys/class/powercap/intel-rapl:%d/%s", zone, file);
	else
		snprintf(path, PATH_SIZE, "/sys/class/powercap/intel-rapl:%d:%d/%s", zone, subzone, file);
	return path;
}

static bool read_name(struct host *host, int box, char name[PMU_NAME_SIZE])
{
	char path[PATH_SIZE];

	return host_read_text(host, name, PMU_NAME_SIZE, "%s", path_of(box, "name", path)) > 0;
}

/* The first CPU of the package in a zone's name, such as package-1 or package-1-die-0; or -1. */
static int cpu_of_zone(const struct catalog *catalog, const char *name)
{
	const struct machine *machine = catalog->machine;
	long package = 0;

	if (text_starts_with(name, "package-"))
		package = strtol(name + strlen("package-"), NULL, 10);
	for (int cpu = 0; cpu < machine->count[SCOPE_CPU]; cpu++) {
		int socket = machine->cpus[cpu].in[SCOPE_SOCKET];

		if (socket >= 0 && machine->ids[SCOPE_SOCKET][socket] == package &&
		    catalog_measures(catalog, cpu))
			return cpu;
	}
	return -1;
}

struct domain {
	const char *name; /* how the zone's name starts */
	enum metric_id metric;
	enum scope scope;
	bool intel_only; /* AMD's "core" zone is one core's energy, not that of all */
};

static const struct domain domains[] = {
	{ .name = "package-", .metric = METRIC_PACKAGE_WATTS, .scope = SCOPE_SOCKET },
	{ .name = "dram", .metric = METRIC_DRAM_WATTS, .scope = SCOPE_SOCKET, .intel_only = true },
	{ .name = "core", .metric = METRIC_CORES_WATTS, .scope = SCOPE_SOCKET, .intel_only = true },
	{ .name = "uncore", .metric = METRIC_GRAPHICS_WATTS, .scope = SCOPE_SOCKET, .intel_only = true },
	{ .name = "psys", .metric = METRIC_PLATFORM_WATTS, .scope = SCOPE_SYSTEM, .intel_only = true },
};

static void add_zone(struct catalog *catalog, struct offer *offer, const struct domain *domain, int zone,
		     int cpu)
{
	int place = catalog->machine->cpus[cpu].in[domain->scope];
	char name[PMU_NAME_SIZE];

	for (int box = zone * SUBZONE_LIMIT; box < (zone + 1) * SUBZONE_LIMIT; box++) {
		if (!read_name(catalog->host, box, name))
			return;
		if (!text_starts_with(name, domain->name))
			continue;
		/* Each package may report the whole platform's energy. */
		if (domain->scope == SCOPE_SYSTEM && offer->n_sites)
			return;
		catalog_add_site(catalog, offer, (struct site){ .cpu = cpu, .box = box, .place = place });
	}
}

static bool is_readable(struct host *host, int box)
{
	char path[PATH_SIZE];
	int handle = host->open_file(host, path_of(box, "energy_uj", path));

	host->close(host, handle);
	return handle != -EACCES;
}

static void offer_domain(struct catalog *catalog, const struct domain *domain)
{
	static const struct event energy = RAW("energy_uj", 0);
	const struct recipe recipes[] = { PLAIN(domain->metric, TOP(&energy, 1e-6)), END_OF_RECIPES };
	struct offer *offer = catalog_add_offer(catalog, SOURCE_POWERCAP, "powercap", domain->scope);
	char name[PMU_NAME_SIZE];

	if (!offer)
		return;
	for (int zone = 0; zone < ZONE_LIMIT; zone++) {
		int cpu;

		if (!read_name(catalog->host, zone * SUBZONE_LIMIT, name))
			break;
		cpu = cpu_of_zone(catalog, name);
		if (cpu >= 0)
			add_zone(catalog, offer, domain, zone, cpu);
	}
	if (!offer->n_sites)
		return;
	if (is_readable(catalog->host, offer->sites[0].box))
		offer_recipes(catalog, offer, NULL, recipes, 0);
	else
		catalog_lacks(catalog, recipes, REASON_DENIED);
}

void offer_powercap(struct catalog *catalog)
{
	if (pmu_exists(catalog->machine, "power") || catalog->machine->is_virtual)
		return;
	for (const struct domain *domain = domains; domain < domains + ARRAY_SIZE(domains); domain++) {
		if (domain->intel_only && catalog->machine->vendor != VENDOR_INTEL)
			continue;
		if (catalog->want[domain->metric])
			offer_domain(catalog, domain);
	}
}

static bool read_microjoules(struct host *host, int handle, uint64_t *microjoules)
{
	char text[32];

	return host_reread_text(host, handle, text, sizeof text) > 0 && text_to_unsigned(text, microjoules);
}

void powercap_open(struct sampler *sampler, int group)
{
	struct group_state *state = &sampler->groups[group];
	struct host *host = sampler->host;
	int box = sampler->plan->groups[group].box;
	char path[PATH_SIZE];
	int range_file = host->open_file(host, path_of(box, "max_energy_range_uj", path));

	if (read_microjoules(host, range_file, &state->zone.range_uj))
		state->handles[0] =
			(int)host_note(host, host->open_file(host, path_of(box, "energy_uj", path)), path);
	host_note(host, range_file, path);
	host->close(host, range_file);
}

/* Adds the energy since the last reading to the zone's total. The file wraps at the end of its range. */
static enum reason advance(struct powercap_zone *zone, uint64_t reading_uj, int64_t now_ns)
{
	double most_uj = (double)(now_ns - zone->read_ns) / NS_PER_S * MOST_WATTS * 1e6;
	bool had_reading = zone->read_ns != 0;

	zone->total_uj += reading_uj - zone->last_uj;
	if (reading_uj < zone->last_uj)
		zone->total_uj += zone->range_uj;
	zone->last_uj = reading_uj;
	zone->read_ns = now_ns;
	return had_reading && most_uj > (double)zone->range_uj ? REASON_TOO_LONG : REASON_NONE;
}

void powercap_fill(struct sampler *sampler, int group, struct snapshot *snapshot)
{
	struct group_state *state = &sampler->groups[group];
	uint64_t *words = words_of(sampler, snapshot, group);
	int64_t now_ns = snapshot->clocks.monotonic_ns;
	enum reason status = REASON_UNREADABLE;
	uint64_t reading_uj;

	if (!sampler->shape_on[sampler->plan->groups[group].shape]) {
		status = REASON_STANDBY;
		state->zone.read_ns = 0;
	} else if (read_microjoules(sampler->host, state->handles[0], &reading_uj)) {
		/* What came before a first reading belongs to no interval. */
		if (!state->zone.read_ns)
			state->generation++;
		status = advance(&state->zone, reading_uj, now_ns);
	}
	words[WORD_HEADER] = header_of(status, state->generation);
	words[WORD_ENABLED_NS] = (uint64_t)now_ns;
	words[WORD_RUNNING_NS] = (uint64_t)now_ns;
	words[WORD_VALUES] = state->zone.total_uj;
}
