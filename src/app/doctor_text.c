/* -doctor for people: the machine, a line for each capability, and the smallest fixes. */
#include <errno.h>
#include <stdio.h>
#include <string.h>

#include "app/doctor.h"
#include "app/prose.h"
#include "base/array.h"
#include "base/buffer.h"
#include "config.h"
#include "pmu/processor.h"
#include "source/access.h"

#define INDENT 12
#define STATE_INDENT 22
#define KEY_INDENT 30

/* It is there if any of its metrics is. Otherwise the first reason that can be mended is given. */
struct capability {
	const char *name;
	enum metric_id metrics[5];
};

/* clang-format off */
static const struct capability capabilities[] = {
	{ .name = "IPC", .metrics = { METRIC_IPC } },
	{ .name = "Busy share", .metrics = { METRIC_UTIL } },
	{ .name = "Clock rate", .metrics = { METRIC_ACTIVE_GHZ } },
	{ .name = "Cycle loss to L3", .metrics = { METRIC_L3_LOSS } },
	{ .name = "Cycle loss to L2", .metrics = { METRIC_L2_LOSS } },
	{ .name = "L3 misses", .metrics = { METRIC_L3_MISSES } },
	{ .name = "L2 misses", .metrics = { METRIC_L2_MISSES } },
	{ .name = "Top-down", .metrics = { METRIC_BACKEND, METRIC_FRONTEND, METRIC_RETIRING } },
	{ .name = "Remote loads", .metrics = { METRIC_REMOTE_SHARE } },
	{ .name = "Memory bandwidth", .metrics = { METRIC_TOTAL_BYTES, METRIC_READ_BYTES } },
	{ .name = "Share of peak", .metrics = { METRIC_PEAK_SHARE } },
	{ .name = "DRAM page hits", .metrics = { METRIC_PAGE_HIT } },
	{ .name = "Miss latency", .metrics = { METRIC_MISS_LATENCY } },
	{ .name = "Socket links", .metrics = { METRIC_LINK_OUT_BYTES } },
	{ .name = "Power", .metrics = { METRIC_PACKAGE_WATTS } },
	{ .name = "Sleep states", .metrics = { METRIC_C6, METRIC_C3, METRIC_C7, METRIC_PACKAGE_C0 } },
	{ .name = "Temperature", .metrics = { METRIC_CELSIUS } },
};
/* clang-format on */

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

static void print_machine(const struct diagnosis *diagnosis)
{
	const struct machine *machine = diagnosis->machine;
	long paranoid = host_read_number(diagnosis->host, -9, "/proc/sys/kernel/perf_event_paranoid");
	char level[32] = "unknown";
	char summary[64];

	print_processor(machine);
	machine_summary(machine, summary, sizeof summary);
	prose_print(INDENT, "Topology", "%s", summary);
	prose_print(INDENT, "", "NUMA nodes with CPUs: %d; offline CPUs: %d", machine->count[SCOPE_NODE],
		    machine->count[SCOPE_CPU] - machine_online_cpus(machine));
	if (paranoid != -9)
		snprintf(level, sizeof level, "%ld", paranoid);
	prose_print(INDENT, "System", "Linux %s%s; perf_event_paranoid %s; NMI watchdog %s",
		    machine->kernel[0] ? machine->kernel : "(unknown)",
		    machine->is_virtual ? " in a virtual machine" : "", level,
		    machine->watchdog ? "on, holding a counter" : "off");
}

static void print_cores(const struct diagnosis *diagnosis)
{
	const struct machine *machine = diagnosis->machine;

	for (int kind = 0; kind < machine->count[SCOPE_KIND]; kind++) {
		const struct core_kind *cores = &machine->kinds[kind];
		int cpus = 0;

		for (int cpu = 0; cpu < machine->count[SCOPE_CPU]; cpu++)
			cpus += machine->cpus[cpu].online && machine->cpus[cpu].in[SCOPE_KIND] == kind;
		if (!cores->pmu[0])
			prose_print(INDENT, "Cores", "no PMU");
		else
			prose_print(INDENT, kind ? "" : "Cores", "PMU %s on %d CPU%s%s%s%s", cores->pmu, cpus,
				    cpus == 1 ? "" : "s", cores->label[0] ? ": " : "", cores->label,
				    cores->generic_driver ? ", with the kernel's generic driver" : "");
	}
}

static void print_controllers(const struct plan *plan, const struct shape *shape)
{
	FOR_EACH_PLACE(socket, plan, SCOPE_SOCKET) {
		int count = plan_count_in(plan, shape->scope, socket);

		prose_print(INDENT, socket->index ? "" : "Memory", "socket %d: %d %s (%s)", socket->number,
			    count, count == 1 ? "controller or channel" : "controllers or channels",
			    shape->pmu);
	}
}

static void print_memory(const struct diagnosis *diagnosis)
{
	const struct plan *plan = diagnosis->plan;
	const struct shape *shape = plan_find(plan, METRIC_TOTAL_BYTES, NULL, NULL);

	if (shape && plan->scopes[shape->scope].is_memory)
		print_controllers(plan, shape);
	else
		prose_print(INDENT, "Memory", "no controller can be counted");
	if (diagnosis->machine->memory_mts)
		prose_print(INDENT, "", "%d MT/s, says the firmware", diagnosis->machine->memory_mts);
	if (diagnosis->machine->other_memory)
		prose_print(
			INDENT, "",
			"A node without CPUs has CXL, HBM or persistent memory. Only DRAM traffic is counted.");
	if (plan->host_only)
		prose_print(INDENT, "Guests",
			    "KVM can lend them the core PMU, so their work is not counted.");
}

static enum metric_id deciding_metric(const struct diagnosis *diagnosis, const struct capability *capability)
{
	enum metric_id deciding = capability->metrics[0];

	for (const enum metric_id *id = capability->metrics; *id; id++) {
		if (!diagnosis->missing[*id])
			return *id;
		if (diagnosis->missing[deciding] == REASON_NO_EVENT)
			deciding = *id;
	}
	return deciding;
}

static const char *why_missing(const struct diagnosis *diagnosis, enum metric_id id)
{
	enum reason reason = diagnosis->missing[id];

	if (reason == REASON_NO_SENSOR && diagnosis->on_paper)
		return "sensors are not looked for in a saved tree";
	return reason_text(reason);
}

static void print_state(const struct diagnosis *diagnosis, int indent, const char *name, enum metric_id id)
{
	if (diagnosis->missing[id])
		prose_print(indent, name, "missing: %s", why_missing(diagnosis, id));
	else
		prose_print(indent, name, "%s", diagnosis->estimated[id] ? "estimated" : "measured");
}

static int first_measured_cpu_id(const struct diagnosis *diagnosis)
{
	const struct machine *machine = diagnosis->machine;
	int cpu = 0;

	while (!diagnosis->plan->measured[cpu] || !machine->cpus[cpu].online)
		cpu++;
	return machine->ids[SCOPE_CPU][cpu];
}

/* Returns the errno of the refusal, or 0. */
static int print_access(const struct diagnosis *diagnosis, const char *name, int cpu_id)
{
	int code = access_refusal(diagnosis->host, cpu_id);

	prose_print(STATE_INDENT, name, "%s", code ? "denied to this user" : "allowed");
	return code;
}

static void add_drivers(struct buffer *drivers, const struct diagnosis *diagnosis,
			const struct platform *platform)
{
	const char *energy_driver = processor_find(diagnosis->machine, 0)->platform->energy_driver;

	for (int i = 0; platform->units[i]; i++) {
		const struct uncore_unit *unit = platform->units[i];
		const char *driver =
			energy_driver && strcmp(unit->pmu, "power") == 0 ? energy_driver : unit->driver;

		if (diagnosis->missing[recipe_metric(unit->recipes[0])] == REASON_NO_DRIVER &&
		    !strstr(buffer_string(drivers), driver))
			buffer_printf(drivers, " %s", driver);
	}
}

static void print_driver_fix(const struct diagnosis *diagnosis)
{
	struct buffer drivers = { 0 };

	add_drivers(&drivers, diagnosis, processor_find(diagnosis->machine, 0)->platform);
	add_drivers(&drivers, diagnosis, processor_power(diagnosis->machine));
	if (drivers.length)
		prose_print(
			INDENT, "Fix",
			"modprobe -a%s. If that changes nothing, this machine lacks the unit, or the kernel is too old for it.",
			buffer_string(&drivers));
	buffer_free(&drivers);
}

static const char *sensor_fix(const struct diagnosis *diagnosis)
{
	if (diagnosis->on_paper || diagnosis->machine->is_virtual)
		return NULL;
	return vendor_traits[diagnosis->machine->vendor].sensor_fix;
}

static const char *fix_for(const struct diagnosis *diagnosis, enum reason reason)
{
	switch (reason) {
	case REASON_HYPERVISOR:
		return diagnosis->machine->kinds[0].pmu[0] ?
			       "Hypervisors pass on core counters at most. Use a bare-metal instance, or run pcmtop on the host." :
			       "Turn on the hypervisor's virtual PMU for the core counters; the rest needs bare metal.";
	case REASON_HIDDEN:
		return diagnosis->machine->is_virtual ?
			       "Clouds hide fewer events from their largest instances." :
			       NULL;
	case REASON_NO_CORE_PMU:
	case REASON_SILENT:
		return diagnosis->plan->notice.remedy[0] && !diagnosis->plan->denied ?
			       diagnosis->plan->notice.remedy :
			       NULL;
	case REASON_TAKEN:
		return "Stop the program that has pinned events to the counters.";
	case REASON_UNKNOWN_MODEL:
		return "Use a later pcmtop, or count the vendor's codes with -e.";
	case REASON_OLD_KERNEL:
		return "Use a kernel that knows this processor.";
	case REASON_NO_SENSOR:
		return sensor_fix(diagnosis);
	case REASON_NO_MEMORY_SPEED:
		return "For the share of peak, run as root, after modprobe dmi_sysfs.";
	default:
		return NULL;
	}
}

static void print_fixes(const struct diagnosis *diagnosis, const bool seen[REASON_COUNT], int refusal)
{
	if (refusal) {
		struct pcmtop_error denial;

		access_explain(diagnosis->host, refusal, false, &denial);
		prose_print(INDENT, "Fix", "%s; %s", denial.cause, denial.remedy);
	} else if (seen[REASON_DENIED]) {
		prose_print(INDENT, "Fix", "Run as root.");
	}
	if (seen[REASON_NO_DRIVER])
		print_driver_fix(diagnosis);
	for (enum reason reason = REASON_NONE + 1; reason < REASON_COUNT; reason++)
		if (seen[reason] && fix_for(diagnosis, reason))
			prose_print(INDENT, "Fix", "%s", fix_for(diagnosis, reason));
}

void doctor_print_text(const struct diagnosis *diagnosis, bool with_keys)
{
	bool seen[REASON_COUNT] = { false };
	int refusal = 0;

	printf("%s%s\n\n", PACKAGE_STRING,
	       diagnosis->on_paper ? ", on a saved tree: no counter was tried" : "");
	print_machine(diagnosis);
	print_cores(diagnosis);
	print_memory(diagnosis);
	putchar('\n');
	if (!diagnosis->on_paper) {
		refusal = print_access(diagnosis, "All CPUs and tasks", first_measured_cpu_id(diagnosis));
		print_access(diagnosis, "Own processes", -1);
	}
	for (int i = 0; i < ARRAY_SIZE(capabilities); i++) {
		enum metric_id id = deciding_metric(diagnosis, &capabilities[i]);

		print_state(diagnosis, STATE_INDENT, capabilities[i].name, id);
		seen[diagnosis->missing[id]] = true;
	}
	putchar('\n');
	print_fixes(diagnosis, seen, refusal);
	if (!with_keys) {
		prose_print(INDENT, "More",
			    "-doctor -all has each metric by its key, and -list its formula.");
		return;
	}
	putchar('\n');
	FOR_EACH_BUILT_IN(id)
		print_state(diagnosis, KEY_INDENT, metrics[id].key, id);
}
