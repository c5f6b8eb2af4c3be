/* A session as the screen's feed. */
#ifndef PCMTOP_APP_FEED_H
#define PCMTOP_APP_FEED_H

#include "app/history.h"
#include "app/session.h"

struct session_feed {
	struct feed feed;
	struct session *session;
	struct history *history;
	const struct sheet *sheet; /* the one to show */
	int64_t shown; /* its number in the history */

	/* Live only */
	bool paused;
	int64_t latest_shown; /* the last sample that was shown as it came, with its tasks */
	struct frame *past;
};

/* False without memory. Close it either way. */
bool feed_open(struct session_feed *feed, struct session *session);
void feed_close(struct session_feed *feed);

/* Takes the sample that the session is delivering. False if the screen is to go on showing an earlier one. */
bool feed_take(struct session_feed *feed);

/* For feed_live.c and feed_replay.c */
extern const struct feed live_feed, replay_feed;
struct feed_state feed_common_state(const struct session_feed *feed);
const struct moment *feed_moment(const struct feed *feed, int64_t back);

#endif
