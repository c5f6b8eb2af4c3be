/* What a machine's PMUs can give of the wanted metrics. The planner chooses from it, and reads nothing else.
 */
#ifndef PCMTOP_MODEL_CATALOG_H
#define PCMTOP_MODEL_CATALOG_H

#include "model/plan.h"

#define OFFER_EVENT_LIMIT 64 /* so that a set of them is one word */
#define CANDIDATE_LIMIT 256 /* of one offer */
#define OFFER_SLOT_SECONDS OFFER_EVENT_LIMIT
#define OFFER_SLOT_MISS_CYCLES (OFFER_EVENT_LIMIT + 1)

struct offer_event {
	struct counted_event counted;
	uint64_t counters; /* those it may use */
	uint64_t leader; /* the event that must lead its group, as a set */
	double scale; /* sysfs's; 0 if it gives none */
	bool rare; /* a trial cannot show that it is hidden */
};

/* One way to get a metric. The slots in its formula are the offer's events. */
struct candidate {
	struct formula formula;
	uint64_t events;
};

/* Where a group can be opened. */
struct site {
	int cpu, box;
	uint32_t type;
	int place; /* for a part of a socket: its number within the socket */
};

/* A family of PMUs, and its candidates in order of preference. */
struct offer {
	enum source source;
	char pmu[PMU_NAME_SIZE];
	enum scope scope;
	int kind;
	bool per_cpu;
	int tier; /* offers of one tier cover different places; a later tier gives only what no earlier one
		     does */
	int width;
	int places_per_site; /* above 1 where one PMU counts several parts of a socket */

	int counters; /* general ones; 0 with `unlimited` where every event has its own */
	bool unlimited;
	int held_counters; /* of those, how many a trial found that others hold */
	uint64_t watchdog; /* the counters that the NMI watchdog may take one of */
	uint64_t refused; /* the events that the kernel would not open */
	bool may_hide; /* an event may open and count nothing, so each is put to the test */
	uint64_t probed, proven,
		hidden; /* events that were tried on work; that it moved; that it should have */
	uint64_t twins; /* the events that the msr PMU counts in their place */
	bool uses_twins, saturates;
	uint64_t witnesses[2]; /* cycles and instructions, as sets */

	int n_events, n_candidates, n_sites;
	struct offer_event *events;
	struct candidate *candidates;
	struct site *sites;
};

/* What the kernel lets this process count. */
struct access {
	int machine_errno, target_errno; /* 0 if allowed */
	bool user_only, host_only;
};

struct host;
struct sensor_map;

/* The planner can look into neither the host nor the sensors, which are for those who fill the catalog in. */
struct catalog {
	struct host *host;
	const struct machine *machine;
	const struct request *request;
	struct access access;
	uint8_t want[METRIC_LIMIT]; /* the request's, and the inputs of those metrics */
	uint8_t absent[METRIC_LIMIT]; /* why a metric has no candidate */
	bool counts_nothing; /* a trial found the core counters dead */
	bool twins_refused; /* a trial could not put an msr event in a core group */
	bool times_misses;
	bool failed; /* out of memory */
	int issue_width;
	const char *link_name;
	int n_offers;
	struct offer *offers;
	struct sensor_map *sensors; /* NULL unless a temperature is wanted */
};

static inline bool catalog_measures(const struct catalog *catalog, int cpu)
{
	const struct idlist *cpus = catalog->request->cpus;

	return !cpus || idlist_has(cpus, catalog->machine->ids[SCOPE_CPU][cpu]);
}

#endif
