/* A place is whatever a row of figures describes: the system, a socket, a CPU, a channel, a process. */
#ifndef PCMTOP_MODEL_PLACE_H
#define PCMTOP_MODEL_PLACE_H

#include "model/machine.h"

#define PLACE_LABEL_LIMIT 8
#define PLACE_NAME_SIZE 48
#define NO_ROW (-1)

enum label_kind {
	LABEL_NUMBER, /* unknown if it is negative */
	LABEL_TEXT, /* printable; unknown if it is empty */
	LABEL_TRUE,
};

/* Part of a place's identity, such as socket=0. It is the same in JSON and in Prometheus. */
struct label {
	const char *key;
	enum label_kind kind;
	enum scope scope; /* that it names a place of; SCOPE_NONE if it says something else */
	int number;
	const char *text;
};

struct place {
	enum scope scope;
	int index; /* within the scope, from 0 */
	int number; /* that users know it by */
	int socket; /* the index of the one that it lies in; -1 if it spans several, or nobody knows */
	const struct place
		*parent; /* the socket or the system, whose totals it adds to; NULL for the system */
	int row; /* of its tallies in a sheet; NO_ROW if they are summed on demand */
	const char *name; /* "Socket 1", "CPU 37 s1", "P-cores" or "Ch 3 s0" */
	int n_labels;
	struct label labels[PLACE_LABEL_LIMIT];
	int n_cpus;
	int *cpus; /* the indexes of those in a set of CPUs */
};

/* A channel, a link or another part of a socket, as the planner or a recording knows it. */
struct part_id {
	enum scope scope;
	int socket, number;
};

/* All the places of a machine, in one array, scope after scope. */
struct places {
	int count, n_rows;
	struct place *all;
	int first[SCOPE_LIMIT], counts[SCOPE_LIMIT];
	char (*names)[PLACE_NAME_SIZE];
	int *cpu_lists;
};

/* The order in which places_build wants parts: by scope, socket and number. */
int part_id_compare(const void *left, const void *right);

/* The machine and the scopes must outlive the places. False without memory; free them either way. */
bool places_build(struct places *places, const struct machine *machine, const struct scope_type *scopes,
		  const struct part_id *parts, int n_parts);
void places_free(struct places *places);

static inline const struct place *places_at(const struct places *places, enum scope scope, int index)
{
	return &places->all[places->first[scope] + index];
}

/* The label of the socket, node or other set that the CPUs of a place lie in. */
struct label place_label_in(const struct place *place, const struct machine *machine, enum scope scope);

void place_add_label(struct place *place, struct label label);

#endif
