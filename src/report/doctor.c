/* -doctor: what this machine can measure, what it cannot, why, and the smallest fix. */
#include <errno.h>
#include <stdio.h>
#include <string.h>

#include "base/buffer.h"
#include "config.h"
#include "plan/access.h"
#include "plan/sampler.h"
#include "pmu/processor.h"
#include "program.h"
#include "report/prose.h"
#include "report/report.h"

#define INDENT 12

struct patient {
	struct host *host;
	const struct machine *machine;
	const struct plan *plan;
	bool on_paper;
};

static void print_processor(const struct machine *machine)
{
	const struct processor *processor = processor_find(machine, 0);
	char model[64] = "";

	if (machine->vendor != VENDOR_ARM && machine->family)
		snprintf(model, sizeof model, "family %#x, model %#x, stepping %d; ", machine->family,
			 machine->model, machine->stepping);
	prose_print(INDENT, "Processor", "%s", machine->brand[0] ? machine->brand : "(no name)");
	prose_print(
		INDENT, "", "%s%s%s", model,
		processor->models ?
			"table: " :
			"an unknown model, so only architectural events and the kernel's aliases are used",
		processor->models ? processor->name : "");
}

static void print_machine(const struct patient *patient)
{
	const struct machine *machine = patient->machine;
	long paranoid = host_read_number(patient->host, -9, "/proc/sys/kernel/perf_event_paranoid");
	char level[32] = "unknown";

	print_processor(machine);
	/* Scripts match this line, so the plurals stay even for one. */
	prose_print(INDENT, "Topology", "%d sockets, %d cores, %d CPUs", machine->count[SCOPE_SOCKET],
		    machine->count[SCOPE_CORE], machine_online_cpus(machine));
	prose_print(INDENT, "", "NUMA nodes with CPUs: %d; offline CPUs: %d", machine->count[SCOPE_NODE],
		    machine->count[SCOPE_CPU] - machine_online_cpus(machine));
	if (paranoid != -9)
		snprintf(level, sizeof level, "%ld", paranoid);
	prose_print(INDENT, "System", "Linux %s%s; perf_event_paranoid %s; NMI watchdog %s",
		    machine->kernel[0] ? machine->kernel : "(unknown)",
		    machine->is_virtual ? " in a virtual machine" : "", level,
		    machine->watchdog ? "on, holding a counter" : "off");
}

static void print_cores(const struct patient *patient)
{
	const struct machine *machine = patient->machine;

	for (int kind = 0; kind < machine->count[SCOPE_KIND]; kind++) {
		const struct core_kind *cores = &machine->kinds[kind];
		int cpus = 0;

		for (int cpu = 0; cpu < machine->count[SCOPE_CPU]; cpu++)
			cpus += machine->cpus[cpu].online && machine->cpus[cpu].in[SCOPE_KIND] == kind;
		if (!cores->pmu[0])
			prose_print(INDENT, "Cores", "no PMU");
		else
			prose_print(INDENT, kind ? "" : "Cores", "PMU %s on %d CPUs%s%s%s", cores->pmu, cpus,
				    cores->label[0] ? ": " : "", cores->label,
				    cores->generic_driver ? ", with the kernel's generic driver" : "");
	}
}

static void print_memory(const struct patient *patient)
{
	const struct plan *plan = patient->plan;
	const struct shape *shape = plan_find(plan, METRIC_TOTAL_BYTES, NULL, NULL);

	if (!shape || shape->scope != SCOPE_CHANNEL)
		prose_print(INDENT, "Memory", "no controller can be counted");
	for (int socket = 0;
	     shape && shape->scope == SCOPE_CHANNEL && socket < patient->machine->count[SCOPE_SOCKET];
	     socket++) {
		int channels = 0;

		for (int channel = 0; channel < plan->n_channels; channel++)
			channels += plan->channels[channel].socket == socket;
		prose_print(INDENT, socket ? "" : "Memory", "socket %d: %d controllers or channels (%s)",
			    socket, channels, shape->pmu);
	}
	if (patient->machine->memory_mts)
		prose_print(INDENT, "", "%d MT/s, says the firmware", patient->machine->memory_mts);
	if (patient->machine->other_memory)
		prose_print(
			INDENT, "",
			"A node without CPUs has CXL, HBM or persistent memory. Only DRAM traffic is counted.");
	if (plan->host_only)
		prose_print(INDENT, "Guests",
			    "KVM can lend them the core PMU, so their work is not counted.");
}

static bool is_estimate(const struct plan *plan, enum metric_id id)
{
	const struct formula *formula;

	for (const struct shape *shape = plan_find(plan, id, NULL, &formula); shape;
	     shape = plan_find(plan, id, shape + 1, &formula))
		if (formula->flags & RECIPE_ESTIMATE)
			return true;
	return false;
}

/* False if no metric has that state. */
static bool print_keys(const struct plan *plan, const char *lead, enum reason reason, bool estimates)
{
	struct buffer keys = { 0 };
	bool any;

	FOR_EACH_BUILT_IN(id)
		if (plan->absent[id] == reason && is_estimate(plan, id) == estimates)
			buffer_printf(&keys, "%s%s", keys.length ? ", " : "", metrics[id].key);
	any = keys.length;
	if (any) {
		putchar('\n');
		prose_print(INDENT, lead, "%s", buffer_string(&keys));
	}
	buffer_free(&keys);
	return any;
}

static void add_drivers(struct buffer *drivers, const struct plan *plan, const struct platform *platform)
{
	for (int i = 0; i < PLATFORM_UNITS && platform->units[i]; i++) {
		const struct uncore_unit *unit = platform->units[i];

		for (int list = 0; list < UNIT_RECIPE_LISTS; list++)
			for (const struct recipe *recipe = unit->recipes[list]; recipe && recipe->metric;
			     recipe++)
				if (plan->absent[recipe->metric] == REASON_NO_DRIVER &&
				    !strstr(buffer_string(drivers), unit->driver))
					buffer_printf(drivers, " %s", unit->driver);
	}
}

static void print_driver_fix(const struct patient *patient)
{
	const struct machine *machine = patient->machine;
	struct buffer drivers = { 0 };

	add_drivers(&drivers, patient->plan, processor_find(machine, 0)->platform);
	add_drivers(&drivers, patient->plan, processor_power(machine));
	prose_print(
		INDENT, "  Fix",
		"modprobe -a%s. If that changes nothing, this machine lacks the unit, or the kernel is too old for it.",
		buffer_string(&drivers));
	buffer_free(&drivers);
}

static const char *fix_for(const struct patient *patient, enum reason reason)
{
	switch (reason) {
	case REASON_HYPERVISOR:
		return patient->machine->kinds[0].pmu[0] ?
			       "Hypervisors pass on core counters at most. Use a bare-metal instance, or run pcmtop on the host." :
			       "Turn on the hypervisor's virtual PMU for the core counters; the rest needs bare metal.";
	case REASON_UNKNOWN_MODEL:
		return "Use a later pcmtop, or count the vendor's codes with -e.";
	case REASON_OLD_KERNEL:
		return "Use a kernel that knows this processor.";
	case REASON_NO_SENSOR:
		if (patient->on_paper)
			return "Sensors are not looked for in a saved tree.";
		if (patient->machine->is_virtual || plan_has(patient->plan, METRIC_CELSIUS))
			return NULL;
		return patient->machine->vendor == VENDOR_AMD	? "modprobe k10temp" :
		       patient->machine->vendor == VENDOR_INTEL ? "modprobe coretemp" :
								  NULL;
	case REASON_NO_MEMORY_SPEED:
		return "Run as root, after modprobe dmi_sysfs.";
	default:
		return NULL;
	}
}

static void print_missing(const struct patient *patient, enum reason reason)
{
	const struct plan *plan = patient->plan;
	bool noticed = plan->notice.code &&
		       (plan->denied ? reason == REASON_DENIED : reason == plan->absent[METRIC_IPC]);
	const char *fix = fix_for(patient, reason);
	struct pcmtop_error cause = plan->notice;

	if (reason == REASON_TASKS_ONLY || !print_keys(plan, "Missing", reason, false))
		return;
	if (reason == REASON_DENIED && !noticed)
		access_explain(patient->host, EACCES, false, &cause);
	noticed |= reason == REASON_DENIED;
	prose_print(INDENT, "  Why", "%s", noticed ? cause.cause : reason_text(reason));
	if (reason == REASON_NO_DRIVER)
		print_driver_fix(patient);
	else if (fix || (noticed && cause.remedy[0]))
		prose_print(INDENT, "  Fix", "%s", fix ? fix : cause.remedy);
}

static void print_report(const struct patient *patient)
{
	printf("%s%s\n\n", PACKAGE_STRING,
	       patient->on_paper ? ", on a saved tree: no counter was tried" : "");
	print_machine(patient);
	print_cores(patient);
	print_memory(patient);
	print_keys(patient->plan, "Measured", REASON_NONE, false);
	print_keys(patient->plan, "Estimated", REASON_NONE, true);
	for (enum reason reason = REASON_NONE + 1; reason < REASON_COUNT; reason++)
		print_missing(patient, reason);
}

int report_doctor(struct host *host, const struct machine *machine, const struct options *options,
		  struct pcmtop_error *error)
{
	struct request request = { .cpus = options->has_cpus ? &options->cpus : NULL };
	struct sampler *sampler = NULL;
	struct plan *paper = NULL;

	request_want_all(&request, WANT_STANDBY);
	if (options->sysroot)
		paper = plan_on_paper(host, machine, &request, error);
	else
		sampler = sampler_open(host, machine, &request, error);
	if (!paper && !sampler)
		return -1;
	print_report(&(struct patient){ host, machine, paper ? paper : sampler_plan(sampler), paper });
	plan_free(paper);
	sampler_close(sampler);
	return STATUS_OK;
}
