/* A file, a stream or stdout that only ever gets whole samples. */
#ifndef PCMTOP_IO_SINK_H
#define PCMTOP_IO_SINK_H

#include "base/buffer.h"
#include "io/outlets.h"

/* What the output asks of its file. */
struct sink_needs {
	bool alone; /* no other copy of pcmtop may write to it, even through the shell's >> */
	bool private; /* it will hold the names of processes */
	bool own_header; /* after a rotation the output calls sink_begin again, with a new header */
};

struct sink {
	struct buffer buffer; /* what the next flush writes */
	struct buffer header; /* what is written again when the file has been emptied */
	struct outlets *outlets;
	struct stream *stream; /* NULL for a file or a device */
	struct sink_needs needs;
	const char *path; /* NULL for stdout */
	int descriptor;
	bool is_file;
	bool lent; /* the shell has opened it, so its contents and its mode are not ours to change */
	bool created, begun, broken;
};

/*
 * An existing file stays as it is until sink_begin. A recording is refused, and so is a file that another
 * copy is writing. Call sink_close whatever the result.
 */
int sink_open(struct sink *sink, struct outlets *outlets, const char *path, struct pcmtop_error *error);
int sink_open_with(struct sink *sink, struct outlets *outlets, const char *path, struct sink_needs needs,
		   struct pcmtop_error *error);

/* Empties the file, and writes the buffer as its header. */
int sink_begin(struct sink *sink, struct pcmtop_error *error);

/* As logrotate's copytruncate leaves it. */
bool sink_was_emptied(const struct sink *sink);

/* False if the reader is too far behind for this sample. sink_flush asks too. */
bool sink_admit_sample(struct sink *sink);

/* One write. If it fails part of the way, a file is cut back to where it ended before. */
int sink_flush(struct sink *sink, struct pcmtop_error *error);

/* A file that we created for a run that never began is removed. */
int sink_close(struct sink *sink, struct pcmtop_error *error);

const char *sink_name(const struct sink *sink);

/* Sets "cannot VERB NAME: ..." and returns -1. */
int sink_fail(const struct sink *sink, const char *verb, int code, struct pcmtop_error *error);

#endif
