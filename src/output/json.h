/* The pieces of a JSON line. */
#ifndef PCMTOP_OUTPUT_JSON_H
#define PCMTOP_OUTPUT_JSON_H

#include "base/buffer.h"
#include "frame/frame.h"

/* With its quotes. The text must have been through text_make_printable. */
void json_string(struct buffer *out, const char *text);

/* "key": with a comma before it, unless the object is still empty. */
void json_key(struct buffer *out, const char *key);

/*
 * Members of an object that is open: each metric's value or null, then `estimated`, `partial`, `coverage` and
 * `missing` where they apply.
 */
void json_cells(struct buffer *out, const struct plan *plan, const enum metric_id *ids,
		const struct cell *cells, int count);

#endif
