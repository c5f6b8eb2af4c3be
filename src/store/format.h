/* The frame of a recording. docs/recording.md defines the format; nothing here may change its meaning. */
#ifndef PCMTOP_STORE_FORMAT_H
#define PCMTOP_STORE_FORMAT_H

#include <endian.h>
#include <stdint.h>
#include <string.h>

#include "base/magic.h"

#define FORMAT_VERSION 2
#define FORMAT_OLDEST_VERSION 1

/* Blocks, and the records inside them, both start with four bytes that name them and four of length. */
#define TAG_SIZE 4
#define LEAD_SIZE 8

#define BLOCK_KEY "\211KEY" /* it can be read alone */
#define BLOCK_ADD "\211ADD" /* it needs the block before it */

#define RECORD_HEADER "HEAD"
#define RECORD_SNAPSHOT "SNAP"
#define RECORD_TASKS "TASK"
#define RECORD_END "DONE"

#define BLOCK_LIMIT (64 << 20) /* bytes, compressed or not */
#define RECORD_LIMIT 64 /* in a block */

/* A key block follows after so many blocks or bytes, which bounds the work of a seek. */
#define KEY_SPAN_BLOCKS 64
#define KEY_SPAN_BYTES (4 << 20)

static inline uint32_t format_get_u32(const char *from)
{
	uint32_t value;

	memcpy(&value, from, sizeof value);
	return le32toh(value);
}

static inline void format_put_u32(char *to, uint32_t value)
{
	value = htole32(value);
	memcpy(to, &value, sizeof value);
}

#endif
