/*
 * The rows of the scope and metric tables in a recording's header. Each is described in full, so that a
 * release that lacks it can show it. A release that has a row of that key uses its own.
 */
#include <stdlib.h>
#include <string.h>

#include "base/text.h"
#include "store/header.h"

#define PART_LIMIT 4096 /* of one scope */
#define SOCKET_PART_LIMIT (1 << 20) /* sockets times parts: outputs search the parts for each socket */
#define NAME_SIZE 48
#define HELP_SIZE 256
#define MOST_DECIMALS 9

enum text_kind {
	IDENTIFIER, /* it can be a name in Prometheus */
	LABEL, /* it can stand in a CSV */
	SENTENCE,
};

static bool is_identifier(const char *text)
{
	return *text >= '_' && text[strspn(text, "abcdefghijklmnopqrstuvwxyz0123456789_")] == '\0';
}

/* A text that is read is kept by the plan. */
static void move_text(struct node node, const char **text, enum text_kind kind, struct plan *plan)
{
	char copy[HELP_SIZE] = "";

	if (!node.document->reading)
		TEXT_COPY(copy, *text);
	if (kind == LABEL)
		node_label(node, copy, NAME_SIZE);
	else
		node_text(node, copy, kind == SENTENCE ? HELP_SIZE : NAME_SIZE);
	if (kind == IDENTIFIER && !is_identifier(copy))
		node_refuse(node, "is '%s', and not a word in lower case", copy);
	if (strchr(copy, '\\'))
		node_refuse(node, "has a backslash");
	if (!node.document->reading)
		return;
	*text = plan_keep_text(plan, copy);
	if (!*text) {
		*text = "";
		node_refuse(node, "does not fit in memory");
	}
}

static void move_optional_text(struct node node, const char **text, enum text_kind kind, struct plan *plan)
{
	if (node_has(node, *text != NULL))
		move_text(node, text, kind, plan);
}

static void move_flag(struct node node, bool *flag)
{
	if (node_has(node, *flag))
		node_bool(node, flag);
}

struct names header_scope_names(const struct plan *plan, const char *keys[SCOPE_LIMIT])
{
	FOR_EACH_SCOPE(scope, plan)
		keys[scope] = plan->scopes[scope].key;
	return (struct names){ .words = keys, .count = plan->n_scopes };
}

static void move_scope_type(struct node object, struct scope_type *type, struct plan *plan)
{
	move_text(node_at(object, "label"), &type->label, IDENTIFIER, plan);
	move_text(node_at(object, "list"), &type->list, IDENTIFIER, plan);
	move_text(node_at(object, "title"), &type->title, LABEL, plan);
	move_text(node_at(object, "noun"), &type->noun, LABEL, plan);
	move_text(node_at(object, "plural"), &type->plural, LABEL, plan);
	move_flag(node_at(object, "is_memory"), &type->is_memory);
	move_flag(node_at(object, "never_rests"), &type->never_rests);
}

static bool label_is_taken(const struct plan *plan, const char *label)
{
	FOR_EACH_SCOPE(scope, plan)
		if (strcmp(plan->scopes[scope].label, label) == 0)
			return true;
	return false;
}

/* SCOPE_NONE if it is refused. */
static enum scope read_scope(struct node object, struct plan *plan)
{
	struct scope_type type = { .kind = PARTS_OF_A_SOCKET, .parent = SCOPE_SOCKET };

	move_text(node_at(object, "key"), &type.key, IDENTIFIER, plan);
	FOR_EACH_SCOPE(scope, plan)
		if (plan_is_of_parts(plan, scope) && strcmp(plan->scopes[scope].key, type.key) == 0)
			return scope;
	move_scope_type(object, &type, plan);
	if (plan->n_scopes == SCOPE_LIMIT || label_is_taken(plan, type.label))
		node_refuse(object, "has more than %d scopes, or two with one label", SCOPE_LIMIT);
	if (object.document->failed)
		return SCOPE_NONE;
	plan->scopes[plan->n_scopes] = type;
	return plan->n_scopes++;
}

static void move_part(struct node object, struct part_id *part, int sockets)
{
	node_int(node_at(object, "socket"), &part->socket, 0, sockets - 1);
	node_int(node_at(object, "number"), &part->number, 0, ID_LIMIT * ID_LIMIT);
}

static int most_parts(int sockets)
{
	return SOCKET_PART_LIMIT / sockets < PART_LIMIT ? SOCKET_PART_LIMIT / sockets : PART_LIMIT;
}

static void write_scope(struct node object, struct plan *plan, enum scope scope)
{
	int sockets = plan_count(plan, SCOPE_SOCKET);
	int count = plan_count(plan, scope);
	struct node list;

	move_text(node_at(object, "key"), &plan->scopes[scope].key, IDENTIFIER, plan);
	move_scope_type(object, &plan->scopes[scope], plan);
	list = node_list(node_at(object, "places"), &count, 0, most_parts(sockets));
	for (int i = 0; i < count; i++) {
		const struct place *place = plan_place(plan, scope, i);
		struct part_id part = { .socket = place->socket, .number = place->number };

		move_part(node_object(node_item(list, i)), &part, sockets);
	}
}

static void write_parts(struct node node, struct plan *plan)
{
	enum scope scopes[SCOPE_LIMIT] = { 0 };
	struct node list;
	int count = 0;

	FOR_EACH_SCOPE(scope, plan)
		if (plan_is_of_parts(plan, scope))
			scopes[count++] = scope;
	list = node_list(node, &count, 0, SCOPE_LIMIT);
	for (int i = 0; i < count; i++)
		write_scope(node_object(node_item(list, i)), plan, scopes[i]);
}

struct part_list {
	int count;
	struct part_id *parts;
	unsigned scopes; /* that have been read */
};

static void read_places(struct node node, struct part_list *all, enum scope scope, int sockets)
{
	int count = 0;
	struct node list = node_list(node, &count, 0, most_parts(sockets));

	if (all->scopes & SCOPE_BIT(scope))
		node_refuse(node, "are given twice for one scope");
	all->scopes |= SCOPE_BIT(scope);
	for (int i = 0; i < count; i++) {
		struct part_id *part = ARRAY_APPEND(all->parts, all->count);

		if (!part) {
			node_refuse(node, "do not fit in memory");
			return;
		}
		part->scope = scope;
		move_part(node_object(node_item(list, i)), part, sockets);
		if (i > 0 && part_id_compare(part - 1, part) >= 0)
			node_refuse(node, "are not sorted by socket and number");
	}
}

static void read_parts(struct node node, struct plan *plan, const struct machine *machine)
{
	struct part_list all = { 0 };
	int count = 0;
	struct node list = node_list(node, &count, 0, SCOPE_LIMIT);

	for (int i = 0; i < count; i++) {
		struct node object = node_object(node_item(list, i));
		enum scope scope = read_scope(object, plan);

		if (scope == SCOPE_NONE)
			break;
		read_places(node_at(object, "places"), &all, scope, machine->count[SCOPE_SOCKET]);
	}
	if (all.count)
		qsort(all.parts, (size_t)all.count, sizeof *all.parts, part_id_compare);
	if (!node.document->failed &&
	    !places_build(&plan->places, machine, plan->scopes, all.parts, all.count))
		node_refuse(node, "do not fit in memory");
	free(all.parts);
}

void header_parts(struct node node, struct header *header)
{
	if (node.document->reading)
		read_parts(node, header->plan, header->machine);
	else
		write_parts(node, header->plan);
}

static void move_unit_and_scopes(struct node object, struct metric *metric, const struct plan *plan)
{
	const char *units[UNIT_COUNT], *scopes[SCOPE_LIMIT];

	for (enum unit unit = 0; unit < UNIT_COUNT; unit++)
		units[unit] = unit_types[unit].key;
	metric->unit = node_choice(node_at(object, "unit"), metric->unit, NAMES(units), -1);
	metric->scopes =
		node_set(node_at(object, "scopes"), metric->scopes, header_scope_names(plan, scopes));
}

static void move_definition(struct node object, struct metric *metric, struct plan *plan)
{
	static const char *const combinations[] = {
		[COMBINE_RATIO] = "ratio",
		[COMBINE_RATE] = "rate",
		[COMBINE_HIGHEST] = "highest",
		[COMBINE_LOWEST] = "lowest",
	};

	move_text(node_at(object, "heading"), &metric->heading, LABEL, plan);
	move_text(node_at(object, "help"), &metric->help, SENTENCE, plan);
	move_unit_and_scopes(object, metric, plan);
	metric->combine = node_choice(node_at(object, "combine"), metric->combine, NAMES(combinations), -1);
	if (node_has(node_at(object, "decimals"), metric->decimals))
		node_int(node_at(object, "decimals"), &metric->decimals, 0, MOST_DECIMALS);
	move_optional_text(node_at(object, "series"), &metric->series, IDENTIFIER, plan);
	move_optional_text(node_at(object, "series_help"), &metric->series_help, SENTENCE, plan);
	move_optional_text(node_at(object, "numerator"), &metric->nouns[SIDE_NUMERATOR], IDENTIFIER, plan);
	move_optional_text(node_at(object, "denominator"), &metric->nouns[SIDE_DENOMINATOR], IDENTIFIER,
			   plan);
	move_flag(node_at(object, "of_cycles"), &metric->of_cycles);
	move_flag(node_at(object, "from_sensor"), &metric->from_sensor);
	move_flag(node_at(object, "needs_l3"), &metric->needs_l3);
	move_flag(node_at(object, "never_zero"), &metric->never_zero);
	move_flag(node_at(object, "never_stops"), &metric->never_stops);
}

static void write_metric(struct node object, struct plan *plan, enum metric_id id)
{
	struct metric metric = *plan_metric(plan, id);
	char name[EVENT_NAME_SIZE];

	TEXT_COPY(name, metric.key);
	NODE_TEXT(node_at(object, metric.is_event ? "event" : "key"), name);
	if (metric.is_event)
		move_unit_and_scopes(object, &metric, plan);
	else if (plan->want[id] || plan_has(plan, id) || (int)id >= n_built_in_metrics)
		move_definition(node_object(node_at(object, "definition")), &metric, plan);
}

static enum metric_id read_event(struct node object, struct plan *plan)
{
	struct metric event = { 0 };
	char name[EVENT_NAME_SIZE] = "";
	int n_events = 0;

	FOR_EACH_METRIC(id, plan)
		n_events += plan_metric(plan, id)->is_event;
	move_unit_and_scopes(object, &event, plan);
	NODE_TEXT(node_at(object, "event"), name);
	if (!name[0] || n_events == NAMED_LIMIT || plan->n_metrics == METRIC_LIMIT)
		node_refuse(object, "has an event without a name, or more than %d events", NAMED_LIMIT);
	else if (!plan_add_event(plan, name, event.unit, event.scopes))
		node_refuse(object, "does not fit in memory");
	return object.document->failed ? METRIC_NONE : plan->n_metrics - 1;
}

/* METRIC_NONE for one that this release lacks and the file does not define. */
static enum metric_id read_metric(struct node object, struct plan *plan)
{
	struct metric metric = { 0 };
	char key[EVENT_NAME_SIZE] = "";

	NODE_TEXT(node_at(object, "key"), key);
	FOR_EACH_METRIC(id, plan)
		if (!plan_metric(plan, id)->is_event && strcmp(plan_metric(plan, id)->key, key) == 0)
			return id;
	if (!node_has(node_at(object, "definition"), false))
		return METRIC_NONE;
	move_text(node_at(object, "key"), &metric.key, IDENTIFIER, plan);
	move_definition(node_object(node_at(object, "definition")), &metric, plan);
	if (plan->n_metrics == METRIC_LIMIT)
		node_refuse(object, "has more than %d metrics", METRIC_LIMIT);
	if (object.document->failed)
		return METRIC_NONE;
	plan->metrics[plan->n_metrics] = metric;
	return plan->n_metrics++;
}

enum metric_id header_metric(struct node object, struct plan *plan, enum metric_id id)
{
	if (!object.document->reading) {
		write_metric(object, plan, id);
		return id;
	}
	return node_has(node_at(object, "event"), false) ? read_event(object, plan) :
							   read_metric(object, plan);
}
