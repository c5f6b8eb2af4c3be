/* Turns samples into a recording's bytes. It does no I/O: each call appends whole blocks to `out`. */
#ifndef PCMTOP_STORE_WRITER_H
#define PCMTOP_STORE_WRITER_H

#include "model/snapshot.h"
#include "store/header.h"

struct task_table;
struct writer;

/* Appends the start of the file. The header's machine and plan must outlive it. NULL with an error. */
struct writer *writer_new(const struct header *header, struct buffer *out, struct pcmtop_error *error);
void writer_free(struct writer *writer);

/* The baseline first, and then the end of each sample. `tasks` may be NULL. Nothing may follow a failure. */
int writer_add(struct writer *writer, const struct snapshot *snapshot, const struct task_table *tasks,
	       struct buffer *out, struct pcmtop_error *error);

/* Says that nothing is missing from the end. */
int writer_end(struct writer *writer, struct buffer *out, struct pcmtop_error *error);

#endif
