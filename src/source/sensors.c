/* Temperatures. Reading one interrupts its core, and the driver has a new value only once a second. */
#include <errno.h>
#include <stdlib.h>

#include "base/array.h"
#include "source/sampler_state.h"

/* A little under a second, so that a late sample does not make the next one skip its reading. */
#define REFRESH_NS (950 * NS_PER_MS)
#define MOST_PATIENCE 60
#define LOWEST_CELSIUS (-100)
#define HIGHEST_CELSIUS 200

static bool is_sensor(const struct sampler *sampler, int group)
{
	return shape_of(sampler, group)->source == SOURCE_SENSOR &&
	       sampler->plan->measured[sampler->plan->groups[group].cpu];
}

static void bind_group(struct sampler *sampler, int group, const struct sensor_map *map)
{
	const struct group *planned = &sampler->plan->groups[group];
	const struct shape *shape = shape_of(sampler, group);
	struct group_state *state = &sampler->groups[group];
	struct host *host = sampler->host;

	FOR_EACH_IN(entry, map->sensors, map->count)
		if (entry->scope == shape->scope && entry->cpu == planned->cpu &&
		    entry->sensor.address == planned->box) {
			const struct sensor *sensor = &entry->sensor;
			int limit_celsius = sensor_read_limit(host, sensor);

			state->handles[0] =
				(int)host_note(host, host->open_file(host, sensor->path), sensor->path);
			if (limit_celsius > 0)
				state->limit_celsius = limit_celsius;
			return;
		}
}

static void bind_all(struct sampler *sampler, const struct sensor_map *map)
{
	for (int group = 0; group < sampler->plan->n_groups; group++)
		if (is_sensor(sampler, group) && sampler->groups[group].handles[0] < 0)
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

	/* The file has been removed. Its name may go to another core's sensor, so it cannot just be reopened.
	 */
	if (length == -ENODEV)
		counters_close(sampler->host, state->handles, 1);
	words[WORD_HEADER] = header_of(valid ? REASON_NONE : REASON_UNREADABLE, 0);
	for (int slot = 0; slot < shape->n_events; slot++) {
		bool is_limit = shape->events[slot].config[0] != 0;

		words[WORD_VALUES + slot] =
			(uint64_t)(is_limit ? state->limit_celsius * 1000L : millidegrees);
	}
	return valid;
}

/* True if a sensor has gone although its CPUs are there. */
static bool read_sensors(struct sampler *sampler, struct snapshot *snapshot)
{
	bool online_known = false, lost = false;

	for (int group = 0; group < sampler->plan->n_groups; group++) {
		if (!is_sensor(sampler, group))
			continue;
		if (!sampler->shape_on[sampler->plan->groups[group].shape]) {
			group_hold(sampler, group, REASON_STANDBY);
		} else if (!read_sensor(sampler, group) && sampler->groups[group].handles[0] < 0) {
			if (!online_known)
				recovery_read_online(sampler);
			online_known = true;
			if (recovery_reader(sampler, group) < 0)
				group_hold(sampler, group, REASON_OFFLINE);
			else
				lost = true;
		}
		group_copy_held(sampler, group, snapshot);
	}
	return lost;
}

/* Reads the sensors if it is time, and then puts the new readings in the snapshot. */
static void refresh(struct sampler *sampler, struct snapshot *snapshot)
{
	int64_t now_ns = snapshot->clocks.monotonic_ns;
	struct sensor_map map;

	if (sampler->sensors_ns && now_ns - sampler->sensors_ns < REFRESH_NS)
		return;
	sampler->sensors_ns = now_ns;
	if (!read_sensors(sampler, snapshot))
		return;
	sampler->sensor_misses++;
	if (sampler->sensor_misses <= sampler->sensor_patience)
		return;
	/* A search opens several files for every core, so one that finds nothing is repeated ever more
	 * rarely. */
	map = sensor_map_find(sampler->host, sampler->machine);
	bind_all(sampler, &map);
	free(map.sensors);
	sampler->sensor_misses = 0;
	if (!read_sensors(sampler, snapshot))
		sampler->sensor_patience = 0;
	else if (sampler->sensor_patience < MOST_PATIENCE)
		sampler->sensor_patience += sampler->sensor_patience / 2 + 1;
}

static void start(struct sampler *sampler, const struct catalog *catalog)
{
	if (catalog->sensors)
		bind_all(sampler, catalog->sensors);
}

const struct source_calls sensor_source = { .start = start, .fill = group_copy_held, .finish = refresh };
