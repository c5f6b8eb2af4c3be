/* The command after "--". */
#ifndef PCMTOP_APP_COMMAND_H
#define PCMTOP_APP_COMMAND_H

#include <stdbool.h>
#include <sys/types.h>

#include "base/error.h"

struct command {
	char **words;
	pid_t pid; /* 0 when there is none, or no longer */
	int channel; /* to the child, until it has called exec */
	int status; /* a shell's: 127 if not found, 128 plus a signal */
};

/*
 * Forks a child that waits to be released. Call it before changing any signal or limit, and before opening
 * counters: the command then gets what we were given. If `stdout_is_taken`, its output goes to stderr.
 */
int command_prepare(struct command *command, char **words, bool stdout_is_taken, struct pcmtop_error *error);

/* Lets the child call exec, and waits until it has. On failure `status` is set too. */
int command_release(struct command *command, struct pcmtop_error *error);

/* True if it has ended; `status` is then set. */
bool command_has_ended(struct command *command);

/* Ends a child that was never released, without running the command. */
void command_cancel(struct command *command);

#endif
