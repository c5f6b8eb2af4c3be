#include "present/selection.h"

#include <errno.h>
#include <strings.h>

#include "base/suggest.h"

const enum metric_id selection_memory[] = {
	METRIC_READ_BYTES, METRIC_WRITE_BYTES, METRIC_TOTAL_BYTES, METRIC_PEAK_SHARE, METRIC_READ_SHARE,
	METRIC_PAGE_HIT,   METRIC_PAGE_EMPTY,  METRIC_PAGE_MISS,   METRIC_NONE,
};

static bool is_called(const struct scope_type *type, const char *name)
{
	return strcasecmp(name, type->label) == 0 || strcasecmp(name, type->key) == 0 ||
	       strcasecmp(name, type->list) == 0;
}

static int find_grouping(struct selection *selection, const char *name, struct pcmtop_error *error)
{
	const struct plan *plan = selection->plan;
	struct suggestions suggestions = { .wrong = name };

	FOR_EACH_SCOPE(scope, plan) {
		const struct scope_type *type = &plan->scopes[scope];

		if (scope == SCOPE_SYSTEM || type->kind == TASKS)
			continue;
		suggestions_offer(&suggestions, type->label);
		if (!is_called(type, name))
			continue;
		if (!plan_count(plan, scope))
			return error_set(error, ENODEV, "-by=%s: no %s are known or counted here", name,
					 type->plural);
		if (type->kind == SETS_OF_CPUS && target_is_tasks(&plan->target))
			return error_set(error, ERROR_USAGE,
					 "-by=%s: a process is counted as a whole, not by where it ran",
					 name);
		selection->grouping = scope;
		return 0;
	}
	error_set(error, ERROR_USAGE, "-by: '%s' is not a kind of place", name);
	return suggestions_remedy(&suggestions, error, "give node, l3, core or type");
}

/* A recording that was made with -show has only a few metrics. */
static bool was_narrowed(const struct plan *plan)
{
	if (!plan->chosen)
		return false;
	FOR_EACH_METRIC(id, plan)
		if (plan->want[id] != WANT_YES)
			return true;
	return false;
}

int selection_make(struct selection *selection, const struct choices *choices, const struct sheet *sheet,
		   struct pcmtop_error *error)
{
	bool names_some = choices->show[0] != METRIC_NONE;

	*selection = (struct selection){
		.choices = choices,
		.sheet = sheet,
		.machine = sheet->machine,
		.plan = sheet->plan,
		.chosen = names_some || choices->all || sheet->plan->chosen,
		.narrow = names_some || (!choices->all && was_narrowed(sheet->plan)),
		.grouping = SCOPE_CPU,
	};
	metric_set_add(&selection->named, choices->show);
	return choices->by ? find_grouping(selection, choices->by, error) : 0;
}

static void add(struct metric_list *columns, const struct selection *selection, enum metric_id id)
{
	if (columns->set.has[id])
		return;
	if (selection->plan->absent[id] == REASON_TASKS_ONLY && !selection->named.has[id])
		return;
	columns->set.has[id] = true;
	columns->ids[columns->count++] = id;
}

/* Reads and writes say more than their total, so the grid has either. */
static bool is_redundant_in_grid(const struct plan *plan, enum metric_id id)
{
	bool only_total = plan_has(plan, METRIC_TOTAL_BYTES) && !plan_has(plan, METRIC_READ_BYTES);

	if (id == METRIC_READ_BYTES || id == METRIC_WRITE_BYTES)
		return only_total;
	return id == METRIC_TOTAL_BYTES && !only_total;
}

static void add_counted(struct metric_list *columns, const struct selection *selection)
{
	const struct plan *plan = selection->plan;
	bool takes_extras = selection->choices->all || !plan->chosen;

	FOR_EACH_METRIC(id, plan)
		if (plan->want[id] == WANT_YES || (takes_extras && plan->want[id] && plan_has(plan, id)))
			add(columns, selection, id);
}

void selection_columns(const struct selection *selection, const enum metric_id *defaults,
		       struct metric_list *columns)
{
	const struct plan *plan = selection->plan;

	*columns = (struct metric_list){ 0 };
	if (selection->choices->show[0]) {
		for (const enum metric_id *id = selection->choices->show; *id; id++)
			add(columns, selection, *id);
	} else if (selection->chosen || !defaults) {
		add_counted(columns, selection);
	} else {
		for (const enum metric_id *id = defaults; *id; id++)
			if (defaults != metric_grid || !is_redundant_in_grid(plan, *id))
				add(columns, selection, *id);
	}
	FOR_EACH_METRIC(id, plan)
		if (plan_metric(plan, id)->is_event)
			add(columns, selection, id);
}

/* What -yc and -cpus leave. */
static bool is_among_shown(const struct selection *selection, int cpu)
{
	const struct choices *choices = selection->choices;

	if (!selection->plan->measured[cpu] || target_is_tasks(&selection->plan->target))
		return false;
	return !choices->has_shown_cpus ||
	       idlist_has(&choices->shown_cpus, selection->machine->ids[SCOPE_CPU][cpu]);
}

static bool has_one_among_shown(const struct selection *selection, const struct place *place)
{
	FOR_EACH_IN(cpu, place->cpus, place->n_cpus)
		if (is_among_shown(selection, *cpu))
			return true;
	return false;
}

bool selection_shows_a_cpu_of(const struct selection *selection, const struct place *place)
{
	return !selection->choices->hide_cpus && has_one_among_shown(selection, place);
}

bool selection_groups_by(const struct selection *selection, enum scope scope)
{
	return scope == selection->grouping && scope != SCOPE_CPU;
}

bool selection_shows(const struct selection *selection, const struct place *place)
{
	const struct choices *choices = selection->choices;

	if (selection_groups_by(selection, place->scope) || place->scope == SCOPE_NODE ||
	    place->scope == SCOPE_L3)
		return !place->n_cpus || has_one_among_shown(selection, place);
	if (place->scope == SCOPE_SYSTEM)
		return !choices->hide_system;
	if (place->scope == SCOPE_CPU || place->scope == SCOPE_CORE)
		return selection_shows_a_cpu_of(selection, place);
	if (place->scope == SCOPE_KIND &&
	    (plan_count(selection->plan, SCOPE_KIND) < 2 || target_is_tasks(&selection->plan->target)))
		return false;
	if (choices->memory && selection->plan->scopes[place->scope].is_memory)
		return !choices->hide_cpus;
	return !choices->hide_sockets;
}

bool selection_has_column_at(const struct selection *selection, enum scope scope, enum metric_id id)
{
	if (scope != SCOPE_CORE || selection_groups_by(selection, SCOPE_CORE))
		return true;
	return sheet_is_core_only(selection->sheet, id);
}
