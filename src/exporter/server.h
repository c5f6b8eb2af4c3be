/* Serves a set as /metrics, on the loop that also samples. */
#ifndef PCMTOP_EXPORTER_SERVER_H
#define PCMTOP_EXPORTER_SERVER_H

#include "exporter/address.h"
#include "exporter/series.h"
#include "io/outlets.h"

struct server;

/* Takes the port. Clients wait in the kernel's queue until server_start. */
struct server *server_open(struct outlets *outlets, const struct address *address,
			   const struct series_set *set, struct pcmtop_error *error);
void server_start(struct server *server, int after_ms);
void server_close(struct server *server);

#endif
