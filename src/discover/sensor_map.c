/* Sensors are matched by chip address and label (Linux's hwmon/coretemp and k10temp), not as they are listed.
 */
#include "discover/sensor_map.h"

#include <string.h>

#include "base/array.h"
#include "base/text.h"

#define FIRST_NODE_SLOT 0x18 /* AMD's nodes are PCI devices from this slot on */
#define ANY (-1)
#define NO_DIE (-2)
#define INPUT_SUFFIX "_input"

static void collect(void *context, const struct sensor *sensor)
{
	struct sensor_map *map = context;
	struct placed_sensor *entry = ARRAY_APPEND(map->sensors, map->count);

	if (entry)
		*entry = (struct placed_sensor){ .sensor = *sensor, .scope = SCOPE_NONE };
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

static bool is_coretemp(const struct sensor *sensor)
{
	return strcmp(sensor->chip, "coretemp") == 0;
}

/* The number that follows `prefix` in the label, or -1. */
static int number_after(const struct sensor *sensor, const char *prefix)
{
	uint64_t number;

	if (!text_starts_with(sensor->label, prefix) ||
	    !text_to_unsigned(sensor->label + strlen(prefix), &number))
		return -1;
	return number <= INT32_MAX ? (int)number : -1;
}

/* -1 for any sensor but a package's. */
static int package_number(const struct sensor *sensor)
{
	int number = number_after(sensor, "Package id ");

	return number >= 0 ? number : number_after(sensor, "Physical id ");
}

/* Linux repeats the chip's address in the label, which says nothing new. Other numbers are package ids. */
static bool labels_have_package_ids(const struct sensor_map *map)
{
	for (int i = 0; i < map->count; i++) {
		const struct sensor *sensor = &map->sensors[i].sensor;

		if (package_number(sensor) >= 0 && package_number(sensor) != sensor->address)
			return true;
	}
	return false;
}

static int die_by_label(const struct machine *machine, const struct sensor_map *map, int address)
{
	int package_id = -1;

	for (int i = 0; i < map->count; i++) {
		const struct sensor *sensor = &map->sensors[i].sensor;

		if (sensor->address == address && package_number(sensor) >= 0)
			package_id = package_number(sensor);
	}
	for (const struct cpu *cpu = machine->cpus; cpu < machine->cpus + machine->count[SCOPE_CPU]; cpu++)
		if (cpu->online && machine->ids[SCOPE_SOCKET][cpu->in[SCOPE_SOCKET]] == package_id)
			return cpu->die;
	return NO_DIE;
}

/* A die that was offline at the start has an address but no sensors, and the machine does not count it. */
static int die_by_address(const struct machine *machine, const struct sensor_map *map, int address)
{
	struct idlist addresses = { 0 };
	int dies = 0, chips = 0, earlier_chips = 0;

	for (int cpu = 0; cpu < machine->count[SCOPE_CPU]; cpu++)
		if (machine->cpus[cpu].die >= dies)
			dies = machine->cpus[cpu].die + 1;
	for (int i = 0; i < map->count; i++) {
		const struct sensor *sensor = &map->sensors[i].sensor;

		if (is_coretemp(sensor) && sensor->address >= 0 && sensor->address < ID_LIMIT)
			idlist_add(&addresses, sensor->address);
	}
	FOR_EACH_ID(other, &addresses) {
		chips++;
		earlier_chips += other < address;
	}
	return chips == dies ? earlier_chips : address;
}

/* Each die has a chip, and core ids repeat on each. */
static void place_coretemp(const struct machine *machine, const struct sensor_map *map,
			   struct placed_sensor *entry)
{
	const struct sensor *sensor = &entry->sensor;
	int core_id = number_after(sensor, "Core ");
	int die = labels_have_package_ids(map) ? die_by_label(machine, map, sensor->address) :
						 die_by_address(machine, map, sensor->address);

	if (package_number(sensor) >= 0)
		place(machine, entry, ANY, die, ANY);
	else if (core_id >= 0)
		place(machine, entry, ANY, die, core_id);
}

static int node_of(const struct sensor *sensor)
{
	return (sensor->address >> 3 & 0x1f) - FIRST_NODE_SLOT;
}

/* Older kernels label nothing, and their first input is Tctl. */
static const char *k10temp_label(const struct sensor *sensor)
{
	if (!sensor->label[0] && strstr(sensor->path, "/temp1" INPUT_SUFFIX))
		return "Tctl";
	return sensor->label;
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
	if (strcmp(k10temp_label(&entry->sensor), best) == 0 && node_of(&entry->sensor) >= 0)
		place(machine, entry, node_of(&entry->sensor) * machine->count[SCOPE_SOCKET] / nodes, ANY,
		      ANY);
}

struct sensor_map sensor_map_find(struct host *host, const struct machine *machine)
{
	struct sensor_map map = { 0 };

	host->list_sensors(host, collect, &map);
	for (int i = 0; i < map.count; i++)
		if (is_coretemp(&map.sensors[i].sensor))
			place_coretemp(machine, &map, &map.sensors[i]);
		else
			place_k10temp(machine, &map, &map.sensors[i]);
	return map;
}

bool sensor_has_limit(const struct sensor *sensor)
{
	return is_coretemp(sensor);
}

int sensor_read_limit(struct host *host, const struct sensor *sensor)
{
	const char *suffix = strstr(sensor->path, INPUT_SUFFIX);
	long millidegrees;

	if (!sensor_has_limit(sensor))
		return 0;
	if (sensor->limit_celsius || !suffix)
		return sensor->limit_celsius;
	millidegrees = host_read_number(host, 0, "%.*s_crit", (int)(suffix - sensor->path), sensor->path);
	return (int)(millidegrees / 1000);
}
