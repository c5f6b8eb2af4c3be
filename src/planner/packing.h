/* Packs one offer's candidates into groups. Pure: it depends on its arguments alone. */
#ifndef PCMTOP_PLANNER_PACKING_H
#define PCMTOP_PLANNER_PACKING_H

#include "model/catalog.h"

#define BIN_LIMIT 64

/* The events of one future shape. */
struct bin {
	uint64_t events;
	uint64_t leader;
	bool fits; /* beside the earlier bins that fit */
	bool named; /* users' events, which are kept apart so that a bad one cannot stop a metric */
	bool stranded; /* it needs counters that another program holds now */
};

struct packing {
	int n_bins;
	struct bin bins[BIN_LIMIT];
	int bin_of[CANDIDATE_LIMIT]; /* -1 for a candidate not taken */
	bool mixes_named; /* users' events may share a group with metrics after all */
	bool losses_are_one; /* the recipe taken for l3_loss includes l2_loss */
};

struct packing_request {
	uint8_t want[METRIC_LIMIT]; /* enum want */
	bool may_multiplex, for_tasks; /* as in the request */
};

/*
 * Takes metrics in order of want and then of priority. Each joins the group that it adds the fewest events
 * to, so long as that makes nothing multiplex that did not; otherwise it starts a group. `absent` gets a
 * reason for each wanted metric whose candidates could not be taken.
 */
void packing_make(struct packing *packing, const struct offer *offer, const struct packing_request *request,
		  uint8_t absent[METRIC_LIMIT]);

#endif
