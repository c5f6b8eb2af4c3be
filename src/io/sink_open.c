/* Opening a sink without harm to what its path already names. */
#include <errno.h>
#include <fcntl.h>
#include <libgen.h>
#include <limits.h>
#include <linux/magic.h>
#include <stdio.h>
#include <string.h>
#include <sys/vfs.h>
#include <unistd.h>

#include "base/magic.h"
#include "base/text.h"
#include "io/sink.h"
#include "io/stream.h"

#define LINK_LIMIT 40 /* the kernel's */

/* The N of a path that leads to /proc/PID/fd/N, as /dev/stdout and /dev/fd/3 do. Otherwise -1. */
static int descriptor_named_by(const char *path)
{
	char link[2 * PATH_MAX], copy[PATH_MAX], target[PATH_MAX];

	TEXT_COPY(link, path);
	for (int depth = 0; depth < LINK_LIMIT; depth++) {
		ssize_t length = readlink(link, target, sizeof target - 1);
		struct statfs system;
		const char *folder;
		uint64_t number;

		if (length < 0)
			return -1;
		target[length] = '\0';
		TEXT_COPY(copy, link);
		folder = dirname(copy);
		if (statfs(folder, &system) == 0 && system.f_type == PROC_SUPER_MAGIC)
			return text_to_unsigned(basename(link), &number) ? (int)number : -1;
		if (target[0] == '/')
			TEXT_COPY(link, target);
		else
			snprintf(link, sizeof link, "%s/%s", folder, target);
	}
	return -1;
}

static bool is_open_on(int descriptor, const struct stat *file)
{
	struct stat opened;

	return fstat(descriptor, &opened) == 0 && opened.st_dev == file->st_dev &&
	       opened.st_ino == file->st_ino;
}

/* Sets `file`, and the descriptor unless it is a FIFO that has no reader yet. Returns 0 or an errno. */
static int open_path(struct sink *sink, struct stat *file)
{
	int flags = O_WRONLY | O_CREAT | O_CLOEXEC | O_NOCTTY | O_APPEND;
	mode_t mode = sink->needs.private ? 0600 : 0666;
	int named = descriptor_named_by(sink->path);
	bool exists = stat(sink->path, file) == 0;
	bool may_lack_reader = exists && S_ISFIFO(file->st_mode) && sink->outlets->queues;

	sink->descriptor = -1;
	sink->lent = named >= 0;
	if (may_lack_reader)
		flags |= O_NONBLOCK;
	if (exists && sink->lent && is_open_on(named, file)) {
		/* We were not started with it, but have opened it ourselves. */
		if (fcntl(named, F_GETFD) & FD_CLOEXEC)
			return EBADF;
		/* A copy shares the shell's place in the file. */
		sink->descriptor = fcntl(named, F_DUPFD_CLOEXEC, 0);
	} else {
		sink->descriptor = open(sink->path, flags | O_EXCL, mode);
		sink->created = sink->descriptor >= 0;
		if (!sink->created && errno == EEXIST)
			sink->descriptor = open(sink->path, flags, mode);
	}
	if (sink->descriptor >= 0)
		return fstat(sink->descriptor, file) == 0 ? 0 : errno;
	if (may_lack_reader && errno == ENXIO)
		return 0;
	/* A signal while a pipe waits for its reader ends the run as quietly as that reader leaving. */
	return errno == EINTR ? EPIPE : errno;
}

static bool holds_recording(int descriptor)
{
	char path[32], start[FORMAT_MAGIC_SIZE];
	ssize_t length;
	int reading;

	snprintf(path, sizeof path, "/proc/self/fd/%d", descriptor);
	reading = open(path, O_RDONLY | O_CLOEXEC);
	if (reading < 0)
		return false;
	length = read(reading, start, sizeof start);
	close(reading);
	return length == sizeof start && memcmp(start, FORMAT_MAGIC, sizeof start) == 0;
}

/*
 * False if another copy is in the way. Copies that may share a file, such as nohup.out, each lock one byte of
 * their own. Unlike flock's, these locks end with us even if the shell keeps the file open.
 */
static bool lock(const struct sink *sink)
{
	struct flock range = { .l_type = F_WRLCK, .l_whence = SEEK_SET };

	if (sink->lent && !sink->needs.alone) {
		range.l_start = getpid();
		range.l_len = 1;
	}
	return fcntl(sink->descriptor, F_SETLK, &range) == 0 || (errno != EAGAIN && errno != EACCES);
}

/* The lock comes last, since closing any descriptor of the file would release it. */
static int take_file(struct sink *sink, struct pcmtop_error *error)
{
	if (holds_recording(sink->descriptor)) {
		error_set(error, EEXIST, "%s exists and is a recording, which no output overwrites",
			  sink_name(sink));
		error_remedy(error, "give another name, or remove the file first");
	} else if (!lock(sink)) {
		error_set(error, EBUSY, "%s is being written by another copy of pcmtop", sink_name(sink));
		error_remedy(error, "give another name, or stop that copy first");
	} else {
		return 0;
	}
	sink->created = false;
	return -1;
}

int sink_open_with(struct sink *sink, struct outlets *outlets, const char *path, struct sink_needs needs,
		   struct pcmtop_error *error)
{
	struct stat file;
	int code;

	*sink = (struct sink){
		.outlets = outlets, .needs = needs, .path = path, .descriptor = STDOUT_FILENO, .lent = true
	};
	if (path)
		code = open_path(sink, &file);
	else
		code = fstat(STDOUT_FILENO, &file) == 0 ? 0 : errno;
	if (code)
		return sink_fail(sink, "open", code, error);
	if (outlets_claim_file(outlets, &file, sink_name(sink), error))
		return -1;
	sink->is_file = S_ISREG(file.st_mode);
	if (sink->is_file)
		return take_file(sink, error);
	if (!outlets->loop || !stream_suits(sink->descriptor, &file))
		return 0;
	sink->stream = stream_open(outlets, sink->descriptor, &file, sink_name(sink), error);
	return sink->stream ? 0 : -1;
}

int sink_open(struct sink *sink, struct outlets *outlets, const char *path, struct pcmtop_error *error)
{
	return sink_open_with(sink, outlets, path, (struct sink_needs){ 0 }, error);
}
