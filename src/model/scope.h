/* The kinds of place that a figure can describe. A new one is a name here and a row in scope.c. */
#ifndef PCMTOP_MODEL_SCOPE_H
#define PCMTOP_MODEL_SCOPE_H

#include <stdbool.h>

#define SCOPE_LIMIT 32 /* so that a set of them is one word */
#define SCOPE_LABEL_LIMIT 4

enum scope {
	/* Sets of CPUs, which the machine's arrays are indexed by */
	SCOPE_SYSTEM,
	SCOPE_SOCKET,
	SCOPE_NODE,
	SCOPE_L3,
	SCOPE_KIND, /* a core type */
	SCOPE_CORE,
	SCOPE_CPU,
	/* Tasks */
	SCOPE_THREAD,
	SCOPE_PROCESS,
	SCOPE_CGROUP,
	/* Parts of a socket */
	SCOPE_CHANNEL,
	SCOPE_LINK,

	SCOPE_NONE = SCOPE_LIMIT,
};

#define CPU_SCOPES (SCOPE_CPU + 1)
#define SCOPE_BIT(scope) (1U << (scope))

enum scope_kind {
	PARTS_OF_A_SOCKET, /* each has counters of its own, and a number within its socket */
	SETS_OF_CPUS,
	TASKS, /* they come and go, so each sample has its own */
};

struct scope_type {
	const char *key; /* in recordings */
	const char *label; /* the key of its label in JSON and Prometheus, and its name for -by */
	const char *list; /* the key of its list in JSON */
	const char *title; /* how the name of a place starts */
	const char *noun, *plural; /* in a sentence */
	enum scope_kind kind;
	enum scope parent; /* SCOPE_SOCKET if each place lies in one socket, and otherwise SCOPE_SYSTEM */
	/* For sets of CPUs: the scopes whose labels identify a place, in JSON's order. */
	enum scope labels[SCOPE_LABEL_LIMIT];
	bool numbered_by_id; /* users know a place by the kernel's id, not by its index */
	bool summed_on_demand; /* nothing is counted there: its figures are the sums of its CPUs' */
	bool is_memory; /* these carry the DRAM traffic, so -memory lists them */
	bool never_rests; /* one that has carried traffic and then has none has stopped counting */
};

extern const struct scope_type scope_types[];
extern const int n_scope_types;

#endif
