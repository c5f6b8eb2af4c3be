/* A live run as the screen's feed. It goes on sampling while the screen looks back through the history. */
#include "app/feed.h"
#include "app/live.h"

static const int delays_ms[] = { 10, 20, 50, 100, 200, 500, 1000, 2000, 5000, 10000, 30000, 60000 };

static int64_t end_of(const struct session_feed *own, int64_t number)
{
	return history_moment(own->history, number)->clocks.monotonic_ns;
}

static struct feed_state state(const struct feed *feed)
{
	const struct session_feed *own = (const struct session_feed *)feed;
	struct feed_state state = feed_common_state(own);

	state.is_live = true;
	state.paused = own->paused;
	state.speed = 1;
	state.delay_ns = live_delay_ns(own->session->live);
	if (!own->sheet)
		return state;
	state.in_history = own->shown != own->latest_shown;
	state.first_ns = end_of(own, history_oldest(own->history));
	state.last_ns = end_of(own, history_newest(own->history));
	state.position_ns = own->sheet->clocks.monotonic_ns;
	return state;
}

static void look_back(struct session_feed *own, int64_t number)
{
	if (number < history_oldest(own->history))
		number = history_oldest(own->history);
	if (number > history_newest(own->history))
		number = history_newest(own->history);
	history_compute(own->history, number, own->past);
	own->sheet = frame_sheet(own->past);
	own->shown = number;
	own->paused = true;
}

static void resume(struct session_feed *own)
{
	own->sheet = own->session->sheet;
	own->shown = history_newest(own->history);
	own->paused = false;
	if (own->session->tracking && own->shown != own->latest_shown)
		live_sample_soon(own->session->live);
}

static void step(struct feed *feed, int samples)
{
	struct session_feed *own = (struct session_feed *)feed;

	if (samples > 0 && own->shown == history_newest(own->history))
		resume(own);
	else
		look_back(own, own->shown + samples);
}

static void seek(struct feed *feed, int64_t position_ns)
{
	struct session_feed *own = (struct session_feed *)feed;
	int64_t low = history_oldest(own->history);
	int64_t high = history_newest(own->history);

	while (low < high) {
		int64_t middle = low + (high - low) / 2;

		if (end_of(own, middle) < position_ns)
			low = middle + 1;
		else
			high = middle;
	}
	look_back(own, low);
}

static void toggle_pause(struct feed *feed)
{
	struct session_feed *own = (struct session_feed *)feed;

	if (own->paused)
		resume(own);
	else
		look_back(own, own->shown);
}

static void set_delay(struct feed *feed, int64_t delay_ns)
{
	live_set_delay(((struct session_feed *)feed)->session->live, delay_ns);
}

static void change_pace(struct feed *feed, bool more)
{
	int64_t present_ns = state(feed).delay_ns;
	int64_t shorter_ns = 0, longer_ns = 0;

	for (int i = 0; i < ARRAY_SIZE(delays_ms); i++) {
		int64_t delay_ns = delays_ms[i] * NS_PER_MS;

		if (delay_ns < present_ns)
			shorter_ns = delay_ns;
		if (delay_ns > present_ns && !longer_ns)
			longer_ns = delay_ns;
	}
	if (more && longer_ns)
		set_delay(feed, longer_ns);
	if (!more && shorter_ns)
		set_delay(feed, shorter_ns);
}

static void count(struct feed *feed, const struct metric_set *extra)
{
	struct session *session = ((struct session_feed *)feed)->session;

	sampler_select(session->sampler, extra);
	if (!extra || !session->samples)
		return;
	FOR_EACH_METRIC(id, session->plan)
		if (extra->has[id] && sheet_total(session->sheet, id).missing == REASON_STANDBY)
			live_sample_soon(session->live);
}

static int follow_tasks(struct feed *feed, struct pcmtop_error *error)
{
	struct session *session = ((struct session_feed *)feed)->session;
	const struct metric_set ipc = { .has[METRIC_IPC] = true };

	/* With -show, IPC's group may be standing by. Selecting more than that could multiplex. */
	sampler_select(session->sampler, &ipc);
	if (live_follow_tasks(session->live, error))
		return -1;
	live_sample_soon(session->live);
	return 0;
}

static void leave_tasks(struct feed *feed)
{
	struct session *session = ((struct session_feed *)feed)->session;

	if (!(session->choices.tasks && session->options->record))
		live_leave_tasks(session->live);
}

const struct feed live_feed = {
	.state = state,
	.moment = feed_moment,
	.step = step,
	.seek = seek,
	.toggle_pause = toggle_pause,
	.change_pace = change_pace,
	.set_delay = set_delay,
	.count = count,
	.follow_tasks = follow_tasks,
	.leave_tasks = leave_tasks,
};
