#include "planner/fit.h"

#include <string.h>

#include "base/array.h"

#define COUNTER_LIMIT 64

struct matching {
	uint64_t usable;
	int n_events;
	uint64_t allowed[COUNTER_LIMIT];
	int holder[COUNTER_LIMIT];
};

/* Finds the event a counter, moving others aside if it must. The recursion is as deep as there are counters.
 */
static bool seat(struct matching *matching, int event, uint64_t *tried) /* NOLINT(misc-no-recursion) */
{
	for (uint64_t left = matching->allowed[event] & ~*tried; left; left &= ~*tried) {
		int counter = __builtin_ctzll(left);

		*tried |= BIT(counter);
		if (matching->holder[counter] < 0 || seat(matching, matching->holder[counter], tried)) {
			matching->holder[counter] = event;
			return true;
		}
	}
	return false;
}

static bool add_event(struct matching *matching, uint64_t counters)
{
	uint64_t tried = 0;

	if (matching->n_events == COUNTER_LIMIT)
		return false;
	matching->allowed[matching->n_events] = counters & matching->usable;
	return seat(matching, matching->n_events++, &tried);
}

bool fit_groups(const struct offer *offer, const uint64_t *groups, int n_groups, int general)
{
	struct matching matching = { .usable = ~GENERAL_COUNTERS | (BIT(general) - 1) };

	memset(matching.holder, -1, sizeof matching.holder);
	if (offer->watchdog && !add_event(&matching, offer->watchdog))
		return false;
	for (int i = 0; i < n_groups; i++) {
		if (__builtin_popcountll(groups[i]) > GROUP_EVENT_LIMIT)
			return false;
		if (offer->unlimited)
			continue;
		for (uint64_t left = groups[i]; left; left &= left - 1)
			if (!add_event(&matching, offer->events[__builtin_ctzll(left)].counters))
				return false;
	}
	return true;
}
