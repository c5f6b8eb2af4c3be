/* -listen: the output that Prometheus scrapes. */
#ifndef PCMTOP_EXPORTER_EXPORTER_H
#define PCMTOP_EXPORTER_EXPORTER_H

#include "io/outlets.h"
#include "present/output.h"

/* `address` is as the user typed it. Returns NULL with an error. */
struct output *exporter_open(const struct selection *selection, struct outlets *outlets, const char *address,
			     struct pcmtop_error *error);

#endif
