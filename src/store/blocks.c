#include "store/blocks.h"

#include <errno.h>
#include <zstd.h>

#include "store/format.h"

#define LEVEL 1
#define SCAN_SIZE 16384

/* RFC 8878, 3.1.1.1.1: the byte after a frame's magic number says whether the frame has a checksum. */
#define DESCRIPTOR_AT 4
#define HAS_CHECKSUM 0x04

static void swap(struct buffer *one, struct buffer *other)
{
	struct buffer spare = *one;

	*one = *other;
	*other = spare;
}

static void close_record(struct packer *packer)
{
	if (packer->record_at && !packer->content.failed)
		format_put_u32(packer->content.bytes + packer->record_at - sizeof(uint32_t),
			       (uint32_t)(packer->content.length - packer->record_at));
	packer->record_at = 0;
}

struct buffer *packer_record(struct packer *packer, const char *tag)
{
	close_record(packer);
	buffer_bytes(&packer->content, tag, TAG_SIZE);
	buffer_repeat(&packer->content, '\0', LEAD_SIZE - TAG_SIZE);
	packer->record_at = packer->content.length;
	return &packer->content;
}

int packer_finish(struct packer *packer, bool is_key, struct buffer *out, struct pcmtop_error *error)
{
	size_t size = ZSTD_compressBound(packer->content.length);
	char *block = buffer_room(out, LEAD_SIZE + size);

	close_record(packer);
	if (!packer->context)
		packer->context = ZSTD_createCCtx();
	if (!block || packer->content.failed || !packer->context)
		return error_no_memory(error);
	if (size > BLOCK_LIMIT)
		return error_set(error, EFBIG, "cannot record a sample of more than %d MiB",
				 BLOCK_LIMIT >> 20);
	ZSTD_CCtx_setParameter(packer->context, ZSTD_c_compressionLevel, LEVEL);
	ZSTD_CCtx_setParameter(packer->context, ZSTD_c_checksumFlag, 1);
	/* What repeats from sample to sample, such as the names of tasks, is found there. */
	if (!is_key)
		ZSTD_CCtx_refPrefix(packer->context, packer->former.bytes, packer->former.length);
	size = ZSTD_compress2(packer->context, block + LEAD_SIZE, size, packer->content.bytes,
			      packer->content.length);
	if (ZSTD_isError(size))
		return error_set(error, ENOMEM, "cannot compress a sample: %s", ZSTD_getErrorName(size));
	/* NOLINTNEXTLINE(bugprone-not-null-terminated-result): a tag is four bytes, not a string */
	memcpy(block, is_key ? BLOCK_KEY : BLOCK_ADD, TAG_SIZE);
	format_put_u32(block + TAG_SIZE, (uint32_t)size);
	out->length += LEAD_SIZE + size;
	swap(&packer->content, &packer->former);
	packer->content.length = 0;
	return 0;
}

void packer_free(struct packer *packer)
{
	ZSTD_freeCCtx(packer->context);
	buffer_free(&packer->content);
	buffer_free(&packer->former);
}

static char *empty_room(struct buffer *buffer, size_t size)
{
	buffer->length = 0;
	return buffer_room(buffer, size);
}

static bool records_fill(const struct buffer *content)
{
	size_t at = 0;

	for (int count = 0; count < RECORD_LIMIT; count++) {
		size_t length;

		if (content->length - at < LEAD_SIZE)
			break;
		length = format_get_u32(content->bytes + at + TAG_SIZE);
		if (length > content->length - at - LEAD_SIZE)
			return false;
		at += LEAD_SIZE + length;
	}
	return at == content->length;
}

static enum block_result decompress(struct unpacker *unpacker, const char *packed, size_t size)
{
	unsigned long long length = ZSTD_getFrameContentSize(packed, size);
	struct buffer *content = &unpacker->content;

	if (length > BLOCK_LIMIT || ZSTD_findFrameCompressedSize(packed, size) != size ||
	    format_get_u32(packed) != ZSTD_MAGICNUMBER || !(packed[DESCRIPTOR_AT] & HAS_CHECKSUM))
		return BLOCK_DAMAGED;
	if (!unpacker->context)
		unpacker->context = ZSTD_createDCtx();
	swap(content, &unpacker->former);
	if (!unpacker->context || !empty_room(content, (size_t)length))
		return BLOCK_UNREADABLE;
	if (ZSTD_decompress_usingDict(unpacker->context, content->bytes, (size_t)length, packed, size,
				      unpacker->former.bytes,
				      unpacker->is_key ? 0 : unpacker->former.length) != length)
		return BLOCK_DAMAGED;
	content->length = (size_t)length;
	return records_fill(content) ? BLOCK_READ : BLOCK_DAMAGED;
}

enum block_result unpacker_next(struct unpacker *unpacker)
{
	char lead[LEAD_SIZE], *packed;
	size_t size = fread(lead, 1, sizeof lead, unpacker->file);

	if (size < sizeof lead && ferror(unpacker->file))
		return BLOCK_UNREADABLE;
	if (size < sizeof lead)
		return size ? BLOCK_TORN : BLOCK_NONE;
	unpacker->is_key = memcmp(lead, BLOCK_KEY, TAG_SIZE) == 0;
	size = format_get_u32(lead + TAG_SIZE);
	if ((!unpacker->is_key && memcmp(lead, BLOCK_ADD, TAG_SIZE) != 0) || size > BLOCK_LIMIT)
		return BLOCK_DAMAGED;
	packed = empty_room(&unpacker->packed, size);
	if (!packed)
		return BLOCK_UNREADABLE;
	if (fread(packed, 1, size, unpacker->file) < size)
		return ferror(unpacker->file) ? BLOCK_UNREADABLE : BLOCK_TORN;
	unpacker->offset += (int64_t)(LEAD_SIZE + size);
	return decompress(unpacker, packed, size);
}

bool unpacker_record(const struct unpacker *unpacker, const char *tag, struct coder *coder)
{
	const char *at = unpacker->content.bytes, *end = at + unpacker->content.length;

	for (; at < end; at = coder->end) {
		*coder = (struct coder){ .at = at + LEAD_SIZE,
					 .end = at + LEAD_SIZE + format_get_u32(at + TAG_SIZE) };
		if (memcmp(at, tag, TAG_SIZE) == 0)
			return true;
	}
	return false;
}

bool unpacker_move(struct unpacker *unpacker, int64_t offset)
{
	clearerr(unpacker->file);
	unpacker->offset = offset;
	return fseeko(unpacker->file, (off_t)offset, SEEK_SET) == 0;
}

int64_t unpacker_find_key(struct unpacker *unpacker, int64_t from, int64_t to)
{
	char bytes[SCAN_SIZE];

	/* Pieces overlap, or a mark could fall between two. */
	for (; from < to; from += SCAN_SIZE - TAG_SIZE) {
		const char *mark;
		size_t length;

		if (!unpacker_move(unpacker, from))
			break;
		length = fread(bytes, 1, sizeof bytes, unpacker->file);
		mark = memmem(bytes, length, BLOCK_KEY, TAG_SIZE);
		if (mark)
			return from + (mark - bytes) < to ? from + (mark - bytes) : -1;
		if (length < sizeof bytes)
			break;
	}
	return -1;
}

void unpacker_free(struct unpacker *unpacker)
{
	ZSTD_freeDCtx(unpacker->context);
	buffer_free(&unpacker->packed);
	buffer_free(&unpacker->content);
	buffer_free(&unpacker->former);
}
