/* Which core or socket each temperature sensor describes. */
#ifndef PCMTOP_MACHINE_SENSOR_MAP_H
#define PCMTOP_MACHINE_SENSOR_MAP_H

#include "machine/machine.h"

struct placed_sensor {
	struct sensor sensor;
	enum scope
		scope; /* SCOPE_SOCKET; SCOPE_CPU for a core; SCOPE_COUNT for a sensor that we do not use */
	int cpu; /* the first of the core or package, which reading it interrupts */
};

struct sensor_map {
	int count;
	struct placed_sensor *sensors; /* release with free */
};

struct sensor_map sensor_map_find(struct host *host, const struct machine *machine);

#endif
