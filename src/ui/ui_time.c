/* Moving through time: the history of a live run, or a recording. */
#include <stdio.h>
#include <string.h>
#include <time.h>

#include "app/live.h"
#include "app/playback.h"
#include "base/array.h"
#include "present/stamp.h"
#include "ui/ui.h"

#define DAY_NS (86400 * NS_PER_S)
#define LEAP_SAMPLES 10
#define SLOWEST 0.125
#define FASTEST 1024

struct stretch {
	int64_t first_ns, last_ns, position_ns;
};

static struct stretch stretch_of(const struct ui *ui)
{
	struct playback_state state;

	if (!ui->session->playback)
		return (struct stretch){
			history_moment(ui->history, history_oldest(ui->history))->clocks.monotonic_ns,
			history_moment(ui->history, history_newest(ui->history))->clocks.monotonic_ns,
			frame_clocks(ui->frame)->monotonic_ns
		};
	state = playback_state(ui->session->playback);
	return (struct stretch){ state.first_ns, state.last_ns, state.position_ns };
}

double ui_pace(const struct ui *ui)
{
	struct playback_state state;

	if (!ui->session->playback)
		return !ui->paused;
	state = playback_state(ui->session->playback);
	return state.paused || state.at_end ? 0 : state.speed;
}

static void step(struct ui *ui, int samples)
{
	struct playback *playback = ui->session->playback;

	if (playback) {
		playback_pause(playback, true);
		playback_step(playback, samples);
	} else if (samples > 0 && ui->shown == history_newest(ui->history)) {
		ui_resume(ui);
	} else {
		ui_look_back(ui, ui->shown + samples);
	}
}

static void seek(struct ui *ui, int64_t position_ns)
{
	int64_t low = history_oldest(ui->history), high = history_newest(ui->history);

	if (ui->session->playback) {
		playback_seek(ui->session->playback, position_ns);
		return;
	}
	while (low < high) {
		int64_t middle = low + (high - low) / 2;

		if (history_moment(ui->history, middle)->clocks.monotonic_ns < position_ns)
			low = middle + 1;
		else
			high = middle;
	}
	ui_look_back(ui, low);
}

static void seek_tenth(struct ui *ui, int direction)
{
	struct stretch stretch = stretch_of(ui);

	seek(ui, stretch.position_ns + direction * (stretch.last_ns - stretch.first_ns) / 10);
	/* In a short stretch a tenth is less than a sample. */
	if (stretch_of(ui).position_ns == stretch.position_ns)
		step(ui, direction);
}

static void toggle_pause(struct ui *ui)
{
	struct playback *playback = ui->session->playback;

	if (playback && playback_state(playback).at_end) {
		playback_seek(playback, playback_state(playback).first_ns);
		playback_pause(playback, false);
	} else if (playback) {
		playback_pause(playback, !playback_state(playback).paused);
		headline_update(&ui->headline, ui->frame, 0);
	} else if (ui->paused) {
		ui_resume(ui);
	} else {
		ui_look_back(ui, ui->shown);
	}
}

static void change_pace(struct ui *ui, bool more)
{
	static const int delays_ms[] = { 10, 20, 50, 100, 200, 500, 1000, 2000, 5000, 10000, 30000, 60000 };
	struct session *session = ui->session;

	if (session->playback) {
		double speed = playback_state(session->playback).speed * (more ? 2 : 0.5);

		if (speed >= SLOWEST && speed <= FASTEST)
			playback_set_speed(session->playback, speed);
		return;
	}
	for (int i = 0; i < ARRAY_SIZE(delays_ms); i++) {
		int64_t delay_ns = delays_ms[more ? i : ARRAY_SIZE(delays_ms) - 1 - i] * NS_PER_MS;

		if (more ? delay_ns > live_delay_ns(session->live) :
			   delay_ns < live_delay_ns(session->live)) {
			live_set_delay(session->live, delay_ns);
			return;
		}
	}
}

bool ui_time_key(struct ui *ui, int key)
{
	int samples = (key == PRESS_RIGHT) - (key == PRESS_LEFT) +
		      LEAP_SAMPLES * ((key == '.' || key == PRESS_SHIFT_RIGHT) -
				      (key == ',' || key == PRESS_SHIFT_LEFT));

	if (key == '+' || key == '=' || key == '-')
		change_pace(ui, key != '-');
	else if (key == 'd' && ui->session->live)
		ui->prompt = PROMPT_DELAY;
	else if (ui->frame && samples)
		step(ui, samples);
	else if (ui->frame && (key == '{' || key == '}'))
		seek_tenth(ui, key == '}' ? 1 : -1);
	else if (ui->frame && key == 't')
		ui->prompt = PROMPT_TIME;
	else if (ui->frame && (key == ' ' || key == 'Z'))
		toggle_pause(ui);
	else
		return false;
	return true;
}

void ui_set_delay(struct ui *ui, const char *word)
{
	struct pcmtop_error error;
	int64_t delay_ns;

	if (options_parse_delay(word, &delay_ns, &error))
		ui_say(ui, "'%s' is not a delay such as 2, 0.5 or 500ms, from 1ms to a year", word);
	else
		live_set_delay(ui->session->live, delay_ns);
}

void ui_go_to_time(struct ui *ui, const char *word)
{
	const struct clocks *clocks = frame_clocks(ui->frame);
	struct stretch stretch = stretch_of(ui);
	struct tm time = { 0 };
	const char *end = strptime(word, "%H:%M", &time);
	int64_t wanted_ns;

	if (end && *end)
		end = strptime(end, ":%S", &time);
	if (!end || *end) {
		ui_say(ui, "'%s' is not a time such as 14:07 or 14:07:09", word);
		return;
	}
	/* The first such time of day in the stretch, counting the second in which the stretch begins. */
	wanted_ns =
		(time.tm_hour * 3600LL + time.tm_min * 60LL + time.tm_sec - clocks->utc_offset_s % 86400) *
			NS_PER_S -
		clocks->realtime_ns % DAY_NS + (stretch.position_ns - stretch.first_ns) + NS_PER_S;
	wanted_ns = (wanted_ns % DAY_NS + DAY_NS) % DAY_NS - NS_PER_S + stretch.first_ns;
	if (wanted_ns > stretch.last_ns)
		ui_say(ui, "The %s does not reach %s", ui->session->playback ? "recording" : "history", word);
	else
		seek(ui, wanted_ns);
}

static int draw_replay_state(struct ui *ui, int y, const struct stretch *stretch, char *right, size_t size)
{
	struct playback_state state = playback_state(ui->session->playback);
	struct canvas *canvas = &ui->canvas;
	char position[DISPLAY_SIZE], length[DISPLAY_SIZE];
	struct stamp stamp = { 0 };
	int x = canvas_text(canvas, 0, y, STYLE_BADGE,
			    state.modelled ? " DEMO: modelled hardware " : " REPLAY ");

	x = canvas_text(canvas, x + 1, y, STYLE_BOLD,
			state.at_end ? "End" :
			state.paused ? "Paused" :
				       "Playing");
	stamp_set(&stamp, frame_clocks(ui->frame));
	display_duration(position, stretch->position_ns - stretch->first_ns);
	display_duration(length, stretch->last_ns - stretch->first_ns);
	snprintf(right, size, "%s of %s  %s", position, length, stamp.date);
	return x;
}

static int draw_history_state(struct ui *ui, int y, const struct stretch *stretch, char *right, size_t size)
{
	char reach[DISPLAY_SIZE], age[DISPLAY_SIZE];
	struct stamp stamp = { 0 };
	int x = canvas_text(&ui->canvas, 0, y, STYLE_BADGE, " PAUSED ");

	stamp_set(&stamp, &history_moment(ui->history, history_oldest(ui->history))->clocks);
	display_duration(reach, stretch->last_ns - stretch->first_ns);
	display_duration(age, stretch->last_ns - stretch->position_ns);
	snprintf(right, size, "%s back; history holds %s, from %.8s", age, reach, stamp.time);
	return x;
}

void ui_draw_timeline(struct ui *ui, int y)
{
	struct canvas *canvas = &ui->canvas;
	struct stretch stretch = stretch_of(ui);
	double length = (double)(stretch.last_ns - stretch.first_ns);
	double share = length > 0 ? (double)(stretch.position_ns - stretch.first_ns) / length : 1;
	char right[3 * DISPLAY_SIZE];
	int x = 1 + (ui->session->playback ? draw_replay_state : draw_history_state)(ui, y, &stretch, right,
										     sizeof right);
	int width = canvas->width - x - canvas_measure(canvas, right) - 1;

	if (width > 0) {
		canvas_repeat(canvas, x, y, STYLE_DIM, L'─', width);
		canvas_repeat(canvas, x, y, STYLE_LABEL, L'━',
			      share > 0 ? share < 1 ? (int)(share * width) : width : 0);
		x += width + 1;
	}
	canvas_fit(canvas, x, y, canvas->width - x, STYLE_PLAIN, right);
}
