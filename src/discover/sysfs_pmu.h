/* What sysfs says of one PMU: its bit fields and its named events. */
#ifndef PCMTOP_DISCOVER_SYSFS_PMU_H
#define PCMTOP_DISCOVER_SYSFS_PMU_H

#include "host/host.h"
#include "model/machine.h"

#define PMU_FOLDER "/sys/bus/event_source/devices"
#define TERMS_SIZE 256

struct encoding {
	uint64_t config[CONFIG_WORDS];
	double scale; /* from a count to bytes or joules; 1 for plain counts */
	enum {
		COUNTS_EVENTS,
		COUNTS_BYTES,
		COUNTS_JOULES
	} counts;
	bool is_level; /* a reading such as a temperature, whose differences mean nothing */
};

bool pmu_exists(const struct machine *machine, const char *name);
bool pmu_is_core(const struct machine *machine, const char *pmu);

/*
 * The number of a box, such as 3 for uncore_imc_3 in the family uncore_imc; 0 for the family's own name.
 * -1 for any other PMU, uncore_imc_free_running_0 included.
 */
long pmu_box_number(const char *name, const char *family);

/* The name of the machine's PMU number `index`, without its box number. Returns `family`. */
const char *pmu_family(const struct machine *machine, int index, char family[PMU_NAME_SIZE]);

/* Puts a value into the bits that a format such as "config:8-15,32-55" names. Returns 0, -EINVAL or -ERANGE.
 */
int pmu_place_bits(const char *format, uint64_t value, uint64_t config[CONFIG_WORDS]);

/* Encodes "event=0x04,umask=3,edge". A term without a value may also be an alias. */
int pmu_encode(struct host *host, const char *pmu, const char *terms, struct encoding *encoding,
	       struct pcmtop_error *error);

/* False if the PMU has no such alias, or a broken one. */
bool pmu_alias(struct host *host, const char *pmu, const char *alias, struct encoding *encoding);

#endif
