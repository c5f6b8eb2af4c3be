#include "model/plan.h"

#include <stdlib.h>
#include <string.h>

#include "base/array.h"
#include "base/text.h"
#include "model/snapshot.h"

struct plan *plan_new(const struct machine *machine)
{
	struct plan *plan = calloc(1, sizeof *plan);

	if (!plan)
		return NULL;
	plan->measured = calloc((size_t)machine->count[SCOPE_CPU], sizeof *plan->measured);
	if (!plan->measured) {
		free(plan);
		return NULL;
	}
	plan->n_metrics = METRIC_NAMED;
	memset(plan->absent, REASON_NOT_ASKED, sizeof plan->absent);
	return plan;
}

void plan_free(struct plan *plan)
{
	if (!plan)
		return;
	free(plan->measured);
	free(plan->shapes);
	free(plan->formulas);
	free(plan->groups);
	free(plan->channels);
	free(plan->links);
	free(plan);
}

void plan_name_column(struct plan *plan, enum metric_id id, const char *key, enum unit unit, unsigned scopes)
{
	struct named_column *column = &plan->named[id - METRIC_NAMED];

	TEXT_COPY(column->key, key);
	text_make_printable(column->key);
	column->metric = (struct metric){
		.key = column->key,
		.heading = column->key,
		.help = "An event added with -e",
		.unit = unit,
		.combine = COMBINE_RATE,
		.scopes = scopes,
	};
	if (plan->n_metrics <= (int)id)
		plan->n_metrics = (int)id + 1;
}

void plan_lay_out(struct plan *plan)
{
	plan->n_words = 0;
	FOR_EACH_IN(group, plan->groups, plan->n_groups) {
		group->offset = plan->n_words;
		plan->n_words += WORD_VALUES + plan->shapes[group->shape].n_events;
	}
}

int plan_places(const struct plan *plan, const struct machine *machine, enum scope scope)
{
	if (scope < CPU_SCOPES)
		return machine->count[scope];
	return scope == SCOPE_CHANNEL ? plan->n_channels : plan->n_links;
}

const struct shape *plan_find(const struct plan *plan, enum metric_id id, const struct shape *from,
			      const struct formula **formula)
{
	for (long index = from ? from - plan->shapes : 0; index < plan->n_shapes; index++) {
		const struct shape *shape = &plan->shapes[index];

		for (int i = shape->first_formula; i < shape->first_formula + shape->n_formulas; i++)
			if (plan->formulas[i].metric == id) {
				if (formula)
					*formula = &plan->formulas[i];
				return shape;
			}
	}
	return NULL;
}

bool plan_follows_target(const struct plan *plan, enum metric_id id)
{
	const struct shape *shape = plan_find(plan, id, NULL, NULL);

	return shape && shape->per_cpu;
}
