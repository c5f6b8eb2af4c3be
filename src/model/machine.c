#include "model/machine.h"

#include <stdio.h>
#include <stdlib.h>

struct machine *machine_new(int n_cpus)
{
	struct machine *machine = calloc(1, sizeof *machine);

	if (!machine)
		return NULL;
	machine->cpus = calloc((size_t)n_cpus, sizeof *machine->cpus);
	machine->ids[0] = calloc((size_t)n_cpus * CPU_SCOPES, sizeof(int));
	if (!machine->cpus || !machine->ids[0]) {
		machine_free(machine);
		return NULL;
	}
	for (int scope = 1; scope < CPU_SCOPES; scope++)
		machine->ids[scope] = machine->ids[scope - 1] + n_cpus;
	machine->count[SCOPE_SYSTEM] = 1;
	machine->count[SCOPE_CPU] = n_cpus;
	return machine;
}

void machine_free(struct machine *machine)
{
	if (!machine)
		return;
	free(machine->cpus);
	free(machine->ids[0]);
	free(machine->pmus);
	free(machine);
}

static int compare_ids(const void *left, const void *right)
{
	return *(const int *)left - *(const int *)right;
}

int machine_cpu_index(const struct machine *machine, int id)
{
	const int *ids = machine->ids[SCOPE_CPU];
	const int *found = bsearch(&id, ids, (size_t)machine->count[SCOPE_CPU], sizeof id, compare_ids);

	return found ? (int)(found - ids) : -1;
}

int machine_online_cpus(const struct machine *machine)
{
	int online = 0;

	for (int cpu = 0; cpu < machine->count[SCOPE_CPU]; cpu++)
		online += machine->cpus[cpu].online;
	return online;
}

int machine_number(const struct machine *machine, enum scope scope, int index)
{
	return scope_types[scope].numbered_by_id && index >= 0 ? machine->ids[scope][index] : index;
}

void machine_summary(const struct machine *machine, char *text, size_t size)
{
	int sockets = machine->count[SCOPE_SOCKET], cores = machine->count[SCOPE_CORE];
	int cpus = machine_online_cpus(machine);

	snprintf(text, size, "%d socket%s, %d core%s, %d CPU%s", sockets, sockets == 1 ? "" : "s", cores,
		 cores == 1 ? "" : "s", cpus, cpus == 1 ? "" : "s");
}
