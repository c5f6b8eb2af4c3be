/* Serves a ledger as /metrics, on the loop that also samples. */
#ifndef PCMTOP_EXPORTER_SERVER_H
#define PCMTOP_EXPORTER_SERVER_H

#include "app/session.h"
#include "exporter/address.h"
#include "exporter/ledger.h"

struct server;

/* Takes the port. Clients wait in the kernel's queue until server_start. */
struct server *server_open(struct session *session, const struct address *address,
			   const struct ledger *ledger, struct pcmtop_error *error);
void server_start(struct server *server, int after_ms);
void server_close(struct server *server);

#endif
