#include "output/sink.h"

#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <string.h>
#include <unistd.h>

#include "run/signals.h"

static int fail(const struct sink *sink, const char *verb, int code, struct pcmtop_error *error)
{
	return error_set(error, code, "cannot %s %s: %s", verb, sink->path ? sink->path : "stdout",
			 strerror(code));
}

int sink_open(struct sink *sink, struct session *session, const char *path, struct pcmtop_error *error)
{
	const int flags = O_WRONLY | O_CREAT | O_CLOEXEC | O_NOCTTY | O_APPEND;

	*sink = (struct sink){ .path = path, .descriptor = STDOUT_FILENO };
	if (path) {
		sink->descriptor = open(path, flags | O_EXCL, 0666);
		sink->created = sink->descriptor >= 0;
		if (!sink->created && errno == EEXIST)
			sink->descriptor = open(path, flags, 0666);
		/* A signal while a pipe waits for its reader ends the run as quietly as that reader leaving.
		 */
		if (sink->descriptor < 0)
			return fail(sink, "open", errno == EINTR ? EPIPE : errno, error);
		signals_guard(sink->descriptor);
	}
	return session_claim_file(session, sink->descriptor, path ? path : "stdout", error);
}

int sink_begin(struct sink *sink, struct pcmtop_error *error)
{
	sink->begun = true;
	/* EINVAL: it is a pipe or a device. */
	if (sink->path && ftruncate(sink->descriptor, 0) != 0 && errno != EINVAL)
		return fail(sink, "empty", errno, error);
	return sink_flush(sink, error);
}

static void cut_back(int descriptor, size_t written)
{
	off_t end = lseek(descriptor, 0, SEEK_CUR);

	if (written && end >= (off_t)written && ftruncate(descriptor, end - (off_t)written) == 0)
		lseek(descriptor, end - (off_t)written, SEEK_SET);
}

int sink_flush(struct sink *sink, struct pcmtop_error *error)
{
	size_t length = sink->buffer.length;

	sink->buffer.length = 0;
	if (sink->buffer.failed)
		return error_no_memory(error);
	for (size_t written = 0; written < length;) {
		ssize_t result = write(sink->descriptor, sink->buffer.bytes + written, length - written);
		int code = result == 0 ? ENOSPC : errno;

		if (result > 0) {
			written += (size_t)result;
		} else if (code == EAGAIN) {
			poll(&(struct pollfd){ .fd = sink->descriptor, .events = POLLOUT }, 1, -1);
		} else if (code != EINTR) {
			cut_back(sink->descriptor, written);
			sink->broken = true;
			return fail(sink, "write to", code, error);
		}
	}
	return 0;
}

int sink_close(struct sink *sink, struct pcmtop_error *error)
{
	buffer_free(&sink->buffer);
	if (!sink->path || sink->descriptor < 0)
		return 0;
	if (sink->created && !sink->begun)
		unlink(sink->path);
	/* A network file system may report a full disk only now. */
	return close(sink->descriptor) != 0 && errno != EINTR ? fail(sink, "write to", errno, error) : 0;
}
