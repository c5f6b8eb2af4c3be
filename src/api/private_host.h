/* This machine, for a library: it changes no state that the caller's process shares. */
#ifndef PCMTOP_API_PRIVATE_HOST_H
#define PCMTOP_API_PRIVATE_HOST_H

#include "host/host.h"

struct host *private_host_open(struct pcmtop_error *error);

#endif
