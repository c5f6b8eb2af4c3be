#include "store/writer.h"

#include <errno.h>

#include "store/blocks.h"
#include "store/format.h"
#include "store/readings.h"
#include "store/tasks.h"

struct writer {
	struct header header;
	struct readings readings;
	struct packer packer;
	uint64_t snapshots;
	size_t blocks_since_key, bytes_since_key;
};

static int add_header(struct writer *writer, struct buffer *out, struct pcmtop_error *error)
{
	buffer_bytes(out, FORMAT_MAGIC "\0\0\0\0", FORMAT_MAGIC_SIZE + sizeof(uint32_t));
	if (out->failed || !readings_init(&writer->readings, &writer->header))
		return error_no_memory(error);
	format_put_u32(out->bytes + out->length - sizeof(uint32_t), FORMAT_VERSION);
	if (header_write(&writer->header, packer_record(&writer->packer, RECORD_HEADER), error)) {
		struct pcmtop_error inner = *error;

		return error_set(error, inner.code, "this run cannot be recorded: %s", inner.cause);
	}
	return packer_finish(&writer->packer, true, out, error);
}

struct writer *writer_new(const struct header *header, struct buffer *out, struct pcmtop_error *error)
{
	struct writer *writer = calloc(1, sizeof *writer);

	if (!writer) {
		error_no_memory(error);
		return NULL;
	}
	writer->header = *header;
	writer->blocks_since_key = KEY_SPAN_BLOCKS;
	if (add_header(writer, out, error) == 0)
		return writer;
	writer_free(writer);
	return NULL;
}

void writer_free(struct writer *writer)
{
	if (!writer)
		return;
	readings_free(&writer->readings);
	packer_free(&writer->packer);
	free(writer);
}

int writer_add(struct writer *writer, const struct snapshot *snapshot, const struct task_table *tasks,
	       struct buffer *out, struct pcmtop_error *error)
{
	bool is_key =
		writer->blocks_since_key >= KEY_SPAN_BLOCKS || writer->bytes_since_key >= KEY_SPAN_BYTES;
	struct coder coder = { .out = packer_record(&writer->packer, RECORD_SNAPSHOT) };
	size_t start = out->length;

	if (is_key) {
		readings_forget(&writer->readings);
		writer->blocks_since_key = writer->bytes_since_key = 0;
	}
	coder_number(&coder, writer->snapshots++);
	readings_move(&writer->readings, &coder, snapshot);
	if (tasks) {
		packer_record(&writer->packer, RECORD_TASKS);
		tasks_write(&coder, &writer->header, tasks);
	}
	if (coder.failed)
		return error_set(error, ERANGE, "cannot record a sample that holds impossible values");
	if (packer_finish(&writer->packer, is_key, out, error))
		return -1;
	writer->blocks_since_key++;
	writer->bytes_since_key += out->length - start;
	return 0;
}

int writer_end(struct writer *writer, struct buffer *out, struct pcmtop_error *error)
{
	packer_record(&writer->packer, RECORD_END);
	return packer_finish(&writer->packer, false, out, error);
}
