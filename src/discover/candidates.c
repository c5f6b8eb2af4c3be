/* Turns recipes and users' events into an offer's candidates, with this machine's encodings and clocks. */
#include <errno.h>
#include <stdio.h>
#include <string.h>

#include "base/array.h"
#include "base/text.h"
#include "discover/catalog.h"
#include "discover/formula_text.h"
#include "pmu/core.h"
#include "pmu/processor.h"

#define BUS_BYTES 8
#define FABRIC_CHANNEL_STEP 0x40

/* The state of adding recipes for one box. */
struct resolver {
	struct catalog *catalog;
	struct offer *offer;
	const char *box;
	const struct event *const *events;
	int channel;
	uint64_t used; /* the offer's events that the present recipe needs */
	enum reason lack; /* why the last name could not be resolved */
};

static bool same_event(const struct counted_event *a, const struct counted_event *b)
{
	return memcmp(a->config, b->config, sizeof a->config) == 0 && a->type == b->type &&
	       a->exclude_user == b->exclude_user && a->exclude_kernel == b->exclude_kernel;
}

/* The event's slot in the offer, or -1. An event that is there already keeps its name and counters. */
static int intern_event(struct catalog *catalog, struct offer *offer, const struct offer_event *event)
{
	struct offer_event *added;

	for (int slot = 0; slot < offer->n_events; slot++)
		if (same_event(&offer->events[slot].counted, &event->counted))
			return slot;
	if (offer->n_events == OFFER_EVENT_LIMIT)
		return -1;
	added = ARRAY_APPEND(offer->events, offer->n_events);
	catalog->failed |= !added;
	if (!added)
		return -1;
	*added = *event;
	return offer->n_events - 1;
}

/* The event number is split over config bits 0 to 7 and 32 on. */
static void move_to_channel(struct counted_event *event, const char *name, int channel)
{
	uint64_t number = (event->config[0] & 0xff) + (uint64_t)channel * FABRIC_CHANNEL_STEP;

	event->config[0] = (event->config[0] & ~0xffULL) | (number & 0xff) | number >> 8 << 32;
	snprintf(event->name, sizeof event->name, "%s_%d", name, channel);
}

static int find_alias(const struct offer *offer, const char *alias)
{
	for (int slot = 0; slot < offer->n_events; slot++)
		if (strcmp(offer->events[slot].counted.name, alias) == 0)
			return slot;
	return -1;
}

#define TWIN_COUNTERS (0xffULL * FIXED_COUNTER(24)) /* places that no real counter has */

/* The slot of the msr PMU's event for the same count, or -1. */
static int resolve_twin(const struct resolver *resolver, const struct event *event)
{
	struct host *host = resolver->catalog->host;
	struct offer_event twin = { .counters = TWIN_COUNTERS };
	struct encoding encoding;
	int slot;

	snprintf(twin.counted.name, sizeof twin.counted.name, "msr/%s/", event->msr_twin);
	slot = find_alias(resolver->offer, twin.counted.name);
	if (slot >= 0 || !pmu_alias(host, "msr", event->msr_twin, &encoding))
		return slot;
	memcpy(twin.counted.config, encoding.config, sizeof encoding.config);
	twin.counted.type = (int)host_read_number(host, TYPE_OF_PMU, PMU_FOLDER "/msr/type");
	if (twin.counted.type < 0)
		return -1;
	slot = intern_event(resolver->catalog, resolver->offer, &twin);
	if (slot >= 0)
		resolver->offer->twins |= BIT(slot);
	return slot;
}

static int resolve_alone(const struct resolver *resolver, const struct event *event, uint64_t leader)
{
	struct offer_event resolved = {
		.counted = { .config = { event->config, event->config1 }, .type = TYPE_OF_PMU },
		.counters = event->counters ? event->counters : GENERAL_COUNTERS,
		.leader = leader,
		.rare = event->rare,
	};
	struct encoding encoding;

	if (event->msr_twin && resolver->offer->uses_twins) {
		int twin = resolve_twin(resolver, event);

		if (twin >= 0)
			return twin;
	}
	TEXT_COPY(resolved.counted.name, event->name);
	if (resolver->offer->places_per_site > 1)
		move_to_channel(&resolved.counted, event->name, resolver->channel);
	if (event->kind != EVENT_RAW) {
		int known = find_alias(resolver->offer, event->name);

		if (known >= 0)
			return known;
		if (!pmu_alias(resolver->catalog->host, resolver->box, event->name, &encoding))
			return -1;
		memcpy(resolved.counted.config, encoding.config, sizeof encoding.config);
		resolved.scale = encoding.counts == COUNTS_EVENTS ? 0 : encoding.scale;
	}
	return intern_event(resolver->catalog, resolver->offer, &resolved);
}

/* A leader is resolved first, so it has the lower slot and is opened first. */
static int resolve_event(const struct resolver *resolver, const struct event *event)
{
	int leader;

	if (!event->leader)
		return resolve_alone(resolver, event, 0);
	leader = resolve_alone(resolver, event_find(resolver->events, event->leader), 0);
	return leader < 0 ? -1 : resolve_alone(resolver, event, BIT(leader));
}

/* Without a table, a core event that the kernel has no name for may well exist. */
static enum reason why_unresolved(const struct resolver *resolver)
{
	const struct machine *machine = resolver->catalog->machine;
	int kind = resolver->offer->kind;

	if (resolver->offer->n_events == OFFER_EVENT_LIMIT)
		return REASON_TOO_FEW_COUNTERS;
	if (machine->is_virtual)
		return REASON_HYPERVISOR;
	return kind >= 0 && !processor_find(machine, kind)->models ? REASON_UNKNOWN_MODEL : REASON_NO_EVENT;
}

static enum reason number_or(double number, enum reason lack, struct expression *meaning)
{
	expression_of_number(meaning, number);
	return number == 0 ? lack : REASON_NONE;
}

static enum reason rate_or(double per_second, enum reason lack, struct expression *meaning)
{
	expression_of_value(meaning, OFFER_SLOT_SECONDS, per_second);
	return per_second == 0 ? lack : REASON_NONE;
}

/* The names that recipe.h says are always known. */
static enum reason resolve_fact(const struct resolver *resolver, const char *name, struct expression *meaning)
{
	const struct machine *machine = resolver->catalog->machine;

	if (strcmp(name, "seconds") == 0)
		return rate_or(1, REASON_NONE, meaning);
	if (strcmp(name, "width") == 0)
		return number_or(resolver->offer->width, REASON_NO_EVENT, meaning);
	if (strcmp(name, "nominal_hz") == 0)
		return number_or(machine->nominal_hz, REASON_NO_NOMINAL_CLOCK, meaning);
	if (strcmp(name, "nominal_cycles") == 0)
		return rate_or(machine->nominal_hz, REASON_NO_NOMINAL_CLOCK, meaning);
	if (strcmp(name, "peak_bytes") == 0)
		return rate_or(machine->memory_mts * 1e6 * BUS_BYTES, REASON_NO_MEMORY_SPEED, meaning);
	if (strcmp(name, "timed_miss_cycles") != 0)
		return REASON_NO_EVENT;
	expression_of_value(meaning, OFFER_SLOT_MISS_CYCLES, 1);
	return REASON_NONE;
}

static enum reason resolve_count(struct resolver *resolver, const struct event *event,
				 struct expression *meaning)
{
	double reference_hz = resolver->catalog->machine->reference_hz;
	double factor = 1;
	int slot;

	if (event->in_ticks && reference_hz == 0)
		return REASON_NO_NOMINAL_CLOCK;
	slot = resolve_event(resolver, event);
	if (slot < 0)
		return why_unresolved(resolver);
	if (event->in_ticks)
		factor /= reference_hz;
	if (event->kind == EVENT_SCALED_ALIAS)
		factor *= resolver->offer->events[slot].scale;
	if (factor == 0) /* an alias without its scale */
		return REASON_NO_EVENT;
	resolver->used |= BIT(slot) | resolver->offer->events[slot].leader;
	expression_of_value(meaning, slot, factor);
	return REASON_NONE;
}

static int look_up(void *context, const char *name, struct expression *meaning, struct pcmtop_error *error)
{
	struct resolver *resolver = context;
	const struct event *event = event_find(resolver->events, name);

	if (event && event->formula)
		return expression_parse(meaning, event->formula, look_up, resolver, error);
	resolver->lack =
		event ? resolve_count(resolver, event, meaning) : resolve_fact(resolver, name, meaning);
	return resolver->lack ? error_set(error, ENODEV, "%s cannot be had", name) : 0;
}

static bool suits_machine(const struct catalog *catalog, unsigned flags)
{
	const struct machine *machine = catalog->machine;
	bool has_l3 = false;

	for (int cpu = 0; cpu < machine->count[SCOPE_CPU]; cpu++)
		has_l3 |= machine->cpus[cpu].online && !machine->cpus[cpu].lacks_l3;
	if (flags & (machine->is_virtual ? RECIPE_ON_METAL : RECIPE_IN_GUEST))
		return false;
	if (flags & RECIPE_ONE_NODE && machine->count[SCOPE_NODE] > machine->count[SCOPE_SOCKET])
		return false;
	return !(flags & (machine->threads_per_core > 1 ? RECIPE_WITHOUT_SMT : RECIPE_WITH_SMT)) &&
	       !(flags & (has_l3 ? RECIPE_WITHOUT_L3 : RECIPE_WITH_L3));
}

static void add_candidate(struct catalog *catalog, struct offer *offer, const struct candidate *candidate)
{
	struct candidate *added;

	if (offer->n_candidates == CANDIDATE_LIMIT) {
		catalog->absent[candidate->formula.metric] = REASON_TOO_FEW_COUNTERS;
		return;
	}
	added = ARRAY_APPEND(offer->candidates, offer->n_candidates);
	catalog->failed |= !added;
	if (added)
		*added = *candidate;
}

static enum reason resolve_recipe(struct resolver *resolver, const struct recipe *recipe,
				  struct candidate *candidate)
{
	const char *texts[SIDE_COUNT] = { recipe->numerator, recipe->denominator };
	bool has_target = resolver->catalog->request->target.kind != TARGET_MACHINE;
	struct pcmtop_error unused;

	/* One that is for whole cores counts the sibling's work too. */
	if (has_target && recipe->flags & (RECIPE_CORE_ONLY | RECIPE_MACHINE_ONLY))
		return REASON_NOT_PER_TASK;
	resolver->used = 0;
	resolver->lack = REASON_NONE;
	for (enum side side = 0; side < SIDE_COUNT; side++)
		if (texts[side] && expression_parse(&candidate->formula.sides[side], texts[side], look_up,
						    resolver, &unused))
			return resolver->lack ? resolver->lack : REASON_NO_EVENT;
	candidate->events = resolver->used;
	return REASON_NONE;
}

static void offer_recipe(struct resolver *resolver, const struct recipe *recipe, enum metric_id id)
{
	struct candidate candidate = {
		.formula = { .metric = id,
			     .flags = recipe->flags & ~RECIPE_PASSING_CONDITIONS,
			     .place_step = resolver->channel },
	};
	enum reason reason = resolve_recipe(resolver, recipe, &candidate);
	struct buffer text = { 0 };

	if (reason) {
		resolver->catalog->absent[id] = (uint8_t)reason;
		return;
	}
	formula_text(&text, recipe, resolver->events, resolver->offer->width);
	TEXT_COPY(candidate.formula.text, buffer_string(&text));
	TEXT_COPY(candidate.formula.caveat, recipe->caveat ? recipe->caveat : "");
	buffer_free(&text);
	add_candidate(resolver->catalog, resolver->offer, &candidate);
}

void offer_recipes(struct catalog *catalog, struct offer *offer, const char *box,
		   const struct event *const events[EVENT_LISTS],
		   const struct recipe *const recipes[RECIPE_LISTS], int channel)
{
	struct resolver resolver = {
		.catalog = catalog, .offer = offer, .box = box, .events = events, .channel = channel
	};

	for (int list = 0; list < RECIPE_LISTS; list++)
		FOR_EACH_RECIPE(recipe, recipes[list]) {
			enum metric_id id = recipe_metric(recipe);

			if (catalog->want[id] && suits_machine(catalog, recipe->flags))
				offer_recipe(&resolver, recipe, id);
		}
}

/* Which counters an Intel event may use is not known here, but the first four take nearly all. */
static void constrain_named(struct catalog *catalog, struct offer *offer, struct offer_event *event)
{
	struct resolver resolver = { .catalog = catalog, .offer = offer, .box = offer->pmu };
	uint64_t config = event->counted.config[0];
	int slots;

	event->counters = GENERAL_COUNTERS;
	if (offer->kind < 0 || !vendor_traits[catalog->machine->vendor].unequal_counters)
		return;
	event->counters = LOW_FOUR_COUNTERS;
	if (event->counted.type != TYPE_OF_PMU || (config & ~0x700ULL) != 0x8000)
		return;
	/* A share in the metrics register */
	resolver.events = processor_core_table(catalog->machine, offer->kind)->events;
	slots = resolve_event(&resolver, event_find(resolver.events, "slots"));
	event->counters = FIXED_COUNTER(16 + (config >> 8 & 7));
	event->leader = slots < 0 ? 0 : BIT(slots);
}

void offer_named_events(struct catalog *catalog, struct offer *offer)
{
	const struct request *request = catalog->request;

	for (int i = 0; i < request->n_named; i++) {
		const struct named_event *named = &request->named[i];
		struct offer_event event = { .counted = named->event, .rare = true };
		struct candidate candidate = { .formula = { .metric = named->column } };
		int slot;

		if (strcmp(named->pmu, offer->pmu) != 0)
			continue;
		constrain_named(catalog, offer, &event);
		slot = intern_event(catalog, offer, &event);
		if (slot < 0) {
			catalog->absent[named->column] = REASON_TOO_FEW_COUNTERS;
			continue;
		}
		candidate.events = BIT(slot) | offer->events[slot].leader;
		expression_of_value(&candidate.formula.sides[SIDE_NUMERATOR], slot, named->scale);
		snprintf(candidate.formula.text, sizeof candidate.formula.text, "%s / seconds",
			 named->event.name);
		add_candidate(catalog, offer, &candidate);
	}
}
