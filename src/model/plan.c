#include "model/plan.h"

#include <stdlib.h>
#include <string.h>

#include "base/array.h"
#include "base/text.h"
#include "model/snapshot.h"

const struct source_type source_types[SOURCE_COUNT] = {
	[SOURCE_COUNTERS] = { .key = "counters", .is_perf = true },
	[SOURCE_SCHEDULER] = { .key = "scheduler", .in_ticks = true },
	[SOURCE_SENSOR] = { .key = "sensor", .is_reading = true },
	[SOURCE_POWERCAP] = { .key = "powercap" },
};

struct kept_text {
	struct kept_text *next;
	char text[];
};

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
	plan->n_scopes = n_scope_types;
	memcpy(plan->scopes, scope_types, (size_t)n_scope_types * sizeof *scope_types);
	plan->n_metrics = n_built_in_metrics;
	memcpy(plan->metrics, metrics, (size_t)n_built_in_metrics * sizeof *metrics);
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
	places_free(&plan->places);
	while (plan->texts) {
		struct kept_text *next = plan->texts->next;

		free(plan->texts);
		plan->texts = next;
	}
	free(plan);
}

const char *plan_keep_text(struct plan *plan, const char *text)
{
	size_t size = strlen(text) + 1;
	struct kept_text *kept = malloc(sizeof *kept + size);

	if (!kept)
		return NULL;
	memcpy(kept->text, text, size);
	text_make_printable(kept->text);
	kept->next = plan->texts;
	plan->texts = kept;
	return kept->text;
}

bool plan_add_event(struct plan *plan, const char *name, enum unit unit, unsigned scopes)
{
	const char *key = plan_keep_text(plan, name);

	if (!key)
		return false;
	plan->metrics[plan->n_metrics++] = (struct metric){
		.key = key,
		.heading = key,
		.help = "An event added with -e",
		.series = "event",
		.unit = unit,
		.combine = COMBINE_RATE,
		.scopes = scopes,
		.is_event = true,
	};
	return true;
}

void plan_finish(struct plan *plan)
{
	plan->absent[METRIC_LOST_CYCLES] = plan->absent[METRIC_L3_LOSS];
	plan->n_words = 0;
	FOR_EACH_IN(group, plan->groups, plan->n_groups) {
		group->offset = plan->n_words;
		plan->n_words += WORD_VALUES + plan->shapes[group->shape].n_events;
	}
}

int plan_count_in(const struct plan *plan, enum scope scope, const struct place *whole)
{
	int count = 0;

	FOR_EACH_PLACE(place, plan, scope)
		count += whole->scope == SCOPE_SYSTEM || place->parent == whole;
	return count;
}

const struct shape *plan_find(const struct plan *plan, enum metric_id id, const struct shape *from,
			      const struct formula **formula)
{
	for (long index = from ? from - plan->shapes : 0; index < plan->n_shapes; index++) {
		const struct shape *shape = &plan->shapes[index];

		FOR_EACH_FORMULA(candidate, plan, shape) {
			if (candidate->metric != id)
				continue;
			if (formula)
				*formula = candidate;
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
