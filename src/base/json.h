/* The pieces of JSON text. */
#ifndef PCMTOP_BASE_JSON_H
#define PCMTOP_BASE_JSON_H

#include "base/buffer.h"

/* With its quotes. The text must have been through text_make_printable. */
void json_string(struct buffer *out, const char *text);

/* A comma, unless the open object or list is still empty. */
void json_separate(struct buffer *out);

/* "key": with a comma before it where one is needed. */
void json_key(struct buffer *out, const char *key);

#endif
