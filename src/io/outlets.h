/* What the outputs of one run share: its event loop, its stderr, and the files and pipes that it has open. */
#ifndef PCMTOP_IO_OUTLETS_H
#define PCMTOP_IO_OUTLETS_H

#include <stdbool.h>
#include <sys/stat.h>

#include "base/error.h"

#define OUTPUT_LIMIT 6

struct event_base;
struct stream;

struct outlets {
	struct event_base *loop; /* libevent's. Outputs add their own events, and free them on closing. */
	bool silent; /* -silent was given */
	bool screen_is_up; /* so nothing may be written to stderr */
	bool queues; /* a slow reader may not hold up the loop, since another output depends on it */
	bool several; /* there is more than one output */
	bool stopped; /* no sample follows, so what is written now is a summary */

	struct stream *streams; /* a list */
	struct stream *notes; /* stderr, if it is one of them */
	int n_files;
	struct stat files[OUTPUT_LIMIT + 1];
};

/* Refuses a file or pipe that the run already reads or writes under some name. */
int outlets_claim_file(struct outlets *outlets, const struct stat *file, const char *name,
		       struct pcmtop_error *error);

/* A line on stderr, unless -silent was given or the screen is up. */
void outlets_note(const struct outlets *outlets, const char *format, ...) PRINTF_LIKE(2);

/* The same for lost data, which -silent does not hide. */
void outlets_warn(const struct outlets *outlets, const char *format, ...) PRINTF_LIKE(2);

#endif
