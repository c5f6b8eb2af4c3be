/* Filling in the catalog, from sysfs and the tables. */
#ifndef PCMTOP_DISCOVER_CATALOG_H
#define PCMTOP_DISCOVER_CATALOG_H

#include "discover/sensor_map.h"
#include "discover/sysfs_pmu.h"
#include "model/catalog.h"
#include "pmu/core.h"
#include "uncore/uncore.h"

/* Fills in a catalog whose first four members are set. Free it whatever the result; it can then be built
 * again. */
int catalog_build(struct catalog *catalog, struct pcmtop_error *error);
void catalog_free(struct catalog *catalog);

/* The rest serves the files that make offers. */

/* A new offer in a tier of its own. It is valid until the next one. NULL without memory. */
struct offer *catalog_add_offer(struct catalog *catalog, enum source source, const char *pmu,
				enum scope scope);
/* One with a site on each measured CPU of a core type, or of any type if `kind` is -1. */
struct offer *catalog_add_cpu_offer(struct catalog *catalog, enum source source, const char *pmu, int kind);
void catalog_add_site(struct catalog *catalog, struct offer *offer, struct site site);

/* Adds the wanted recipes that the PMU `box` has the events for. `channel` moves fabric events along. */
void offer_recipes(struct catalog *catalog, struct offer *offer, const char *box,
		   const struct event *const events[EVENT_LISTS],
		   const struct recipe *const recipes[RECIPE_LISTS], int channel);
void offer_named_events(struct catalog *catalog, struct offer *offer);

/* Notes why a PMU's recipes cannot be had. */
void catalog_lacks(struct catalog *catalog, const struct recipe *const recipes[RECIPE_LISTS],
		   enum reason reason);

/* With a NULL table it has only the user's events. */
void offer_on_each_cpu(struct catalog *catalog, const char *pmu, const struct core_table *table);
void offer_uncore(struct catalog *catalog, const struct platform *platform);
void offer_other_pmus(struct catalog *catalog);
void offer_powercap(struct catalog *catalog);
void offer_sensors(struct catalog *catalog);

#endif
