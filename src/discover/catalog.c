/* The order of the offers, and those that count on each CPU. */
#include "discover/catalog.h"

#include <stdlib.h>
#include <string.h>

#include "base/array.h"
#include "base/text.h"
#include "pmu/processor.h"

struct offer *catalog_add_offer(struct catalog *catalog, enum source source, const char *pmu,
				enum scope scope)
{
	struct offer *offer = ARRAY_APPEND(catalog->offers, catalog->n_offers);

	catalog->failed |= !offer;
	if (!offer)
		return NULL;
	*offer = (struct offer){
		.source = source,
		.scope = scope,
		.kind = -1,
		.tier = catalog->n_offers,
		.unlimited = true,
		.places_per_site = 1,
	};
	TEXT_COPY(offer->pmu, pmu);
	return offer;
}

void catalog_add_site(struct catalog *catalog, struct offer *offer, struct site site)
{
	struct site *added = ARRAY_APPEND(offer->sites, offer->n_sites);

	catalog->failed |= !added;
	if (added)
		*added = site;
}

void catalog_lacks(struct catalog *catalog, const struct recipe *const recipes[RECIPE_LISTS],
		   enum reason reason)
{
	bool pmu_is_missing = reason == REASON_NO_DRIVER || reason == REASON_HYPERVISOR;

	for (int list = 0; list < RECIPE_LISTS; list++)
		FOR_EACH_RECIPE(recipe, recipes[list]) {
			enum metric_id id = recipe_metric(recipe);

			/* What a PMU that exists has said is nearer the truth. */
			if (!pmu_is_missing || !catalog->absent[id])
				catalog->absent[id] = (uint8_t)reason;
		}
}

struct offer *catalog_add_cpu_offer(struct catalog *catalog, enum source source, const char *pmu, int kind)
{
	const struct machine *machine = catalog->machine;
	struct offer *offer = catalog_add_offer(catalog, source, pmu, SCOPE_CPU);
	long type = PERF_TYPE_SOFTWARE;

	if (!offer)
		return NULL;
	if (source == SOURCE_COUNTERS && strcmp(pmu, "software") != 0)
		type = host_read_number(catalog->host, -1, PMU_FOLDER "/%s/type", pmu);
	offer->kind = kind;
	offer->per_cpu = true;
	for (int cpu = 0; cpu < machine->count[SCOPE_CPU]; cpu++)
		if (catalog_measures(catalog, cpu) && (kind < 0 || machine->cpus[cpu].in[SCOPE_KIND] == kind))
			catalog_add_site(
				catalog, offer,
				(struct site){ .cpu = cpu, .box = -1, .type = (uint32_t)type, .place = cpu });
	return offer;
}

static enum reason core_obstacle(const struct catalog *catalog, int kind)
{
	if (!catalog->machine->kinds[kind].pmu[0])
		return catalog->machine->is_virtual ? REASON_HYPERVISOR : REASON_NO_CORE_PMU;
	if (catalog->access.target_errno)
		return REASON_DENIED;
	return catalog->counts_nothing ? REASON_SILENT : REASON_NONE;
}

/* The event that is one side of IPC, as a set. */
static uint64_t ipc_event(const struct offer *offer, enum side side)
{
	FOR_EACH_IN(candidate, offer->candidates, offer->n_candidates)
		if (candidate->formula.metric == METRIC_IPC)
			return BIT(candidate->formula.sides[side].steps[0].slot);
	return 0;
}

/* The kernel takes the msr PMU for software, so its events may join any group. It refuses every exclude bit.
 */
static bool can_use_twins(const struct catalog *catalog)
{
	const struct machine *machine = catalog->machine;

	if (!machine->watchdog || machine->is_virtual || catalog->twins_refused)
		return false;
	return !catalog->access.user_only && !catalog->access.host_only;
}

static void offer_core(struct catalog *catalog, int kind, int tier)
{
	const struct machine *machine = catalog->machine;
	const struct core_table *table = processor_core_table(machine, kind);
	const char *pmu = machine->kinds[kind].pmu;
	const struct event *cycles = event_find(table->events, "cycles");
	enum reason obstacle = core_obstacle(catalog, kind);
	uint8_t ipc_want = catalog->want[METRIC_IPC];
	struct offer *offer;

	if (obstacle) {
		catalog_lacks(catalog, table->recipes, obstacle);
		return;
	}
	offer = catalog_add_cpu_offer(catalog, SOURCE_COUNTERS, pmu, kind);
	if (!offer)
		return;
	offer->tier = tier;
	offer->unlimited = false;
	offer->counters = machine->threads_per_core == 1 && table->counters_without_smt ?
				  table->counters_without_smt :
				  table->counters;
	offer->width = table->width ?
			       table->width :
			       (int)host_read_number(catalog->host, 0, PMU_FOLDER "/%s/caps/slots", pmu);
	if (machine->watchdog)
		offer->watchdog = cycles->counters ? cycles->counters : GENERAL_COUNTERS;
	if (catalog->issue_width < offer->width)
		catalog->issue_width = offer->width;
	offer->may_hide = machine->is_virtual || vendor_traits[machine->vendor].firmware_may_hide;
	offer->uses_twins = table->needs_every_counter && can_use_twins(catalog);
	/* IPC's recipe names the witnesses, whether or not it is wanted. */
	catalog->want[METRIC_IPC] = WANT_YES;
	offer_recipes(catalog, offer, pmu, table->events, table->recipes, 0);
	if (machine->is_virtual)
		offer_recipes(catalog, offer, pmu, table->events, table->guest_recipes, 0);
	catalog->want[METRIC_IPC] = ipc_want;
	offer->witnesses[0] = ipc_event(offer, SIDE_DENOMINATOR);
	offer->witnesses[1] = ipc_event(offer, SIDE_NUMERATOR);
	offer_named_events(catalog, offer);
}

void offer_on_each_cpu(struct catalog *catalog, const char *pmu, const struct core_table *table)
{
	struct offer *offer;

	if (catalog->access.target_errno)
		return;
	offer = catalog_add_cpu_offer(catalog, SOURCE_COUNTERS, pmu, -1);
	if (!offer)
		return;
	if (table)
		offer_recipes(catalog, offer, pmu, table->events, table->recipes, 0);
	offer_named_events(catalog, offer);
}

static void offer_msr(struct catalog *catalog)
{
	uint8_t absent[METRIC_LIMIT];

	/* It refuses every exclude bit. Its lack of an alias says less than the core PMU's own reason. */
	memcpy(absent, catalog->absent, sizeof absent);
	if (pmu_exists(catalog->machine, "msr") && !catalog->access.user_only)
		offer_on_each_cpu(catalog, "msr", &msr_table);
	memcpy(catalog->absent, absent, sizeof absent);
}

static void offer_scheduler(struct catalog *catalog)
{
	static const struct event ticks[] = { RAW("busy", "busy ticks", 0), RAW("all", "all ticks", 1),
					      END_OF_EVENTS };
	static const struct recipe recipes[] = {
		{ .metric = "util",
		  .numerator = "busy",
		  .denominator = "all",
		  .caveat = "The scheduler's account in /proc/stat, in steps of 10 ms." },
		END_OF_RECIPES,
	};
	static const struct core_table table = { .events = { ticks }, .recipes = { recipes } };
	struct offer *offer = catalog_add_cpu_offer(catalog, SOURCE_SCHEDULER, "scheduler", -1);

	if (offer)
		offer_recipes(catalog, offer, NULL, table.events, table.recipes, 0);
}

static void offer_cpus(struct catalog *catalog)
{
	enum target_kind target = catalog->request->target.kind;
	bool msr_first = vendor_traits[catalog->machine->vendor].msr_first;
	int tier;

	if (msr_first)
		offer_msr(catalog);
	tier = catalog->n_offers + 1;
	for (int kind = 0; kind < catalog->machine->count[SCOPE_KIND]; kind++)
		offer_core(catalog, kind, tier);
	if (!msr_first)
		offer_msr(catalog);
	if (target == TARGET_MACHINE) {
		offer_on_each_cpu(catalog, "software", NULL);
		offer_scheduler(catalog);
	} else {
		offer_on_each_cpu(catalog, "software",
				  target == TARGET_CGROUP ? &cgroup_clock_table : &task_clock_table);
	}
}

static enum reason default_reason(const struct catalog *catalog, enum metric_id id)
{
	const struct machine *machine = catalog->machine;

	if ((int)id >= n_built_in_metrics)
		return catalog->access.machine_errno ? REASON_DENIED : REASON_NOT_MEASURED;
	if (id == METRIC_CPU_SHARE)
		return catalog->request->target.kind == TARGET_MACHINE ? REASON_TASKS_ONLY : REASON_DENIED;
	if (machine->is_virtual && !(metrics[id].scopes >> SCOPE_CPU & 1))
		return REASON_HYPERVISOR;
	if (!processor_find(machine, 0)->models)
		return REASON_UNKNOWN_MODEL;
	return machine->kinds[0].generic_driver ? REASON_OLD_KERNEL : REASON_NO_EVENT;
}

static void take_wants(struct catalog *catalog)
{
	const struct request *request = catalog->request;

	memcpy(catalog->want, request->want, sizeof catalog->want);
	for (enum want level = WANT_STANDBY; level <= WANT_YES; level++) {
		struct metric_set needed = { 0 };

		FOR_EACH_BUILT_IN(id)
			needed.has[id] = request->want[id] == level;
		metric_set_add_inputs(&needed, catalog->times_misses);
		FOR_EACH_BUILT_IN(id)
			if (needed.has[id] && catalog->want[id] < level)
				catalog->want[id] = (uint8_t)level;
	}
	for (int i = 0; i < request->n_named; i++)
		catalog->want[request->named[i].column] = WANT_YES;
}

int catalog_build(struct catalog *catalog, struct pcmtop_error *error)
{
	const struct machine *machine = catalog->machine;
	const struct platform *platform = processor_find(machine, 0)->platform;

	catalog->times_misses = platform->times_misses;
	take_wants(catalog);
	catalog->link_name = platform->link_name;
	offer_cpus(catalog);
	offer_uncore(catalog, platform);
	offer_uncore(catalog, processor_power(machine));
	offer_powercap(catalog);
	offer_other_pmus(catalog);
	offer_sensors(catalog);
	for (enum metric_id id = METRIC_FIRST; id < METRIC_LIMIT; id++)
		if (!catalog->absent[id])
			catalog->absent[id] = (uint8_t)default_reason(catalog, id);
	return catalog->failed ? error_no_memory(error) : 0;
}

void catalog_free(struct catalog *catalog)
{
	for (int i = 0; i < catalog->n_offers; i++) {
		free(catalog->offers[i].events);
		free(catalog->offers[i].candidates);
		free(catalog->offers[i].sites);
	}
	free(catalog->offers);
	if (catalog->sensors)
		free(catalog->sensors->sensors);
	free(catalog->sensors);
	catalog->offers = NULL;
	catalog->n_offers = 0;
	catalog->sensors = NULL;
	memset(catalog->absent, 0, sizeof catalog->absent);
}
