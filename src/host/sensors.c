/*
 * Finds the processor's temperature inputs with libsensors. They are then read through kept handles:
 * sensors_get_value would open a file and allocate for every reading. No value is read here, not even a
 * limit, since that interrupts a CPU which the user may have left out.
 */
#include "host/sensors.h"

#include <errno.h>
#include <pthread.h>
#include <sensors/sensors.h>
#include <stdio.h>
#include <string.h>

#include "base/text.h"

/* libsensors has one state for the whole process. */
static pthread_mutex_t libsensors_lock = PTHREAD_MUTEX_INITIALIZER;

static bool describe(struct host *host, const sensors_chip_name *chip, const sensors_feature *feature,
		     struct sensor *sensor)
{
	const sensors_subfeature *input;

	if (feature->type != SENSORS_FEATURE_TEMP)
		return false;
	input = sensors_get_subfeature(chip, feature, SENSORS_SUBFEATURE_TEMP_INPUT);
	if (!input)
		return false;
	*sensor = (struct sensor){ .address = chip->addr };
	TEXT_COPY(sensor->chip, chip->prefix);
	snprintf(sensor->path, sizeof sensor->path, "%s/%s", chip->path, input->name);
	host_read_text(host, sensor->label, sizeof sensor->label, "%s/%s_label", chip->path, feature->name);
	return true;
}

static void visit_chip(struct host *host, const sensors_chip_name *chip, host_sensor_visitor *visit,
		       void *context)
{
	struct sensor sensor;
	int next = 0;

	for (const sensors_feature *feature = sensors_get_features(chip, &next); feature;
	     feature = sensors_get_features(chip, &next))
		if (describe(host, chip, feature, &sensor))
			visit(context, &sensor);
}

static void visit_chips(struct host *host, host_sensor_visitor *visit, void *context)
{
	int next = 0;

	for (const sensors_chip_name *chip = sensors_get_detected_chips(NULL, &next); chip;
	     chip = sensors_get_detected_chips(NULL, &next)) {
		/* Other chips sit on slow buses, and say nothing of the processor. */
		if (strcmp(chip->prefix, "coretemp") == 0 || strcmp(chip->prefix, "k10temp") == 0)
			visit_chip(host, chip, visit, context);
	}
}

void host_list_sensors(struct host *host, host_sensor_visitor *visit, void *context)
{
	/* An empty configuration: sensors.conf could rename or hide the labels that identify a core. */
	FILE *no_configuration = fopen("/dev/null", "re");

	if (!no_configuration) {
		host_note(host, -errno, "/dev/null");
		return;
	}
	pthread_mutex_lock(&libsensors_lock);
	if (sensors_init(no_configuration) == 0) {
		visit_chips(host, visit, context);
		sensors_cleanup();
	}
	pthread_mutex_unlock(&libsensors_lock);
	fclose(no_configuration);
}
