#include "app/session.h"

#include <errno.h>
#include <event2/event.h>
#include <signal.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

#include "app/live.h"
#include "app/playback.h"
#include "app/process.h"
#include "app/program.h"
#include "app/signals.h"
#include "app/wants.h"
#include "base/text.h"
#include "exporter/exporter.h"
#include "io/stream.h"
#include "output/logs.h"

void session_stop(struct session *session)
{
	session->outlets.stopped = true;
	if (!session->command.pid && session->outlets.loop)
		event_base_loopbreak(session->outlets.loop);
}

void session_finish(struct session *session)
{
	if (session->live)
		live_finish(session->live);
	else
		session_stop(session);
}

static void note_failure(struct session *session, const struct pcmtop_error *error)
{
	if (error->code == EPIPE || session->failed)
		return;
	session->failed = true;
	session->error = *error;
	/* A command or another output may go on for hours, and the user should know now. */
	if (!session->options->screen)
		program_complain(error);
}

void session_fail(struct session *session, const struct pcmtop_error *error)
{
	note_failure(session, error);
	session_stop(session);
}

/*
 * A reader that leaves, or a disk that is full, ends only its own output. False when no output is left; and
 * for a failure behind the screen, where nobody would see it.
 */
static bool go_on_without(struct session *session, int output, const struct pcmtop_error *error)
{
	bool any_left = false;

	if (error->code != EPIPE && session->options->screen)
		return false;
	session->ended[output] = true;
	for (int i = 0; i < session->n_outputs; i++)
		any_left |= !session->ended[i];
	if (!any_left)
		return false;
	if (error->code != EPIPE && !session->failed)
		note_failure(session, error);
	else if (session->options->screen)
		TEXT_COPY(session->farewell, error->cause);
	else
		outlets_note(&session->outlets, "%s; the other outputs go on", error->cause);
	return true;
}

int session_begin(struct session *session, struct pcmtop_error *error)
{
	session->sheet->clocks = session->before->clocks;
	for (int i = 0; i < session->n_outputs; i++) {
		int result = session->outputs[i]->begin(session->outputs[i], session->sheet, error);

		if (result && (error->code != EPIPE || !go_on_without(session, i, error)))
			return -1;
	}
	return 0;
}

void session_compute(struct session *session)
{
	frame_compute(session->frame, session->before, session->after);
}

void session_deliver(struct session *session)
{
	struct snapshot *spare = session->before;
	struct pcmtop_error error;

	if (!session->samples)
		wants_note_pace(session);
	wants_note_unseen(session);
	for (int i = 0; i < session->n_outputs; i++) {
		int result;

		if (session->ended[i])
			continue;
		result = session->outputs[i]->write(session->outputs[i], session->sheet, &error);
		if (result && !go_on_without(session, i, &error))
			session_fail(session, &error);
	}
	session->before = session->after;
	session->after = spare;
	session->samples++;
	if (session->samples == session->options->samples)
		session_stop(session);
}

/* A command decides for itself when to end, unless the user insists. */
static void on_signal(evutil_socket_t descriptor, short what, void *context)
{
	struct stop_request request = signals_take();
	struct session *session = context;

	(void)descriptor, (void)what;
	if (session->command.pid && !request.from_terminal)
		kill(session->command.pid, request.signal);
	if (session->command.pid && request.count == 1)
		return;
	if (session->command.pid)
		session->command = (struct command){ .status = 128 + request.signal };
	session_finish(session);
}

/* Takes what an opener has returned. */
static int add_output(struct session *session, struct output *output)
{
	if (!output)
		return -1;
	session->outputs[session->n_outputs++] = output;
	session->outlets.several = session->n_outputs > 1;
	return 0;
}

int session_open_outputs(struct session *session, struct pcmtop_error *error)
{
	const struct selection *selection = &session->selection;
	const struct options *options = session->options;
	struct outlets *outlets = &session->outlets;

	if (options->record && add_output(session, record_open(session, error)))
		return -1;
	if (options->csv && add_output(session, csv_open(selection, outlets, options->csv_path, error)))
		return -1;
	if (options->json && add_output(session, json_open(selection, outlets, options->json_path, error)))
		return -1;
	if (options->text && add_output(session, text_open(selection, outlets, NULL, error)))
		return -1;
	if (options->listen && add_output(session, exporter_open(selection, outlets, options->listen, error)))
		return -1;
	/* The screen opens only if all else has, and the others have closed before it waits for its terminal.
	 */
	if (options->screen && add_output(session, screen_open(session, error)))
		return -1;
	outlets->screen_is_up = options->screen;
	return 0;
}

void session_init(struct session *session, const struct options *options, struct host *host)
{
	*session = (struct session){ .options = options,
				     .choices = options->choices,
				     .host = host,
				     .outlets.silent = options->silent };
}

int session_prepare(struct session *session, struct pcmtop_error *error)
{
	session->frame = frame_new(session->machine, session->plan);
	session->before = snapshot_new(session->plan);
	session->after = snapshot_new(session->plan);
	if (!session->frame || !session->before || !session->after)
		return error_no_memory(error);
	session->sheet = frame_sheet(session->frame);
	return selection_make(&session->selection, &session->choices, session->sheet, error);
}

void session_free_sheet(struct session *session)
{
	frame_free(session->frame);
	free(session->before);
	free(session->after);
}

static int open_loop(struct session *session, struct pcmtop_error *error)
{
	struct event_config *config = event_config_new();

	if (!config)
		return error_no_memory(error);
	event_config_set_flag(config, EVENT_BASE_FLAG_NOLOCK | EVENT_BASE_FLAG_IGNORE_ENV |
					      EVENT_BASE_FLAG_NO_CACHE_TIME);
	session->outlets.loop = event_base_new_with_config(config);
	event_config_free(config);
	return session->outlets.loop ?
		       0 :
		       error_set(error, errno, "cannot start the event loop: %s", strerror(errno));
}

/* An only output may wait for its reader, and gets one long sample. A replay can always wait. */
static int prepare_queues(struct session *session, bool replays, struct pcmtop_error *error)
{
	const struct options *options = session->options;
	int outputs = options->record + options->csv + options->json + options->text + options->screen;
	struct stat file;

	session->outlets.queues = !replays && (outputs > 1 || options->listen);
	if (!session->outlets.queues || fstat(STDERR_FILENO, &file) != 0 ||
	    !stream_suits(STDERR_FILENO, &file))
		return 0;
	session->outlets.notes = stream_open(&session->outlets, STDERR_FILENO, &file, "stderr", error);
	return session->outlets.notes ? 0 : -1;
}

static int start(struct session *session, struct event **signal_event, struct pcmtop_error *error)
{
	const struct options *options = session->options;
	bool replays = options->replay_path || options->demo;
	bool records_to_stdout = options->record && !options->record_path;
	int wake;

	if (options->command &&
	    command_prepare(&session->command, options->command, records_to_stdout, error))
		return -1;
	process_raise_descriptor_limit();
	wake = signals_catch(!options->screen);
	if (wake < 0)
		return error_set(error, errno, "cannot prepare for signals: %s", strerror(errno));
	if (open_loop(session, error) || prepare_queues(session, replays, error) ||
	    (replays ? playback_open(session, error) : live_open(session, error)))
		return -1;
	*signal_event = event_new(session->outlets.loop, wake, EV_READ | EV_PERSIST, on_signal, session);
	if (!*signal_event || event_add(*signal_event, NULL))
		return error_no_memory(error);
	if (session_prepare(session, error) || wants_check(session, error) ||
	    session_open_outputs(session, error))
		return -1;
	if (signals_stop_requested()) {
		command_cancel(&session->command);
		session_stop(session);
		return 0;
	}
	return replays ? playback_start(session->playback, error) : live_start(session->live, error);
}

static void release(struct session *session, struct event *signal_event)
{
	struct pcmtop_error error;

	for (int i = 0; i < session->n_outputs; i++)
		if (session->outputs[i]->close(session->outputs[i], &error))
			session_fail(session, &error);
	session->n_outputs = 0;
	session->outlets.screen_is_up = false;
	session_free_sheet(session);
	live_close(session->live);
	playback_close(session->playback);
	streams_close(&session->outlets);
	if (signal_event)
		event_free(signal_event);
	if (session->outlets.loop)
		event_base_free(session->outlets.loop);
}

int session_run(const struct options *options, struct host *host)
{
	struct session session;
	struct event *signal_event = NULL;
	struct pcmtop_error error;
	bool command_failed = false;

	session_init(&session, options, host);
	if (start(&session, &signal_event, &error)) {
		command_failed = session.command.status != 0;
		command_cancel(&session.command);
		session_fail(&session, &error);
	}
	if (!session_has_stopped(&session) || session.command.pid)
		event_base_dispatch(session.outlets.loop);
	release(&session, signal_event);
	if (session.farewell[0])
		outlets_note(&session.outlets, "%s", session.farewell);
	if (session.failed && options->screen)
		program_complain(&session.error);
	if (session.failed && !command_failed)
		return session.error.code == ERROR_USAGE ? STATUS_USAGE : STATUS_FAILURE;
	return session.command.status;
}
