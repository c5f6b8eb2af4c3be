/*
 * SIGINT, SIGTERM, SIGQUIT and SIGHUP. The handler only takes note and wakes the event loop, which leaves by
 * the one exit path.
 */
#ifndef PCMTOP_APP_SIGNALS_H
#define PCMTOP_APP_SIGNALS_H

#include <stdbool.h>

struct stop_request {
	int signal; /* the latest; 0 if none has come */
	int count;
	bool from_terminal; /* so a command in our process group has had it too */
};

/* Returns a descriptor that becomes readable at each signal, or -1. `honour_nohup`: an ignored SIGHUP stays
 * ignored. */
int signals_catch(bool honour_nohup);

/* Clears that descriptor. */
struct stop_request signals_take(void);
bool signals_stop_requested(void);

#endif
