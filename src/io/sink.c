/* Writing to a sink that is open. */
#include "io/sink.h"

#include <errno.h>
#include <string.h>
#include <unistd.h>

#include "io/stream.h"

const char *sink_name(const struct sink *sink)
{
	return sink->path ? sink->path : "stdout";
}

int sink_fail(const struct sink *sink, const char *verb, int code, struct pcmtop_error *error)
{
	return error_set(error, code, "cannot %s %s: %s", verb, sink_name(sink), strerror(code));
}

static void cut_back(int descriptor, size_t written)
{
	off_t end = lseek(descriptor, 0, SEEK_CUR);

	if (written && end >= (off_t)written && ftruncate(descriptor, end - (off_t)written) == 0)
		lseek(descriptor, end - (off_t)written, SEEK_SET);
}

/* Returns 0 or an errno. */
static int write_whole(int descriptor, const char *bytes, size_t length)
{
	for (size_t written = 0; written < length;) {
		ssize_t result = write(descriptor, bytes + written, length - written);
		int code = result == 0 ? ENOSPC : errno;

		if (result > 0) {
			written += (size_t)result;
		} else if (code != EINTR) {
			cut_back(descriptor, written);
			return code;
		}
	}
	return 0;
}

static int put(struct sink *sink, const struct buffer *buffer, bool is_sample, struct pcmtop_error *error)
{
	int code;

	if (buffer->failed)
		return error_no_memory(error);
	if (sink->stream)
		code = stream_put(sink->stream, buffer->bytes, buffer->length, is_sample);
	else
		code = write_whole(sink->descriptor, buffer->bytes, buffer->length);
	if (!code)
		return 0;
	sink->broken = true;
	sink_fail(sink, "write to", code, error);
	/* A terminal that has hung up, or a socket that was reset, has lost its reader as a pipe does. */
	if (sink->stream && sink->outlets->several && (code == EIO || code == ECONNRESET))
		error->code = EPIPE;
	return -1;
}

static int replace_contents(const struct sink *sink, struct pcmtop_error *error)
{
	if (sink->needs.private && !sink->created && fchmod(sink->descriptor, 0600) != 0)
		return sink_fail(sink, "keep other users from reading", errno, error);
	if (ftruncate(sink->descriptor, 0) != 0)
		return sink_fail(sink, "empty", errno, error);
	return 0;
}

int sink_begin(struct sink *sink, struct pcmtop_error *error)
{
	int result;

	if (sink->is_file && !sink->lent && replace_contents(sink, error))
		return -1;
	sink->begun = true;
	if (sink->is_file && !sink->needs.own_header)
		buffer_bytes(&sink->header, sink->buffer.bytes, sink->buffer.length);
	if (sink->header.failed)
		return error_no_memory(error);
	result = put(sink, &sink->buffer, false, error);
	sink->buffer.length = 0;
	return result;
}

/* The seek also keeps the shell's > from leaving a hole where the old rows were. */
bool sink_was_emptied(const struct sink *sink)
{
	return sink->is_file && lseek(sink->descriptor, 0, SEEK_END) == 0;
}

/* What an output writes as it closes, such as a summary, is no sample. */
static bool is_sampling(const struct sink *sink)
{
	return !sink->outlets->stopped;
}

bool sink_admit_sample(struct sink *sink)
{
	return !sink->stream || !is_sampling(sink) || stream_admit_sample(sink->stream);
}

static int put_below_header(struct sink *sink, struct pcmtop_error *error)
{
	bool has_header = sink->header.length || (sink->is_file && sink->needs.own_header);

	if (sink_was_emptied(sink) && put(sink, &sink->header, false, error))
		return -1;
	if (put(sink, &sink->buffer, is_sampling(sink), error))
		return -1;
	/*
	 * The file was emptied between the check and the write. The sample goes the way of any that falls
	 * between a rotation's copy and its truncation, and the next one gets the header.
	 */
	if (has_header && lseek(sink->descriptor, 0, SEEK_CUR) == (off_t)sink->buffer.length)
		cut_back(sink->descriptor, sink->buffer.length);
	return 0;
}

int sink_flush(struct sink *sink, struct pcmtop_error *error)
{
	int result = sink_admit_sample(sink) ? put_below_header(sink, error) : 0;

	sink->buffer.length = 0;
	return result;
}

int sink_close(struct sink *sink, struct pcmtop_error *error)
{
	buffer_free(&sink->buffer);
	buffer_free(&sink->header);
	if (!sink->path || sink->descriptor < 0)
		return 0;
	if (sink->created && !sink->begun)
		unlink(sink->path);
	/* A network file system may report a full disk only now. */
	if (close(sink->descriptor) != 0 && errno != EINTR)
		return sink_fail(sink, "write to", errno, error);
	return 0;
}
