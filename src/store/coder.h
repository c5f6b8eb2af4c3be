/* The numbers of a record. As with a document, the same calls write them and read them. */
#ifndef PCMTOP_STORE_CODER_H
#define PCMTOP_STORE_CODER_H

#include "base/buffer.h"

struct coder {
	struct buffer *out; /* NULL when reading */
	const char *at, *end; /* what is left to read */
	bool failed; /* it is cut short, or holds what cannot be */
};

/* Writes `value` and returns it; or ignores it, and returns what was written. 0 once reading has failed. */
uint64_t coder_number(struct coder *coder, uint64_t value);

/* The same, in the fewer bytes the better the guess. */
uint64_t coder_near(struct coder *coder, uint64_t value, uint64_t guess);

/* The same for a number below `limit`. */
int coder_index(struct coder *coder, int value, int limit);

/* The same, to the last bit, for a number that must be from `least` to `most`. */
double coder_real(struct coder *coder, double value, double least, double most);

/* The same for bytes and their length. What is read stays in the record, and does not end in a NUL. */
const char *coder_bytes(struct coder *coder, const char *bytes, size_t *length);

#endif
