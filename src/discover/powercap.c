#include "discover/powercap.h"

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "base/text.h"
#include "discover/catalog.h"

#define ZONE_LIMIT 64
#define SUBZONE_LIMIT 8

/* A box is a zone's number times SUBZONE_LIMIT, plus 0 for the zone itself or 1 + the number of a subzone. */
const char *powercap_path(int box, const char *file, char path[POWERCAP_PATH_SIZE])
{
	int zone = box / SUBZONE_LIMIT;
	int subzone = box % SUBZONE_LIMIT - 1;

	if (subzone < 0)
		snprintf(path, POWERCAP_PATH_SIZE, "/sys/class/powercap/intel-rapl:%d/%s", zone, file);
	else
		snprintf(path, POWERCAP_PATH_SIZE, "/sys/class/powercap/intel-rapl:%d:%d/%s", zone, subzone,
			 file);
	return path;
}

static bool read_name(struct host *host, int box, char name[PMU_NAME_SIZE])
{
	char path[POWERCAP_PATH_SIZE];

	return host_read_text(host, name, PMU_NAME_SIZE, "%s", powercap_path(box, "name", path)) > 0;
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
	char path[POWERCAP_PATH_SIZE];
	int handle = host->open_file(host, powercap_path(box, "energy_uj", path));

	host->close(host, handle);
	return handle != -EACCES;
}

static void offer_domain(struct catalog *catalog, const struct domain *domain)
{
	static const struct event energy[] = { RAW("microjoules", "energy_uj", 0), END_OF_EVENTS };
	const struct recipe recipes[] = {
		{ .metric = metrics[domain->metric].key, .numerator = "microjoules / 1e6" }, END_OF_RECIPES
	};
	const struct core_table table = { .events = { energy }, .recipes = { recipes } };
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
		offer_recipes(catalog, offer, NULL, table.events, table.recipes, 0);
	else
		catalog_lacks(catalog, table.recipes, REASON_DENIED);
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
