/* The process and the thread that opened a handle. Asking about them costs the opener no system call. */
#ifndef PCMTOP_API_OPENER_H
#define PCMTOP_API_OPENER_H

#include <stdbool.h>
#include <sys/types.h>

#include "base/error.h"

struct opener {
	bool *is_here; /* on a page that the kernel clears in a forked child */
	pid_t pid; /* 0 unless the kernel is too old to clear it */
	clockid_t thread_clock;
};

/* Notes the calling process and thread. Forget the opener even if this fails. */
int opener_note(struct opener *opener, struct pcmtop_error *error);
void opener_forget(struct opener *opener);

/* Fails in a forked child. */
int opener_check_process(const struct opener *opener, struct pcmtop_error *error);

bool opener_thread_has_ended(const struct opener *opener);

#endif
