/* Records into compressed, checksummed blocks, and out of them. Both structs start zeroed. */
#ifndef PCMTOP_STORE_BLOCKS_H
#define PCMTOP_STORE_BLOCKS_H

#include <stdio.h>
#include <sys/types.h>

#include "store/coder.h"

struct packer {
	struct ZSTD_CCtx_s *context;
	struct buffer content, former;
	size_t record_at; /* where the bytes of the open record start; 0 if there is none */
};

/* Starts a record. Its bytes are what is appended to the result until the next call. */
struct buffer *packer_record(struct packer *packer, const char *tag);

/* Appends the records so far to `out`, as one block. */
int packer_finish(struct packer *packer, bool is_key, struct buffer *out, struct pcmtop_error *error);
void packer_free(struct packer *packer);

enum block_result {
	BLOCK_READ,
	BLOCK_NONE, /* the file ends here */
	BLOCK_TORN,
	BLOCK_DAMAGED,
	BLOCK_UNREADABLE, /* errno says why */
};

struct unpacker {
	FILE *file; /* the caller's to set and to close */
	int64_t offset; /* in the file, of the next block */
	bool is_key; /* the latest block */
	struct ZSTD_DCtx_s *context;
	struct buffer packed, content, former;
};

enum block_result unpacker_next(struct unpacker *unpacker);

/* Sets a coder on the latest block's record with this tag. False if it has none. */
bool unpacker_record(const struct unpacker *unpacker, const char *tag, struct coder *coder);

/* False if the file is a pipe. */
bool unpacker_move(struct unpacker *unpacker, int64_t offset);

/* The first offset in [from, to) that looks like the start of a key block, or -1. Move afterwards. */
int64_t unpacker_find_key(struct unpacker *unpacker, int64_t from, int64_t to);
void unpacker_free(struct unpacker *unpacker);

#endif
