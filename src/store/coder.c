#include "store/coder.h"

#include <endian.h>
#include <math.h>
#include <string.h>

#define LONGEST_NUMBER 10
#define MORE 0x80
#define WHOLE_LIMIT 0x1p53
#define NOT_WHOLE 1

static void put_number(struct buffer *out, uint64_t value)
{
	char *start = buffer_room(out, LONGEST_NUMBER), *to = start;

	if (!start)
		return;
	for (; value >= MORE; value >>= 7)
		*to++ = (char)(value | MORE);
	*to++ = (char)value;
	out->length += (size_t)(to - start);
}

uint64_t coder_number(struct coder *coder, uint64_t value)
{
	if (coder->out) {
		put_number(coder->out, value);
		return value;
	}
	if (coder->failed)
		return 0;
	value = 0;
	for (int shift = 0; shift < 64; shift += 7) {
		uint64_t byte;

		if (coder->at >= coder->end)
			break;
		byte = (unsigned char)*coder->at++;
		value |= (byte & (MORE - 1)) << shift;
		if (byte < MORE)
			return value;
	}
	coder->failed = true;
	return 0;
}

uint64_t coder_near(struct coder *coder, uint64_t value, uint64_t guess)
{
	uint64_t miss = value - guess, folded = coder_number(coder, miss << 1 ^ -(miss >> 63));

	return guess + (folded >> 1 ^ -(folded & 1));
}

int coder_index(struct coder *coder, int value, int limit)
{
	uint64_t number = coder_number(coder, (uint64_t)value);

	coder->failed |= number >= (uint64_t)limit;
	return coder->failed ? 0 : (int)number;
}

static const char *move_bytes(struct coder *coder, const char *bytes, size_t *length)
{
	if (coder->out) {
		buffer_bytes(coder->out, bytes, *length);
		return bytes;
	}
	coder->failed |= *length > (size_t)(coder->end - coder->at);
	*length = coder->failed ? 0 : *length;
	coder->at += *length;
	return coder->at - *length;
}

/* Most are counts, and so whole. */
double coder_real(struct coder *coder, double value, double least, double most)
{
	bool whole = !signbit(value) && value < WHOLE_LIMIT && value == floor(value);
	uint64_t number = coder_number(coder, whole ? (uint64_t)value << 1 : NOT_WHOLE), bits;
	size_t size = sizeof bits;

	if (number & NOT_WHOLE) {
		const char *bytes;

		memcpy(&bits, &value, sizeof bits);
		bits = htole64(bits);
		bytes = move_bytes(coder, (const char *)&bits, &size);
		memmove(&bits, bytes, size);
		bits = le64toh(bits);
		memcpy(&value, &bits, sizeof value);
	} else {
		value = (double)(number >> 1);
	}
	coder->failed |= !(value >= least && value <= most);
	return coder->failed ? 0 : value;
}

const char *coder_bytes(struct coder *coder, const char *bytes, size_t *length)
{
	*length = (size_t)coder_index(coder, (int)*length, INT32_MAX);
	return move_bytes(coder, bytes, length);
}
