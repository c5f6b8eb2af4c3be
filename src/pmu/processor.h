/* The processors that pcmtop has tables for. */
#ifndef PCMTOP_PMU_PROCESSOR_H
#define PCMTOP_PMU_PROCESSOR_H

#include "model/machine.h"
#include "pmu/core.h"
#include "uncore/uncore.h"

struct processor {
	const char *name;
	enum vendor vendor;
	int family; /* on Arm, the implementer */
	const char *models; /* hex numbers and ranges; on Arm, parts. NULL for a vendor's unknown models. */
	const struct platform *platform;
	const struct core_table *core;
	const struct core_table *small_core, *low_power_core; /* hybrid parts only */
	const char *brand; /* a word that the processor's name must have; NULL for any */
	int before_revision; /* Arm: the row is for revisions below this; 0 for all */
};

/* What holds for all of a vendor's processors. */
struct vendor_traits {
	const char *sensor_fix; /* what brings the temperatures; NULL if pcmtop reads none */
	bool msr_first; /* the core has no counter to spare for reference cycles, so msr's read is worth it */
	bool firmware_may_hide; /* the firmware decides what some events count, and may leave them at zero */
	bool unequal_counters; /* only the first four take nearly any event; top-down has its own register */
};

/* By enum vendor. */
extern const struct vendor_traits vendor_traits[];

/* The first row that matches is taken. The last matches anything. */
extern const struct processor processors[];
extern const int n_processors;

/* Never NULL. The core type matters only on Arm. */
const struct processor *processor_find(const struct machine *machine, int kind);
const struct platform *processor_power(const struct machine *machine);
const struct core_table *processor_core_table(const struct machine *machine, int kind);

#endif
