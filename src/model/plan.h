/*
 * A plan says which groups of counters are read, and how their differences become metrics.
 * It is plain data that refers to no table, so a recording can carry it to a later release.
 */
#ifndef PCMTOP_MODEL_PLAN_H
#define PCMTOP_MODEL_PLAN_H

#include "base/array.h"
#include "model/formula.h"
#include "model/place.h"
#include "model/reason.h"
#include "model/recipe.h"
#include "model/request.h"

enum source {
	SOURCE_COUNTERS,
	SOURCE_SCHEDULER, /* busy and total ticks from /proc/stat */
	SOURCE_SENSOR, /* a temperature and its limit */
	SOURCE_POWERCAP, /* microjoules from sysfs, which the sampler turns into a count that does not wrap */
	SOURCE_COUNT
};

/* What those who never read a source need to know of its numbers. */
struct source_type {
	const char *key; /* in recordings */
	bool is_perf; /* its events have codes, and are opened with perf_event_open */
	bool is_reading; /* no count, but thousandths of a unit: formulas take the later snapshot's values */
	bool in_ticks; /* it counts the scheduler's ticks, which are too coarse for a short interval */
};

extern const struct source_type source_types[SOURCE_COUNT];

/* What all the groups with the same events have in common. */
struct shape {
	enum source source;
	char pmu[PMU_NAME_SIZE]; /* the family */
	enum scope scope; /* of its groups' places */
	int kind; /* the core type whose PMU it is on, or -1 */
	bool per_cpu; /* it counts one CPU or task alone, and so follows the target */
	bool fits; /* it runs beside the earlier shapes of its PMU without multiplexing */
	bool stranded; /* at the start, another program held counters that it needs */
	bool saturates; /* its counters must be reopened before they reach 2^48 */
	int unproven; /* a bit for each slot whose event may be hidden: the trial has not seen it count */
	int witness; /* the slot of cycles or else instructions, which show that the CPU has worked; or -1 */
	int n_events;
	struct counted_event events[GROUP_EVENT_LIMIT];
	int first_formula, n_formulas;
};

/* One read. For a process, the groups of each thread are adjacent. */
struct group {
	int shape;
	int place; /* an index in the shape's scope */
	int offset; /* of its words in a snapshot */
	/* The rest says where to open it: */
	int cpu; /* an index; -1 when it follows a thread */
	int thread;
	int box; /* an index in the machine's PMUs; for a sensor, its chip's address; or a powercap zone */
	uint32_t type;
};

struct kept_text;

struct plan {
	struct target target;
	bool user_only; /* the kernel's work is not counted, for want of privilege */
	bool host_only; /* the work of KVM guests is not counted */
	bool chosen; /* as in the request */
	bool times_misses; /* as in the platform */
	int issue_width; /* of the widest core; 0 if unknown */
	char link_name[8]; /* QPI, UPI */

	/* Why the main counters are missing, and the smallest fix; code 0 if they are there. */
	struct pcmtop_error notice;
	bool denied; /* they exist, but we may not use them */

	/* The built-in tables, and then the rows that users or a recording have added. */
	int n_scopes, n_metrics;
	struct scope_type scopes[SCOPE_LIMIT];
	struct metric metrics[METRIC_LIMIT];
	struct kept_text *texts; /* of the added rows */
	uint8_t want[METRIC_LIMIT]; /* enum want */
	uint8_t absent[METRIC_LIMIT]; /* enum reason; REASON_NONE for a planned metric */

	struct places places;
	bool *measured; /* for each CPU */
	int n_shapes, n_formulas, n_groups;
	struct shape *shapes;
	struct formula *formulas;
	struct group *groups;
	int n_words; /* in a snapshot */
};

#define FOR_EACH_METRIC(id, plan) \
	for (enum metric_id id = METRIC_FIRST; (int)(id) < (plan)->n_metrics; (id)++)
#define FOR_EACH_SCOPE(scope, plan) \
	for (enum scope scope = SCOPE_SYSTEM; (int)(scope) < (plan)->n_scopes; (scope)++)
#define FOR_EACH_PLACE(place, plan, scope) \
	FOR_EACH_IN(place, plan_place(plan, scope, 0), plan_count(plan, scope))
#define FOR_EACH_FORMULA(formula, plan, shape) \
	FOR_EACH_IN(formula, plan_formulas(plan, shape), (shape)->n_formulas)

/* An empty plan: no CPU measured, no metric asked for. Its arrays are malloc'ed, and plan_free frees them. */
struct plan *plan_new(const struct machine *machine);
void plan_free(struct plan *plan);

/* A copy that lasts as long as the plan, for a row that is being added. NULL without memory. */
const char *plan_keep_text(struct plan *plan, const char *text);

/* Appends the row of a user's event. False without memory. */
bool plan_add_event(struct plan *plan, const char *name, enum unit unit, unsigned scopes);

/* For a plan that is complete: sets each group's offset, and n_words. */
void plan_finish(struct plan *plan);

static inline const struct metric *plan_metric(const struct plan *plan, enum metric_id id)
{
	return &plan->metrics[id];
}

static inline const struct formula *plan_formulas(const struct plan *plan, const struct shape *shape)
{
	return shape->n_formulas ? &plan->formulas[shape->first_formula] : NULL;
}

static inline int plan_count(const struct plan *plan, enum scope scope)
{
	return plan->places.counts[scope];
}

static inline const struct place *plan_place(const struct plan *plan, enum scope scope, int index)
{
	return places_at(&plan->places, scope, index);
}

static inline const struct place *plan_system(const struct plan *plan)
{
	return plan->places.all;
}

static inline bool plan_is_of_parts(const struct plan *plan, enum scope scope)
{
	return plan->scopes[scope].kind == PARTS_OF_A_SOCKET;
}

static inline bool plan_has(const struct plan *plan, enum metric_id id)
{
	return plan->absent[id] == REASON_NONE;
}

/*
 * A task's or a cgroup's times advance only while it runs. Those of a group that leaves guests out may stand
 * still while a guest has the PMU.
 */
static inline bool plan_is_always_enabled(const struct plan *plan, const struct shape *shape)
{
	if (plan->host_only && shape->kind >= 0)
		return false;
	return !shape->per_cpu || plan->target.kind == TARGET_MACHINE;
}

/* A CPU that was offline at the start had no known core or type, so it may lack sensors, sleep states or
 * counters. */
static inline bool plan_lacks_cpu(const struct plan *plan, const struct machine *machine, int cpu)
{
	return plan->measured[cpu] && !machine->cpus[cpu].online;
}

/* How many places of a scope lie in a socket; or in the system, which has them all. */
int plan_count_in(const struct plan *plan, enum scope scope, const struct place *whole);

/* The first shape from `from` on that gives the metric, and its formula there; NULL if none does. */
const struct shape *plan_find(const struct plan *plan, enum metric_id id, const struct shape *from,
			      const struct formula **formula);

/* False for what stays machine-wide whatever the target: bandwidth, power, temperature. */
bool plan_follows_target(const struct plan *plan, enum metric_id id);

#endif
