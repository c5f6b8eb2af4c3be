/* Turns recipes and users' events into an offer's candidates, with this machine's encodings and clocks. */
#include <stdio.h>
#include <string.h>

#include "base/array.h"
#include "base/text.h"
#include "discover/catalog.h"
#include "model/recipe_text.h"
#include "pmu/core.h"
#include "pmu/processor.h"

#define BUS_BYTES 8
#define FABRIC_CHANNEL_STEP 0x40

/* The state of adding recipes for one box. */
struct resolver {
	struct catalog *catalog;
	struct offer *offer;
	const char *box;
	int channel;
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
	int leader = event->leader ? resolve_alone(resolver, event->leader, 0) : 0;

	return leader < 0 ? -1 : resolve_alone(resolver, event, event->leader ? BIT(leader) : 0);
}

/* Without a table, a core event that the kernel has no name for may well exist. */
static enum reason why_unresolved(const struct resolver *resolver)
{
	const struct machine *machine = resolver->catalog->machine;
	int kind = resolver->offer->kind;

	if (machine->is_virtual)
		return REASON_HYPERVISOR;
	return kind >= 0 && !processor_find(machine, kind)->models ? REASON_UNKNOWN_MODEL : REASON_NO_EVENT;
}

static enum reason resolve_term(const struct resolver *resolver, const struct term *term,
				struct candidate *candidate)
{
	const struct machine *machine = resolver->catalog->machine;
	const struct event *event = term->event;
	double factor = term->factor * (term->per_slot ? resolver->offer->width : 1);
	int slot = OFFER_SLOT_SECONDS;

	if (event->kind == EVENT_NOMINAL_CYCLES && (factor *= machine->nominal_hz) == 0)
		return REASON_NO_NOMINAL_CLOCK;
	if (event->kind == EVENT_PEAK_BYTES && (factor *= machine->memory_mts * 1e6 * BUS_BYTES) == 0)
		return REASON_NO_MEMORY_SPEED;
	if (term->per_miss && machine->nominal_hz == 0)
		return REASON_NO_NOMINAL_CLOCK;
	if (term->per_miss)
		factor *= machine->nominal_hz / NS_PER_S;
	if (event->in_ticks && machine->reference_hz == 0)
		return REASON_NO_NOMINAL_CLOCK;
	if (event->in_ticks)
		factor /= machine->reference_hz;
	if (event->kind < EVENT_SECONDS && factor != 0) {
		slot = resolve_event(resolver, event);
		if (slot < 0)
			return why_unresolved(resolver);
		if (event->kind == EVENT_SCALED_ALIAS)
			factor *= resolver->offer->events[slot].scale;
		candidate->events |= BIT(slot) | resolver->offer->events[slot].leader;
	}
	if (factor == 0) /* an alias without its scale, or a core of unknown width */
		return REASON_NO_EVENT;
	candidate->formula.operands[candidate->formula.n_operands++] =
		(struct operand){ .part = (uint8_t)term->part,
				  .slot = (uint8_t)slot,
				  .per_miss = term->per_miss,
				  .factor = factor };
	return REASON_NONE;
}

static bool suits_machine(const struct catalog *catalog, unsigned flags)
{
	const struct machine *machine = catalog->machine;
	bool has_l3 = false;

	for (int cpu = 0; !has_l3 && cpu < machine->count[SCOPE_CPU]; cpu++)
		has_l3 = machine->cpus[cpu].online && !machine->cpus[cpu].lacks_l3;
	if (flags & (machine->is_virtual ? RECIPE_ON_METAL : RECIPE_IN_GUEST))
		return false;
	if (flags & RECIPE_ONE_NODE && machine->count[SCOPE_NODE] > machine->count[SCOPE_SOCKET])
		return false;
	return !(flags & (machine->threads_per_core > 1 ? RECIPE_WITHOUT_SMT : RECIPE_WITH_SMT)) &&
	       !(flags & (has_l3 ? RECIPE_WITHOUT_L3 : RECIPE_WITH_L3));
}

static void add_candidate(struct catalog *catalog, struct offer *offer, const struct candidate *candidate)
{
	struct candidate *added = ARRAY_APPEND(offer->candidates, offer->n_candidates);

	catalog->failed |= !added;
	if (added)
		*added = *candidate;
}

static enum reason resolve_recipe(const struct resolver *resolver, const struct recipe *recipe,
				  struct candidate *candidate)
{
	enum target_kind target = resolver->catalog->request->target.kind;
	enum reason reason = REASON_NONE;

	/* These count the sibling's work too, or stand for the whole machine's memory. */
	if (target != TARGET_MACHINE && resolver->offer->per_cpu &&
	    (recipe->flags & RECIPE_CORE_ONLY || recipe->metric == METRIC_TOTAL_BYTES))
		return REASON_NOT_PER_TASK;
	for (const struct term *term = recipe->terms; !reason && term < recipe->terms + RECIPE_TERMS; term++)
		if (term->event && term->factor != 0)
			reason = resolve_term(resolver, term, candidate);
	return reason;
}

void offer_recipes(struct catalog *catalog, struct offer *offer, const char *box,
		   const struct recipe *recipes, int channel)
{
	const struct resolver resolver = { catalog, offer, box, channel };
	struct buffer text = { 0 };

	for (const struct recipe *recipe = recipes; recipe && recipe->metric; recipe++) {
		struct candidate candidate = {
			.formula = { .metric = recipe->metric,
				     .flags = recipe->flags & ~RECIPE_PASSING_CONDITIONS,
				     .place_step = channel },
		};
		enum reason reason;

		if (!catalog->want[recipe->metric] || !suits_machine(catalog, recipe->flags))
			continue;
		reason = resolve_recipe(&resolver, recipe, &candidate);
		if (reason) {
			catalog->absent[recipe->metric] = (uint8_t)reason;
			continue;
		}
		text.length = 0;
		recipe_text(&text, recipe, offer->width);
		TEXT_COPY(candidate.formula.text, buffer_string(&text));
		TEXT_COPY(candidate.formula.caveat, recipe->caveat ? recipe->caveat : "");
		add_candidate(catalog, offer, &candidate);
	}
	buffer_free(&text);
}

/* Which counters an Intel event may use is not known here, but the first four take nearly all. */
static void constrain_named(struct catalog *catalog, struct offer *offer, struct offer_event *event)
{
	const struct resolver resolver = { catalog, offer, offer->pmu, 0 };
	uint64_t config = event->counted.config[0];
	int slots;

	event->counters = GENERAL_COUNTERS;
	if (offer->kind < 0 || catalog->machine->vendor != VENDOR_INTEL)
		return;
	event->counters = LOW_FOUR_COUNTERS;
	if (event->counted.type != TYPE_OF_PMU || (config & ~0x700ULL) != 0x8000)
		return;
	/* A share in the metrics register */
	slots = resolve_event(&resolver, &intel_slots);
	event->counters = FIXED_COUNTER(16 + (config >> 8 & 7));
	event->leader = slots < 0 ? 0 : BIT(slots);
}

void offer_named_events(struct catalog *catalog, struct offer *offer)
{
	const struct request *request = catalog->request;

	for (int i = 0; i < request->n_named; i++) {
		const struct named_event *named = &request->named[i];
		struct offer_event event = { .counted = named->event, .rare = true };
		struct candidate candidate = { .formula = { .metric = named->column, .n_operands = 1 } };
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
		candidate.formula.operands[0] =
			(struct operand){ .part = PART_TOP, .slot = (uint8_t)slot, .factor = named->scale };
		snprintf(candidate.formula.text, sizeof candidate.formula.text, "%s / seconds",
			 named->event.name);
		add_candidate(catalog, offer, &candidate);
	}
}
