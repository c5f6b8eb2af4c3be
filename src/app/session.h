/*
 * One run of the monitor. Snapshots come from the live machine (live.c) or from a recording (playback.c). The
 * session turns each pair into a sheet, and hands that to the outputs.
 */
#ifndef PCMTOP_APP_SESSION_H
#define PCMTOP_APP_SESSION_H

#include "app/command.h"
#include "app/options.h"
#include "frame/frame.h"
#include "io/outlets.h"
#include "present/output.h"
#include "source/sampler.h"

struct session {
	const struct options *options;
	struct choices choices; /* the options', with what a replay takes from its recording */
	struct host *host;
	struct outlets outlets;
	struct command command;

	/* live_open or playback_open sets these up, and owns them. */
	const struct machine *machine;
	const struct plan *plan;
	struct live *live; /* NULL in a replay */
	struct sampler *sampler; /* NULL in a replay */
	struct playback *playback; /* NULL when live */
	struct tracking *tracking; /* NULL unless tasks are being followed */

	/* From session_prepare on */
	struct frame *frame;
	struct sheet *sheet;
	struct selection selection;
	struct snapshot *before, *after;
	uint64_t samples;

	int n_outputs;
	struct output *outputs[OUTPUT_LIMIT];
	bool ended[OUTPUT_LIMIT]; /* its reader has left */

	bool failed;
	bool told_of_unseen_work;
	struct pcmtop_error error;
	char farewell[256]; /* a note for stderr, printed after the screen has closed */
};

/* Does all of the below in order, and returns the exit status. */
int session_run(const struct options *options, struct host *host);

void session_init(struct session *session, const struct options *options, struct host *host);

/* Once it has a machine and a plan: makes the sheet, the selection and the snapshots. Free them whatever the
 * result. */
int session_prepare(struct session *session, struct pcmtop_error *error);
void session_free_sheet(struct session *session);

/* Opens those that the options ask for. */
int session_open_outputs(struct session *session, struct pcmtop_error *error);

/* `before` holds the first snapshot. */
int session_begin(struct session *session, struct pcmtop_error *error);

/* `after` holds the next snapshot. This fills the sheet. */
void session_compute(struct session *session);

/* The sheet goes to every output, and `after` becomes `before`. */
void session_deliver(struct session *session);

/* No more samples. The loop ends when the present callback returns, or when the command has. */
void session_stop(struct session *session);

static inline bool session_has_stopped(const struct session *session)
{
	return session->outlets.stopped;
}

/* For a user who ends the run: a live one first delivers what there is of the present interval. */
void session_finish(struct session *session);
void session_fail(struct session *session, const struct pcmtop_error *error);

/* The two outputs that need more of the run than its sheets. NULL with an error. */
struct output *record_open(struct session *session, struct pcmtop_error *error);
struct output *screen_open(struct session *session, struct pcmtop_error *error);

#endif
