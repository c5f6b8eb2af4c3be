/* One run of the monitor: a live or recorded feed of snapshots, turned into frames and handed to the outputs.
 */
#ifndef PCMTOP_APP_SESSION_H
#define PCMTOP_APP_SESSION_H

#include <sys/stat.h>

#include "app/command.h"
#include "app/options.h"
#include "output/output.h"
#include "source/sampler.h"

#define OUTPUT_LIMIT 6

struct event_base;

struct session {
	const struct options *options;
	struct host *host;
	struct event_base
		*loop; /* libevent's. Feeds and outputs add their own events, and free them on closing. */
	struct command command;

	/* The feed sets these up, and owns them. */
	const struct machine *machine;
	const struct plan *plan;
	struct live *live; /* NULL in a replay */
	struct sampler *sampler; /* NULL in a replay */
	struct playback *playback; /* NULL when live */
	struct tracking *tracking; /* NULL unless tasks are being followed */

	struct frame *frame;
	struct snapshot *before, *after;
	uint64_t samples;

	int n_outputs, n_files;
	struct output *outputs[OUTPUT_LIMIT];
	bool ended[OUTPUT_LIMIT]; /* its reader has left */
	struct stat files[OUTPUT_LIMIT + 1];

	bool queues; /* a slow reader may not hold up the loop, since another output depends on it */
	struct stream *streams; /* a list */
	struct stream *notes; /* stderr, if it is one of them */

	bool stopped, failed;
	bool told_of_unseen_work;
	struct pcmtop_error error;
	char farewell[256]; /* a note for stderr, printed after the screen has closed */
};

/* Returns the exit status. */
int session_run(const struct options *options, struct host *host);

/* For feeds: `before` holds the first snapshot. */
int session_begin(struct session *session, struct pcmtop_error *error);

/* For feeds: `after` holds the next snapshot. It goes to every output, and then becomes `before`. */
void session_deliver(struct session *session, const struct task_table *tasks);

/* No more samples. The loop ends when the present callback returns, or when the command has. */
void session_stop(struct session *session);

/* For a user who ends the run: a live one first delivers what there is of the present interval. */
void session_finish(struct session *session);
void session_fail(struct session *session, const struct pcmtop_error *error);

/* Refuses a file or pipe that the run already reads or writes under some name. */
int session_claim_file(struct session *session, const struct stat *file, const char *name,
		       struct pcmtop_error *error);

/* A line on stderr, unless -silent was given or the screen is up. */
void session_note(const struct session *session, const char *format, ...) PRINTF_LIKE(2);

/* The same for lost data, which -silent does not hide. */
void session_warn(const struct session *session, const char *format, ...) PRINTF_LIKE(2);

#endif
