/*
 * SIGINT, SIGTERM, SIGQUIT and SIGHUP. The handler only takes note and wakes the event loop, which leaves by
 * the one exit path. If that path is blocked by an output that nobody reads, the output is replaced by
 * /dev/null.
 */
#ifndef PCMTOP_RUN_SIGNALS_H
#define PCMTOP_RUN_SIGNALS_H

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

/* Adds an output to those that may not hold up the exit. stdout and stderr always are. */
void signals_guard(int descriptor);

/* From now on a stalled output is abandoned, as after a signal. For a user who has asked to quit. */
void signals_hurry(void);

#endif
