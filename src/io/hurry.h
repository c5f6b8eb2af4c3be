/*
 * Once the user has asked to stop, no stalled reader may keep pcmtop waiting. From then on a timer interrupts
 * any write that blocks, and a stalled stdout or stderr is replaced by /dev/null for the sake of stdio and
 * ncurses, which would only try again.
 */
#ifndef PCMTOP_IO_HURRY_H
#define PCMTOP_IO_HURRY_H

#include <stdbool.h>
#include <sys/types.h>

/* Takes SIGALRM. Returns 0, or -1 with errno set. */
int hurry_prepare(void);

/* It may be called from a signal handler. */
void hurry_begin(void);
bool hurry_has_begun(void);

/*
 * A write that gives up after a millisecond, with a short count or EINTR. O_NONBLOCK would not do: stdout's
 * flags are shared with the shell and the command, whose own writes would start to fail.
 */
ssize_t hurry_write_briefly(int descriptor, const void *bytes, size_t length);

#endif
