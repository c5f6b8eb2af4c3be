/* Model numbers are from Linux's intel-family.h and cputype.h, and perf's mapfile.csv. */
#include "pmu/processor.h"

#include <stdlib.h>
#include <string.h>

#include "base/array.h"

/* clang-format off */
#define ROW(maker, number, title, list, uncore, ...) \
	{ .name = (title), .vendor = (maker), .family = (number), .models = (list), .platform = &(uncore), .core = __VA_ARGS__ }
#define INTEL(...) ROW(VENDOR_INTEL, 6, __VA_ARGS__)
#define AMD(...) ROW(VENDOR_AMD, __VA_ARGS__)
#define ARM(...) ROW(VENDOR_ARM, 0x41, __VA_ARGS__)

const struct processor processors[] = {
	INTEL("Core 2", "0F 16 17", platform_none, &intel_core2),
	INTEL("Xeon 7400", "1D", platform_none, &intel_dunnington),
	INTEL("Nehalem, Westmere", "1A 1E 1F 25 2C", platform_nehalem, &intel_nehalem),
	INTEL("Nehalem-EX, Westmere-EX", "2E 2F", platform_nehalem_ex, &intel_nehalem),
	INTEL("Sandy Bridge", "2A", platform_client, &intel_sandy_bridge),
	INTEL("Sandy Bridge-EP", "2D", platform_sandy_bridge_ep, &intel_sandy_bridge),
	INTEL("Ivy Bridge", "3A", platform_client, &intel_ivy_bridge),
	INTEL("Ivy Bridge-EP", "3E", platform_ivy_bridge_ep, &intel_ivy_bridge_ep),
	INTEL("Haswell, Broadwell", "3C 45 46 3D 47", platform_client, &intel_haswell),
	INTEL("Haswell-EP, Broadwell-EP", "3F 4F 56", platform_ivy_bridge_ep, &intel_haswell_ep),
	INTEL("Skylake to Comet Lake", "4E 5E 66 8E 9E A5 A6", platform_client, &intel_skylake),
	INTEL("Skylake-SP, Cascade Lake", "55", platform_skylake_sp, &intel_skylake_sp),
	INTEL("Ice, Tiger, Rocket Lake", "7D 7E 8C 8D A7", platform_client, &intel_ice_lake),
	INTEL("Ice Lake-SP, -D", "6A 6C", platform_ice_lake_sp, &intel_ice_lake_sp),
	INTEL("Sapphire, Emerald Rapids", "8F CF", platform_sapphire_rapids, &intel_golden_cove_sp),
	INTEL("Granite Rapids", "AD AE", platform_granite_rapids, &intel_golden_cove_sp),
	INTEL("Sierra Forest, Grand Ridge", "AF B6", platform_sierra_forest, &intel_crestmont_sp),
	INTEL("Clearwater Forest", "DD", platform_sierra_forest, &intel_darkmont_sp),
	INTEL("Alder, Raptor, Bartlett Lake", "97 9A B7 BA BF D7", platform_alder_lake, &intel_golden_cove,
	      .small_core = &intel_gracemont),
	INTEL("Alder Lake-N", "BE", platform_alder_lake, &intel_gracemont),
	INTEL("Meteor Lake, Arrow Lake-U", "AA AC B5", platform_meteor_lake, &intel_golden_cove, .small_core = &intel_crestmont),
	INTEL("Lunar Lake", "BD", platform_meteor_lake, &intel_lion_cove, .small_core = &intel_skymont_lunar),
	INTEL("Arrow Lake", "C5 C6", platform_meteor_lake, &intel_lion_cove, .small_core = &intel_skymont,
	      .low_power_core = &intel_crestmont),
	INTEL("Panther, Wildcat Lake", "CC D5 E5", platform_meteor_lake, &intel_lion_cove, .small_core = &intel_darkmont),
	ROW(VENDOR_INTEL, 0x12, "Nova Lake", "01 03", platform_nova_lake, &intel_coyote_cove, .small_core = &intel_arctic_wolf),
	INTEL("Other Intel", NULL, platform_intel_aliases, &intel_architectural),

	/* AMD lists the fabric's events for EPYC alone. On a Ryzen, and an EPYC made from one, they count something else. */
	AMD(0x17, "Zen 1 EPYC", "00-0F", platform_zen1, &amd_zen1, .brand = "EPYC"),
	AMD(0x17, "Zen 1", "00-2F 50-5F", platform_early_ryzen, &amd_zen1),
	AMD(0x17, "Zen 2 EPYC", "30-3F", platform_zen2, &amd_zen2, .brand = "EPYC"),
	AMD(0x17, "Zen 2", "30-4F 60-7F 90-91 A0-AF", platform_early_ryzen, &amd_zen2),
	AMD(0x19, "Zen 3 EPYC", "00-0F", platform_zen3, &amd_zen3, .brand = "EPYC"),
	AMD(0x19, "Zen 3", "00-0F 20-5F", platform_zen3_ryzen, &amd_zen3),
	AMD(0x19, "Zen 4 EPYC", "10-1F A0-AF", platform_zen4, &amd_zen4, .brand = "EPYC"),
	AMD(0x19, "Zen 4", "10-1F 60-AF", platform_late_ryzen, &amd_zen4),
	AMD(0x1a, "Zen 5 EPYC", "00-1F", platform_zen5, &amd_zen5, .brand = "EPYC"),
	AMD(0x1a, "Zen 5", "00-2F 40-4F 60-7F D0-D7", platform_late_ryzen, &amd_zen5),
	AMD(0x1a, "Zen 6", "50-5F 80-AF C0-CF D8-EF", platform_amd_umc, &amd_zen6),
	AMD(0x18, "Hygon", "00-FF", platform_none, &amd_architectural),
	AMD(0, "Other AMD", NULL, platform_amd_umc, &amd_architectural),

	ARM("Neoverse N1", "D0C", platform_none, &arm_neoverse_n1),
	ARM("Neoverse V1", "D40", platform_none, &arm_neoverse_v1),
	ARM("Neoverse N2 before r0p3", "D49", platform_yitian, &arm_neoverse_n2_early, .before_revision = 3),
	ARM("Neoverse N2", "D49", platform_yitian, &arm_neoverse_n2),
	ARM("Neoverse V2", "D4F", platform_grace, &arm_neoverse_v2),
	ARM("Neoverse N3", "D8E", platform_none, &arm_neoverse_n3),
	ARM("Neoverse V3, V3AE", "D83 D84", platform_none, &arm_neoverse_v3),
	ROW(VENDOR_ARM, 0x6d, "Cobalt 100", "D49", platform_none, &arm_neoverse_n2_early),
	ROW(VENDOR_ARM, 0xc0, "AmpereOne", "AC3 AC4", platform_none, &arm_ampere_one),
	ARM("Other Arm", NULL, platform_none, &arm_pmuv3),

	ROW(VENDOR_OTHER, 0, "Any other", NULL, platform_none, &generic_core),
};
/* clang-format on */

const struct vendor_traits vendor_traits[] = {
	[VENDOR_OTHER] = { .sensor_fix = NULL },
	[VENDOR_INTEL] = { .sensor_fix = "modprobe coretemp", .unequal_counters = true },
	[VENDOR_AMD] = { .sensor_fix = "modprobe k10temp", .msr_first = true },
	[VENDOR_ARM] = { .firmware_may_hide = true },
};

const int n_processors = ARRAY_SIZE(processors);

static bool lists_model(const char *models, long model)
{
	while (*models) {
		char *end;
		long first = strtol(models, &end, 16);
		long last = *end == '-' ? strtol(end + 1, &end, 16) : first;

		if (model >= first && model <= last)
			return true;
		models = end;
	}
	return false;
}

static bool matches(const struct processor *row, const struct machine *machine, uint32_t midr)
{
	int revision = (int)((midr >> 16 & 0xf0) | (midr & 0xf));

	if (row->vendor != machine->vendor || !row->models)
		return row->vendor == machine->vendor || row->vendor == VENDOR_OTHER;
	if (row->brand && !strstr(machine->brand, row->brand))
		return false;
	if (row->vendor != VENDOR_ARM)
		return row->family == machine->family && lists_model(row->models, machine->model);
	return row->family == (int)(midr >> 24) && lists_model(row->models, midr >> 4 & 0xfff) &&
	       (!row->before_revision || revision < row->before_revision);
}

const struct processor *processor_find(const struct machine *machine, int kind)
{
	const struct processor *row = processors;

	while (!matches(row, machine, machine->kinds[kind].midr))
		row++;
	return row;
}

const struct platform *processor_power(const struct machine *machine)
{
	if (machine->vendor == VENDOR_INTEL)
		return &intel_power;
	return machine->vendor == VENDOR_AMD ? &amd_power : &platform_none;
}

const struct core_table *processor_core_table(const struct machine *machine, int kind)
{
	const struct processor *row = processor_find(machine, kind);
	const struct core_kind *cores = &machine->kinds[kind];
	const struct core_table *table = row->core;

	if (machine->vendor != VENDOR_INTEL)
		return table;
	if (strcmp(cores->pmu, "cpu_atom") == 0)
		table = row->small_core;
	else if (strcmp(cores->pmu, "cpu_lowpower") == 0)
		table = row->low_power_core;
	else if (row->small_core && machine->is_virtual && strcmp(cores->pmu, "cpu") == 0)
		table = NULL; /* a guest cannot tell which type of core it is on */
	/* A generic driver does not know which counters an event may use, and would count wrongly. */
	return table && !cores->generic_driver ? table : &intel_architectural;
}
