/* Moving through time, by way of the feed. */
#include <stdio.h>
#include <string.h>
#include <time.h>

#include "base/delay.h"
#include "present/stamp.h"
#include "ui/ui.h"

#define DAY_S 86400
#define DAY_NS (DAY_S * NS_PER_S)
#define LEAP_SAMPLES 10

double ui_pace(const struct ui *ui)
{
	return ui->now.paused || ui->now.at_end ? 0 : ui->now.speed;
}

static void seek_tenth(struct ui *ui, int direction)
{
	struct feed_state from = ui->feed->state(ui->feed);

	ui->feed->seek(ui->feed, from.position_ns + direction * (from.last_ns - from.first_ns) / 10);
	/* In a short stretch a tenth is less than a sample. */
	if (ui->feed->state(ui->feed).position_ns == from.position_ns)
		ui->feed->step(ui->feed, direction);
}

/* The keys that need a sample to start from. */
static bool move_key(struct ui *ui, int key)
{
	struct feed *feed = ui->feed;

	switch (key) {
	case PRESS_RIGHT:
		feed->step(feed, 1);
		return true;
	case PRESS_LEFT:
		feed->step(feed, -1);
		return true;
	case '.':
	case PRESS_SHIFT_RIGHT:
		feed->step(feed, LEAP_SAMPLES);
		return true;
	case ',':
	case PRESS_SHIFT_LEFT:
		feed->step(feed, -LEAP_SAMPLES);
		return true;
	case '}':
		seek_tenth(ui, 1);
		return true;
	case '{':
		seek_tenth(ui, -1);
		return true;
	case ' ':
	case 'Z':
		feed->toggle_pause(feed);
		return true;
	default:
		return false;
	}
}

void ui_time_key(struct ui *ui, int key)
{
	if (key == '+' || key == '=' || key == '-')
		ui->feed->change_pace(ui->feed, key != '-');
	else if (key == 'd' && ui->feed->set_delay)
		ui->prompt = PROMPT_DELAY;
	else if (key == 't' && ui->sheet)
		ui->prompt = PROMPT_TIME;
	else if (ui->sheet && move_key(ui, key))
		ui_follow_feed(ui);
}

void ui_set_delay(struct ui *ui, const char *word)
{
	struct pcmtop_error error;
	int64_t delay_ns;

	if (delay_parse(word, &delay_ns, &error))
		ui_say(ui, "'%s' is not a delay such as 2, 0.5 or 500ms, from 1ms to a year", word);
	else
		ui->feed->set_delay(ui->feed, delay_ns);
}

/* The first such local time of day in the stretch, counting the second in which the stretch begins. */
static int64_t first_time_of_day(const struct feed_state *state, const struct tm *time)
{
	const struct clocks *clocks = &state->sheet->clocks;
	int64_t wanted_s =
		time->tm_hour * 3600LL + time->tm_min * 60LL + time->tm_sec - clocks->utc_offset_s % DAY_S;
	int64_t start_in_day_ns = clocks->realtime_ns % DAY_NS - (state->position_ns - state->first_ns);
	int64_t ahead_ns = wanted_s * NS_PER_S - start_in_day_ns + NS_PER_S;

	return (ahead_ns % DAY_NS + DAY_NS) % DAY_NS - NS_PER_S + state->first_ns;
}

void ui_go_to_time(struct ui *ui, const char *word)
{
	struct feed_state state = ui->feed->state(ui->feed);
	struct tm time = { 0 };
	const char *end = strptime(word, "%H:%M", &time);
	int64_t wanted_ns;

	if (end && *end)
		end = strptime(end, ":%S", &time);
	if (!end || *end) {
		ui_say(ui, "'%s' is not a time such as 14:07 or 14:07:09", word);
		return;
	}
	wanted_ns = first_time_of_day(&state, &time);
	if (wanted_ns > state.last_ns) {
		ui_say(ui, "The %s does not reach %s", state.is_live ? "history" : "recording", word);
		return;
	}
	ui->feed->seek(ui->feed, wanted_ns);
	ui_follow_feed(ui);
}

static const char *replay_word(const struct feed_state *state)
{
	if (state->at_end)
		return "End";
	return state->paused ? "Paused" : "Playing";
}

/* Each draws the left end, returns the next x, and puts the text for the right end into `right`. */
static int draw_replay_state(struct ui *ui, int y, char *right, size_t size)
{
	const struct feed_state *state = &ui->now;
	char position[DISPLAY_SIZE], length[DISPLAY_SIZE];
	struct stamp stamp = { 0 };
	int x = canvas_text(&ui->canvas, 0, y, STYLE_BADGE,
			    ui->machine->modelled ? " DEMO: modelled hardware " : " REPLAY ");

	stamp_set(&stamp, &ui->sheet->clocks);
	display_duration(position, state->position_ns - state->first_ns);
	display_duration(length, state->last_ns - state->first_ns);
	snprintf(right, size, "%s of %s  %s", position, length, stamp.date);
	return canvas_text(&ui->canvas, x + 1, y, STYLE_BOLD, replay_word(state));
}

static int draw_history_state(struct ui *ui, int y, char *right, size_t size)
{
	const struct feed_state *state = &ui->now;
	char reach[DISPLAY_SIZE], age[DISPLAY_SIZE];
	struct stamp stamp = { 0 };

	stamp_set(&stamp, &ui->feed->moment(ui->feed, state->depth - 1)->clocks);
	display_duration(reach, state->last_ns - state->first_ns);
	display_duration(age, state->last_ns - state->position_ns);
	snprintf(right, size, "%s back; history holds %s, from %.8s", age, reach, stamp.time);
	return canvas_text(&ui->canvas, 0, y, STYLE_BADGE, " PAUSED ");
}

static double share_played(const struct feed_state *state)
{
	if (state->position_ns >= state->last_ns)
		return 1;
	if (state->position_ns <= state->first_ns)
		return 0;
	return (double)(state->position_ns - state->first_ns) / (double)(state->last_ns - state->first_ns);
}

void ui_draw_timeline(struct ui *ui, int y)
{
	struct canvas *canvas = &ui->canvas;
	char right[3 * DISPLAY_SIZE];
	int x, width;

	if (ui->now.is_live)
		x = draw_history_state(ui, y, right, sizeof right) + 1;
	else
		x = draw_replay_state(ui, y, right, sizeof right) + 1;
	width = canvas->width - x - canvas_measure(canvas, right) - 1;
	if (width > 0) {
		canvas_repeat(canvas, x, y, STYLE_DIM, L'─', width);
		canvas_repeat(canvas, x, y, STYLE_LABEL, L'━', (int)(share_played(&ui->now) * width));
		x += width + 1;
	}
	canvas_fit(canvas, x, y, canvas->width - x, STYLE_PLAIN, right);
}
