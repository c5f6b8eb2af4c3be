/* Following tasks in a live session. */
#ifndef PCMTOP_TASK_TRACKING_H
#define PCMTOP_TASK_TRACKING_H

#include "app/session.h"

/* Sets the session's `tracking`. It may be called before the baseline or between samples. */
int tracking_start(struct session *session, struct pcmtop_error *error);

/* Closes the interval from the session's `before` to its `after`. The table is valid until the next call. */
const struct task_table *tracking_take(struct session *session);

/* Does nothing unless tasks are being followed. */
void tracking_stop(struct session *session);

#endif
