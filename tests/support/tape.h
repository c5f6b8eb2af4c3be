/* A recording of a scripted machine, in memory, beside the snapshots that went into it. */
#ifndef PCMTOP_TESTS_TAPE_H
#define PCMTOP_TESTS_TAPE_H

#include "store/reader.h"
#include "store/writer.h"
#include "support/rig.h"

#define TAPE_LIMIT 4096

struct tape {
	struct rig rig;
	struct writer *writer;
	struct buffer file;
	int samples;
	struct snapshot *snapshots[TAPE_LIMIT]; /* from the baseline on */
	size_t ends[TAPE_LIMIT]; /* of their blocks */
};

/* These fail the test if anything does. */
void tape_start(struct tape *tape, struct script script, struct request request);
void tape_add(struct tape *tape, const struct snapshot *snapshot, const struct task_table *tasks);
void tape_run(struct tape *tape, int samples, int64_t each_ns);
void tape_end(struct tape *tape);
void tape_free(struct tape *tape);

#endif
