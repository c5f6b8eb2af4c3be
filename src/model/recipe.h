/*
 * A recipe gives one metric on one PMU. Its events share a group, and their differences make five sums:
 *
 *   numerator = TOP x (TIMES / OVER) + PLUS        denominator = BOTTOM
 *
 * Most recipes have only TOP and BOTTOM; rates have only TOP.
 */
#ifndef PCMTOP_MODEL_RECIPE_H
#define PCMTOP_MODEL_RECIPE_H

#include <stddef.h>
#include <stdint.h>

#include "model/metric.h"

#define RECIPE_TERMS 10

/* Counters, as bits. The general ones are the low 32. */
#define GENERAL_COUNTERS 0xffffffffULL
#define LOW_FOUR_COUNTERS 0xfULL
#define FIXED_COUNTER(n) (1ULL << (32 + (n)))

enum event_kind {
	EVENT_RAW,
	EVENT_ALIAS, /* the kernel's encoding, under `name`; unavailable if sysfs lacks it */
	EVENT_SCALED_ALIAS, /* the same, and recipes see the bytes or joules that its scale gives */
	/* No counter, but a quantity that grows with the time counted: */
	EVENT_SECONDS,
	EVENT_NOMINAL_CYCLES,
	EVENT_PEAK_BYTES, /* what one 64-bit channel could have carried */
};

struct event {
	const char *name; /* the vendor's */
	uint64_t config, config1;
	uint64_t counters; /* those it may use; 0 means any general one */
	enum event_kind kind;
	bool in_ticks; /* it counts at the reference clock; recipes see seconds */
	bool rare; /* a few milliseconds of work need not cause it */
	const struct event *leader; /* must lead its group */
	const char *msr_twin; /* the msr PMU's alias for the same count, which takes no counter */
};

enum part {
	PART_TOP,
	PART_BOTTOM,
	PART_TIMES,
	PART_OVER,
	PART_PLUS,
	PART_COUNT
};

struct term {
	enum part part;
	const struct event *event; /* NULL terms are passed over */
	double factor;
	bool per_slot; /* multiplied by the core's issue width too */
	bool per_miss; /* the factor is a miss's latency in ns, until a measured one takes its place */
};

enum recipe_flag {
	RECIPE_ESTIMATE = 1 << 0,
	RECIPE_CAPPED = 1 << 1, /* TIMES / OVER is at most 1 */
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
};

#define RECIPE_TRAITS (RECIPE_FROM_STALLS | RECIPE_BOTH_LOSSES | RECIPE_CORE_CLOCKS | RECIPE_RESET_BY_OPEN)
#define RECIPE_PASSING_CONDITIONS (RECIPE_ON_METAL | RECIPE_IN_GUEST | RECIPE_ONE_NODE)

/* Lists of recipes end in METRIC_NONE. Of several for one metric, the first that the machine can count is
 * taken. */
struct recipe {
	enum metric_id metric;
	unsigned flags;
	struct term terms[RECIPE_TERMS];
	const char *caveat;
};

extern const struct event event_seconds, event_nominal_cycles, event_peak_bytes;

/* clang-format off */
#define TOP(event, factor) { PART_TOP, event, factor, false, false }
#define BOTTOM(event, factor) { PART_BOTTOM, event, factor, false, false }
#define TIMES(event, factor) { PART_TIMES, event, factor, false, false }
#define OVER(event, factor) { PART_OVER, event, factor, false, false }
#define PLUS(event, factor) { PART_PLUS, event, factor, false, false }
#define SLOTS(part, event, factor) { part, event, factor, true, false }
#define MISSES_OF_NS(part, event, latency_ns) { part, event, latency_ns, false, true }

#define RECIPE(id, recipe_flags, recipe_caveat, ...) \
	{ .metric = (id), .terms = { __VA_ARGS__ }, .flags = (recipe_flags), .caveat = (recipe_caveat) }
#define PLAIN(id, ...) RECIPE(id, 0, NULL, __VA_ARGS__)
#define END_OF_RECIPES { .metric = METRIC_NONE }

#define RAW(vendor_name, code) { .name = (vendor_name), .config = (code) }
#define RAW_ON(vendor_name, code, allowed) { .name = (vendor_name), .config = (code), .counters = (allowed) }
#define RARE(vendor_name, code, allowed) { .name = (vendor_name), .config = (code), .counters = (allowed), .rare = true }
#define ALIAS(alias) { .name = (alias), .kind = EVENT_ALIAS }
#define SCALED_ALIAS(alias) { .name = (alias), .kind = EVENT_SCALED_ALIAS }
#define TICKS_ALIAS(alias) { .name = (alias), .kind = EVENT_ALIAS, .in_ticks = true }
/* clang-format on */

#endif
