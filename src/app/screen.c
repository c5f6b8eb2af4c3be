/* The full screen as an output: it ties the ui to the terminal and the event loop. */
#include <errno.h>
#include <event2/event.h>
#include <signal.h>
#include <stdio.h>
#include <string.h>
#include <time.h>
#include <unistd.h>

#include "app/feed.h"
#include "app/signals.h"
#include "io/hurry.h"
#include "io/stream.h"
#include "ui/terminal.h"
#include "ui/ui.h"

#define DRAW_GAP_NS (40 * NS_PER_MS) /* nobody reads faster */
#define COST_SPAN_NS (3 * NS_PER_S)
#define KEYS_AT_ONCE 256 /* so that a flood of input cannot keep out signals and samples */

enum {
	ON_INPUT,
	ON_RESIZE,
	ON_SUSPEND,
	ON_CONTINUE,
	ON_DRAW,
	ON_BACKGROUND,
	EVENT_COUNT
};

struct screen {
	struct output output;
	struct session *session;
	struct terminal *terminal;
	struct session_feed feed;
	struct ui *ui;
	struct event *events[EVENT_COUNT];
	int64_t drawn_ns, cost_since_ns, cost_cpu_ns;
};

/* The first span starts at the first sample, so that it leaves out the start-up. */
static void measure_own_cost(struct screen *screen, int64_t now_ns)
{
	int64_t span_ns = now_ns - screen->cost_since_ns, cpu_ns;

	if (screen->cost_since_ns && span_ns < (screen->ui->own_share < 0 ? NS_PER_S / 2 : COST_SPAN_NS))
		return;
	cpu_ns = clock_now_ns(CLOCK_PROCESS_CPUTIME_ID);
	if (screen->cost_since_ns)
		screen->ui->own_share = (double)(cpu_ns - screen->cost_cpu_ns) / (double)span_ns;
	screen->cost_since_ns = now_ns;
	screen->cost_cpu_ns = cpu_ns;
}

/* A terminal that is behind skips pictures, and gets the latest when it has caught up. */
static void show(struct screen *screen)
{
	static const struct timeval later = { 0, 100000 };

	if (terminal_is_behind(screen->terminal))
		event_add(screen->events[ON_DRAW], &later);
	else
		terminal_show(screen->terminal, &screen->ui->canvas);
}

static void draw(struct screen *screen)
{
	if (!terminal_is_entered(screen->terminal))
		return;
	ui_draw(screen->ui);
	show(screen);
}

static void on_draw(evutil_socket_t descriptor, short what, void *context)
{
	struct screen *screen = context;

	(void)descriptor, (void)what;
	screen->drawn_ns = clock_now_ns(CLOCK_MONOTONIC);
	draw(screen);
}

static void on_resize(evutil_socket_t descriptor, short what, void *context)
{
	struct screen *screen = context;
	struct pcmtop_error error;

	(void)descriptor, (void)what;
	if (!terminal_is_entered(screen->terminal))
		return;
	if (terminal_fit(screen->terminal, &screen->ui->canvas, &error) == 0) {
		draw(screen);
		return;
	}
	terminal_leave(screen->terminal);
	session_fail(screen->session, &error);
}

static void quit(struct screen *screen)
{
	event_del(screen->events[ON_INPUT]);
	hurry_begin();
	session_finish(screen->session);
}

static void on_input(evutil_socket_t descriptor, short what, void *context)
{
	struct screen *screen = context;
	struct session *session = screen->session;

	if (terminal_input_ended()) {
		if (!terminal_has_hung_up(screen->terminal) && !isatty(STDIN_FILENO))
			snprintf(session->farewell, sizeof session->farewell,
				 "the screen has no keyboard, since stdin has ended; -b needs none");
		quit(screen);
		return;
	}
	for (int i = 0; i < KEYS_AT_ONCE; i++) {
		int key = screen->ui->quit ? PRESS_NONE : terminal_key();

		if (key == PRESS_NONE)
			break;
		if (key == PRESS_REDRAW)
			on_resize(descriptor, what, screen);
		else
			ui_key(screen->ui, key);
		/* Keys typed ahead must find the pages and places that they would have seen. */
		ui_draw(screen->ui);
	}
	if (screen->ui->quit)
		quit(screen);
	else if (terminal_is_entered(screen->terminal))
		show(screen);
}

/* After `bg` it samples on in silence. A shell sends no signal when it brings a running job back. */
static void on_continue(evutil_socket_t descriptor, short what, void *context)
{
	static const struct timeval soon = { 0, 200000 };
	struct screen *screen = context;
	struct pcmtop_error error;

	if (signals_stop_requested())
		return;
	if (!terminal_is_ours(screen->terminal)) {
		event_add(screen->events[ON_BACKGROUND], &soon);
	} else if (terminal_enter(screen->terminal, &error)) {
		session_fail(screen->session, &error);
	} else {
		on_resize(descriptor, what, screen);
		/* Files and /dev/null cannot be waited for, and are no keyboard. */
		if (isatty(STDIN_FILENO) || lseek(STDIN_FILENO, 0, SEEK_CUR) < 0)
			event_add(screen->events[ON_INPUT], NULL);
		else
			event_active(screen->events[ON_INPUT], EV_READ, 0);
	}
}

static void on_suspend(evutil_socket_t descriptor, short what, void *context)
{
	struct screen *screen = context;
	struct sigaction stop = { .sa_handler = SIG_DFL }, ours;

	event_del(screen->events[ON_INPUT]);
	terminal_leave(screen->terminal);
	sigaction(SIGTSTP, &stop, &ours);
	raise(SIGTSTP);
	sigaction(SIGTSTP, &ours, NULL);
	/* Without job control the kernel discards the signal, and no SIGCONT comes. */
	on_continue(descriptor, what, screen);
}

static int begin(struct output *output, const struct sheet *sheet, struct pcmtop_error *error)
{
	struct screen *screen = (struct screen *)output;

	(void)sheet;
	for (int i = ON_RESIZE; i <= ON_CONTINUE; i++)
		if (event_add(screen->events[i], NULL))
			return error_set(error, errno, "cannot watch the terminal's signals");
	ui_begin(screen->ui);
	on_continue(-1, 0, screen);
	return 0;
}

static int write_sample(struct output *output, const struct sheet *sheet, struct pcmtop_error *error)
{
	static const struct timeval gap = { 0, DRAW_GAP_NS / 1000 };
	struct screen *screen = (struct screen *)output;
	int64_t now_ns = clock_now_ns(CLOCK_MONOTONIC);

	(void)sheet, (void)error;
	if (!feed_take(&screen->feed))
		return 0;
	ui_sample(screen->ui);
	measure_own_cost(screen, now_ns);
	if (event_pending(screen->events[ON_DRAW], EV_TIMEOUT, NULL))
		return 0;
	/* Not from here: a replay's state is whole only when its feed has returned. */
	if (now_ns - screen->drawn_ns >= DRAW_GAP_NS)
		event_active(screen->events[ON_DRAW], EV_TIMEOUT, 0);
	else
		event_add(screen->events[ON_DRAW], &gap);
	return 0;
}

static int close_screen(struct output *output, struct pcmtop_error *error)
{
	struct screen *screen = (struct screen *)output;

	(void)error;
	terminal_close(screen->terminal);
	for (int i = 0; i < EVENT_COUNT; i++)
		if (screen->events[i])
			event_free(screen->events[i]);
	ui_free(screen->ui);
	feed_close(&screen->feed);
	free(screen);
	return 0;
}

static bool make_events(struct screen *screen)
{
	static const struct {
		int subject;
		short what;
		event_callback_fn callback;
	} kinds[EVENT_COUNT] = {
		[ON_INPUT] = { STDIN_FILENO, EV_READ | EV_PERSIST, on_input },
		[ON_RESIZE] = { SIGWINCH, EV_SIGNAL | EV_PERSIST, on_resize },
		[ON_SUSPEND] = { SIGTSTP, EV_SIGNAL | EV_PERSIST, on_suspend },
		[ON_CONTINUE] = { SIGCONT, EV_SIGNAL | EV_PERSIST, on_continue },
		[ON_DRAW] = { -1, 0, on_draw },
		[ON_BACKGROUND] = { -1, 0, on_continue },
	};

	for (int i = 0; i < EVENT_COUNT; i++) {
		screen->events[i] = event_new(screen->session->outlets.loop, kinds[i].subject, kinds[i].what,
					      kinds[i].callback, screen);
		if (!screen->events[i])
			return false;
	}
	return true;
}

static int queue_output(struct screen *screen, struct pcmtop_error *error)
{
	struct stream *stream;
	struct stat file;

	if (!screen->session->outlets.queues)
		return 0;
	if (fstat(STDOUT_FILENO, &file) != 0)
		return error_set(error, errno, "cannot open the terminal: %s", strerror(errno));
	stream = stream_open(&screen->session->outlets, STDOUT_FILENO, &file, "the terminal", error);
	return stream ? terminal_use_stream(screen->terminal, stream, error) : -1;
}

struct output *screen_open(struct session *session, struct pcmtop_error *error)
{
	struct screen *screen = calloc(1, sizeof *screen);

	if (!screen) {
		error_no_memory(error);
		return NULL;
	}
	screen->output = (struct output){ .begin = begin, .write = write_sample, .close = close_screen };
	screen->session = session;
	screen->terminal = terminal_open(error);
	if (screen->terminal && queue_output(screen, error) == 0) {
		if (feed_open(&screen->feed, session))
			screen->ui = ui_new(&session->selection, &screen->feed.feed);
		if (screen->ui && make_events(screen))
			return &screen->output;
		error_no_memory(error);
	}
	close_screen(&screen->output, error);
	return NULL;
}
