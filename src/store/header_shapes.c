/* The groups in a recording's header: their events, their formulas and their places. */
#include <errno.h>
#include <limits.h>
#include <stdlib.h>
#include <string.h>

#include "base/array.h"
#include "base/text.h"
#include "store/header.h"

#define SHAPE_LIMIT 1024
#define SHAPE_FORMULA_LIMIT 256
#define FORMULA_LIMIT 4096
#define GROUP_LIMIT 262144
#define WORK_LIMIT (1 << 22) /* formulas worked out for one sample */

#define EXPRESSION_SIZE 2048

/* What the expressions of a recording call their slots. */
static const char *const slot_names[FORMULA_VALUES] = {
	"e0",
	"e1",
	"e2",
	"e3",
	"e4",
	"e5",
	"e6",
	"e7",
	"e8",
	"e9",
	"e10",
	"e11",
	"e12",
	"e13",
	"e14",
	"e15",
	[SLOT_SECONDS] = "seconds",
	[SLOT_MISS_CYCLES] = "timed_miss_cycles",
};

static void move_event(struct node object, struct counted_event *event)
{
	int words = CONFIG_WORDS;
	struct node config;

	NODE_TEXT(node_at(object, "name"), event->name);
	config = node_list(node_at(object, "config"), &words, 0, INT_MAX);
	if (words > CONFIG_WORDS)
		words = CONFIG_WORDS; /* a later release may have more */
	for (int i = 0; i < words; i++)
		node_hex(node_item(config, i), &event->config[i]);
	node_int(node_at(object, "type"), &event->type, TYPE_OF_PMU, INT_MAX);
	node_bool(node_at(object, "exclude_user"), &event->exclude_user);
	node_bool(node_at(object, "exclude_kernel"), &event->exclude_kernel);
}

/* The context is the number of the group's events. */
static int find_slot(void *context, const char *name, struct expression *meaning, struct pcmtop_error *error)
{
	int n_events = *(const int *)context;

	for (int slot = 0; slot < FORMULA_VALUES; slot++)
		if ((slot < n_events || slot >= GROUP_EVENT_LIMIT) && strcmp(slot_names[slot], name) == 0) {
			expression_of_value(meaning, slot, 1);
			return 0;
		}
	return error_set(error, EINVAL, "its group has no '%s'", name);
}

static void move_expression(struct node node, struct expression *expression, int n_events)
{
	char text[EXPRESSION_SIZE] = "";
	struct buffer printed = { 0 };
	struct pcmtop_error error;

	if (!node.document->reading) {
		expression_print(&printed, expression, slot_names);
		if (!TEXT_COPY(text, buffer_string(&printed)) || printed.failed)
			node_refuse(node, "is too long");
		buffer_free(&printed);
	}
	NODE_TEXT(node, text);
	if (node.document->reading && expression_parse(expression, text, find_slot, &n_events, &error))
		node_refuse(node, "is wrong %s", error.cause);
}

/* `formula` is a copy. */
static void move_formula(struct node object, struct formula *formula, const struct header *header,
			 int n_events)
{
	/* By the position of each flag's bit. */
	static const char *const flags[] = {
		[__builtin_ctz(RECIPE_ESTIMATE)] = "estimate",
		[__builtin_ctz(RECIPE_CORE_ONLY)] = "core_only",
		[__builtin_ctz(RECIPE_IF_USED)] = "if_used",
		[__builtin_ctz(RECIPE_UNCORE_CLOCKS)] = "uncore_clocks",
		[__builtin_ctz(RECIPE_WITH_SMT)] = "with_smt",
		[__builtin_ctz(RECIPE_WITHOUT_SMT)] = "without_smt",
		[__builtin_ctz(RECIPE_WITH_L3)] = "with_l3",
		[__builtin_ctz(RECIPE_WITHOUT_L3)] = "without_l3",
		[__builtin_ctz(RECIPE_FROM_STALLS)] = "from_stalls",
		[__builtin_ctz(RECIPE_BOTH_LOSSES)] = "both_losses",
		[__builtin_ctz(RECIPE_CORE_CLOCKS)] = "core_clocks",
		[__builtin_ctz(RECIPE_RESET_BY_OPEN)] = "reset_by_open",
	};
	int metric = header_position_of(formula->metric);

	node_int(node_at(object, "metric"), &metric, 0, header->n_metrics - 1);
	formula->metric = header->metrics[metric];
	if (!formula->metric)
		return;
	formula->flags = node_set(node_at(object, "flags"), formula->flags, NAMES(flags));
	node_int(node_at(object, "place_step"), &formula->place_step, 0, ID_LIMIT);
	NODE_TEXT(node_at(object, "text"), formula->text);
	NODE_TEXT(node_at(object, "caveat"), formula->caveat);
	move_expression(node_at(object, "numerator"), &formula->sides[SIDE_NUMERATOR], n_events);
	if (node_has(node_at(object, "denominator"), formula->sides[SIDE_DENOMINATOR].n_steps))
		move_expression(node_at(object, "denominator"), &formula->sides[SIDE_DENOMINATOR], n_events);
	formula_finish(formula);
}

/* Formulas for metrics that this release lacks are left out. */
static void move_formulas(struct node node, struct shape *shape, struct header *header)
{
	struct plan *plan = header->plan;
	bool reading = node.document->reading;
	int count = shape->n_formulas, first = reading ? plan->n_formulas : shape->first_formula;
	struct node list = node_list(node, &count, 0, SHAPE_FORMULA_LIMIT);

	for (int i = 0; i < count; i++) {
		struct formula formula = reading ? (struct formula){ 0 } : plan->formulas[first + i];

		move_formula(node_object(node_item(list, i)), &formula, header, shape->n_events);
		if (node.document->failed)
			break;
		if (!reading || !formula.metric)
			continue;
		if (plan->n_formulas < FORMULA_LIMIT && ARRAY_APPEND(plan->formulas, plan->n_formulas))
			plan->formulas[plan->n_formulas - 1] = formula;
		else
			node_refuse(node, "are more than %d, or do not fit in memory", FORMULA_LIMIT);
	}
	if (reading) {
		shape->first_formula = first;
		shape->n_formulas = plan->n_formulas - first;
	}
}

static enum source move_source(struct node node, enum source source)
{
	const char *keys[SOURCE_COUNT];

	for (int i = 0; i < SOURCE_COUNT; i++)
		keys[i] = source_types[i].key;
	return node_choice(node, source, NAMES(keys), -1);
}

static void move_shape(struct node object, struct shape *shape, struct header *header)
{
	enum source source = move_source(node_at(object, "source"), shape->source);
	const char *keys[SCOPE_LIMIT];
	enum scope scope = node_choice(node_at(object, "scope"), shape->scope,
				       header_scope_names(header->plan, keys), -1);
	struct node events;

	if (header->plan->scopes[scope].summed_on_demand || header->plan->scopes[scope].kind == TASKS)
		node_refuse(node_at(object, "scope"), "is '%s', at which nothing is counted", keys[scope]);
	if (object.document->reading) {
		shape->source = source;
		shape->scope = scope;
	}
	NODE_TEXT(node_at(object, "pmu"), shape->pmu);
	node_int(node_at(object, "core_type"), &shape->kind, -1, header->machine->count[SCOPE_KIND] - 1);
	node_bool(node_at(object, "per_cpu"), &shape->per_cpu);
	node_bool(node_at(object, "fits"), &shape->fits);
	events = node_list(node_at(object, "events"), &shape->n_events, 0, GROUP_EVENT_LIMIT);
	for (int i = 0; i < shape->n_events; i++)
		move_event(node_object(node_item(events, i)), &shape->events[i]);
	node_int(node_at(object, "witness"), &shape->witness, -1, shape->n_events - 1);
	if (node_has(node_at(object, "unproven"), shape->unproven))
		node_int(node_at(object, "unproven"), &shape->unproven, 0, (1 << shape->n_events) - 1);
	move_formulas(node_at(object, "formulas"), shape, header);
}

/* As columns, since there may be very many. */
static void move_groups(struct node object, struct plan *plan, int n_cpus)
{
	struct node shapes = NODE_ARRAY(node_at(object, "shape"), plan->groups, plan->n_groups, GROUP_LIMIT);
	int count = plan->n_groups;
	struct node places = node_list(node_at(object, "place"), &count, count, count);
	struct node cpus = node_list(node_at(object, "cpu"), &count, count, count);
	struct node threads = node_list(node_at(object, "thread"), &count, count, count);

	for (int i = 0; i < count; i++) {
		struct group *group = &plan->groups[i];

		node_int(node_item(shapes, i), &group->shape, 0, plan->n_shapes - 1);
		node_int(node_item(places, i), &group->place, 0, ID_LIMIT - 1);
		node_int(node_item(cpus, i), &group->cpu, -1, n_cpus - 1);
		node_int(node_item(threads, i), &group->thread, -1, INT_MAX);
	}
}

static void check_groups(struct node node, const struct plan *plan)
{
	int work = 0;

	if (node.document->failed)
		return;
	for (int index = 0; index < plan->n_groups; index++) {
		const struct group *group = &plan->groups[index];
		const struct shape *shape = &plan->shapes[group->shape];
		int places = plan_count(plan, shape->scope), step = 0;

		for (int i = shape->first_formula; i < shape->first_formula + shape->n_formulas; i++)
			step = plan->formulas[i].place_step > step ? plan->formulas[i].place_step : step;
		if (group->place + step >= places)
			node_refuse(node, "has one at %s %d, of %d", plan->scopes[shape->scope].key,
				    group->place + step, places);
		if (group->cpu < 0 &&
		    (!source_types[shape->source].is_perf || !target_is_tasks(&plan->target)))
			node_refuse(node, "has one without a CPU that follows no thread");
		work += shape->n_formulas;
		if (work > WORK_LIMIT)
			node_refuse(node, "have more than %d formulas between them", WORK_LIMIT);
		if (node.document->failed)
			return;
	}
}

void header_shapes(struct node object, struct header *header)
{
	struct plan *plan = header->plan;
	struct node shapes = NODE_ARRAY(node_at(object, "shapes"), plan->shapes, plan->n_shapes, SHAPE_LIMIT);

	/* Never NULL: shapes point into the formulas even if this release knows none of them. */
	if (object.document->reading) {
		plan->formulas = calloc(1, sizeof *plan->formulas);
		if (!plan->formulas) {
			node_refuse(shapes, "do not fit in memory");
			return;
		}
	}
	for (int i = 0; i < plan->n_shapes; i++) {
		if (object.document->failed)
			return;
		move_shape(node_object(node_item(shapes, i)), &plan->shapes[i], header);
	}
	move_groups(node_object(node_at(object, "groups")), plan, header->machine->count[SCOPE_CPU]);
	check_groups(node_at(object, "groups"), plan);
	if (object.document->reading && !object.document->failed)
		plan_finish(plan);
}
