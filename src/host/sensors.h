#ifndef PCMTOP_HOST_SENSORS_H
#define PCMTOP_HOST_SENSORS_H

#include "host/host.h"

void host_list_sensors(struct host *host, host_sensor_visitor *visit, void *context);

#endif
