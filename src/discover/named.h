/* Events that users name with -e. */
#ifndef PCMTOP_DISCOVER_NAMED_H
#define PCMTOP_DISCOVER_NAMED_H

#include "host/host.h"
#include "model/request.h"

/* Adds a column to the request. The error's code is EINVAL when the fault is in the text. */
int named_add(struct host *host, const struct machine *machine, const char *text, struct request *request,
	      struct pcmtop_error *error);

#endif
