#include "planner/packing.h"

#include <stdlib.h>
#include <string.h>

#include "planner/fit.h"

static int free_counters(const struct offer *offer, bool stranded)
{
	return offer->counters - (stranded ? 0 : offer->held_counters);
}

static uint64_t leader_of(const struct offer *offer, uint64_t events)
{
	uint64_t leader = 0;

	for (int slot = 0; slot < offer->n_events; slot++)
		if (events >> slot & 1)
			leader |= offer->events[slot].leader;
	return leader;
}

/* Whether `events`, in the place of bin `index`, run beside all the other bins that fit. */
static bool fits_beside(const struct packing *packing, const struct offer *offer, int index, uint64_t events)
{
	uint64_t groups[BIN_LIMIT + 1] = { events };
	int n_groups = 1;

	for (int i = 0; i < packing->n_bins; i++)
		if (i != index && packing->bins[i].fits)
			groups[n_groups++] = packing->bins[i].events;
	return fit_groups(offer, groups, n_groups, free_counters(offer, false));
}

static bool can_join(const struct packing *packing, const struct offer *offer, int index,
		     const struct bin *wish)
{
	const struct bin *bin = &packing->bins[index];
	uint64_t events = bin->events | wish->events;

	if (bin->stranded != wish->stranded)
		return false;
	if (events == bin->events)
		return true;
	if (bin->leader != wish->leader)
		return false;
	if (bin->named != wish->named && offer->kind >= 0 && !packing->mixes_named)
		return false;
	if (bin->fits)
		return fits_beside(packing, offer, index, events);
	return fit_groups(offer, &events, 1, free_counters(offer, bin->stranded));
}

static int find_bin(struct packing *packing, const struct offer *offer, struct bin wish, enum want want)
{
	int best = -1, least_added = GROUP_EVENT_LIMIT + 1;

	for (int index = 0; index < packing->n_bins; index++) {
		int added = __builtin_popcountll(wish.events & ~packing->bins[index].events);

		if (added < least_added && can_join(packing, offer, index, &wish)) {
			best = index;
			least_added = added;
		}
	}
	if (best >= 0) {
		packing->bins[best].events |= wish.events;
		return best;
	}
	if (want == WANT_IF_FREE || packing->n_bins == BIN_LIMIT)
		return -1;
	wish.fits = !wish.stranded && fits_beside(packing, offer, -1, wish.events);
	packing->bins[packing->n_bins] = wish;
	return packing->n_bins++;
}

/* One metric on one channel, on its way into a group. */
struct wanted {
	enum metric_id id;
	int step;
	enum want want;
};

enum demand {
	RUNS_WITH_THE_REST, /* without multiplexing */
	RUNS_NOW,
	RUNS_ONCE_RELEASED, /* by the program that holds counters now */
};

static struct bin wish_for(const struct offer *offer, int index, enum demand demand)
{
	const struct candidate *candidate = &offer->candidates[index];

	return (struct bin){
		.events = candidate->events,
		.leader = leader_of(offer, candidate->events),
		.named = (int)candidate->formula.metric >= n_built_in_metrics,
		.stranded = demand == RUNS_ONCE_RELEASED,
	};
}

static bool runs_with_the_rest(const struct packing *packing, const struct offer *offer,
			       const struct bin *wish)
{
	for (int index = 0; index < packing->n_bins; index++)
		if (packing->bins[index].fits && can_join(packing, offer, index, wish))
			return true;
	return fits_beside(packing, offer, -1, wish->events);
}

static enum reason obstacle_to(const struct packing *packing, const struct offer *offer, int index,
			       enum demand demand)
{
	struct bin wish = wish_for(offer, index, demand);
	bool runs;

	if (wish.events & offer->refused)
		return REASON_REFUSED;
	/* A user's event is shown as missing until it counts. */
	if (wish.events & offer->hidden && !wish.named)
		return REASON_HIDDEN;
	if (demand == RUNS_WITH_THE_REST)
		runs = runs_with_the_rest(packing, offer, &wish);
	else
		runs = fit_groups(offer, &wish.events, 1, free_counters(offer, wish.stranded));
	return runs ? REASON_NONE : REASON_TOO_FEW_COUNTERS;
}

/* The first of the metric's candidates that meets the demand; or -1, and what stands in the last one's way.
 */
static int choose(const struct packing *packing, const struct offer *offer, struct wanted wanted,
		  enum demand demand, enum reason *reason)
{
	for (int index = 0; index < offer->n_candidates; index++) {
		const struct formula *formula = &offer->candidates[index].formula;

		if (formula->metric != wanted.id || formula->place_step != wanted.step)
			continue;
		*reason = obstacle_to(packing, offer, index, demand);
		if (*reason == REASON_NONE)
			return index;
	}
	return -1;
}

static bool is_loss(enum metric_id id)
{
	return id == METRIC_L3_LOSS || id == METRIC_L2_LOSS;
}

/* The msr PMU, the scheduler or a task's clock gives these without a counter. */
static bool has_another_source(const struct offer *offer, enum metric_id id)
{
	return offer->kind >= 0 && (id == METRIC_UTIL || id == METRIC_ACTIVE_GHZ);
}

static enum reason pack_metric(struct packing *packing, const struct offer *offer, struct wanted wanted,
			       bool may_multiplex)
{
	/* The default figures must not wait on standby while a simpler recipe or another source could give
	 * them. */
	bool must_fit = !may_multiplex && has_another_source(offer, wanted.id);
	enum demand demand = must_fit || is_loss(wanted.id) ? RUNS_WITH_THE_REST : RUNS_NOW;
	enum reason reason = REASON_NONE;
	int index = choose(packing, offer, wanted, demand, &reason);

	if (index < 0 && must_fit && !offer->held_counters)
		return reason;
	while (index < 0 && demand < RUNS_ONCE_RELEASED) {
		demand++;
		index = choose(packing, offer, wanted, demand, &reason);
	}
	if (index < 0)
		return reason;
	packing->bin_of[index] = find_bin(packing, offer, wish_for(offer, index, demand), wanted.want);
	if (packing->bin_of[index] < 0)
		return REASON_NOT_ASKED;
	packing->losses_are_one |= (offer->candidates[index].formula.flags & RECIPE_BOTH_LOSSES) != 0;
	return REASON_NONE;
}

/* Users' events have none, and so come last. */
static int priority_of(enum metric_id id)
{
	return (int)id < n_built_in_metrics ? metrics[id].priority : 0;
}

static int compare_claims(const void *left, const void *right)
{
	enum metric_id a = *(const enum metric_id *)left;
	enum metric_id b = *(const enum metric_id *)right;

	if (priority_of(a) != priority_of(b))
		return priority_of(b) - priority_of(a);
	return (int)a - (int)b;
}

/* The metrics that are wanted at one level, in order of their claim. Returns how many. */
static int list_claims(const struct packing_request *request, enum want level, enum metric_id *claims)
{
	int count = 0;

	for (enum metric_id id = METRIC_FIRST; id < METRIC_LIMIT; id++)
		if (request->want[id] == level)
			claims[count++] = id;
	qsort(claims, (size_t)count, sizeof *claims, compare_claims);
	return count;
}

static void pack_level(struct packing *packing, const struct offer *offer,
		       const struct packing_request *request, enum want level, uint8_t absent[METRIC_LIMIT])
{
	enum metric_id claims[METRIC_LIMIT];
	int n_claims = list_claims(request, level, claims);
	struct metric_set offered = { 0 };

	for (int index = 0; index < offer->n_candidates; index++)
		offered.has[offer->candidates[index].formula.metric] = true;
	for (int step = 0; step < offer->places_per_site; step++)
		for (int i = 0; i < n_claims; i++) {
			enum metric_id id = claims[i];
			struct wanted wanted = { .id = id, .step = step, .want = level };
			enum reason reason = REASON_NONE;

			if (id == METRIC_L2_LOSS && packing->losses_are_one)
				reason = REASON_IN_L3_LOSS;
			else if (offered.has[id])
				reason = pack_metric(packing, offer, wanted, request->may_multiplex);
			if (reason)
				absent[id] = (uint8_t)reason;
		}
}

void packing_make(struct packing *packing, const struct offer *offer, const struct packing_request *request,
		  uint8_t absent[METRIC_LIMIT])
{
	packing->n_bins = 0;
	packing->mixes_named = request->for_tasks;
	packing->losses_are_one = false;
	memset(packing->bin_of, -1, sizeof packing->bin_of);
	for (enum want level = WANT_YES; level > WANT_NO; level--)
		pack_level(packing, offer, request, level, absent);
}
