/* Something that is given each sample: the screen, a log, a recording, the exporter. */
#ifndef PCMTOP_OUTPUT_OUTPUT_H
#define PCMTOP_OUTPUT_OUTPUT_H

#include "frame/frame.h"

struct session;
struct task_table;

/* All of it is valid only during the call. */
struct sample {
	const struct frame *frame;
	const struct snapshot *before, *after;
	const struct task_table *tasks; /* NULL unless tasks are being followed */
};

/* Each returns 0, or -1 with an error, which ends the run. The code EPIPE ends only that output, and the run
 * quietly if it was the last. */
struct output {
	/* The run has really started, from this baseline. Until now nothing that exists may have been
	 * changed. */
	int (*begin)(struct output *output, const struct snapshot *first, struct pcmtop_error *error);
	int (*write)(struct output *output, const struct sample *sample, struct pcmtop_error *error);
	/* Always called once, begun or not. It frees the output. */
	int (*close)(struct output *output, struct pcmtop_error *error);
};

/* The session has its machine, plan, frame and event loop by then. NULL with an error. */
typedef struct output *output_opener(struct session *session, struct pcmtop_error *error);

output_opener text_open, csv_open, json_open, record_open, exporter_open, screen_open;

#endif
