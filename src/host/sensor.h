/* One temperature input. */
#ifndef PCMTOP_HOST_SENSOR_H
#define PCMTOP_HOST_SENSOR_H

struct sensor {
	char chip[32]; /* the driver: coretemp, k10temp */
	int address;
	char label[32]; /* the driver's own, whatever sensors.conf says */
	char path[160]; /* holds thousandths of a degree */
	int limit_celsius; /* 0 until it has been read, or if it is unknown */
};

#endif
