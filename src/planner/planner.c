/*
 * The catalog has an offer for each family of PMUs. For each offer in turn, packing.c sorts the wanted
 * metrics into event groups that fit the counters. Each such kind of group becomes a shape, and gets a group
 * for every place where it is counted: a CPU, a part of a socket, or a thread. A metric that an earlier tier
 * of offers gives is not taken from a later one, so the order of the catalog is the order of preference.
 */
#include "planner/planner.h"

#include <linux/perf_event.h>
#include <stdlib.h>
#include <string.h>

#include "base/array.h"
#include "base/text.h"

#define NO_TIER (-2)

static const struct counted_event hotplug_sentinel = { .name = "dummy",
						       .config = { PERF_COUNT_SW_DUMMY },
						       .type = PERF_TYPE_SOFTWARE };

struct planner {
	const struct catalog *catalog;
	struct plan *plan;
	int n_origins;
	struct origin *origins;
	int n_parts;
	struct part_id *parts;
	int tier_of[METRIC_LIMIT]; /* the tier that gives each metric */
	bool failed;
};

static bool follows_threads(const struct plan *plan, const struct offer *offer)
{
	return offer->per_cpu && target_is_tasks(&plan->target);
}

/* In the group that has these of the offer's events. */
static int slot_in(uint64_t events, int offer_slot)
{
	if (offer_slot == OFFER_SLOT_SECONDS)
		return SLOT_SECONDS;
	if (offer_slot == OFFER_SLOT_MISS_CYCLES)
		return SLOT_MISS_CYCLES;
	return __builtin_popcountll(events & (BIT(offer_slot) - 1));
}

static void add_formula(struct planner *planner, const struct candidate *candidate, uint64_t events)
{
	struct formula *formula = ARRAY_APPEND(planner->plan->formulas, planner->plan->n_formulas);

	planner->failed |= !formula;
	if (!formula)
		return;
	*formula = candidate->formula;
	for (enum side side = 0; side < SIDE_COUNT; side++)
		FOR_EACH_IN(step, &formula->sides[side].steps[0], formula->sides[side].n_steps)
			if (step->operation == PUSH_VALUE)
				step->slot = slot_in(events, step->slot);
	formula_finish(formula);
}

static void add_shape(struct planner *planner, struct offer *offer, const struct packing *packing,
		      int bin_index)
{
	const struct bin *bin = &packing->bins[bin_index];
	struct plan *plan = planner->plan;
	struct shape *shape = ARRAY_APPEND(plan->shapes, plan->n_shapes);
	struct origin *origin = ARRAY_APPEND(planner->origins, planner->n_origins);

	planner->failed |= !shape || !origin;
	if (planner->failed)
		return;
	*origin = (struct origin){ offer, *bin };
	shape->source = offer->source;
	TEXT_COPY(shape->pmu, offer->pmu);
	shape->scope = follows_threads(plan, offer) ? SCOPE_SYSTEM : offer->scope;
	shape->kind = offer->kind;
	shape->per_cpu = offer->per_cpu;
	shape->fits = bin->fits;
	shape->stranded = bin->stranded;
	shape->saturates = offer->saturates;
	shape->witness = -1;
	for (int i = ARRAY_SIZE(offer->witnesses) - 1; i >= 0; i--)
		if (bin->events & offer->witnesses[i])
			shape->witness = slot_in(bin->events, __builtin_ctzll(offer->witnesses[i]));
	for (int slot = 0; slot < offer->n_events; slot++) {
		if (!(bin->events & BIT(slot)))
			continue;
		if (offer->may_hide && !(offer->proven & BIT(slot)))
			shape->unproven |= 1 << shape->n_events;
		shape->events[shape->n_events++] = offer->events[slot].counted;
	}
	/* Where a group's clock may well stand still, only a read that shrinks tells that its CPU has gone
	 * offline. */
	if (!follows_threads(plan, offer) && !plan_is_always_enabled(plan, shape) && shape->n_events == 1)
		shape->events[shape->n_events++] = hotplug_sentinel;
	shape->first_formula = plan->n_formulas;
	for (int index = 0; index < offer->n_candidates; index++)
		if (packing->bin_of[index] == bin_index) {
			add_formula(planner, &offer->candidates[index], bin->events);
			planner->tier_of[offer->candidates[index].formula.metric] = offer->tier;
		}
	shape->n_formulas = plan->n_formulas - shape->first_formula;
}

static void add_shapes(struct planner *planner, struct offer *offer)
{
	struct packing_request request = { .may_multiplex = planner->catalog->request->may_multiplex,
					   .for_tasks = planner->catalog->request->for_tasks };
	struct packing packing;
	bool reachable = false;

	for (int id = 0; id < METRIC_LIMIT; id++) {
		bool given = planner->tier_of[id] != NO_TIER && planner->tier_of[id] != offer->tier;

		request.want[id] = given ? WANT_NO : planner->catalog->want[id];
	}
	for (int i = 0; i < offer->n_sites; i++)
		reachable |= planner->plan->measured[offer->sites[i].cpu];
	if (!reachable) {
		if (!offer->n_sites)
			return;
		for (int i = 0; i < offer->n_candidates; i++)
			planner->plan->absent[offer->candidates[i].formula.metric] = REASON_NOT_MEASURED;
		return;
	}
	packing_make(&packing, offer, &request, planner->plan->absent);
	for (int bin = 0; bin < packing.n_bins; bin++)
		add_shape(planner, offer, &packing, bin);
}

static struct part_id part_at(const struct planner *planner, const struct offer *offer,
			      const struct site *site)
{
	return (struct part_id){
		.scope = offer->scope,
		.socket = planner->catalog->machine->cpus[site->cpu].in[SCOPE_SOCKET],
		.number = site->place,
	};
}

static void add_part(struct planner *planner, struct part_id part)
{
	struct part_id *added;

	FOR_EACH_IN(known, planner->parts, planner->n_parts)
		if (part_id_compare(known, &part) == 0)
			return;
	added = ARRAY_APPEND(planner->parts, planner->n_parts);
	planner->failed |= !added;
	if (added)
		*added = part;
}

/* Those on CPUs that are not measured are listed too, so that totals know what they lack. */
static void add_parts(struct planner *planner, const struct offer *offer)
{
	FOR_EACH_IN(site, offer->sites, offer->n_sites) {
		struct part_id part = part_at(planner, offer, site);

		for (int step = 0; step < offer->places_per_site; step++) {
			add_part(planner, part);
			part.number++;
		}
	}
}

static void list_places(struct planner *planner)
{
	struct plan *plan = planner->plan;

	FOR_EACH_IN(origin, planner->origins, planner->n_origins)
		if (plan_is_of_parts(plan, origin->offer->scope))
			add_parts(planner, origin->offer);
	if (planner->n_parts)
		qsort(planner->parts, (size_t)planner->n_parts, sizeof *planner->parts, part_id_compare);
	if (!places_build(&plan->places, planner->catalog->machine, plan->scopes, planner->parts,
			  planner->n_parts))
		planner->failed = true;
	free(planner->parts);
}

/* The index, in the offer's scope, of what a site counts. */
static int place_of(const struct planner *planner, const struct offer *offer, const struct site *site)
{
	struct part_id part = part_at(planner, offer, site);

	if (!plan_is_of_parts(planner->plan, offer->scope))
		return site->place;
	FOR_EACH_PLACE(place, planner->plan, offer->scope)
		if (place->socket == part.socket && place->number == part.number)
			return place->index;
	return -1;
}

static void add_group(struct planner *planner, struct group group)
{
	struct group *added = ARRAY_APPEND(planner->plan->groups, planner->plan->n_groups);

	planner->failed |= !added;
	if (added)
		*added = group;
}

static bool measures_socket(const struct plan *plan, const struct offer *offer, int socket)
{
	FOR_EACH_IN(site, offer->sites, offer->n_sites)
		if (site->place == socket && plan->measured[site->cpu])
			return true;
	return false;
}

static void add_site_groups(struct planner *planner, int shape)
{
	const struct offer *offer = planner->origins[shape].offer;
	const struct plan *plan = planner->plan;

	FOR_EACH_IN(site, offer->sites, offer->n_sites) {
		const struct group group = {
			.shape = shape,
			.place = place_of(planner, offer, site),
			.cpu = site->cpu,
			.thread = -1,
			.box = site->box,
			.type = site->type,
		};

		/* A socket with a box on each die would not miss one that had no group. */
		if (plan->measured[site->cpu] ||
		    (offer->scope == SCOPE_SOCKET && measures_socket(plan, offer, site->place)))
			add_group(planner, group);
	}
}

static void add_groups(struct planner *planner, const struct threads *threads)
{
	const struct plan *plan = planner->plan;

	for (int thread = 0; thread < threads->count; thread++)
		for (int shape = 0; shape < plan->n_shapes; shape++) {
			const struct offer *offer = planner->origins[shape].offer;

			if (follows_threads(plan, offer))
				add_group(planner, (struct group){ .shape = shape,
								   .cpu = -1,
								   .thread = threads->ids[thread],
								   .box = -1,
								   .type = offer->sites[0].type });
		}
	for (int shape = 0; shape < plan->n_shapes; shape++)
		if (!follows_threads(plan, planner->origins[shape].offer))
			add_site_groups(planner, shape);
}

/* A remainder needs some sleep state to be taken from the whole; C1 needs the machine's busy share too. */
static void settle_remainder(struct plan *plan, enum metric_id id, enum metric_id usual_input)
{
	plan->absent[id] = plan->absent[usual_input];
	for (const enum metric_id *input = metrics[id].inputs; *input; input++)
		if (*input != METRIC_UTIL && plan_has(plan, *input))
			plan->absent[id] = REASON_NONE;
	if (id == METRIC_C1 && plan_has(plan, id))
		plan->absent[id] =
			plan->target.kind == TARGET_MACHINE ? plan->absent[METRIC_UTIL] : REASON_NOT_PER_TASK;
}

static void settle_metrics(struct planner *planner)
{
	const struct request *request = planner->catalog->request;
	struct plan *plan = planner->plan;

	for (int id = 0; id < METRIC_LIMIT; id++)
		if (planner->tier_of[id] != NO_TIER)
			plan->absent[id] = REASON_NONE;
	/* Without a recipe, the clock rate is cycles over busy time. */
	if (plan_has(plan, METRIC_CYCLES) && plan_has(plan, METRIC_UTIL))
		plan->absent[METRIC_ACTIVE_GHZ] = REASON_NONE;
	else if (!plan_has(plan, METRIC_ACTIVE_GHZ) && !plan_has(plan, METRIC_CYCLES))
		plan->absent[METRIC_ACTIVE_GHZ] = plan->absent[METRIC_CYCLES];
	settle_remainder(plan, METRIC_C1, METRIC_C6);
	settle_remainder(plan, METRIC_PACKAGE_C0, METRIC_PACKAGE_C6);
	for (int i = 0; i < request->n_named; i++) {
		const struct named_event *named = &request->named[i];
		const struct shape *shape = plan_find(plan, named->column, NULL, NULL);
		enum scope scope = shape ? shape->scope : SCOPE_SYSTEM;
		unsigned scopes = scope == SCOPE_CPU ? SCOPES_CPUS : SCOPES_TOTALS | SCOPE_BIT(scope);

		/* An event has an entry for each core type, and one row. */
		if ((int)named->column < plan->n_metrics)
			continue;
		planner->failed |= !plan_add_event(plan, named->event.name, named->unit, scopes);
		plan->want[named->column] = WANT_YES;
	}
	for (int id = 0; id < METRIC_LIMIT; id++)
		if (!planner->catalog->want[id])
			plan->absent[id] = REASON_NOT_ASKED;
}

static void copy_settings(struct plan *plan, const struct catalog *catalog)
{
	plan->target = catalog->request->target;
	plan->chosen = catalog->request->chosen;
	plan->user_only = catalog->access.user_only;
	plan->host_only = catalog->access.host_only;
	plan->times_misses = catalog->times_misses;
	plan->issue_width = catalog->issue_width;
	TEXT_COPY(plan->link_name, catalog->link_name ? catalog->link_name : "");
	memcpy(plan->want, catalog->request->want, sizeof plan->want);
	memcpy(plan->absent, catalog->absent, sizeof plan->absent);
	for (int cpu = 0; cpu < catalog->machine->count[SCOPE_CPU]; cpu++)
		plan->measured[cpu] = catalog_measures(catalog, cpu);
}

struct plan *planner_plan(const struct catalog *catalog, const struct threads *threads,
			  struct origin **origins)
{
	struct planner planner = { .catalog = catalog, .plan = plan_new(catalog->machine) };
	struct plan *plan = planner.plan;

	if (!plan)
		return NULL;
	copy_settings(plan, catalog);
	for (int id = 0; id < METRIC_LIMIT; id++)
		planner.tier_of[id] = NO_TIER;
	for (int i = 0; i < catalog->n_offers; i++)
		add_shapes(&planner, &catalog->offers[i]);
	list_places(&planner);
	if (!planner.failed)
		add_groups(&planner, threads);
	if (!planner.failed)
		settle_metrics(&planner);
	if (planner.failed) {
		free(planner.origins);
		plan_free(plan);
		return NULL;
	}
	plan_finish(plan);
	if (origins)
		*origins = planner.origins;
	else
		free(planner.origins);
	return plan;
}
