/* Text that is built up and then written at once. It stops allocating when it has reached its working size.
 */
#ifndef PCMTOP_BASE_BUFFER_H
#define PCMTOP_BASE_BUFFER_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#include "base/error.h"

struct buffer {
	char *bytes;
	size_t length, capacity;
	bool failed; /* memory ran out, and something was left out */
};

#define NUMBER_SIZE 48

void buffer_free(struct buffer *buffer);
bool buffer_grow(struct buffer *buffer, size_t more);

/* Room for `more` bytes at the end, or NULL. The caller adds what it used to `length`. */
static inline char *buffer_room(struct buffer *buffer, size_t more)
{
	if (buffer->capacity - buffer->length <= more && !buffer_grow(buffer, more))
		return NULL;
	return buffer->bytes + buffer->length;
}

static inline void buffer_char(struct buffer *buffer, char character)
{
	char *end = buffer_room(buffer, 1);

	if (end) {
		*end = character;
		buffer->length++;
	}
}

void buffer_bytes(struct buffer *buffer, const void *bytes, size_t length);
void buffer_text(struct buffer *buffer, const char *text);
void buffer_repeat(struct buffer *buffer, char character, int count);
void buffer_printf(struct buffer *buffer, const char *format, ...) PRINTF_LIKE(2);

/* The contents as a C string, valid until the next change. */
const char *buffer_string(struct buffer *buffer);

/*
 * Numbers, many times faster than printf and the same in every locale. `value` must be finite.
 * The number_ functions write at most NUMBER_SIZE - 1 bytes, no NUL, and return the end.
 */
char *number_fixed(char *to, double value, int decimals);
char *number_significant(char *to, double value, int digits, int least_decimals);
void buffer_fixed(struct buffer *buffer, double value, int decimals);
void buffer_significant(struct buffer *buffer, double value, int digits, int least_decimals);

/* Twelve significant digits, without trailing zeros. */
void buffer_precise(struct buffer *buffer, double value);

#endif
