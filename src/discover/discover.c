#include "discover/discover.h"

#include <errno.h>

static struct machine *with_present_cpus(struct host *host, struct pcmtop_error *error)
{
	struct idlist present, online;
	struct machine *machine;
	int count = 0;

	if (!host_read_list(host, &online, CPU_FOLDER "/online") || idlist_next(&online, 0) < 0) {
		error_set(error, ENOENT, "cannot read a list of at most %d CPUs from %s", ID_LIMIT,
			  CPU_FOLDER "/online");
		error_remedy(error, "check that sysfs is mounted on /sys");
		host_check(host, error);
		return NULL;
	}
	host_read_list(host, &present, CPU_FOLDER "/present");
	FOR_EACH_ID(id, &online)
		idlist_add(&present, id);
	FOR_EACH_ID(id, &present)
		count++;
	machine = machine_new(count);
	if (!machine) {
		error_no_memory(error);
		return NULL;
	}
	count = 0;
	FOR_EACH_ID(id, &present) {
		struct cpu *cpu = &machine->cpus[count];

		for (int scope = SCOPE_SOCKET; scope < SCOPE_CPU; scope++)
			cpu->in[scope] = -1;
		cpu->in[SCOPE_CPU] = count;
		cpu->die = -1;
		cpu->online = idlist_has(&online, id);
		machine->ids[SCOPE_CPU][count++] = id;
	}
	return machine;
}

struct machine *machine_discover(struct host *host, struct pcmtop_error *error)
{
	struct machine *machine = with_present_cpus(host, error);

	if (!machine)
		return NULL;
	discover_identity(host, machine);
	if (!discover_topology(host, machine) || !discover_pmus(host, machine)) {
		machine_free(machine);
		error_no_memory(error);
		return NULL;
	}
	return machine;
}
