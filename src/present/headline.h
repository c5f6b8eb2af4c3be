/* One sentence on what matters now. The man page has its rules. */
#ifndef PCMTOP_PRESENT_HEADLINE_H
#define PCMTOP_PRESENT_HEADLINE_H

#include "model/sheet.h"

/* The levels from which a figure is high. The screen's colours use the same. */
#define HIGH_LOSS 0.15
#define SEVERE_LOSS 0.30
#define NEAR_PEAK 0.70

/* In order of their claim on the headline. */
enum topic {
	TOPIC_NONE,
	TOPIC_NO_IPC,
	TOPIC_UNSEEN,
	TOPIC_LOSS,
	TOPIC_NEAR_PEAK,
	TOPIC_HOT_CPU,
	TOPIC_REMOTE,
	TOPIC_IMBALANCE,
	TOPIC_IDLE,
	TOPIC_CALM,
};

struct finding {
	enum topic topic;
	const struct place *place;
	enum metric_id id; /* the loss */
};

/* Start with zeros, and again after a jump forward in time. */
struct headline {
	struct finding finding;
	int64_t chosen_ns, worded_ns;
	bool alarming;
	char text[640];
};

/* It changes no faster than can be read while the sheets' time passes at this `pace`. With 0 it is exact. */
void headline_update(struct headline *headline, const struct sheet *sheet, double pace);

#endif
