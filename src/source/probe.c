#include "source/probe.h"

#include <stdlib.h>

#include "base/array.h"
#include "base/workloads.h"
#include "model/snapshot.h"
#include "source/counters.h"

#define LINES ((size_t)1 << 16) /* 4 MiB, which is more than an L2 holds */
#define MOST_ROUNDS 12
#define ENOUGH_NS NS_PER_MS
#define ENOUGH_WORK 2000000 /* cycles or instructions */
#define TURN_NS (4 * NS_PER_MS) /* the kernel's period of rotation */

/* The offer's events that have counted. A shape has them in the same order. */
static uint64_t counted_events(const uint64_t *words, uint64_t events)
{
	const uint64_t *value = words + WORD_VALUES;
	uint64_t counted = 0;

	for (int slot = 0; slot < OFFER_EVENT_LIMIT; slot++) {
		if (!(events & BIT(slot)))
			continue;
		if (*value)
			counted |= BIT(slot);
		value++;
	}
	return counted;
}

static uint64_t common_events(const struct offer *offer, uint64_t events)
{
	for (int slot = 0; slot < offer->n_events; slot++)
		if (offer->events[slot].rare)
			events &= ~BIT(slot);
	return events;
}

static bool has_seen_enough(const struct shape *shape, const uint64_t *words)
{
	if (words[WORD_RUNNING_NS] < ENOUGH_NS)
		return false;
	if (shape->witness < 0)
		return true;
	return words[WORD_VALUES + shape->witness] >= ENOUGH_WORK;
}

static void watch_work(struct probe *probe, struct host *host, const struct shape *shape,
		       const struct origin *origin, int leader)
{
	struct offer *offer = origin->offer;
	uint64_t expected = common_events(offer, origin->bin.events);
	uint64_t words[WORD_VALUES + GROUP_EVENT_LIMIT] = { 0 };

	for (int round = 0; round < MOST_ROUNDS; round++) {
		workload_miss_each_cache(probe->memory, LINES);
		if (host->read_counter(host, leader, words, sizeof words) <= 0)
			return;
		offer->proven |= counted_events(words, origin->bin.events);
		if (words[WORD_RUNNING_NS] == 0) {
			host->sleep(host, TURN_NS);
			continue;
		}
		if (!(expected & ~offer->proven))
			return;
		if (has_seen_enough(shape, words)) {
			offer->hidden |= expected & ~offer->proven;
			return;
		}
	}
}

void probe_shape(struct probe *probe, const struct catalog *catalog, const struct shape *shape,
		 const struct origin *origin)
{
	const struct subject self = {
		.pid = 0,
		.cpu_id = -1,
		.user_only = catalog->access.user_only,
		.host_only = catalog->access.host_only,
	};
	struct host *host = catalog->host;
	int handles[GROUP_EVENT_LIMIT];
	int failed_at;

	if (!probe->memory) {
		probe->memory = aligned_alloc(WORKLOAD_LINE, LINES * WORKLOAD_LINE);
		if (!probe->memory)
			return;
		workload_link(probe->memory, LINES);
	}
	if (counters_open(host, shape->events, shape->n_events, origin->offer->sites[0].type, &self, handles,
			  &failed_at))
		return;
	if (host->switch_counter(host, handles[0], true) == 0)
		watch_work(probe, host, shape, origin, handles[0]);
	counters_close(host, handles, shape->n_events);
}

void probe_free(struct probe *probe)
{
	free(probe->memory);
	probe->memory = NULL;
}
