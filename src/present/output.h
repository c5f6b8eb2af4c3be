/* Something that is given each sample's sheet: the screen, a log, a recording, the exporter. */
#ifndef PCMTOP_PRESENT_OUTPUT_H
#define PCMTOP_PRESENT_OUTPUT_H

#include "present/selection.h"

/*
 * Each call returns 0, or -1 with an error. The code EPIPE says that the reader has left, which ends the run
 * quietly if this was its last output. The sheet is always the selection's, with new figures in it.
 */
struct output {
	/* The run has really started, at the sheet's clocks. Until now nothing that exists may have been
	 * changed. */
	int (*begin)(struct output *output, const struct sheet *sheet, struct pcmtop_error *error);
	int (*write)(struct output *output, const struct sheet *sheet, struct pcmtop_error *error);
	/* Always called once, begun or not. It frees the output. */
	int (*close)(struct output *output, struct pcmtop_error *error);
};

#endif
