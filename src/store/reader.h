/* Reads a recording, in memory that does not depend on its length. Nothing in the file is trusted. */
#ifndef PCMTOP_STORE_READER_H
#define PCMTOP_STORE_READER_H

#include <stdio.h>

#include "model/snapshot.h"
#include "store/header.h"

struct task_table;
struct reader;

/* The snapshots last until the next sample is read, and the tasks until the one after that. */
struct recorded {
	uint64_t number; /* from 1; 0 for the baseline, which has only `after` */
	const struct snapshot *before, *after;
	const struct task_table *tasks; /* NULL if none were recorded */
};

/* The first sample that has at least this number, or ends at or after this time. */
struct goal {
	uint64_t number;
	int64_t monotonic_ns;
};

enum reader_result {
	READER_SAMPLE,
	READER_END,
	READER_UNFINISHED, /* all is whole, but the recorder was killed or is still running */
	READER_FAULT, /* the error says what and where */
};

/* Takes the file over, and reads up to the baseline. `name` is for errors, and must outlive it. */
struct reader *reader_open(FILE *file, const char *name, struct pcmtop_error *error);
void reader_close(struct reader *reader);

const struct header *reader_header(const struct reader *reader);

/* Valid after opening, and after READER_SAMPLE. After any other result only a seek can follow. */
const struct recorded *reader_sample(const struct reader *reader);
enum reader_result reader_next(struct reader *reader, struct pcmtop_error *error);

/* Reads the goal's sample, or else the last whole one before it. It takes a few reads at any length. */
enum reader_result reader_seek(struct reader *reader, struct goal goal, struct pcmtop_error *error);

#endif
