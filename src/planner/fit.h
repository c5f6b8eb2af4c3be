/* Whether events can all have a counter at once. */
#ifndef PCMTOP_PLANNER_FIT_H
#define PCMTOP_PLANNER_FIT_H

#include "model/catalog.h"

/* True if the groups, each a set of the offer's events, run together on `general` counters beside the
 * watchdog. */
bool fit_groups(const struct offer *offer, const uint64_t *groups, int n_groups, int general);

#endif
