/* Which socket, node, cache and core each CPU is in. */
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>

#include "base/text.h"
#include "discover/discover.h"

#define TOPOLOGY CPU_FOLDER "/cpu%d/topology/"
#define NODE_FOLDER "/sys/devices/system/node"
#define CACHE_LIMIT 8

/* Puts `first` and those listed CPUs that have no place in the scope yet into a new one. */
static void add_place(struct machine *machine, enum scope scope, int id, int first,
		      const struct idlist *members)
{
	int index = machine->count[scope]++;

	machine->ids[scope][index] = id;
	machine->cpus[first].in[scope] = index;
	FOR_EACH_ID(member, members) {
		int cpu = machine_cpu_index(machine, member);

		if (cpu >= 0 && machine->cpus[cpu].online && machine->cpus[cpu].in[scope] < 0)
			machine->cpus[cpu].in[scope] = index;
	}
}

/* Core ids repeat between sockets and clusters, so the sibling lists say what a core is. */
static void find_core(struct host *host, struct machine *machine, int cpu)
{
	int id = machine->ids[SCOPE_CPU][cpu], threads = 0;
	struct idlist siblings;

	host_read_list(host, &siblings, TOPOLOGY "thread_siblings_list", id);
	add_place(machine, SCOPE_CORE, (int)host_read_number(host, id, TOPOLOGY "core_id", id), cpu,
		  &siblings);
	FOR_EACH_ID(sibling, &siblings)
		threads++;
	if (threads > machine->threads_per_core)
		machine->threads_per_core = threads;
}

static void find_l3(struct host *host, struct machine *machine, int cpu)
{
	int id = machine->ids[SCOPE_CPU][cpu];
	struct idlist sharers;

	for (int cache = 0; cache < CACHE_LIMIT; cache++) {
		long level = host_read_number(host, 0, CPU_FOLDER "/cpu%d/cache/index%d/level", id, cache);

		if (level == 3) {
			host_read_list(host, &sharers, CPU_FOLDER "/cpu%d/cache/index%d/shared_cpu_list", id,
				       cache);
			add_place(machine, SCOPE_L3, id, cpu, &sharers);
			return;
		}
		if (level == 0) {
			/* Hypervisors invent caches, and Arm firmware leaves the system cache out. */
			machine->cpus[cpu].lacks_l3 =
				cache > 0 && !machine->is_virtual && machine->vendor != VENDOR_ARM;
			return;
		}
	}
}

static void collect_node(void *nodes, const char *name)
{
	uint64_t id;

	if (text_starts_with(name, "node") && text_to_unsigned(name + 4, &id) && id < ID_LIMIT)
		idlist_add(nodes, (int)id);
}

/* Saved trees often hold only the mask: hex digits and commas, the highest CPUs first. */
static bool read_node_cpus(struct host *host, int node, struct idlist *members)
{
	char mask[ID_LIMIT / 4 + ID_LIMIT / 32 + 2];
	ssize_t length;

	if (host_read_list(host, members, NODE_FOLDER "/node%d/cpulist", node))
		return true;
	length = host_read_text(host, mask, sizeof mask, NODE_FOLDER "/node%d/cpumap", node);
	for (int at = (int)length - 1, first = 0; at >= 0; at--) {
		char digit[] = { mask[at], '\0' };

		if (mask[at] == ',')
			continue;
		if (first >= ID_LIMIT)
			break;
		for (int bit = 0; bit < 4; bit++)
			if (strtoul(digit, NULL, 16) >> bit & 1)
				idlist_add(members, first + bit);
		first += 4;
	}
	return length > 0;
}

static void find_nodes(struct host *host, struct machine *machine)
{
	struct idlist nodes = { 0 }, members;

	host->list(host, NODE_FOLDER, collect_node, &nodes);
	FOR_EACH_ID(node, &nodes) {
		int first = -1;

		if (!read_node_cpus(host, node, &members))
			continue;
		FOR_EACH_ID(member, &members)
			if (first < 0)
				first = machine_cpu_index(machine, member);
		if (first < 0)
			machine->other_memory = true;
		else if (machine->count[SCOPE_NODE] < machine->count[SCOPE_CPU])
			add_place(machine, SCOPE_NODE, node, first, &members);
	}
}

struct core_site {
	long package, die;
	int core, socket_index, die_index;
};

static int compare_sites(const void *left, const void *right)
{
	const struct core_site *a = left, *b = right;

	if (a->package != b->package)
		return a->package < b->package ? -1 : 1;
	return (a->die > b->die) - (a->die < b->die);
}

static int compare_cores(const void *left, const void *right)
{
	return ((const struct core_site *)left)->core - ((const struct core_site *)right)->core;
}

/* Numbers sockets and dies in the order of their ids. */
static void number_sites(struct machine *machine, struct core_site *sites)
{
	size_t cores = (size_t)machine->count[SCOPE_CORE];
	int die = -1;

	qsort(sites, cores, sizeof *sites, compare_sites);
	for (size_t i = 0; i < cores; i++) {
		if (i == 0 || sites[i].package != sites[i - 1].package)
			machine->ids[SCOPE_SOCKET][machine->count[SCOPE_SOCKET]++] = (int)sites[i].package;
		die += i == 0 || compare_sites(&sites[i], &sites[i - 1]) != 0;
		sites[i].socket_index = machine->count[SCOPE_SOCKET] - 1;
		sites[i].die_index = die;
	}
	qsort(sites, cores, sizeof *sites, compare_cores);
}

/* An offline CPU has no topology folder, but it keeps the link to its node. */
static void place_offline_cpu(struct host *host, struct machine *machine, struct cpu *offline)
{
	struct idlist nodes = { 0 };
	char path[PATH_MAX];
	int socket = -1;

	snprintf(path, sizeof path, CPU_FOLDER "/cpu%d", machine->ids[SCOPE_CPU][offline->in[SCOPE_CPU]]);
	host->list(host, path, collect_node, &nodes);
	for (const struct cpu *cpu = machine->cpus; cpu < machine->cpus + machine->count[SCOPE_CPU]; cpu++) {
		int node = cpu->in[SCOPE_NODE];

		if (!cpu->online || (node >= 0 && !idlist_has(&nodes, machine->ids[SCOPE_NODE][node])))
			continue;
		if (socket >= 0 && socket != cpu->in[SCOPE_SOCKET])
			return;
		socket = cpu->in[SCOPE_SOCKET];
		offline->in[SCOPE_NODE] = node;
	}
	offline->in[SCOPE_SOCKET] = socket;
}

/* From Linux 4.10 to 6.8, dies are numbered as their first CPUs boot. Before and since, they follow their
 * ids. */
static bool numbers_dies_in_boot_order(const struct machine *machine)
{
	char *dot;
	long major = strtol(machine->kernel, &dot, 10);
	long minor = *dot == '.' ? strtol(dot + 1, NULL, 10) : 0;

	if (major == 4)
		return minor >= 10;
	if (major == 6)
		return minor < 9;
	return major == 5;
}

/* An offline CPU has booted too. Its die is unknown, so it stands for its socket's first. */
static int booted_die(const struct machine *machine, const struct core_site *sites, const struct cpu *cpu)
{
	if (cpu->online)
		return cpu->die;
	for (int core = 0; core < machine->count[SCOPE_CORE]; core++)
		if (sites[core].socket_index == cpu->in[SCOPE_SOCKET])
			return sites[core].die_index;
	return -1;
}

static bool renumber_dies(struct machine *machine, const struct core_site *sites)
{
	struct cpu *end = machine->cpus + machine->count[SCOPE_CPU];
	int *turns = calloc((size_t)machine->count[SCOPE_CPU], sizeof *turns); /* by die, from 1 */
	int booted = 0;

	if (!turns)
		return false;
	for (struct cpu *cpu = machine->cpus; cpu < end; cpu++) {
		int die = booted_die(machine, sites, cpu);

		if (die >= 0 && !turns[die])
			turns[die] = ++booted;
		if (cpu->online)
			cpu->die = turns[die] - 1;
	}
	free(turns);
	return true;
}

bool discover_topology(struct host *host, struct machine *machine)
{
	struct core_site *sites = calloc((size_t)machine->count[SCOPE_CPU], sizeof *sites);
	struct cpu *end = machine->cpus + machine->count[SCOPE_CPU];
	bool packages_are_clusters, numbered = true;

	if (!sites)
		return false;
	machine->threads_per_core = 1;
	find_nodes(host, machine);
	/* Under a device tree, older kernels give each cluster a package id. Real Arm sockets are NUMA nodes
	 * too. */
	packages_are_clusters = machine->vendor == VENDOR_ARM && machine->count[SCOPE_NODE] <= 1;
	for (struct cpu *cpu = machine->cpus; cpu < end; cpu++) {
		int index = cpu->in[SCOPE_CPU], id = machine->ids[SCOPE_CPU][index];
		struct core_site *site = &sites[machine->count[SCOPE_CORE]];

		if (cpu->online && cpu->in[SCOPE_L3] < 0)
			find_l3(host, machine, index);
		if (!cpu->online || cpu->in[SCOPE_CORE] >= 0)
			continue;
		find_core(host, machine, index);
		site->core = cpu->in[SCOPE_CORE];
		site->package = packages_are_clusters ?
					0 :
					host_read_number(host, 0, TOPOLOGY "physical_package_id", id);
		site->die = machine->vendor == VENDOR_INTEL ?
				    host_read_number(host, 0, TOPOLOGY "die_id", id) :
				    0;
	}
	number_sites(machine, sites);
	for (struct cpu *cpu = machine->cpus; cpu < end; cpu++)
		if (cpu->online) {
			cpu->in[SCOPE_SOCKET] = sites[cpu->in[SCOPE_CORE]].socket_index;
			cpu->die = sites[cpu->in[SCOPE_CORE]].die_index;
		}
	for (struct cpu *cpu = machine->cpus; cpu < end; cpu++)
		if (!cpu->online)
			place_offline_cpu(host, machine, cpu);
	if (numbers_dies_in_boot_order(machine))
		numbered = renumber_dies(machine, sites);
	free(sites);
	return numbered;
}
