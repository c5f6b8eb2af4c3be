/* A sample's local date and time, in the zone of the machine that took it. */
#ifndef PCMTOP_PRESENT_STAMP_H
#define PCMTOP_PRESENT_STAMP_H

#include "base/clock.h"

/* Start with zeros, and keep it: the date is worked out again only when it changes. */
struct stamp {
	char date[sizeof "2027-01-02"];
	char time[sizeof "16:49:35.912"];
	char zone[sizeof "+01:00"];
	int64_t day;
};

void stamp_set(struct stamp *stamp, const struct clocks *clocks);

#endif
