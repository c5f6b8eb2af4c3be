/* A recording as the screen's feed. */
#include "app/feed.h"
#include "app/playback.h"

#define SLOWEST 0.125
#define FASTEST 1024

static struct playback *playback_of(const struct feed *feed)
{
	return ((const struct session_feed *)feed)->session->playback;
}

static struct feed_state state(const struct feed *feed)
{
	struct playback_state playing = playback_state(playback_of(feed));
	struct feed_state state = feed_common_state((const struct session_feed *)feed);

	state.paused = playing.paused;
	state.at_end = playing.at_end;
	state.speed = playing.speed;
	state.damage = playing.damage;
	state.first_ns = playing.first_ns;
	state.last_ns = playing.last_ns;
	state.position_ns = playing.position_ns;
	return state;
}

static void step(struct feed *feed, int samples)
{
	playback_pause(playback_of(feed), true);
	playback_step(playback_of(feed), samples);
}

static void seek(struct feed *feed, int64_t position_ns)
{
	playback_seek(playback_of(feed), position_ns);
}

/* At the end it starts again. */
static void toggle_pause(struct feed *feed)
{
	struct playback_state playing = playback_state(playback_of(feed));

	if (playing.at_end)
		seek(feed, playing.first_ns);
	playback_pause(playback_of(feed), !playing.at_end && !playing.paused);
}

static void change_pace(struct feed *feed, bool more)
{
	double speed = playback_state(playback_of(feed)).speed * (more ? 2 : 0.5);

	if (speed >= SLOWEST && speed <= FASTEST)
		playback_set_speed(playback_of(feed), speed);
}

/* The sample that is shown is read again, with whatever tasks it has. */
static int follow_tasks(struct feed *feed, struct pcmtop_error *error)
{
	(void)error;
	if (state(feed).sheet)
		playback_step(playback_of(feed), 0);
	return 0;
}

static void leave_tasks(struct feed *feed)
{
	(void)feed;
}

const struct feed replay_feed = {
	.state = state,
	.moment = feed_moment,
	.step = step,
	.seek = seek,
	.toggle_pause = toggle_pause,
	.change_pace = change_pace,
	.follow_tasks = follow_tasks,
	.leave_tasks = leave_tasks,
};
