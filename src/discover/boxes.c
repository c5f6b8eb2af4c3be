/* Offers for PMUs that several CPUs share. */
#include <string.h>

#include "base/array.h"
#include "base/text.h"
#include "discover/catalog.h"

#define BOX_COUNTERS 4 /* assumed for a PMU without a table */

/* Numbers a family's channels or links within each socket. */
struct numbering {
	const struct uncore_unit *unit;
	long boxes; /* one more than the highest box number */
	int first_box;
};

static long box_number(const struct catalog *catalog, const struct uncore_unit *unit, int box)
{
	const char *name = catalog->machine->pmus[box].name;

	if (unit->hex_suffix)
		return text_starts_with(name, unit->pmu) && catalog->machine->count[SCOPE_SOCKET] == 1 ? 0 :
													 -1;
	return pmu_box_number(name, unit->pmu);
}

static int socket_of(const struct catalog *catalog, int cpu)
{
	return catalog->machine->cpus[cpu].in[SCOPE_SOCKET];
}

/* The sites so far in the CPU's socket: of one box, or of all if `box` is -1. */
static int sites_in_socket(const struct catalog *catalog, const struct offer *offer, int box, int cpu)
{
	int count = 0;

	for (int i = offer->n_sites - 1; i >= 0; i--) {
		if (box >= 0 && offer->sites[i].box != box)
			break; /* a box's sites are together, at the end */
		if (socket_of(catalog, offer->sites[i].cpu) == socket_of(catalog, cpu))
			count++;
	}
	return count;
}

static int place_of(const struct catalog *catalog, const struct offer *offer,
		    const struct numbering *numbering, int box, int cpu)
{
	if (offer->scope < CPU_SCOPES)
		return catalog->machine->cpus[cpu].in[offer->scope];
	if (numbering->unit->renumber)
		return sites_in_socket(catalog, offer, -1, cpu) * offer->places_per_site;
	/* A second die's boxes follow the first's. */
	return (int)(box_number(catalog, numbering->unit, box) +
		     sites_in_socket(catalog, offer, box, cpu) * numbering->boxes);
}

/* The kernel redirects any CPU to the one in the mask, so opening on others would count the box twice. */
static void add_box(struct catalog *catalog, struct offer *offer, const struct numbering *numbering, int box)
{
	const char *name = catalog->machine->pmus[box].name;
	long type = host_read_number(catalog->host, -1, PMU_FOLDER "/%s/type", name);
	enum boxes which = numbering->unit->boxes;
	struct idlist mask;

	host_read_list(catalog->host, &mask, PMU_FOLDER "/%s/cpumask", name);
	FOR_EACH_ID(id, &mask) {
		int cpu = machine_cpu_index(catalog->machine, id);

		if (cpu < 0 || socket_of(catalog, cpu) < 0 || (which == BOXES_ONE && offer->n_sites) ||
		    (which == BOXES_ONE_PER_SOCKET && sites_in_socket(catalog, offer, -1, cpu)))
			continue;
		catalog_add_site(catalog, offer,
				 (struct site){ cpu, box, (uint32_t)type,
						place_of(catalog, offer, numbering, box, cpu) });
	}
}

static struct numbering find_boxes(const struct catalog *catalog, const struct uncore_unit *unit)
{
	struct numbering numbering = { .unit = unit, .first_box = -1 };

	for (int box = 0; box < catalog->machine->n_pmus; box++) {
		long number = box_number(catalog, unit, box);

		if (number >= 0 && numbering.first_box < 0)
			numbering.first_box = box;
		if (number >= numbering.boxes)
			numbering.boxes = number + 1;
	}
	return numbering;
}

static void add_boxes(struct catalog *catalog, struct offer *offer, const struct numbering *numbering)
{
	enum boxes which = numbering->unit->boxes;

	if (!offer->n_candidates)
		return;
	for (int box = numbering->first_box; box < catalog->machine->n_pmus; box++)
		if (box_number(catalog, numbering->unit, box) >= 0 &&
		    which != (box == numbering->first_box ? BOXES_REST : BOXES_FIRST))
			add_box(catalog, offer, numbering, box);
}

struct device_search {
	const struct uncore_unit *unit;
	bool found;
};

static void match_device(void *context, const char *name)
{
	struct device_search *search = context;

	for (int i = 0; i < UNIT_DEVICES; i++)
		if (search->unit->devices[i] && text_starts_with(name, search->unit->devices[i]))
			search->found = true;
}

/* Graviton4 has Grace's cores, and must not be told to load Grace's driver. */
static enum reason why_no_box(const struct catalog *catalog, const struct uncore_unit *unit)
{
	struct device_search search = { .unit = unit };

	if (catalog->machine->is_virtual)
		return REASON_HYPERVISOR;
	if (!unit->devices[0])
		return REASON_NO_DRIVER;
	catalog->host->list(catalog->host, "/sys/bus/platform/devices", match_device, &search);
	return search.found ? REASON_NO_DRIVER : REASON_NO_EVENT;
}

static enum reason obstacle_of(const struct catalog *catalog, const struct numbering *numbering)
{
	const char *terms = numbering->unit->needed_terms;

	if (numbering->first_box < 0)
		return why_no_box(catalog, numbering->unit);
	if (terms && pmu_encode(catalog->host, catalog->machine->pmus[numbering->first_box].name, terms,
				&(struct encoding){ 0 }, &(struct pcmtop_error){ 0 }))
		return REASON_OLD_KERNEL;
	return catalog->access.machine_errno ? REASON_DENIED : REASON_NONE;
}

static void offer_unit(struct catalog *catalog, const struct uncore_unit *unit)
{
	struct numbering numbering = find_boxes(catalog, unit);
	enum reason obstacle = obstacle_of(catalog, &numbering);
	struct offer *offer;

	if (obstacle) {
		catalog_lacks(catalog, unit->recipes, obstacle);
		return;
	}
	offer = catalog_add_offer(catalog, SOURCE_COUNTERS, unit->pmu, unit->scope);
	if (!offer)
		return;
	if (unit->boxes == BOXES_REST)
		offer->tier = offer[-1].tier;
	offer->counters = unit->counters;
	offer->saturates = unit->saturates;
	offer->unlimited = unit->counters == 0;
	if (unit->fabric_channels)
		offer->places_per_site = unit->fabric_channels;
	for (int channel = 0; channel < offer->places_per_site; channel++)
		offer_recipes(catalog, offer, catalog->machine->pmus[numbering.first_box].name, unit->events,
			      unit->recipes, channel);
	if (unit->boxes != BOXES_ONE && !unit->fabric_channels)
		offer_named_events(catalog, offer);
	add_boxes(catalog, offer, &numbering);
}

void offer_uncore(struct catalog *catalog, const struct platform *platform)
{
	for (int i = 0; platform->units[i]; i++)
		offer_unit(catalog, platform->units[i]);
}

static bool is_offered(const struct catalog *catalog, const struct named_event *named)
{
	FOR_EACH_IN(offer, catalog->offers, catalog->n_offers)
		FOR_EACH_IN(candidate, offer->candidates, offer->n_candidates)
			if (candidate->formula.metric == named->column && strcmp(offer->pmu, named->pmu) == 0)
				return true;
	return false;
}

void offer_other_pmus(struct catalog *catalog)
{
	for (int i = 0; i < catalog->request->n_named; i++) {
		const struct named_event *named = &catalog->request->named[i];
		const struct uncore_unit unit = { .pmu = named->pmu,
						  .scope = SCOPE_SOCKET,
						  .counters = BOX_COUNTERS };
		int box = find_boxes(catalog, &unit).first_box;
		struct idlist mask;

		if (box < 0 || is_offered(catalog, named))
			continue;
		if (host_read_list(catalog->host, &mask, PMU_FOLDER "/%s/cpumask",
				   catalog->machine->pmus[box].name))
			offer_unit(catalog, &unit);
		else if (!pmu_is_core(catalog->machine, named->pmu))
			offer_on_each_cpu(catalog, named->pmu, NULL);
	}
}
