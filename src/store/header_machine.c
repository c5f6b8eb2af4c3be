/* The machine in a recording's header. */
#include <limits.h>

#include "store/header.h"

#define THREAD_LIMIT 256 /* in a core */
#define SLOWEST_HZ 1
#define FASTEST_HZ 1e15

static void move_identity(struct node object, struct machine *machine)
{
	static const char *const vendors[] = {
		[VENDOR_OTHER] = "other", [VENDOR_INTEL] = "intel", [VENDOR_AMD] = "amd", [VENDOR_ARM] = "arm"
	};
	enum vendor vendor =
		node_choice(node_at(object, "vendor"), machine->vendor, NAMES(vendors), VENDOR_OTHER);

	if (object.document->reading)
		machine->vendor = vendor;
	NODE_TEXT(node_at(object, "hostname"), machine->hostname);
	NODE_TEXT(node_at(object, "kernel"), machine->kernel);
	NODE_TEXT(node_at(object, "brand"), machine->brand);
	node_int(node_at(object, "family"), &machine->family, INT_MIN, INT_MAX);
	node_int(node_at(object, "model"), &machine->model, INT_MIN, INT_MAX);
	node_int(node_at(object, "stepping"), &machine->stepping, INT_MIN, INT_MAX);
	node_real(node_at(object, "nominal_hz"), &machine->nominal_hz, SLOWEST_HZ, FASTEST_HZ, false);
	node_real(node_at(object, "reference_hz"), &machine->reference_hz, SLOWEST_HZ, FASTEST_HZ, false);
	node_int(node_at(object, "memory_mts"), &machine->memory_mts, 0, INT_MAX);
	node_int(node_at(object, "threads_per_core"), &machine->threads_per_core, 1, THREAD_LIMIT);
	node_bool(node_at(object, "virtual"), &machine->is_virtual);
	node_bool(node_at(object, "watchdog"), &machine->watchdog);
	node_bool(node_at(object, "lends_pmu"), &machine->lends_pmu);
	node_bool(node_at(object, "other_memory"), &machine->other_memory);
	node_bool(node_at(object, "modelled"), &machine->modelled);
}

static void move_kinds(struct node node, struct machine *machine)
{
	int cpus = machine->count[SCOPE_CPU];
	struct node list =
		node_list(node, &machine->count[SCOPE_KIND], 1, cpus < KIND_LIMIT ? cpus : KIND_LIMIT);

	for (int i = 0; i < machine->count[SCOPE_KIND]; i++) {
		struct node object = node_object(node_item(list, i));
		struct core_kind *kind = &machine->kinds[i];
		uint64_t midr = kind->midr;

		NODE_TEXT(node_at(object, "pmu"), kind->pmu);
		node_label(node_at(object, "label"), kind->label, sizeof kind->label);
		node_hex(node_at(object, "midr"), &midr);
		node_bool(node_at(object, "has_slots"), &kind->has_slots);
		node_bool(node_at(object, "generic_driver"), &kind->generic_driver);
		if (node.document->reading)
			kind->midr = (uint32_t)midr;
	}
}

static void move_ids(struct node object, struct machine *machine, enum scope scope)
{
	bool may_lack = scope == SCOPE_NODE || scope == SCOPE_L3;
	struct node list = node_list(node_at(object, scope_types[scope].key), &machine->count[scope],
				     !may_lack, machine->count[SCOPE_CPU]);

	for (int i = 0; i < machine->count[scope]; i++)
		node_int(node_item(list, i), &machine->ids[scope][i], INT_MIN, INT_MAX);
}

static void move_cpu(struct node object, struct machine *machine, int index)
{
	struct cpu *cpu = &machine->cpus[index];
	int *id = &machine->ids[SCOPE_CPU][index];

	node_int(node_at(object, "id"), id, index ? id[-1] + 1 : 0, ID_LIMIT - 1);
	node_bool(node_at(object, "online"), &cpu->online);
	node_bool(node_at(object, "lacks_l3"), &cpu->lacks_l3);
	node_int(node_at(object, "die"), &cpu->die, -1, ID_LIMIT - 1);
	for (enum scope scope = SCOPE_SOCKET; scope < SCOPE_CPU; scope++) {
		bool known = cpu->online && (scope == SCOPE_SOCKET || scope == SCOPE_CORE);

		node_int(node_at(object, scope_types[scope].key), &cpu->in[scope], known ? 0 : -1,
			 machine->count[scope] - 1);
	}
	if (object.document->reading)
		cpu->in[SCOPE_CPU] = index;
}

static void check_members(struct node node, const struct machine *machine, enum scope scope, int most)
{
	uint16_t members[ID_LIMIT] = { 0 };

	for (int cpu = 0; cpu < machine->count[SCOPE_CPU]; cpu++)
		if (machine->cpus[cpu].in[scope] >= 0)
			members[machine->cpus[cpu].in[scope]]++;
	for (int place = 0; place < machine->count[scope]; place++)
		if (!members[place] || members[place] > most)
			node_refuse(node, "puts %d CPUs in %s %d, not from 1 to %d", members[place],
				    scope_types[scope].key, place, most);
}

void header_machine(struct node node, struct header *header)
{
	struct node object = node_object(node), ids = node_object(node_at(object, "ids")), cpus;
	int n_cpus = header->machine ? header->machine->count[SCOPE_CPU] : 0;
	struct machine *machine;

	cpus = node_list(node_at(object, "cpus"), &n_cpus, 1, ID_LIMIT);
	if (node.document->reading && n_cpus)
		header->machine = machine_new(n_cpus);
	machine = header->machine;
	if (!machine) {
		node_refuse(node, "does not fit in memory");
		return;
	}
	move_identity(object, machine);
	move_kinds(node_at(object, "core_types"), machine);
	for (enum scope scope = SCOPE_SOCKET; scope < SCOPE_CPU; scope++)
		if (scope != SCOPE_KIND)
			move_ids(ids, machine, scope);
	for (int cpu = 0; cpu < n_cpus; cpu++)
		move_cpu(node_object(node_item(cpus, cpu)), machine, cpu);
	if (node.document->failed)
		return;
	check_members(cpus, machine, SCOPE_SOCKET, ID_LIMIT);
	check_members(cpus, machine, SCOPE_L3, ID_LIMIT);
	check_members(cpus, machine, SCOPE_CORE, THREAD_LIMIT);
	if (!machine_online_cpus(machine))
		node_refuse(cpus, "has none that is online");
}
