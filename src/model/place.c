/* Lists a machine's places, and gives each its name and labels. */
#include "model/place.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "base/array.h"

int part_id_compare(const void *left, const void *right)
{
	const struct part_id *a = left, *b = right;

	if (a->scope != b->scope)
		return (int)a->scope - (int)b->scope;
	if (a->socket != b->socket)
		return a->socket - b->socket;
	return a->number - b->number;
}

void place_add_label(struct place *place, struct label label)
{
	place->labels[place->n_labels++] = label;
}

/* The index in `scope` that all the CPUs of a place share, or -1. */
static int shared_index(const struct place *place, const struct machine *machine, enum scope scope)
{
	int index;

	if (!place->n_cpus)
		return -1;
	index = machine->cpus[place->cpus[0]].in[scope];
	FOR_EACH_IN(cpu, place->cpus, place->n_cpus)
		if (machine->cpus[*cpu].in[scope] != index)
			return -1;
	return index;
}

struct label place_label_in(const struct place *place, const struct machine *machine, enum scope scope)
{
	struct label label = { .key = scope_types[scope].label, .scope = scope };
	int index = shared_index(place, machine, scope);

	if (scope == SCOPE_KIND) {
		label.kind = LABEL_TEXT;
		label.text = index < 0 ? "" : machine->kinds[index].label;
	} else {
		label.number = machine_number(machine, scope, index);
	}
	return label;
}

static void label_set(struct place *place, const struct machine *machine)
{
	const enum scope *scopes = scope_types[place->scope].labels;

	for (int i = 0; i < SCOPE_LABEL_LIMIT; i++) {
		if (scopes[i] == SCOPE_SYSTEM)
			break;
		/* Where all cores are alike, their type says nothing. */
		if (scopes[i] == SCOPE_KIND &&
		    (machine->count[SCOPE_KIND] < 2 || shared_index(place, machine, SCOPE_KIND) < 0))
			continue;
		place_add_label(place, place_label_in(place, machine, scopes[i]));
	}
}

static void name_core_type(char *name, const char *label)
{
	const char *plural = strstr(label, "-core") ? "s" : "";

	snprintf(name, PLACE_NAME_SIZE, "%s%s", *label ? label : scope_types[SCOPE_KIND].title, plural);
}

/* P for a P-core; a, b and so on for Arm's types. 0 where there is no need for one. */
static char core_type_letter(const struct machine *machine, int cpu)
{
	int kind = machine->cpus[cpu].in[SCOPE_KIND];

	if (machine->count[SCOPE_KIND] < 2 || kind < 0)
		return 0;
	if (strstr(machine->kinds[kind].label, "-core"))
		return machine->kinds[kind].label[0];
	return (char)('a' + kind);
}

static void name_place(char *name, const struct place *place, const struct machine *machine,
		       const struct scope_type *type)
{
	char socket[16] = "", letter[] = { 0, 0, 0 };
	int digits = 0;

	if (place->scope == SCOPE_SYSTEM) {
		snprintf(name, PLACE_NAME_SIZE, "%s", type->title);
		return;
	}
	if (place->scope == SCOPE_KIND) {
		name_core_type(name, machine->kinds[place->index].label);
		return;
	}
	if (type->parent == SCOPE_SOCKET && place->socket >= 0 && machine->count[SCOPE_SOCKET] > 1)
		snprintf(socket, sizeof socket, " s%d", place->socket);
	if (place->scope == SCOPE_CPU) {
		digits = snprintf(NULL, 0, "%d", machine->ids[SCOPE_CPU][machine->count[SCOPE_CPU] - 1]);
		letter[1] = core_type_letter(machine, place->index);
		letter[0] = letter[1] ? ' ' : '\0';
	}
	snprintf(name, PLACE_NAME_SIZE, "%.16s %*d%s%s", type->title, digits, place->number, socket, letter);
}

static struct place *append(struct places *places, enum scope scope, const struct scope_type *type)
{
	struct place *place = &places->all[places->count];

	if (!places->counts[scope])
		places->first[scope] = places->count;
	*place = (struct place){
		.scope = scope,
		.index = places->counts[scope],
		.row = NO_ROW,
		.name = places->names[places->count],
	};
	if (!type->summed_on_demand)
		place->row = places->n_rows++;
	places->counts[scope]++;
	places->count++;
	return place;
}

/* `list` has room for every CPU, and is shared out among the scope's places. */
static void list_cpus(struct place *sets, const struct machine *machine, enum scope scope, int *list)
{
	for (int cpu = 0; cpu < machine->count[SCOPE_CPU]; cpu++)
		if (machine->cpus[cpu].in[scope] >= 0)
			sets[machine->cpus[cpu].in[scope]].n_cpus++;
	FOR_EACH_IN(set, sets, machine->count[scope]) {
		set->cpus = list;
		list += set->n_cpus;
		set->n_cpus = 0;
	}
	for (int cpu = 0; cpu < machine->count[SCOPE_CPU]; cpu++) {
		int index = machine->cpus[cpu].in[scope];

		if (index >= 0)
			sets[index].cpus[sets[index].n_cpus++] = cpu;
	}
}

static void add_sets(struct places *places, const struct machine *machine, enum scope scope)
{
	struct place *sets = places->all + places->count;

	for (int index = 0; index < machine->count[scope]; index++)
		append(places, scope, &scope_types[scope])->number = machine_number(machine, scope, index);
	list_cpus(sets, machine, scope,
		  places->cpu_lists + (size_t)scope * (size_t)machine->count[SCOPE_CPU]);
	FOR_EACH_IN(set, sets, machine->count[scope]) {
		set->socket = shared_index(set, machine, SCOPE_SOCKET);
		label_set(set, machine);
	}
}

static void add_part(struct places *places, const struct part_id *part, const struct scope_type *type)
{
	struct place *place = append(places, part->scope, type);

	place->number = part->number;
	place->socket = part->socket;
	place_add_label(place,
			(struct label){ .key = type->label, .scope = part->scope, .number = part->number });
	place_add_label(place, (struct label){ .key = scope_types[SCOPE_SOCKET].label,
					       .scope = SCOPE_SOCKET,
					       .number = part->socket });
}

static const struct place *parent_of(const struct places *places, const struct place *place,
				     const struct scope_type *type)
{
	if (place->scope == SCOPE_SYSTEM)
		return NULL;
	if (type->parent == SCOPE_SOCKET && place->socket >= 0)
		return places_at(places, SCOPE_SOCKET, place->socket);
	return places_at(places, SCOPE_SYSTEM, 0);
}

bool places_build(struct places *places, const struct machine *machine, const struct scope_type *scopes,
		  const struct part_id *parts, int n_parts)
{
	size_t count = (size_t)n_parts;

	for (enum scope scope = SCOPE_SYSTEM; scope < CPU_SCOPES; scope++)
		count += (size_t)machine->count[scope];
	*places = (struct places){
		.all = calloc(count, sizeof *places->all),
		.names = calloc(count, sizeof *places->names),
		.cpu_lists = calloc((size_t)machine->count[SCOPE_CPU] * CPU_SCOPES, sizeof(int)),
	};
	if (!places->all || !places->names || !places->cpu_lists)
		return false;
	for (enum scope scope = SCOPE_SYSTEM; scope < CPU_SCOPES; scope++)
		add_sets(places, machine, scope);
	FOR_EACH_IN(part, parts, n_parts)
		add_part(places, part, &scopes[part->scope]);
	for (int i = 0; i < places->count; i++) {
		struct place *place = &places->all[i];

		place->parent = parent_of(places, place, &scopes[place->scope]);
		name_place(places->names[i], place, machine, &scopes[place->scope]);
	}
	return true;
}

void places_free(struct places *places)
{
	free(places->all);
	free(places->names);
	free(places->cpu_lists);
}
