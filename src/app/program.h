#ifndef PCMTOP_APP_PROGRAM_H
#define PCMTOP_APP_PROGRAM_H

#include "host/host.h"

enum {
	STATUS_OK,
	STATUS_FAILURE,
	STATUS_USAGE
};

/* The whole of pcmtop, on `host`, or on this machine if that is NULL. Returns the exit status. */
int program_run(int argc, char **argv, struct host *host);

/* Prints the cause and the remedy on stderr, and returns the status that goes with them. */
int program_complain(const struct pcmtop_error *error);

#endif
