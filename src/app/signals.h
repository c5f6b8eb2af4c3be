/*
 * SIGINT, SIGTERM, SIGQUIT and SIGHUP. The handler only takes note and wakes the event loop, which leaves by
 * the one exit path. From then on a timer interrupts any write that blocks, and a stalled stdout or stderr is
 * replaced by /dev/null for the sake of stdio and ncurses, which would only try again.
 */
#ifndef PCMTOP_APP_SIGNALS_H
#define PCMTOP_APP_SIGNALS_H

#include <stdbool.h>
#include <sys/types.h>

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

/* From now on a stalled output is abandoned, as after a signal. For a user who has asked to quit. */
void signals_hurry(void);
bool signals_in_hurry(void);

/*
 * A write that gives up after a millisecond, with a short count or EINTR. O_NONBLOCK would not do: stdout's
 * flags are shared with the shell and the command, whose own writes would start to fail.
 */
ssize_t signals_write_briefly(int descriptor, const void *bytes, size_t length);

#endif
