#include "model/recipe.h"

#include <string.h>

#include "model/expression.h"

const struct event *event_find(const struct event *const lists[EVENT_LISTS], const char *id)
{
	for (int list = 0; list < EVENT_LISTS; list++) {
		if (!lists[list])
			continue;
		for (const struct event *event = lists[list]; event->id; event++)
			if (strcmp(event->id, id) == 0)
				return event;
	}
	return NULL;
}

enum metric_id recipe_metric(const struct recipe *recipe)
{
	FOR_EACH_BUILT_IN(id)
		if (strcmp(metrics[id].key, recipe->metric) == 0)
			return id;
	return METRIC_NONE;
}

/* The tables have no definition that needs itself. */
/* NOLINTNEXTLINE(misc-no-recursion) */
static void visit_names(const char *text, const struct event *const lists[EVENT_LISTS], event_visitor *visit,
			void *context)
{
	char name[EXPRESSION_NAME_SIZE];

	for (text = expression_next_name(text, name); text;
	     text = expression_next_name(text + strlen(name), name)) {
		const struct event *event = event_find(lists, name);

		if (event && event->formula)
			visit_names(event->formula, lists, visit, context);
		else if (event)
			visit(context, event);
	}
}

void recipes_each_event(const struct recipe *const recipes[RECIPE_LISTS],
			const struct event *const lists[EVENT_LISTS], event_visitor *visit, void *context)
{
	for (int list = 0; list < RECIPE_LISTS; list++)
		FOR_EACH_RECIPE(recipe, recipes[list]) {
			visit_names(recipe->numerator, lists, visit, context);
			if (recipe->denominator)
				visit_names(recipe->denominator, lists, visit, context);
		}
}
