/* The live feed: snapshots of this machine, on absolute deadlines. */
#ifndef PCMTOP_APP_LIVE_H
#define PCMTOP_APP_LIVE_H

#include "app/session.h"

/* Sets the session's live, machine, sampler and plan. */
int live_open(struct session *session, struct pcmtop_error *error);

/* Takes the baseline, releases the command, and begins the session. */
int live_start(struct live *live, struct pcmtop_error *error);

/* Delivers what there is of the present interval, and stops the session. */
void live_finish(struct live *live);
void live_close(struct live *live);

/* Starts, or stops, giving the session's sheets their tasks. Either may be called again. */
int live_follow_tasks(struct live *live, struct pcmtop_error *error);
void live_leave_tasks(struct live *live);

int64_t live_delay_ns(const struct live *live);
void live_set_delay(struct live *live, int64_t delay_ns);

/* Brings the next sample forward, for a view that has just started its counters. Later ones follow from it.
 */
void live_sample_soon(struct live *live);

/*
 * The next deadline on the grid `deadline + n * delay`. Those that have passed are skipped, and so is one
 * that would leave less than half an interval: a stall gives one long sample and no burst.
 */
int64_t live_next_deadline(int64_t deadline_ns, int64_t delay_ns, int64_t now_ns);

#endif
