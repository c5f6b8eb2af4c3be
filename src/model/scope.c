#include "model/scope.h"

#include "base/array.h"

/* clang-format off */
const struct scope_type scope_types[] = {
	[SCOPE_SYSTEM] = {
		.key = "system", .label = "system", .list = "system", .title = "System",
		.noun = "system", .plural = "systems", .kind = SETS_OF_CPUS,
	},
	/* Package ids can be any numbers, so users see indexes. */
	[SCOPE_SOCKET] = {
		.key = "socket", .label = "socket", .list = "sockets", .title = "Socket",
		.noun = "socket", .plural = "sockets", .kind = SETS_OF_CPUS,
		.labels = { SCOPE_SOCKET },
	},
	[SCOPE_NODE] = {
		.key = "node", .label = "node", .list = "nodes", .title = "Node",
		.noun = "node", .plural = "NUMA nodes", .kind = SETS_OF_CPUS,
		.labels = { SCOPE_NODE }, .numbered_by_id = true, .summed_on_demand = true,
	},
	[SCOPE_L3] = {
		.key = "l3", .label = "l3", .list = "l3s", .title = "L3",
		.noun = "L3 cache", .plural = "L3 caches", .kind = SETS_OF_CPUS,
		.labels = { SCOPE_L3, SCOPE_SOCKET }, .summed_on_demand = true,
	},
	[SCOPE_KIND] = {
		.key = "core_type", .label = "type", .list = "core_types", .title = "All cores",
		.noun = "core type", .plural = "core types", .kind = SETS_OF_CPUS,
		.labels = { SCOPE_KIND }, .summed_on_demand = true,
	},
	[SCOPE_CORE] = {
		.key = "core", .label = "core", .list = "cores", .title = "Core",
		.noun = "core", .plural = "cores", .kind = SETS_OF_CPUS, .parent = SCOPE_SOCKET,
		.labels = { SCOPE_SOCKET, SCOPE_CORE, SCOPE_KIND }, .numbered_by_id = true, .summed_on_demand = true,
	},
	[SCOPE_CPU] = {
		.key = "cpu", .label = "cpu", .list = "cpus", .title = "CPU",
		.noun = "CPU", .plural = "CPUs", .kind = SETS_OF_CPUS, .parent = SCOPE_SOCKET,
		.labels = { SCOPE_CPU, SCOPE_SOCKET, SCOPE_CORE, SCOPE_KIND }, .numbered_by_id = true,
	},
	[SCOPE_THREAD] = {
		.key = "thread", .label = "tid", .list = "threads", .title = "Thread",
		.noun = "thread", .plural = "threads", .kind = TASKS,
	},
	[SCOPE_PROCESS] = {
		.key = "process", .label = "pid", .list = "tasks", .title = "Process",
		.noun = "process", .plural = "processes", .kind = TASKS,
	},
	[SCOPE_CGROUP] = {
		.key = "cgroup", .label = "cgroup", .list = "cgroups", .title = "Cgroup",
		.noun = "cgroup", .plural = "cgroups", .kind = TASKS,
	},
	[SCOPE_CHANNEL] = {
		.key = "channel", .label = "channel", .list = "channels", .title = "Ch",
		.noun = "channel", .plural = "channels", .kind = PARTS_OF_A_SOCKET, .parent = SCOPE_SOCKET,
		.is_memory = true,
	},
	/* The kernel's own data crosses a link, and so do our reads. */
	[SCOPE_LINK] = {
		.key = "link", .label = "link", .list = "links", .title = "Link",
		.noun = "link", .plural = "links", .kind = PARTS_OF_A_SOCKET, .parent = SCOPE_SOCKET,
		.never_rests = true,
	},
};
/* clang-format on */

const int n_scope_types = ARRAY_SIZE(scope_types);

_Static_assert(ARRAY_SIZE(scope_types) <= SCOPE_LIMIT, "a set of scopes is one word");
