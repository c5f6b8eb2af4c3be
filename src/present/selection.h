/* Which metrics and places the user has asked to see. */
#ifndef PCMTOP_PRESENT_SELECTION_H
#define PCMTOP_PRESENT_SELECTION_H

#include "app/options.h"
#include "model/plan.h"

struct selection {
	int count;
	enum metric_id ids[METRIC_LIMIT]; /* in order; the user's events come last. Some may be absent from
					     the plan. */
	struct metric_set set;
	struct metric_set named; /* by -show; these keep their columns even if they cannot be measured */
	bool chosen; /* by -all or -show, now or when recording */
	bool narrow; /* by -show */
};

/* The columns for -memory, ending in METRIC_NONE. */
extern const enum metric_id selection_memory[];

/* With -memory -csv, -all is pcm-memory's, and means idle channels. */
bool selection_wants_all(const struct options *options);

/* `defaults` is a list for when the user chose nothing; NULL then means all that was counted or asked for. */
void selection_make(struct selection *selection, const struct options *options, const struct plan *plan,
		    const enum metric_id *defaults);

/* Applies -nc, -ns, -nsys, -yc and -cpus. */
bool selection_shows(const struct options *options, const struct machine *machine, const struct plan *plan,
		     enum scope scope, int index);

#endif
