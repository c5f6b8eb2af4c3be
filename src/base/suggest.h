/* The right words that are nearest to a wrong one. */
#ifndef PCMTOP_BASE_SUGGEST_H
#define PCMTOP_BASE_SUGGEST_H

#include "base/error.h"

#define SUGGESTION_LIMIT 3
#define SUGGESTION_SIZE 128

/* Start with only `wrong` set. */
struct suggestions {
	const char *wrong;
	int count;
	int distances[SUGGESTION_LIMIT];
	char words[SUGGESTION_LIMIT][SUGGESTION_SIZE];
};

void suggestions_offer(struct suggestions *suggestions, const char *word);

/* Sets the remedy to "nearest: A, B, C", followed by `more`; to `more` alone if no word is near. Returns -1.
 */
int suggestions_remedy(const struct suggestions *suggestions, struct pcmtop_error *error, const char *more);

#endif
