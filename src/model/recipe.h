/*
 * A recipe gives one metric on one PMU, as two expressions over the events of one group. Totals add the
 * numerators and the denominators, and only then divide.
 *
 * A name in an expression is the id of an event or of a definition in the PMU's table, so one recipe serves
 * every processor that has such events. These names are always known:
 *
 *   seconds            the length of the interval
 *   width              the core's issue slots a cycle
 *   nominal_hz         the nominal clock rate; nominal_cycles is that times the seconds
 *   peak_bytes         what a 64-bit channel could have carried in the interval
 *   timed_miss_cycles  the measured latency of an L3 miss, or 0
 */
#ifndef PCMTOP_MODEL_RECIPE_H
#define PCMTOP_MODEL_RECIPE_H

#include <stddef.h>
#include <stdint.h>

#include "model/metric.h"

#define EVENT_LISTS 6
#define RECIPE_LISTS 10

/* Counters, as bits. The general ones are the low 32. */
#define GENERAL_COUNTERS 0xffffffffULL
#define LOW_FOUR_COUNTERS 0xfULL
#define FIXED_COUNTER(n) (1ULL << (32 + (n)))

enum event_kind {
	EVENT_RAW,
	EVENT_ALIAS, /* the kernel's encoding, under `name`; unavailable if sysfs lacks it */
	EVENT_SCALED_ALIAS, /* the same, and recipes see the bytes or joules that its scale gives */
};

struct event {
	const char *id; /* in recipes */
	const char *formula; /* unless NULL, this is no event, but a definition of the id */
	const char *name; /* the vendor's */
	uint64_t config, config1;
	uint64_t counters; /* those it may use; 0 means any general one */
	enum event_kind kind;
	bool in_ticks; /* it counts at the reference clock; recipes see seconds */
	bool rare; /* a few milliseconds of work need not cause it */
	const char *leader; /* the id of the event that must lead its group */
	const char *msr_twin; /* the msr PMU's alias for the same count, which takes no counter */
};

enum recipe_flag {
	RECIPE_ESTIMATE = 1 << 0,
	RECIPE_CORE_ONLY = 1 << 2, /* only the sum over SMT siblings means anything */
	RECIPE_IF_USED = 1 << 3, /* a box that has never counted stays out of the totals */
	RECIPE_UNCORE_CLOCKS = 1 << 4, /* the numerator is in uncore clocks, to be turned into ns */
	/* Conditions on the machine: */
	RECIPE_WITH_SMT = 1 << 5,
	RECIPE_WITHOUT_SMT = 1 << 6,
	RECIPE_WITH_L3 = 1 << 7,
	RECIPE_WITHOUT_L3 = 1 << 8,
	/* Traits: */
	RECIPE_FROM_STALLS =
		1 << 9, /* an estimate that rests on counted stalls, so it is fit for a headline */
	RECIPE_BOTH_LOSSES = 1 << 10, /* l3_loss includes l2_loss, which is then missing */
	RECIPE_CORE_CLOCKS = 1 << 11, /* the numerator is in core clocks, to be turned into ns */
	RECIPE_RESET_BY_OPEN = 1 << 12, /* the driver clears the counters whenever anyone opens one */
	/* Conditions that a plan does not keep: */
	RECIPE_ON_METAL = 1 << 13,
	RECIPE_IN_GUEST = 1 << 14,
	RECIPE_ONE_NODE = 1 << 15, /* each socket is one NUMA node */
	RECIPE_MACHINE_ONLY = 1 << 16, /* it stands for the whole machine, so no process or cgroup has it */
};

#define RECIPE_PASSING_CONDITIONS (RECIPE_ON_METAL | RECIPE_IN_GUEST | RECIPE_ONE_NODE | RECIPE_MACHINE_ONLY)

/* Of several for one metric, the first that the machine can count is taken. */
struct recipe {
	const char *metric; /* its key */
	const char *numerator;
	const char *denominator; /* NULL for a rate or a temperature */
	unsigned flags;
	const char *caveat;
};

/* clang-format off */
#define END_OF_EVENTS { .id = NULL }
#define END_OF_RECIPES { .metric = NULL }

#define RAW(role, vendor_name, code) { .id = (role), .name = (vendor_name), .config = (code) }
#define RAW_ON(role, vendor_name, code, allowed) { .id = (role), .name = (vendor_name), .config = (code), .counters = (allowed) }
#define RARE(role, vendor_name, code, allowed) \
	{ .id = (role), .name = (vendor_name), .config = (code), .counters = (allowed), .rare = true }
#define ALIAS(role, alias) { .id = (role), .name = (alias), .kind = EVENT_ALIAS }
#define SCALED_ALIAS(role, alias) { .id = (role), .name = (alias), .kind = EVENT_SCALED_ALIAS }
#define TICKS_ALIAS(role, alias) { .id = (role), .name = (alias), .kind = EVENT_ALIAS, .in_ticks = true }
#define DEFINE(role, text) { .id = (role), .formula = (text) }
/* clang-format on */

/* The list may be NULL. */
#define FOR_EACH_RECIPE(item, list) \
	for (const struct recipe *(item) = (list); (item) && (item)->metric; (item)++)

/* In the first of the lists that has the id, so a newer processor's list comes before an older one's. NULL if
 * none has. */
const struct event *event_find(const struct event *const lists[EVENT_LISTS], const char *id);

/* METRIC_NONE if there is no such key. */
enum metric_id recipe_metric(const struct recipe *recipe);

/* Each event that the recipes use, as often as they use it. */
typedef void event_visitor(void *context, const struct event *event);
void recipes_each_event(const struct recipe *const recipes[RECIPE_LISTS],
			const struct event *const lists[EVENT_LISTS], event_visitor *visit, void *context);

#endif
