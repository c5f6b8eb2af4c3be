/* The processor's name and clock, and the facts about the system that decide what can be counted. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "base/text.h"
#include "discover/discover.h"

/* SMBIOS type 17, "Memory Device" (DMTF DSP0134) */
enum {
	DIMM_LENGTH = 0x01,
	DIMM_SIZE = 0x0c,
	DIMM_SPEED = 0x20,
	DIMM_SLOT_LIMIT = 1024
};

static bool has_word(const char *words, const char *word)
{
	size_t length = strlen(word);

	for (const char *at = strstr(words, word); at; at = strstr(at + length, word))
		if ((at == words || at[-1] == ' ') && (at[length] == ' ' || !at[length]))
			return true;
	return false;
}

static enum vendor x86_vendor(const char *name)
{
	if (strcmp(name, "GenuineIntel") == 0)
		return VENDOR_INTEL;
	/* Hygon's processors are licensed from Zen 1, and the kernel drives them as AMD's. */
	if (strcmp(name, "AuthenticAMD") == 0 || strcmp(name, "HygonGenuine") == 0)
		return VENDOR_AMD;
	return VENDOR_OTHER;
}

static void take_field(struct machine *machine, const char *name, const char *value)
{
	int number = (int)strtol(value, NULL, 0);

	if (strcmp(name, "vendor_id") == 0)
		machine->vendor = x86_vendor(value);
	else if (strcmp(name, "CPU implementer") == 0)
		machine->vendor = VENDOR_ARM;
	else if (strcmp(name, "cpu family") == 0)
		machine->family = number;
	else if (strcmp(name, "model") == 0)
		machine->model = number;
	else if (strcmp(name, "stepping") == 0)
		machine->stepping = number;
	else if (strcmp(name, "model name") == 0)
		TEXT_COPY(machine->brand, value);
	else if (strcmp(name, "flags") == 0)
		machine->is_virtual = has_word(value, "hypervisor");
	else if (strcmp(name, "bogomips") == 0)
		/* On x86, and only there in lower case, the kernel sets this to twice the TSC's MHz. */
		machine->reference_hz = text_to_double(value, NULL) / 2 * 1e6;
}

/* Only the first CPU's entry is read: the kernel takes its time over the rest. */
static void read_cpuinfo(struct host *host, struct machine *machine)
{
	char text[8192], *rest = text;

	host_read_text(host, text, sizeof text, "/proc/cpuinfo");
	/* An empty line ends the first CPU's fields. */
	while (rest && *rest != '\n') {
		char *line = strsep(&rest, "\n");
		char *name = strsep(&line, ":");

		if (line)
			take_field(machine, text_trim(name), text_trim(line));
	}
	if (!(machine->reference_hz > 1e6 && machine->reference_hz < 1e11))
		machine->reference_hz = 0;
	machine->nominal_hz = machine->reference_hz;
}

static void read_arm_clocks(struct host *host, struct machine *machine)
{
	long nominal_mhz = host_read_number(host, 0, CPU_FOLDER "/cpu%d/acpi_cppc/nominal_freq",
					    machine->ids[SCOPE_CPU][0]);

	machine->nominal_hz = nominal_mhz > 0 ? (double)nominal_mhz * 1e6 : 0;
	machine->reference_hz = 0;
}

/* Controllers run all their modules at one speed, so the first filled slot tells. Only root can read it. */
static int memory_mts(struct host *host)
{
	for (int slot = 0; slot < DIMM_SLOT_LIMIT; slot++) {
		unsigned char entry[64];
		ssize_t length = host_read_text(host, (char *)entry, sizeof entry,
						"/sys/firmware/dmi/entries/17-%d/raw", slot);
		int speed;

		if (length < DIMM_SPEED + 2 || entry[DIMM_LENGTH] < DIMM_SPEED + 2)
			break;
		speed = entry[DIMM_SPEED] | entry[DIMM_SPEED + 1] << 8;
		if ((entry[DIMM_SIZE] || entry[DIMM_SIZE + 1]) && speed && speed != 0xffff)
			return speed;
	}
	return 0;
}

/* udev publishes the same table for everyone. */
static int published_memory_mts(struct host *host)
{
	static const char key[] = "_CONFIGURED_SPEED_MTS=";
	char text[16384];
	const char *found;
	long speed;

	host_read_text(host, text, sizeof text, "/run/udev/data/+dmi:id");
	found = strstr(text, key);
	speed = found && strchr(found, '\n') ? strtol(found + strlen(key), NULL, 10) : 0;
	return speed > 0 && speed < 0xffff ? (int)speed : 0;
}

static bool lends_pmu(struct host *host, const char *module)
{
	char setting[8];

	host_read_text(host, setting, sizeof setting, "/sys/module/%s/parameters/enable_mediated_pmu",
		       module);
	return setting[0] == 'Y' || setting[0] == '1';
}

void discover_identity(struct host *host, struct machine *machine)
{
	read_cpuinfo(host, machine);
	if (machine->vendor == VENDOR_ARM) {
		read_arm_clocks(host, machine);
		machine->is_virtual = discover_arm_guest(host);
	}
	host_read_text(host, machine->hostname, sizeof machine->hostname, "/proc/sys/kernel/hostname");
	host_read_text(host, machine->kernel, sizeof machine->kernel, "/proc/sys/kernel/osrelease");
	text_make_printable(machine->hostname);
	text_make_printable(machine->kernel);
	text_make_printable(machine->brand);
	machine->watchdog = host_read_number(host, 0, "/proc/sys/kernel/nmi_watchdog") > 0;
	machine->lends_pmu = lends_pmu(host, machine->vendor == VENDOR_AMD ? "kvm_amd" : "kvm_intel");
	machine->memory_mts = memory_mts(host);
	if (!machine->memory_mts)
		machine->memory_mts = published_memory_mts(host);
}
