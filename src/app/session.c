#include "app/session.h"

#include <errno.h>
#include <event2/event.h>
#include <signal.h>
#include <stdarg.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

#include "app/live.h"
#include "app/playback.h"
#include "app/process.h"
#include "app/program.h"
#include "app/signals.h"
#include "app/wants.h"
#include "base/array.h"
#include "base/text.h"
#include "io/stream.h"

static __attribute__((format(printf, 2, 0))) void say(const struct session *session, const char *format,
						      va_list arguments)
{
	char note[2048], line[sizeof note + sizeof "pcmtop: \n"];

	if (session->options->screen && session->n_outputs)
		return;
	vsnprintf(note, sizeof note, format, arguments);
	text_make_printable(note);
	snprintf(line, sizeof line, "pcmtop: %s\n", note);
	if (session->notes)
		stream_put(session->notes, line, strlen(line), false);
	else
		fputs(line, stderr);
}

void session_note(const struct session *session, const char *format, ...)
{
	va_list arguments;

	if (session->options->silent)
		return;
	va_start(arguments, format);
	say(session, format, arguments);
	va_end(arguments);
}

void session_warn(const struct session *session, const char *format, ...)
{
	va_list arguments;

	va_start(arguments, format);
	say(session, format, arguments);
	va_end(arguments);
}

void session_stop(struct session *session)
{
	session->stopped = true;
	if (!session->command.pid && session->loop)
		event_base_loopbreak(session->loop);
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

int session_claim_file(struct session *session, const struct stat *file, const char *name,
		       struct pcmtop_error *error)
{
	if (!S_ISREG(file->st_mode) && !S_ISFIFO(file->st_mode))
		return 0;
	for (int i = 0; i < session->n_files; i++)
		if (session->files[i].st_dev == file->st_dev && session->files[i].st_ino == file->st_ino)
			return error_set(error, ERROR_USAGE,
					 "%s is given for two purposes; each needs a file of its own", name);
	if (session->n_files < ARRAY_SIZE(session->files))
		session->files[session->n_files++] = *file;
	return 0;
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
		session_note(session, "%s; the other outputs go on", error->cause);
	return true;
}

int session_begin(struct session *session, struct pcmtop_error *error)
{
	for (int i = 0; i < session->n_outputs; i++) {
		int result = session->outputs[i]->begin(session->outputs[i], session->before, error);

		if (result && (error->code != EPIPE || !go_on_without(session, i, error)))
			return -1;
	}
	return 0;
}

void session_deliver(struct session *session, const struct task_table *tasks)
{
	const struct sample sample = { session->frame, session->before, session->after, tasks };
	struct snapshot *spare = session->before;
	struct pcmtop_error error;

	frame_compute(session->frame, session->before, session->after);
	if (!session->samples)
		wants_note_pace(session);
	wants_note_unseen(session);
	for (int i = 0; i < session->n_outputs; i++) {
		int result;

		if (session->ended[i])
			continue;
		result = session->outputs[i]->write(session->outputs[i], &sample, &error);
		if (result && !go_on_without(session, i, &error))
			session_fail(session, &error);
	}
	session->before = session->after;
	session->after = spare;
	if (++session->samples == session->options->samples)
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

static int open_outputs(struct session *session, struct pcmtop_error *error)
{
	const struct options *options = session->options;
	/* The screen comes last: it opens only if all else has, and the others have closed before it waits
	 * for its terminal. */
	const struct {
		bool wanted;
		output_opener *open;
	} kinds[OUTPUT_LIMIT] = {
		{ options->record, record_open },   { options->csv, csv_open },
		{ options->json, json_open },	    { options->text, text_open },
		{ options->listen, exporter_open }, { options->screen, screen_open },
	};

	for (int i = 0; i < OUTPUT_LIMIT; i++) {
		if (!kinds[i].wanted)
			continue;
		session->outputs[session->n_outputs] = kinds[i].open(session, error);
		if (!session->outputs[session->n_outputs])
			return -1;
		session->n_outputs++;
	}
	return 0;
}

static int open_loop(struct session *session, struct pcmtop_error *error)
{
	struct event_config *config = event_config_new();

	if (!config)
		return error_no_memory(error);
	event_config_set_flag(config, EVENT_BASE_FLAG_NOLOCK | EVENT_BASE_FLAG_IGNORE_ENV |
					      EVENT_BASE_FLAG_NO_CACHE_TIME);
	session->loop = event_base_new_with_config(config);
	event_config_free(config);
	return session->loop ? 0 :
			       error_set(error, errno, "cannot start the event loop: %s", strerror(errno));
}

/* An only output may wait for its reader, and gets one long sample. A replay can always wait. */
static int prepare_queues(struct session *session, bool replays, struct pcmtop_error *error)
{
	const struct options *options = session->options;
	int outputs = options->record + options->csv + options->json + options->text + options->screen;
	struct stat file;

	session->queues = !replays && (outputs > 1 || options->listen);
	if (!session->queues || fstat(STDERR_FILENO, &file) != 0 || !stream_suits(STDERR_FILENO, &file))
		return 0;
	session->notes = stream_open(session, STDERR_FILENO, &file, "stderr", error);
	return session->notes ? 0 : -1;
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
	*signal_event = event_new(session->loop, wake, EV_READ | EV_PERSIST, on_signal, session);
	session->frame = frame_new(session->machine, session->plan);
	session->before = snapshot_new(session->plan);
	session->after = snapshot_new(session->plan);
	if (!*signal_event || event_add(*signal_event, NULL) || !session->frame || !session->before ||
	    !session->after)
		return error_no_memory(error);
	if (wants_check(session, error) || open_outputs(session, error))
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
	frame_free(session->frame);
	free(session->before);
	free(session->after);
	live_close(session->live);
	playback_close(session->playback);
	streams_close(session);
	if (signal_event)
		event_free(signal_event);
	if (session->loop)
		event_base_free(session->loop);
}

int session_run(const struct options *options, struct host *host)
{
	struct session session = { .options = options, .host = host };
	struct event *signal_event = NULL;
	struct pcmtop_error error;
	bool command_failed = false;

	if (start(&session, &signal_event, &error)) {
		command_failed = session.command.status != 0;
		command_cancel(&session.command);
		session_fail(&session, &error);
	}
	if (!session.stopped || session.command.pid)
		event_base_dispatch(session.loop);
	release(&session, signal_event);
	if (session.farewell[0])
		session_note(&session, "%s", session.farewell);
	if (session.failed && options->screen)
		program_complain(&session.error);
	if (session.failed && !command_failed)
		return session.error.code == ERROR_USAGE ? STATUS_USAGE : STATUS_FAILURE;
	return session.command.status;
}
