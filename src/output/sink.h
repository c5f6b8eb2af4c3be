/* A file or stdout that only ever gets whole samples. */
#ifndef PCMTOP_OUTPUT_SINK_H
#define PCMTOP_OUTPUT_SINK_H

#include "base/buffer.h"
#include "run/session.h"

struct sink {
	struct buffer buffer; /* what the next flush writes */
	const char *path; /* NULL for stdout */
	int descriptor;
	bool created, begun, broken;
};

/* An existing file stays as it is until sink_begin. Call sink_close whatever the result. */
int sink_open(struct sink *sink, struct session *session, const char *path, struct pcmtop_error *error);
int sink_begin(struct sink *sink, struct pcmtop_error *error);

/* One write. If it fails part of the way, a file is cut back to where it ended before. */
int sink_flush(struct sink *sink, struct pcmtop_error *error);

/* A file that we created for a run that never began is removed. */
int sink_close(struct sink *sink, struct pcmtop_error *error);

#endif
