/* Which metrics and places the user has asked to see. It is made once, and serves every output. */
#ifndef PCMTOP_PRESENT_SELECTION_H
#define PCMTOP_PRESENT_SELECTION_H

#include "model/sheet.h"

/* The options that say what to show, as they were given. */
struct choices {
	bool memory, tasks, all;
	bool idle_parts; /* pcm-memory's -all: its CSV has cells for channels without traffic too */
	bool hide_cpus, hide_sockets, hide_system; /* with -memory, hide_cpus hides its rows too */
	bool has_shown_cpus;
	struct idlist shown_cpus;
	enum metric_id show[METRIC_LIMIT]; /* in the user's order, ending in METRIC_NONE */
	const char *by; /* the name of a scope, or NULL */
};

struct selection {
	const struct choices *choices;
	const struct sheet *sheet; /* the run's, which says what each place can have */
	const struct machine *machine;
	const struct plan *plan;
	struct metric_set named; /* by -show; these keep their columns even if they cannot be measured */
	bool chosen; /* by -all or -show, now or when recording */
	bool narrow; /* by -show */
	enum scope grouping; /* of the rows below the totals: CPUs, unless -by says otherwise */
};

/* In order; the user's events come last. Some may be absent from the plan. */
struct metric_list {
	int count;
	enum metric_id ids[METRIC_LIMIT];
	struct metric_set set;
};

/* The columns for -memory, ending in METRIC_NONE. */
extern const enum metric_id selection_memory[];

/* The choices and the sheet must outlive it. It fails if -by names nothing that the sheet has. */
int selection_make(struct selection *selection, const struct choices *choices, const struct sheet *sheet,
		   struct pcmtop_error *error);

/* `defaults` is an output's list for when the user chose nothing; NULL then means all that was counted. */
void selection_columns(const struct selection *selection, const enum metric_id *defaults,
		       struct metric_list *columns);

/* Applies -nc, -ns, -nsys, -yc and -cpus. */
bool selection_shows(const struct selection *selection, const struct place *place);

/* Whether any CPU of the place is shown. */
bool selection_shows_a_cpu_of(const struct selection *selection, const struct place *place);

/* Whether -by has asked for this scope. */
bool selection_groups_by(const struct selection *selection, enum scope scope);

/* Unless -by asks for cores, they have rows only for the metrics that their CPUs cannot have. */
bool selection_has_column_at(const struct selection *selection, enum scope scope, enum metric_id id);

#endif
