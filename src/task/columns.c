#include "task/columns.h"

#include "base/array.h"

static const enum metric_id main_metrics[] = { METRIC_IPC, METRIC_L2_LOSS, METRIC_L3_LOSS, METRIC_NONE };

bool task_columns_is_headline(const struct plan *plan, const struct shape *shape)
{
	for (int i = 0; i < shape->n_formulas; i++)
		if (plan->formulas[shape->first_formula + i].metric == METRIC_IPC)
			return true;
	return false;
}

/* What is measured against the wall clock, or needs the SMT sibling, says nothing about a task. */
static bool suits_a_task(const struct formula *formula)
{
	return !(formula->uses & BIT(SLOT_SECONDS)) && !(formula->flags & RECIPE_CORE_ONLY);
}

static void take_metrics(const struct metric_set *offered, int first, int end, struct task_table *table)
{
	for (int id = first; id < end; id++)
		if (offered->has[id] && table->n_metrics < TASK_METRIC_LIMIT)
			table->metrics[table->n_metrics++] = (enum metric_id)id;
}

void task_columns_choose(const struct plan *plan, struct task_table *table)
{
	struct metric_set offered = { 0 };

	FOR_EACH_IN(shape, plan->shapes, plan->n_shapes) {
		const struct formula *formulas = plan->formulas + shape->first_formula;

		if (!task_columns_is_headline(plan, shape))
			continue;
		for (const struct formula *formula = formulas; formula < formulas + shape->n_formulas;
		     formula++)
			offered.has[formula->metric] |=
				suits_a_task(formula) &&
				plan_metric(plan, formula->metric)->scopes >> SCOPE_CPU & 1;
	}
	table->n_metrics = 0;
	for (const enum metric_id *id = main_metrics; *id; id++) {
		table->metrics[table->n_metrics++] = *id;
		offered.has[*id] = false;
	}
	take_metrics(&offered, n_built_in_metrics, plan->n_metrics, table);
	take_metrics(&offered, METRIC_FIRST, n_built_in_metrics, table);
}
