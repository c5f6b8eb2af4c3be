#include "plan/packing.h"

#include <string.h>

#include "plan/fit.h"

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
	if (bin->leader != wish->leader || (bin->named != wish->named && offer->kind >= 0))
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

/* The first of a metric's candidates for one channel that can run at all, or -1. */
static int choose(const struct offer *offer, enum metric_id id, int step, bool stranded, enum reason *reason)
{
	for (int index = 0; index < offer->n_candidates && index < CANDIDATE_LIMIT; index++) {
		const struct candidate *candidate = &offer->candidates[index];

		if (candidate->formula.metric != id || candidate->formula.place_step != step)
			continue;
		if (candidate->events & offer->refused)
			*reason = REASON_REFUSED;
		else if (fit_groups(offer, &candidate->events, 1, free_counters(offer, stranded)))
			return index;
		else
			*reason = REASON_TOO_FEW_COUNTERS;
	}
	return -1;
}

static enum reason pack_metric(struct packing *packing, const struct offer *offer, enum metric_id id,
			       int step, enum want want)
{
	struct bin wish = { .named = id >= METRIC_NAMED };
	enum reason reason = REASON_NONE;
	int index = choose(offer, id, step, false, &reason);

	if (index < 0 && reason) {
		wish.stranded = true;
		index = choose(offer, id, step, true, &reason);
	}
	if (index < 0)
		return reason;
	wish.events = offer->candidates[index].events;
	wish.leader = leader_of(offer, wish.events);
	packing->bin_of[index] = find_bin(packing, offer, wish, want);
	return packing->bin_of[index] < 0 ? REASON_NOT_ASKED : REASON_NONE;
}

void packing_make(struct packing *packing, const struct offer *offer, const uint8_t want[METRIC_LIMIT],
		  uint8_t absent[METRIC_LIMIT])
{
	struct metric_set offered = { 0 };

	packing->n_bins = 0;
	memset(packing->bin_of, -1, sizeof packing->bin_of);
	for (int index = 0; index < offer->n_candidates; index++)
		offered.has[offer->candidates[index].formula.metric] = true;
	for (enum want level = WANT_YES; level > WANT_NO; level--)
		for (int step = 0; step < offer->channels_per_site; step++)
			for (enum metric_id id = METRIC_NONE + 1; id < METRIC_LIMIT; id++) {
				enum reason reason = REASON_NONE;

				if (want[id] == level && offered.has[id])
					reason = pack_metric(packing, offer, id, step, level);
				if (reason)
					absent[id] = (uint8_t)reason;
			}
}
