/* Sensors are matched by chip address and label (Linux's hwmon/coretemp and k10temp), never by their order.
 */
#include "machine/sensor_map.h"

#include <string.h>

#include "base/array.h"
#include "base/text.h"

#define FIRST_NODE_SLOT 0x18 /* AMD's nodes are PCI devices from this slot on */
#define ANY (-1)

static void collect(void *context, const struct sensor *sensor)
{
	struct sensor_map *map = context;
	struct placed_sensor *entry = ARRAY_APPEND(map->sensors, map->count);

	if (entry)
		*entry = (struct placed_sensor){ .sensor = *sensor, .scope = SCOPE_COUNT };
}

static void place(const struct machine *machine, struct placed_sensor *entry, int socket, int die,
		  int core_id)
{
	for (int index = 0; index < machine->count[SCOPE_CPU]; index++) {
		const struct cpu *cpu = &machine->cpus[index];

		if (!cpu->online || (socket != ANY && cpu->in[SCOPE_SOCKET] != socket) ||
		    (die != ANY && cpu->die != die))
			continue;
		if (core_id == ANY || machine->ids[SCOPE_CORE][cpu->in[SCOPE_CORE]] == core_id) {
			entry->scope = core_id == ANY ? SCOPE_SOCKET : SCOPE_CPU;
			entry->cpu = index;
			return;
		}
	}
}

/* The chip's address is the die's number. Core ids repeat on each die. */
static void place_coretemp(const struct machine *machine, struct placed_sensor *entry)
{
	const char *label = entry->sensor.label;
	uint64_t core_id;

	if (text_starts_with(label, "Package id ") || text_starts_with(label, "Physical id "))
		place(machine, entry, ANY, entry->sensor.address, ANY);
	else if (text_starts_with(label, "Core ") && text_to_unsigned(label + 5, &core_id) &&
		 core_id <= INT32_MAX)
		place(machine, entry, ANY, entry->sensor.address, (int)core_id);
}

static int node_of(const struct sensor *sensor)
{
	return (sensor->address >> 3 & 0x1f) - FIRST_NODE_SLOT;
}

/* Where there is a Tdie, Tctl has an offset. Zen 1 has several nodes in a socket. */
static void place_k10temp(const struct machine *machine, const struct sensor_map *map,
			  struct placed_sensor *entry)
{
	int nodes = machine->count[SCOPE_SOCKET];
	const char *best = "Tctl";

	for (const struct placed_sensor *other = map->sensors; other < map->sensors + map->count; other++) {
		if (strcmp(other->sensor.label, "Tdie") == 0)
			best = "Tdie";
		if (nodes <= node_of(&other->sensor))
			nodes = node_of(&other->sensor) + 1;
	}
	entry->sensor.limit_celsius = 0;
	if (strcmp(entry->sensor.label, best) == 0 && node_of(&entry->sensor) >= 0)
		place(machine, entry, node_of(&entry->sensor) * machine->count[SCOPE_SOCKET] / nodes, ANY,
		      ANY);
}

struct sensor_map sensor_map_find(struct host *host, const struct machine *machine)
{
	struct sensor_map map = { 0 };

	host->list_sensors(host, collect, &map);
	for (int i = 0; i < map.count; i++)
		if (strcmp(map.sensors[i].sensor.chip, "coretemp") == 0)
			place_coretemp(machine, &map.sensors[i]);
		else
			place_k10temp(machine, &map, &map.sensors[i]);
	return map;
}
