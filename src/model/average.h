/* One figure over many samples. */
#ifndef PCMTOP_MODEL_AVERAGE_H
#define PCMTOP_MODEL_AVERAGE_H

#include "model/cell.h"

/* Start with zeros. */
struct average {
	struct tally sum;
	struct cell highest;
	enum reason first_reason; /* for which a sample lacked it */
};

void average_add(struct average *average, const struct metric *metric, const struct cell *cell,
		 double seconds);

/* A ratio's samples weigh as much as their denominators, and the others' as much as their lengths. */
struct cell average_mean(const struct average *average, const struct metric *metric);
struct cell average_highest(const struct average *average);

#endif
