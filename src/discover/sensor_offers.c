/* Offers for temperature sensors. */
#include <stdlib.h>

#include "discover/catalog.h"

/* clang-format off */
static const struct event readings[] = {
	RAW("reading", "temperature input", 0), RAW("limit", "critical temperature", 1), END_OF_EVENTS,
};
static const struct recipe temperature[] = { { .metric = "celsius", .numerator = "reading" }, END_OF_RECIPES };
static const struct recipe headroom[] = { { .metric = "headroom_celsius", .numerator = "limit - reading" }, END_OF_RECIPES };
/* clang-format on */

static void offer_sensors_of(struct catalog *catalog, enum scope scope)
{
	struct offer *offer = catalog_add_offer(catalog, SOURCE_SENSOR, "sensors", scope);
	struct core_table table = { .events = { readings }, .recipes = { temperature } };
	bool limits_known = true;

	if (!offer)
		return;
	offer->tier = -1;
	for (int i = 0; i < catalog->sensors->count; i++) {
		struct placed_sensor *entry = &catalog->sensors->sensors[i];

		if (entry->scope != scope)
			continue;
		limits_known &= sensor_has_limit(&entry->sensor);
		if (catalog_measures(catalog, entry->cpu)) {
			entry->sensor.limit_celsius = sensor_read_limit(catalog->host, &entry->sensor);
			limits_known &= entry->sensor.limit_celsius > 0;
		}
		catalog_add_site(catalog, offer,
				 (struct site){ .cpu = entry->cpu,
						.box = entry->sensor.address,
						.place = catalog->machine->cpus[entry->cpu].in[scope] });
	}
	if (limits_known)
		table.recipes[1] = headroom;
	if (offer->n_sites)
		offer_recipes(catalog, offer, NULL, table.events, table.recipes, 0);
}

void offer_sensors(struct catalog *catalog)
{
	if (!catalog->want[METRIC_CELSIUS] && !catalog->want[METRIC_HEADROOM])
		return;
	catalog->absent[METRIC_CELSIUS] = catalog->absent[METRIC_HEADROOM] = REASON_NO_SENSOR;
	catalog->sensors = malloc(sizeof *catalog->sensors);
	if (!catalog->sensors) {
		catalog->failed = true;
		return;
	}
	*catalog->sensors = sensor_map_find(catalog->host, catalog->machine);
	offer_sensors_of(catalog, SCOPE_SOCKET);
	offer_sensors_of(catalog, SCOPE_CPU);
}
