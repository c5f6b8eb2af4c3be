/* What the files of Intel's cores share. */
#ifndef PCMTOP_PMU_INTEL_H
#define PCMTOP_PMU_INTEL_H

#include "pmu/core.h"

#define ANY_THREAD 0x200000
#define LOW(role, vendor_name, code) RAW_ON(role, vendor_name, code, LOW_FOUR_COUNTERS)

/* intel.c */
extern const struct event intel_architectural_events[];
extern const struct recipe intel_request_recipes[];

#define INTEL_BASE_RECIPES instruction_recipes, busy_recipes, clock_recipes

/* intel_topdown.c */
extern const struct event sandy_bridge_topdown_events[], skylake_topdown_events[], four_wide_events[];
extern const struct recipe four_wide_recipes[];
extern const struct event metrics_register_events[], ice_lake_corrections[], golden_cove_corrections[],
	no_corrections[];
extern const struct recipe metrics_register_recipes[], uncorrected_register_recipes[], guest_slot_recipes[];

#endif
