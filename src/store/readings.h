/* Snapshots in a recording: each word as its distance from what the snapshot before leads one to expect. */
#ifndef PCMTOP_STORE_READINGS_H
#define PCMTOP_STORE_READINGS_H

#include "model/snapshot.h"
#include "store/coder.h"
#include "store/header.h"

struct readings {
	const struct header *header;
	struct snapshot *latest;
	uint64_t *steps; /* by how much each word grew to get there */
};

/* False without memory. Call readings_free whatever the result. */
bool readings_init(struct readings *readings, const struct header *header);
void readings_free(struct readings *readings);

/* For a key block. */
void readings_forget(struct readings *readings);

/* Makes `latest` the next snapshot: `next` when writing, and what the coder holds when reading. */
void readings_move(struct readings *readings, struct coder *coder, const struct snapshot *next);

#endif
