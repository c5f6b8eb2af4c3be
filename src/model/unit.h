/* What a metric is measured in, and how each output writes that. */
#ifndef PCMTOP_MODEL_UNIT_H
#define PCMTOP_MODEL_UNIT_H

#include <stdbool.h>

enum unit {
	UNIT_RATIO,
	UNIT_SHARE,
	UNIT_CPUS,
	UNIT_GHZ,
	UNIT_PER_S,
	UNIT_BYTES_PER_S,
	UNIT_WATTS,
	UNIT_NS,
	UNIT_CELSIUS,
	UNIT_COUNT
};

/* The two sums that a figure is the quotient of. */
enum side {
	SIDE_NUMERATOR, /* all that a rate or a temperature has */
	SIDE_DENOMINATOR,
	SIDE_COUNT
};

struct unit_type {
	const char *key; /* in recordings */

	/* For people */
	const char *heading; /* goes under the metric's; NULL where the value says it */
	const char *screen_heading; /* where that need not be ASCII; NULL for the same */
	double divisor; /* 0 for none */
	double small_total; /* a column whose total is below this gets a further decimal */
	int decimals;
	int width; /* of a usual value */
	bool as_percent;
	bool with_prefix; /* three digits and a letter for thousands, in place of decimals */
	bool grows; /* the total of a busy machine needs a further digit */

	/* What a value can be */
	bool at_most_one, may_be_negative;

	/* For Prometheus, which wants base units */
	const char *key_suffix; /* is dropped from the metric's key */
	const char *nouns[SIDE_COUNT]; /* what each side counts; NULL if the key says it */
	double series_scale; /* of the numerator; 0 for none */
};

extern const struct unit_type unit_types[UNIT_COUNT];

#endif
