#include "base/buffer.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define MOST_DECIMALS 15
#define PRECISE_DIGITS 12

static const double powers_of_ten[] = { 1e0, 1e1, 1e2,	1e3,  1e4,  1e5,  1e6,	1e7,
					1e8, 1e9, 1e10, 1e11, 1e12, 1e13, 1e14, 1e15 };
static const uint64_t whole_powers_of_ten[] = { 1e0,  1e1,  1e2,  1e3,	1e4,  1e5,  1e6,  1e7,	1e8, 1e9,
						1e10, 1e11, 1e12, 1e13, 1e14, 1e15, 1e16, 1e17, 1e18 };

void buffer_free(struct buffer *buffer)
{
	free(buffer->bytes);
	*buffer = (struct buffer){ 0 };
}

bool buffer_grow(struct buffer *buffer, size_t more)
{
	size_t capacity = 2 * (buffer->length + more) + 1024;
	char *bytes = realloc(buffer->bytes, capacity);

	if (!bytes) {
		buffer->failed = true;
		return false;
	}
	buffer->bytes = bytes;
	buffer->capacity = capacity;
	return true;
}

void buffer_bytes(struct buffer *buffer, const void *bytes, size_t length)
{
	char *end = buffer_room(buffer, length);

	if (end && length) {
		memcpy(end, bytes, length);
		buffer->length += length;
	}
}

void buffer_text(struct buffer *buffer, const char *text)
{
	buffer_bytes(buffer, text, strlen(text));
}

void buffer_repeat(struct buffer *buffer, char character, int count)
{
	for (int i = 0; i < count; i++)
		buffer_char(buffer, character);
}

void buffer_printf(struct buffer *buffer, const char *format, ...)
{
	size_t wanted = 128;

	for (char *end = buffer_room(buffer, wanted); end; end = buffer_room(buffer, wanted)) {
		size_t room = buffer->capacity - buffer->length;
		va_list arguments;
		int length;

		va_start(arguments, format);
		length = vsnprintf(end, room, format, arguments);
		va_end(arguments);
		wanted = length < 0 ? 0 : (size_t)length;
		if (wanted < room) {
			buffer->length += wanted;
			return;
		}
	}
}

const char *buffer_string(struct buffer *buffer)
{
	char *end = buffer_room(buffer, 1);

	if (!end)
		return "";
	*end = '\0';
	return buffer->bytes;
}

/* log10(2) is nearly 1233 / 4096. */
static int decimal_exponent_of_bit(int bit)
{
	return bit * 1233 >> 12;
}

static char *put_digits(char *to, uint64_t rest, int decimals)
{
	int digits = decimal_exponent_of_bit(64 - __builtin_clzll(rest | 1));
	char *end, *at;

	digits += rest >= whole_powers_of_ten[digits];
	if (digits <= decimals)
		digits = decimals + 1;
	at = end = to + digits + (decimals > 0);
	for (int left = decimals; left > 0; left--, rest /= 10)
		*--at = (char)('0' + rest % 10);
	if (decimals)
		*--at = '.';
	for (; at > to; rest /= 10)
		*--at = (char)('0' + rest % 10);
	return end;
}

HOT char *number_fixed(char *to, double value, int decimals)
{
	double scaled = __builtin_fabs(value) * powers_of_ten[decimals] + 0.5;
	uint64_t rest;

	if (!(scaled < 9e18))
		return to + snprintf(to, NUMBER_SIZE, scaled < 1e40 ? "%.0f" : "%.0e", value);
	rest = (uint64_t)(int64_t)scaled;
	if (__builtin_signbit(value) && rest)
		*to++ = '-';
	return put_digits(to, rest, decimals);
}

HOT char *number_significant(char *to, double value, int digits, int least_decimals)
{
	double size = __builtin_fabs(value);
	uint64_t bits;
	int decimals;

	memcpy(&bits, &size, sizeof bits);
	if (!bits)
		return put_digits(to, 0, least_decimals);
	/* The binary exponent gives the decimals, or one or two too few. The 0.05 is what rounds up. */
	decimals = digits - 2 - decimal_exponent_of_bit((int)(bits >> 52) - 1023);
	if (decimals > MOST_DECIMALS)
		decimals = MOST_DECIMALS;
	if (decimals < least_decimals)
		decimals = least_decimals;
	while (decimals < MOST_DECIMALS && size * powers_of_ten[decimals] < powers_of_ten[digits - 1] - 0.05)
		decimals++;
	return number_fixed(to, value, decimals);
}

void buffer_fixed(struct buffer *buffer, double value, int decimals)
{
	char *start = buffer_room(buffer, NUMBER_SIZE);

	if (start)
		buffer->length += (size_t)(number_fixed(start, value, decimals) - start);
}

void buffer_significant(struct buffer *buffer, double value, int digits, int least_decimals)
{
	char *start = buffer_room(buffer, NUMBER_SIZE);

	if (start)
		buffer->length += (size_t)(number_significant(start, value, digits, least_decimals) - start);
}

HOT void buffer_precise(struct buffer *buffer, double value)
{
	char *start = buffer_room(buffer, NUMBER_SIZE), *end;

	if (!start)
		return;
	end = number_significant(start, value, PRECISE_DIGITS, 0);
	if (memchr(start, '.', (size_t)(end - start))) {
		while (end[-1] == '0')
			end--;
		if (end[-1] == '.')
			end--;
	}
	buffer->length += (size_t)(end - start);
}
