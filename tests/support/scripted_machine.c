/* The scripted machine's sysfs, and what its events count. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "base/buffer.h"
#include "base/text.h"
#include "support/scripted_state.h"

#define CPUS "/sys/devices/system/cpu"
#define PMUS "/sys/bus/event_source/devices"
#define SENSOR "/sys/class/hwmon/hwmon%d/temp%d_input"
#define FIRST_FREE_TYPE 8
#define AGENTS 2
#define LINKS 2

static double busy_of(int cpu)
{
	return (cpu % 4 + 1) / 4.0;
}

static double core_rate(uint64_t config, int cpu)
{
	double cycles = 3e9 * busy_of(cpu), instructions = cycles * (cpu % 3 + 1) / 2,
	       l3_loss = 0.05 * (cpu % 7 + 1);

	/* clang-format off */
	switch (config) {
	case 0x3c: return cycles;
	case 0xc0: return instructions;
	case 0x300: return SCRIPTED_NOMINAL_HZ * busy_of(cpu);
	case 0x060006a3: return cycles * l3_loss;
	case 0x050005a3: return cycles * (l3_loss + 0.1);
	case 0x02d1: return instructions * 0.016;
	case 0x04d1: case 0x04cb: return instructions * 0.003;
	case 0x10d1: case 0x4f2e: return instructions * 0.004;
	case 0x20d1: case 0x412e: case 0x10cb: return instructions * 0.001;
	case 0x01d3: return instructions * 0.0006; /* a quarter of DRAM loads is remote */
	case 0x02d3: return instructions * 0.0002;
	/* Top-down: 30% retiring, 10% frontend, 10% bad speculation, 50% backend */
	case 0x20003c: return 2 * cycles;
	case 0x02c2: return 1.2 * cycles;
	case 0x019c: return 0.4 * cycles;
	case 0x010e: return 1.4 * cycles;
	case 0x010d: return 0.05 * cycles;
	case 0x20010d: return 0.1 * cycles;
	default: return 0;
	}
	/* clang-format on */
}

double scripted_usual_rate(const struct scripted_pmu *pmu, uint64_t config, int cpu)
{
	double reads = (pmu->box + 1) * 1e9 / 64, accesses = 1.5 * reads;

	if (strcmp(pmu->name, "cpu") == 0)
		return core_rate(config, cpu);
	if (strcmp(pmu->name, "software") == 0)
		return config <= PERF_COUNT_SW_TASK_CLOCK ? 1e9 : 100;
	if (strcmp(pmu->name, "power") == 0)
		return (config == 2 ? 100 : 20) * 0x1p32;
	if (text_starts_with(pmu->name, "cstate")) /* cores sleep 0% of the time, packages 10% in C2 */
		return config == 0 ? 0.1 * SCRIPTED_NOMINAL_HZ : 0;
	/* clang-format off */
	switch (config) {
	case 0x0304: return reads;
	case 0x0c04: return reads / 2;
	case 0x0204: return reads / 100;
	case 0x0b01: return accesses * 0.4; /* 60% hit, 25% empty, 15% miss */
	case 0x0102: return accesses * 0.15;
	case 0x0000: return 2e9; /* 100 ns for a miss; 80% of requests local */
	case 0x2135: return 1e7;
	case 0x2136: return 2e9;
	case 0x0550: return 8e6;
	case 0x0f50: return 1e7;
	case 0x0001: return 1.3e9; /* each link sends 0.64 GB/s of data */
	case 0x0f02: case 0x0f03: return 9e7;
	case 0x9702: return 3e7;
	default: return 0;
	}
	/* clang-format on */
}

static void put_number(struct scripted *scripted, long number, const char *folder, const char *name)
{
	char text[32];

	snprintf(text, sizeof text, "%ld\n", number);
	scripted_file(scripted, text, "%s/%s", folder, name);
}

static void put_range(struct scripted *scripted, int member, int size, const char *folder, const char *name)
{
	char text[32];

	snprintf(text, sizeof text, "%d-%d\n", member / size * size, member / size * size + size - 1);
	scripted_file(scripted, text, "%s/%s", folder, name);
}

static void add_pmu(struct scripted *scripted, int type, struct scripted_pmu pmu, const char *const *files)
{
	int step = scripted->script.threads * (pmu.domain == ON_SOCKET ? scripted->script.cores : 1);
	struct buffer mask = { 0 };
	char folder[128];

	for (; scripted->state->pmus[type].name[0]; type++)
		continue;
	scripted->state->pmus[type] = pmu;
	snprintf(folder, sizeof folder, PMUS "/%s", pmu.name);
	put_number(scripted, type, folder, "type");
	scripted_file(scripted, "config:0-7\n", "%s/format/event", folder);
	scripted_file(scripted, "config:8-15\n", "%s/format/umask", folder);
	for (int cpu = 0; pmu.domain != ON_CPU && cpu < scripted->state->n_cpus; cpu += step)
		buffer_printf(&mask, "%s%d", cpu ? "," : "", cpu);
	if (mask.length)
		scripted_file(scripted, buffer_string(&mask), "%s/cpumask", folder);
	for (; files && *files; files += 2)
		scripted_file(scripted, files[1], "%s/%s", folder, files[0]);
	buffer_free(&mask);
}

void scripted_add_pmu(struct scripted *scripted, const char *name, enum scripted_domain domain, int counters,
		      const char *const *files)
{
	struct scripted_pmu pmu = { .domain = domain, .counters = counters };

	TEXT_COPY(pmu.name, name);
	add_pmu(scripted, PERF_TYPE_RAW, pmu, files);
}

static void add_boxes(struct scripted *scripted, const char *family, int count, const char *const *files)
{
	for (int box = 0; box < count; box++) {
		struct scripted_pmu pmu = { .domain = ON_SOCKET, .counters = 4, .box = box };

		snprintf(pmu.name, sizeof pmu.name, "%s_%d", family, box);
		add_pmu(scripted, FIRST_FREE_TYPE, pmu, files);
	}
}

static void add_pmus(struct scripted *scripted)
{
	/* clang-format off */
	static const char *const core[] = {
		"format/edge", "config:18", "format/inv", "config:23", "format/cmask", "config:24-31",
		"events/instructions", "event=0xc0", "events/cpu-cycles", "event=0x3c",
		"events/cache-misses", "event=0x2e,umask=0x41", NULL,
	};
	static const char *const memory[] = {
		"events/cas_count_read", "event=0x04,umask=0x03", "events/cas_count_read.scale", "6.103515625e-5",
		"events/cas_count_read.unit", "MiB", "events/cas_count_write", "event=0x04,umask=0x0c",
		"events/cas_count_write.scale", "6.103515625e-5", "events/cas_count_write.unit", "MiB", NULL,
	};
	static const char *const power[] = {
		"events/energy-pkg", "event=0x02", "events/energy-pkg.scale", "2.3283064365386962890625e-10",
		"events/energy-pkg.unit", "Joules", "events/energy-ram", "event=0x03",
		"events/energy-ram.scale", "2.3283064365386962890625e-10", "events/energy-ram.unit", "Joules", NULL,
	};
	/* clang-format on */
	static const char *const core_sleep[] = { "events/c6-residency", "event=0x02", NULL };
	static const char *const package_sleep[] = { "events/c2-residency", "event=0x00",
						     "events/c6-residency", "event=0x02", NULL };
	const struct script *script = &scripted->script;

	add_pmu(scripted, PERF_TYPE_SOFTWARE, (struct scripted_pmu){ .name = "software" }, NULL);
	if (script->no_counters)
		return;
	add_pmu(scripted, PERF_TYPE_RAW,
		(struct scripted_pmu){ "cpu", ON_CPU, script->counters ? script->counters : 4, 0 }, core);
	if (script->is_virtual)
		return;
	add_boxes(scripted, "uncore_imc", script->channels, memory);
	add_boxes(scripted, "uncore_cha", AGENTS, NULL);
	add_boxes(scripted, "uncore_upi", script->sockets > 1 ? LINKS : 0, NULL);
	add_pmu(scripted, FIRST_FREE_TYPE, (struct scripted_pmu){ "power", ON_SOCKET, 0, 0 }, power);
	add_pmu(scripted, FIRST_FREE_TYPE, (struct scripted_pmu){ "cstate_core", ON_CORE, 0, 0 }, core_sleep);
	add_pmu(scripted, FIRST_FREE_TYPE, (struct scripted_pmu){ "cstate_pkg", ON_SOCKET, 0, 0 },
		package_sleep);
}

static bool has_sensors(const struct script *script)
{
	return !script->is_virtual && !script->no_counters;
}

static void add_sensor(struct scripted *scripted, int socket, int core, int cpu)
{
	char path[64], text[16];

	snprintf(path, sizeof path, SENSOR, socket, core + 2);
	snprintf(text, sizeof text, "%d000\n", core < 0 ? 50 + 10 * (socket % 5) : 40 + core % 20);
	scripted_file(scripted, text, "%s", path);
	scripted_find(scripted, path)->cpu = cpu;
}

static void update_sensor(struct scripted *scripted, int socket, int core, int first_cpu, int n_cpus)
{
	bool any_online = false;
	char path[64];

	for (int cpu = first_cpu; cpu < first_cpu + n_cpus; cpu++)
		any_online |= !idlist_has(&scripted->state->offline, cpu);
	snprintf(path, sizeof path, SENSOR, socket, core + 2);
	if (any_online) {
		add_sensor(scripted, socket, core, first_cpu);
	} else {
		scripted_file(scripted, NULL, "%s", path);
		scripted_find(scripted, path)->life++;
	}
}

void scripted_update_sensors(struct scripted *scripted, int cpu)
{
	int threads = scripted->script.threads, per_socket = scripted->script.cores * threads;

	update_sensor(scripted, cpu / per_socket, cpu % per_socket / threads, cpu - cpu % threads, threads);
	update_sensor(scripted, cpu / per_socket, -1, cpu - cpu % per_socket, per_socket);
}

/* The chips come in reverse order, as they can. */
void scripted_list_sensors(struct host *host, host_sensor_visitor *visit, void *context)
{
	const struct script *script = &((struct scripted *)host)->script;

	for (int socket = script->sockets - 1; socket >= 0 && has_sensors(script); socket--)
		for (int core = -1; core < script->cores; core++) {
			struct sensor sensor = { .chip = "coretemp",
						 .address = socket,
						 .limit_celsius = 100 };

			snprintf(sensor.label, sizeof sensor.label, core < 0 ? "Package id %d" : "Core %d",
				 core < 0 ? socket : core);
			snprintf(sensor.path, sizeof sensor.path, SENSOR, socket, core + 2);
			if (scripted_find((struct scripted *)host, sensor.path)->text)
				visit(context, &sensor);
		}
}

static void add_cpu(struct scripted *scripted, int cpu)
{
	const struct script *script = &scripted->script;
	int per_socket = script->cores * script->threads, socket = cpu / per_socket,
	    core = cpu % per_socket / script->threads;
	char folder[64];

	snprintf(folder, sizeof folder, CPUS "/cpu%d", cpu);
	scripted_file(scripted, "", "%s/node%d", folder, socket);
	put_number(scripted, socket, folder, "topology/physical_package_id");
	put_number(scripted, core, folder, "topology/core_id");
	put_range(scripted, cpu, script->threads, folder, "topology/thread_siblings_list");
	put_number(scripted, 3, folder, "cache/index0/level");
	put_range(scripted, cpu, per_socket, folder, "cache/index0/shared_cpu_list");
	if (cpu % script->threads == 0 && has_sensors(script))
		add_sensor(scripted, socket, core, cpu);
	if (cpu % per_socket)
		return;
	snprintf(folder, sizeof folder, "/sys/devices/system/node/node%d", socket);
	put_range(scripted, cpu, per_socket, folder, "cpulist");
	if (has_sensors(script))
		add_sensor(scripted, socket, -1, cpu);
}

void scripted_write_online(struct scripted *scripted)
{
	struct buffer text = { 0 };

	for (int cpu = 0; cpu < scripted->state->n_cpus; cpu++)
		if (!idlist_has(&scripted->state->offline, cpu))
			buffer_printf(&text, "%s%d", text.length ? "," : "", cpu);
	scripted_file(scripted, buffer_string(&text), CPUS "/online");
	buffer_free(&text);
}

void scripted_write_stat(struct scripted *scripted)
{
	long ticks = (long)(scripted_now_ns(scripted) / (10 * NS_PER_MS));
	struct buffer text = { 0 };

	buffer_text(&text, "cpu  0 0 0 0 0 0 0 0 0 0\n");
	for (int cpu = 0; cpu < scripted->state->n_cpus; cpu++) {
		long busy = (long)((double)ticks * busy_of(cpu));

		if (!idlist_has(&scripted->state->offline, cpu))
			buffer_printf(&text, "cpu%d %ld 0 0 %ld 0 0 0 0 0 0\n", cpu, busy, ticks - busy);
	}
	buffer_text(&text, "intr 0\n");
	scripted_file(scripted, buffer_string(&text), "/proc/stat");
	buffer_free(&text);
}

void scripted_build_machine(struct scripted *scripted)
{
	const struct script *script = &scripted->script;
	char text[512];

	snprintf(
		text, sizeof text,
		"processor\t: 0\nvendor_id\t: GenuineIntel\ncpu family\t: 6\nmodel\t\t: %d\n"
		"model name\t: Intel(R) Xeon(R) Gold 6142 CPU @ 2.00GHz\nstepping\t: 4\nflags\t\t: fpu tsc%s\nbogomips\t: 4000.00\n\n",
		script->model ? script->model : 0x55,
		script->is_virtual || script->no_counters ? " hypervisor" : "");
	scripted_file(scripted, text, "/proc/cpuinfo");
	scripted_file(scripted, "scripted\n", "/proc/sys/kernel/hostname");
	scripted_file(scripted, "6.12.0\n", "/proc/sys/kernel/osrelease");
	put_number(scripted, script->watchdog, "/proc/sys/kernel", "nmi_watchdog");
	put_number(scripted, 2, "/proc/sys/kernel", "perf_event_paranoid");
	/* An SMBIOS memory device: long enough, filled, and with 0x09c4 as its speed. */
	scripted_file(scripted, "\x11\x28..............................\xc4\x09......",
		      "/sys/firmware/dmi/entries/17-0/raw");
	put_range(scripted, 0, scripted->state->n_cpus, CPUS, "present");
	scripted_write_online(scripted);
	scripted_write_stat(scripted);
	for (int cpu = 0; cpu < scripted->state->n_cpus; cpu++)
		add_cpu(scripted, cpu);
	add_pmus(scripted);
}

static int next_number(const char **text)
{
	char *end;
	int number = (int)strtol(*text, &end, 10);

	*text = end + (*end == 'x');
	return number;
}

struct script script_from_text(const char *text)
{
	struct script script = { 0 };

	script.sockets = next_number(&text);
	script.cores = next_number(&text);
	script.threads = next_number(&text);
	script.channels = next_number(&text);
	script.watchdog = strstr(text, "watchdog");
	script.is_virtual = strstr(text, "virtual");
	script.no_counters = strstr(text, "bare");
	script.model = strstr(text, "unknown") ? 0xfe : 0;
	if (strstr(text, "nehalem"))
		script.model = 0x1a;
	if (strstr(text, "amd"))
		script.fixed = FIXED_AS_AMD;
	if (strstr(text, "arm"))
		script.fixed = FIXED_AS_ARM;
	return script;
}
