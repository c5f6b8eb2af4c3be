#include "app/feed.h"

/* A replay steps through its file, and needs only enough moments for the widest chart. */
#define REPLAY_HISTORY_BYTES (2048 * sizeof(struct moment))

bool feed_open(struct session_feed *feed, struct session *session)
{
	*feed = (struct session_feed){ .feed = session->playback ? replay_feed : live_feed,
				       .session = session };
	if (session->playback) {
		feed->history = history_new(0, REPLAY_HISTORY_BYTES);
		return feed->history;
	}
	feed->history = history_new(snapshot_size(session->plan), HISTORY_BYTES);
	feed->past = frame_new(session->machine, session->plan);
	return feed->history && feed->past;
}

void feed_close(struct session_feed *feed)
{
	history_free(feed->history);
	frame_free(feed->past);
}

bool feed_take(struct session_feed *feed)
{
	const struct session *session = feed->session;

	history_add(feed->history, session->sheet, session->before, session->after);
	if (feed->paused)
		return false;
	feed->sheet = session->sheet;
	feed->shown = history_newest(feed->history);
	feed->latest_shown = feed->shown;
	return true;
}

struct feed_state feed_common_state(const struct session_feed *feed)
{
	return (struct feed_state){
		.sheet = feed->sheet,
		.number = feed->shown,
		.depth = feed->shown - history_oldest(feed->history) + 1,
	};
}

const struct moment *feed_moment(const struct feed *feed, int64_t back)
{
	const struct session_feed *own = (const struct session_feed *)feed;

	return history_moment(own->history, own->shown - back);
}
