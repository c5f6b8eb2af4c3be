#include "app/playback.h"

#include <errno.h>
#include <event2/event.h>
#include <math.h>
#include <string.h>
#include <time.h>

#include "present/selection.h"
#include "store/demo.h"
#include "store/reader.h"

#define SLOWEST (1.0 / 1024)
#define FASTEST (1024.0 * 1024)
#define LONGEST_WAIT_NS 1e17
#define CATCH_UP_NS (100 * NS_PER_MS) /* time lost beyond this is not made up in a burst */

struct playback {
	struct session *session;
	const struct options *options;
	const char *name;
	struct reader *reader;
	struct event *timer;
	struct playback_state state;
	uint64_t number; /* of the sample delivered last */
	enum reader_result ahead; /* READER_SAMPLE while the reader holds the next one */
	int64_t due_ns;
	bool any_tasks;
	struct pcmtop_error fault;
};

static int64_t now_ns(void)
{
	return clock_now_ns(CLOCK_MONOTONIC);
}

/* Takes note of what the reader has found. */
static void look_ahead(struct playback *playback, enum reader_result result)
{
	playback->ahead = result;
	playback->state.at_end = result != READER_SAMPLE;
	if (result == READER_UNFINISHED)
		error_set(&playback->fault, 0,
			  "%s was not closed: its recorder was stopped, or is still running", playback->name);
	if (result == READER_UNFINISHED || result == READER_FAULT)
		playback->state.damage = playback->fault.cause;
}

static void read_ahead(struct playback *playback)
{
	look_ahead(playback, reader_next(playback->reader, &playback->fault));
}

/* The next sample is due its own length after `from_ns`. */
static void schedule(struct playback *playback, int64_t from_ns)
{
	const struct options *options = playback->options;
	const struct recorded *next = reader_sample(playback->reader);
	int64_t now = now_ns(), wait_ns = 0;

	event_del(playback->timer);
	if (playback->state.paused || playback->state.at_end || session_has_stopped(playback->session))
		return;
	playback->due_ns = from_ns > now - CATCH_UP_NS ? from_ns : now;
	if ((options->screen || options->listen) && playback->number) {
		int64_t length_ns = next->after->clocks.monotonic_ns - next->before->clocks.monotonic_ns;

		playback->due_ns += (int64_t)fmin((double)length_ns / playback->state.speed, LONGEST_WAIT_NS);
		wait_ns = playback->due_ns > now ? playback->due_ns - now : 0;
	}
	event_add(playback->timer, &(struct timeval){ wait_ns / NS_PER_S, wait_ns % NS_PER_S / 1000 });
}

static void finish(struct playback *playback)
{
	struct session *session = playback->session;

	if (playback->options->choices.tasks && !playback->any_tasks)
		outlets_note(&session->outlets, "%s holds no tasks: it was recorded without -tasks",
			     playback->name);
	if (playback->ahead == READER_UNFINISHED)
		outlets_note(&session->outlets, "%s", playback->fault.cause);
	/* EINTR: a signal has ended the wait for a pipe. */
	if (playback->ahead == READER_FAULT && playback->fault.code != EINTR)
		session_fail(session, &playback->fault);
	session_stop(session);
}

static void deliver(struct playback *playback, int64_t when_ns)
{
	const struct recorded sample = *reader_sample(playback->reader);
	struct session *session = playback->session;
	struct playback_state *state = &playback->state;
	bool screen = playback->options->screen;

	memcpy(session->before, sample.before, snapshot_size(session->plan));
	memcpy(session->after, sample.after, snapshot_size(session->plan));
	playback->number = sample.number;
	playback->any_tasks |= sample.tasks != NULL;
	state->position_ns = sample.after->clocks.monotonic_ns;
	state->last_ns = state->position_ns > state->last_ns ? state->position_ns : state->last_ns;
	/* The screen says with a sample whether it is the last. A log from a pipe must not wait to know. */
	if (screen)
		read_ahead(playback);
	session_compute(session);
	session->sheet->tasks = sample.tasks;
	session_deliver(session);
	if (session_has_stopped(session))
		return;
	if (!screen)
		read_ahead(playback);
	if (!screen && state->at_end)
		finish(playback);
	schedule(playback, when_ns);
}

static void on_due(evutil_socket_t descriptor, short what, void *context)
{
	struct playback *playback = context;

	(void)descriptor, (void)what;
	deliver(playback, playback->due_ns);
}

static FILE *open_file(struct playback *playback, struct pcmtop_error *error)
{
	const char *path = playback->options->replay_path;
	FILE *file = path ? fopen(path, "rbe") : fmemopen((void *)demo_bytes, demo_size, "rb");
	struct stat status;

	playback->name = path ? path : "the demo";
	if (!file) {
		error_set(error, errno, "cannot open %s: %s", playback->name, strerror(errno));
	} else if (path && fstat(fileno(file), &status) == 0 &&
		   outlets_claim_file(&playback->session->outlets, &status, path, error)) {
		fclose(file);
		return NULL;
	}
	return file;
}

/* Finds how far the recording reaches and how it ends, and comes back. */
static int survey(struct playback *playback, struct pcmtop_error *error)
{
	enum reader_result result =
		reader_seek(playback->reader, (struct goal){ UINT64_MAX, INT64_MAX }, error);

	if (result == READER_SAMPLE) {
		playback->state.last_ns = reader_sample(playback->reader)->after->clocks.monotonic_ns;
		read_ahead(playback);
		result = reader_seek(playback->reader, (struct goal){ 0 }, error);
	}
	if (result == READER_FAULT && error->code == ESPIPE)
		return error_remedy(error, "the screen needs a file; a pipe can feed -b, -csv or -json");
	if (result != READER_SAMPLE)
		return result == READER_FAULT ?
			       -1 :
			       error_set(error, ENODATA, "%s holds no sample", playback->name);
	look_ahead(playback, result);
	return 0;
}

/* Unless told otherwise, a replay shows what the live run did. The demo shows what a first run would. */
static void choose_columns(struct playback *playback, const struct header *header)
{
	struct choices *choices = &playback->session->choices;

	if (playback->options->demo)
		header->plan->chosen = false;
	else if (!choices->show[0] && !choices->all)
		memcpy(choices->show, header->show, sizeof header->show);
}

int playback_open(struct session *session, struct pcmtop_error *error)
{
	struct playback *playback = session->playback = calloc(1, sizeof *playback);
	const struct header *header;
	FILE *file;

	if (!playback)
		return error_no_memory(error);
	*playback = (struct playback){ .session = session, .options = session->options };
	if (session->options->screen && session->options->record)
		return error_set(error, ERROR_USAGE, "-record with -replay or -demo needs -b, -csv or -json");
	playback->timer = evtimer_new(session->outlets.loop, on_due, playback);
	if (!playback->timer)
		return error_no_memory(error);
	file = open_file(playback, error);
	playback->reader = file ? reader_open(file, playback->name, error) : NULL;
	if (!playback->reader) {
		error->code = error->code == EINTR ? EPIPE : error->code;
		return -1;
	}
	header = reader_header(playback->reader);
	session->machine = header->machine;
	session->plan = header->plan;
	header->machine->modelled |= session->options->demo;
	choose_columns(playback, header);
	playback->state.first_ns = reader_sample(playback->reader)->after->clocks.monotonic_ns;
	playback->state.last_ns = playback->state.position_ns = playback->state.first_ns;
	playback->state.speed = 1;
	if (session->options->delay_ns)
		outlets_note(&session->outlets,
			     "a replay has the intervals that were recorded, whatever the delay");
	return 0;
}

int playback_start(struct playback *playback, struct pcmtop_error *error)
{
	struct session *session = playback->session;

	memcpy(session->before, reader_sample(playback->reader)->after, snapshot_size(session->plan));
	if ((playback->options->screen && survey(playback, error)) || session_begin(session, error))
		return -1;
	if (!playback->options->screen)
		read_ahead(playback);
	if (playback->state.at_end)
		finish(playback);
	schedule(playback, now_ns());
	return 0;
}

void playback_close(struct playback *playback)
{
	if (!playback)
		return;
	if (playback->options->screen && playback->state.damage)
		snprintf(playback->session->farewell, sizeof playback->session->farewell, "%.255s",
			 playback->state.damage);
	if (playback->timer)
		event_free(playback->timer);
	reader_close(playback->reader);
	free(playback);
}

struct playback_state playback_state(const struct playback *playback)
{
	return playback->state;
}

void playback_set_speed(struct playback *playback, double speed)
{
	playback->state.speed = fmin(fmax(speed, SLOWEST), FASTEST);
	schedule(playback, now_ns());
}

void playback_pause(struct playback *playback, bool paused)
{
	playback->state.paused = paused;
	schedule(playback, now_ns());
}

static void go_to(struct playback *playback, struct goal goal)
{
	look_ahead(playback, reader_seek(playback->reader, goal, &playback->fault));
	if (playback->state.at_end)
		schedule(playback, now_ns());
	else
		deliver(playback, now_ns());
}

void playback_seek(struct playback *playback, int64_t position_ns)
{
	go_to(playback, (struct goal){ UINT64_MAX, position_ns });
}

void playback_step(struct playback *playback, int samples)
{
	int64_t number = (int64_t)playback->number + samples;

	go_to(playback, (struct goal){ number > 0 ? (uint64_t)number : 0, INT64_MAX });
}
