/* From the options to what must be counted, and back to whether enough of it can be. */
#ifndef PCMTOP_APP_WANTS_H
#define PCMTOP_APP_WANTS_H

#include "app/session.h"

/* The caller frees `request->named`, whatever the result. */
int wants_request(const struct session *session, struct request *request, struct pcmtop_error *error);

/* Fails if the run would be pointless, and otherwise notes what will be missing. */
int wants_check(const struct session *session, struct pcmtop_error *error);

/* After the first frame: says if the interval is too short for it. */
void wants_note_pace(const struct session *session);

/* Says once why the target's figures are partial, when they first are. */
void wants_note_unseen(struct session *session);

#endif
