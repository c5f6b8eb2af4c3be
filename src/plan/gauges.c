/* Temperatures. Reading one interrupts its core, and the driver has a new value only once a second. */
#include <stdlib.h>

#include "plan/sampler_state.h"

/* A little under a second, so that a late sample does not make the next one skip its reading. */
#define REFRESH_NS (950 * NS_PER_MS)
#define LOWEST_CELSIUS (-100)
#define HIGHEST_CELSIUS 200

static void bind_group(struct sampler *sampler, int group, const struct sensor_map *map)
{
	const struct group *planned = &sampler->plan->groups[group];
	const struct shape *shape = shape_of(sampler, group);
	struct group_state *state = &sampler->groups[group];

	counters_close(sampler->host, state->handles, 1);
	for (const struct placed_sensor *entry = map->sensors; entry && entry < map->sensors + map->count;
	     entry++)
		if (entry->scope == shape->scope && entry->cpu == planned->cpu &&
		    entry->sensor.address == planned->box) {
			state->handles[0] = sampler->host->open_file(sampler->host, entry->sensor.path);
			state->limit_celsius = entry->sensor.limit_celsius;
			return;
		}
}

void gauges_bind(struct sampler *sampler, const struct sensor_map *map)
{
	for (int group = 0; group < sampler->plan->n_groups; group++)
		if (shape_of(sampler, group)->source == SOURCE_SENSOR)
			bind_group(sampler, group, map);
}

static bool read_sensor(struct sampler *sampler, int group)
{
	const struct group_state *state = &sampler->groups[group];
	const struct shape *shape = shape_of(sampler, group);
	uint64_t *words = words_of(sampler, sampler->held, group);
	char text[32], *end;
	ssize_t length = host_reread_text(sampler->host, state->handles[0], text, sizeof text);
	long millidegrees = strtol(text, &end, 10);
	bool valid = length > 0 && !*end && millidegrees > LOWEST_CELSIUS * 1000L &&
		     millidegrees < HIGHEST_CELSIUS * 1000L;

	words[WORD_HEADER] = header_of(valid ? REASON_NONE : REASON_UNREADABLE, 0);
	for (int slot = 0; slot < shape->n_events; slot++) {
		bool is_limit = shape->events[slot].config[0] != 0;

		words[WORD_VALUES + slot] =
			(uint64_t)(is_limit ? state->limit_celsius * 1000L : millidegrees);
	}
	return valid;
}

static bool read_sensors(struct sampler *sampler)
{
	bool all_read = true;

	for (int group = 0; group < sampler->plan->n_groups; group++)
		if (shape_of(sampler, group)->source == SOURCE_SENSOR &&
		    sampler->shape_on[sampler->plan->groups[group].shape])
			all_read &= read_sensor(sampler, group);
	return all_read;
}

void gauges_refresh(struct sampler *sampler, int64_t now_ns)
{
	if (sampler->sensors_ns && now_ns - sampler->sensors_ns < REFRESH_NS)
		return;
	sampler->sensors_ns = now_ns;
	if (!read_sensors(sampler) && sampler->sensors_moved) {
		struct sensor_map map = sensor_map_find(sampler->host, sampler->machine);

		gauges_bind(sampler, &map);
		free(map.sensors);
		read_sensors(sampler);
	}
	sampler->sensors_moved = false;
}
