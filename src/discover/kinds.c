/* Lists the PMUs, and tells the core types apart by theirs. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "base/array.h"
#include "base/text.h"
#include "discover/discover.h"
#include "discover/sysfs_pmu.h"

/* Part numbers of implementer 0x41, from Linux's arch/arm64/include/asm/cputype.h */
static const struct {
	uint32_t part;
	const char *label;
} arm_parts[] = {
	{ 0xd03, "Cortex-A53" },    { 0xd05, "Cortex-A55" },  { 0xd07, "Cortex-A57" },
	{ 0xd08, "Cortex-A72" },    { 0xd0b, "Cortex-A76" },  { 0xd0c, "Neoverse N1" },
	{ 0xd40, "Neoverse V1" },   { 0xd41, "Cortex-A78" },  { 0xd46, "Cortex-A510" },
	{ 0xd47, "Cortex-A710" },   { 0xd49, "Neoverse N2" }, { 0xd4f, "Neoverse V2" },
	{ 0xd83, "Neoverse V3AE" }, { 0xd84, "Neoverse V3" }, { 0xd8e, "Neoverse N3" },
};

struct listing {
	struct machine *machine;
	bool failed;
};

static void collect_pmu(void *context, const char *name)
{
	struct listing *listing = context;
	struct pmu_name *pmu;

	if (strlen(name) >= PMU_NAME_SIZE)
		return;
	pmu = ARRAY_APPEND(listing->machine->pmus, listing->machine->n_pmus);
	if (!pmu) {
		listing->failed = true;
		return;
	}
	TEXT_COPY(pmu->name, name);
	text_make_printable(pmu->name);
}

static int compare_names(const void *left, const void *right)
{
	return strverscmp(left, right);
}

static void label_kind(struct core_kind *kind)
{
	if (strcmp(kind->pmu, "cpu_core") == 0)
		TEXT_COPY(kind->label, "P-core");
	else if (strcmp(kind->pmu, "cpu_atom") == 0)
		TEXT_COPY(kind->label, "E-core");
	else if (strcmp(kind->pmu, "cpu_lowpower") == 0)
		TEXT_COPY(kind->label, "LP-core");
	else if (kind->midr)
		snprintf(kind->label, sizeof kind->label, "Arm %02x:%03x", kind->midr >> 24,
			 kind->midr >> 4 & 0xfff);
	for (int i = 0; i < ARRAY_SIZE(arm_parts); i++)
		if (kind->midr >> 24 == 0x41 && arm_parts[i].part == (kind->midr >> 4 & 0xfff))
			TEXT_COPY(kind->label, arm_parts[i].label);
}

static void add_kind(struct host *host, struct machine *machine, const char *pmu, int first_cpu_id)
{
	struct core_kind *kind = &machine->kinds[machine->count[SCOPE_KIND]++];
	char text[64];

	TEXT_COPY(kind->pmu, pmu);
	if (machine->vendor == VENDOR_ARM)
		kind->midr = (uint32_t)host_read_number(
			host, 0, CPU_FOLDER "/cpu%d/regs/identification/midr_el1", first_cpu_id);
	if (machine->vendor == VENDOR_INTEL && *pmu) {
		kind->has_slots =
			host_read_text(host, text, sizeof text, PMU_FOLDER "/%s/events/slots", pmu) > 0;
		host_read_text(host, text, sizeof text, PMU_FOLDER "/%s/caps/pmu_name", pmu);
		kind->generic_driver = text_starts_with(text, "generic_arch");
	}
	label_kind(kind);
}

/* Hybrid and Arm core PMUs, and only those, have a `cpus` file. */
static void find_kinds(struct host *host, struct machine *machine)
{
	for (int index = 0; index < machine->count[SCOPE_CPU]; index++) {
		struct idlist members;

		if (machine->count[SCOPE_KIND] == KIND_LIMIT)
			return;
		if (!machine->cpus[index].online || machine->cpus[index].in[SCOPE_KIND] >= 0)
			continue;
		for (int i = 0; i < machine->n_pmus; i++) {
			const char *name = machine->pmus[i].name;

			if (text_starts_with(name, "uncore") ||
			    !host_read_list(host, &members, PMU_FOLDER "/%s/cpus", name) ||
			    !idlist_has(&members, machine->ids[SCOPE_CPU][index]))
				continue;
			for (int cpu = 0; cpu < machine->count[SCOPE_CPU]; cpu++)
				if (idlist_has(&members, machine->ids[SCOPE_CPU][cpu]) &&
				    machine->cpus[cpu].in[SCOPE_KIND] < 0)
					machine->cpus[cpu].in[SCOPE_KIND] = machine->count[SCOPE_KIND];
			add_kind(host, machine, name, machine->ids[SCOPE_CPU][index]);
			break;
		}
		if (!machine->count[SCOPE_KIND])
			return;
	}
}

bool discover_pmus(struct host *host, struct machine *machine)
{
	struct listing listing = { .machine = machine };
	bool uniform;

	host->list(host, PMU_FOLDER, collect_pmu, &listing);
	if (listing.failed)
		return false;
	if (machine->n_pmus)
		qsort(machine->pmus, (size_t)machine->n_pmus, sizeof *machine->pmus, compare_names);
	uniform = pmu_exists(machine, "cpu");
	if (!uniform)
		find_kinds(host, machine);
	if (!machine->count[SCOPE_KIND])
		add_kind(host, machine, uniform ? "cpu" : "", machine->ids[SCOPE_CPU][0]);
	if (!machine->brand[0])
		TEXT_COPY(machine->brand, machine->kinds[0].label);
	if (machine->count[SCOPE_KIND] == 1) {
		machine->kinds[0].label[0] = '\0';
		for (int cpu = 0; cpu < machine->count[SCOPE_CPU]; cpu++)
			machine->cpus[cpu].in[SCOPE_KIND] = 0;
	}
	return true;
}
