#include "present/selection.h"

const enum metric_id selection_memory[] = {
	METRIC_READ_BYTES, METRIC_WRITE_BYTES, METRIC_TOTAL_BYTES, METRIC_PEAK_SHARE, METRIC_READ_SHARE,
	METRIC_PAGE_HIT,   METRIC_PAGE_EMPTY,  METRIC_PAGE_MISS,   METRIC_NONE,
};

bool selection_wants_all(const struct options *options)
{
	return options->all && !(options->memory && options->csv);
}

static void add(struct selection *selection, const struct plan *plan, enum metric_id id)
{
	if (selection->set.has[id] || (plan->absent[id] == REASON_TASKS_ONLY && !selection->named.has[id]))
		return;
	selection->set.has[id] = true;
	selection->ids[selection->count++] = id;
}

/* Reads and writes say more than their total. */
static bool is_redundant(const struct plan *plan, const enum metric_id *defaults, enum metric_id id)
{
	bool only_total = plan_has(plan, METRIC_TOTAL_BYTES) && !plan_has(plan, METRIC_READ_BYTES);

	if (defaults != metric_grid)
		return false;
	if (id == METRIC_READ_BYTES || id == METRIC_WRITE_BYTES)
		return only_total;
	return id == METRIC_TOTAL_BYTES && !only_total;
}

void selection_make(struct selection *selection, const struct options *options, const struct plan *plan,
		    const enum metric_id *defaults)
{
	bool all = selection_wants_all(options);
	const enum metric_id *list = options->show[0] ? options->show : plan->chosen || all ? NULL : defaults;

	*selection = (struct selection){ .chosen = options->show[0] || plan->chosen || all,
					 .narrow = options->show[0] };
	metric_set_add(&selection->named, options->show);
	for (const enum metric_id *id = list; id && *id; id++)
		if (list != defaults || !is_redundant(plan, defaults, *id))
			add(selection, plan, *id);
	FOR_EACH_METRIC(id, plan) {
		bool counted = plan->want[id] && plan_has(plan, id) && (all || !plan->chosen);

		if (id >= METRIC_NAMED || (!list && (plan->want[id] == WANT_YES || counted)))
			add(selection, plan, id);
		selection->narrow |= plan->chosen && !all && plan->want[id] != WANT_YES;
	}
}

bool selection_shows(const struct options *options, const struct machine *machine, const struct plan *plan,
		     enum scope scope, int index)
{
	switch (scope) {
	case SCOPE_SYSTEM:
		return !options->hide_system;
	case SCOPE_KIND:
		return !options->hide_sockets && machine->count[SCOPE_KIND] > 1 &&
		       !target_is_tasks(&plan->target);
	case SCOPE_CHANNEL:
		return options->memory ? !options->hide_cpus : !options->hide_sockets;
	case SCOPE_CPU:
		return !options->hide_cpus && plan->measured[index] && !target_is_tasks(&plan->target) &&
		       (!options->has_shown_cpus ||
			idlist_has(&options->shown_cpus, machine->ids[SCOPE_CPU][index]));
	case SCOPE_CORE:
		return !options->hide_cpus;
	default:
		return !options->hide_sockets;
	}
}
