/* Which core or socket each temperature sensor describes. */
#ifndef PCMTOP_DISCOVER_SENSOR_MAP_H
#define PCMTOP_DISCOVER_SENSOR_MAP_H

#include "host/host.h"
#include "model/machine.h"

struct placed_sensor {
	struct sensor sensor;
	enum scope scope; /* SCOPE_SOCKET; SCOPE_CPU for a core; SCOPE_NONE for a sensor that we do not use */
	int cpu; /* the first of the core or package, which reading it interrupts */
};

struct sensor_map {
	int count;
	struct placed_sensor *sensors; /* release with free */
};

/* It interrupts no CPU. */
struct sensor_map sensor_map_find(struct host *host, const struct machine *machine);

/* Whether the driver reports the temperature at which the processor slows itself. */
bool sensor_has_limit(const struct sensor *sensor);

/* That temperature, or 0 if it is unknown. Like a reading, this interrupts the sensor's CPU. */
int sensor_read_limit(struct host *host, const struct sensor *sensor);

#endif
