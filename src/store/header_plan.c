/* The plan in a recording's header: what was counted, and where. */
#include <errno.h>
#include <limits.h>
#include <string.h>

#include "store/header.h"

#define WIDEST_CORE 1024

static void move_target(struct node object, struct target *target)
{
	enum target_kind kind = node_choice(node_at(object, "kind"), target->kind, NAMES(target_keys), -1);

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

static void move_metrics(struct node node, struct header *header)
{
	static const char *const wants[] = {
		[WANT_NO] = "no", [WANT_STANDBY] = "standby", [WANT_IF_FREE] = "if_free", [WANT_YES] = "yes"
	};
	struct node list = node_list(node, &header->n_metrics, 0, STATUS_LIMIT);
	struct plan *plan = header->plan;

	for (int i = 0; i < header->n_metrics; i++) {
		struct node object = node_object(node_item(list, i));
		enum metric_id id = header->metrics[i];
		int want = node_choice(node_at(object, "want"), plan->want[id], NAMES(wants), -1);
		int absent = plan->absent[id];

		node_int(node_at(object, "absent"), &absent, 0, header->n_reasons - 1);
		id = header_metric(object, plan, id);
		header->metrics[i] = id;
		if (node.document->reading && id) {
			plan->want[id] = (uint8_t)want;
			plan->absent[id] = (uint8_t)header->reasons[absent];
		}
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
	header_parts(node_at(object, "parts"), header);
	move_metrics(node_at(object, "metrics"), header);
	move_measured(node_at(object, "measured"), plan->measured, machine->count[SCOPE_CPU]);
	if (!node.document->failed)
		header_shapes(object, header);
}
