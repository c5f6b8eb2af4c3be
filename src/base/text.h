/* Words that come from outside: users, sysfs, other processes. */
#ifndef PCMTOP_BASE_TEXT_H
#define PCMTOP_BASE_TEXT_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#define TEXT_COPY(array, text) text_copy(array, sizeof(array), text)

/* Cuts the text short if it does not fit, and then returns false. */
bool text_copy(char *to, size_t size, const char *from);

/* Replaces control characters, direction overrides and broken UTF-8 with '?', in place. */
void text_make_printable(char *text);

/* Cuts white space from both ends, in place. */
char *text_trim(char *text);

bool text_starts_with(const char *text, const char *prefix);

/* A whole word as a decimal or 0x number, without a sign. */
bool text_to_unsigned(const char *text, uint64_t *value);

/* strtod with a decimal point in every locale. */
double text_to_double(const char *text, char **end);

#endif
