/* The plan in a recording's header: what was counted, and where. */
#include <errno.h>
#include <limits.h>
#include <string.h>

#include "store/header.h"

#define PORT_LIMIT 4096 /* channels; and links */
#define SOCKET_PORT_LIMIT (1 << 20) /* sockets times ports: outputs search the ports for each socket */
#define WIDEST_CORE 1024

static void move_target(struct node object, struct target *target)
{
	static const char *const kinds[] = {
		[TARGET_MACHINE] = "machine", [TARGET_PROCESS] = "pid",	  [TARGET_COMMAND] = "command",
		[TARGET_THREAD] = "thread",   [TARGET_CGROUP] = "cgroup",
	};
	enum target_kind kind = node_choice(node_at(object, "kind"), target->kind, NAMES(kinds), -1);

	node_int(node_at(object, "pid"), &target->pid, 0, INT_MAX);
	NODE_TEXT(node_at(object, "cgroup"), target->cgroup);
	if (object.document->reading)
		target->kind = kind;
}

static void move_settings(struct node object, struct plan *plan)
{
	move_target(node_object(node_at(object, "target")), &plan->target);
	node_bool(node_at(object, "user_only"), &plan->user_only);
	node_bool(node_at(object, "host_only"), &plan->host_only);
	node_bool(node_at(object, "chosen"), &plan->chosen);
	node_bool(node_at(object, "denied"), &plan->denied);
	node_int(node_at(object, "issue_width"), &plan->issue_width, 0, WIDEST_CORE);
	node_label(node_at(object, "link_name"), plan->link_name, sizeof plan->link_name);
	if (node_has(node_at(object, "notice"), plan->notice.code)) {
		struct node notice = node_object(node_at(object, "notice"));

		NODE_TEXT(node_at(notice, "cause"), plan->notice.cause);
		NODE_TEXT(node_at(notice, "remedy"), plan->notice.remedy);
		/* errno values differ between architectures, so the file has none. */
		if (object.document->reading)
			plan->notice.code = plan->denied ? EACCES : ENODEV;
	}
}

/* A user's event brings its own description. Returns its id. */
static enum metric_id move_named(struct node object, struct plan *plan, enum metric_id id)
{
	static const char *const units[] = {
		[UNIT_RATIO] = "ratio", [UNIT_SHARE] = "share", [UNIT_CPUS] = "cpus",
		[UNIT_GHZ] = "ghz",	[UNIT_PER_S] = "per_s", [UNIT_BYTES_PER_S] = "bytes_per_s",
		[UNIT_WATTS] = "watts", [UNIT_NS] = "ns",	[UNIT_CELSIUS] = "celsius",
	};
	struct named_column column = id ? plan->named[id - METRIC_NAMED] : (struct named_column){ 0 };
	enum unit unit = node_choice(node_at(object, "unit"), column.metric.unit, NAMES(units), -1);
	unsigned scopes = node_set(node_at(object, "scopes"), column.metric.scopes, NAMES(header_scopes));

	NODE_TEXT(node_at(object, "event"), column.key);
	if (!object.document->reading)
		return id;
	if (!column.key[0] || plan->n_metrics == METRIC_LIMIT) {
		node_refuse(object, "has an event without a name, or more than %d events", NAMED_LIMIT);
		return METRIC_NONE;
	}
	id = plan->n_metrics;
	plan_name_column(plan, id, column.key, unit, scopes);
	return id;
}

static void move_metrics(struct node node, struct header *header)
{
	static const char *const wants[] = {
		[WANT_NO] = "no", [WANT_STANDBY] = "standby", [WANT_IF_FREE] = "if_free", [WANT_YES] = "yes"
	};
	struct node list = node_list(node, &header->n_metrics, 0, STATUS_LIMIT);
	const char *keys[METRIC_NAMED] = { 0 };
	struct plan *plan = header->plan;

	FOR_EACH_BUILT_IN(id)
		keys[id] = metrics[id].key;
	for (int i = 0; i < header->n_metrics; i++) {
		struct node object = node_object(node_item(list, i));
		enum metric_id id = header->metrics[i];
		int want = node_choice(node_at(object, "want"), plan->want[id], NAMES(wants), -1);
		int absent = plan->absent[id];

		node_int(node_at(object, "absent"), &absent, 0, header->n_reasons - 1);
		id = node_has(node_at(object, "event"), id >= METRIC_NAMED) ?
			     move_named(object, plan, id) :
			     (enum metric_id)node_choice(node_at(object, "key"), id, NAMES(keys),
							 METRIC_NONE);
		header->metrics[i] = id;
		if (node.document->reading && id) {
			plan->want[id] = (uint8_t)want;
			plan->absent[id] = (uint8_t)header->reasons[absent];
		}
	}
}

static void move_ports(struct node node, struct port **ports, int *count, int sockets)
{
	int most = SOCKET_PORT_LIMIT / sockets < PORT_LIMIT ? SOCKET_PORT_LIMIT / sockets : PORT_LIMIT;
	struct node list = NODE_ARRAY(node, *ports, *count, most);

	for (int i = 0; i < *count; i++) {
		struct node object = node_object(node_item(list, i));
		struct port *port = *ports + i;

		node_int(node_at(object, "socket"), &port->socket, i ? port[-1].socket : 0, sockets - 1);
		node_int(node_at(object, "number"), &port->number,
			 i && port[-1].socket == port->socket ? port[-1].number + 1 : 0, INT_MAX - 1);
	}
}

static void move_measured(struct node node, bool *measured, int n_cpus)
{
	struct node list = node_list(node, &n_cpus, n_cpus, n_cpus);

	for (int cpu = 0; cpu < n_cpus; cpu++)
		node_bool(node_item(list, cpu), &measured[cpu]);
}

void header_plan(struct node node, struct header *header)
{
	const struct machine *machine = header->machine;
	struct node object = node_object(node);
	struct plan *plan;

	if (node.document->reading)
		header->plan = plan_new(machine);
	plan = header->plan;
	if (!plan) {
		node_refuse(node, "does not fit in memory");
		return;
	}
	move_settings(object, plan);
	move_metrics(node_at(object, "metrics"), header);
	move_measured(node_at(object, "measured"), plan->measured, machine->count[SCOPE_CPU]);
	move_ports(node_at(object, "channels"), &plan->channels, &plan->n_channels,
		   machine->count[SCOPE_SOCKET]);
	move_ports(node_at(object, "links"), &plan->links, &plan->n_links, machine->count[SCOPE_SOCKET]);
	header_shapes(object, header);
}
