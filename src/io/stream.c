#include "io/stream.h"

#include <errno.h>
#include <event2/event.h>
#include <fcntl.h>
#include <inttypes.h>
#include <poll.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "base/buffer.h"
#include "base/clock.h"
#include "io/hurry.h"
#include "io/outlets.h"

#define RETRY_MS 100 /* the kernel does not say when a FIFO gets a reader */
#define PATIENCE_NS (250 * NS_PER_MS) /* for a reader, once the user has asked to stop */
#define STREAM_LIMIT (OUTPUT_LIMIT + 1) /* with stderr */

/* In the queue, this is followed by its bytes. Each piece has its own write, which keeps small ones whole. */
struct piece {
	size_t length;
	bool is_sample;
};

struct stream {
	struct stream *next;
	struct outlets *outlets;
	const char *name;
	struct stat file;
	int descriptor;
	int fault;
	struct event *event;
	struct buffer queue;
	size_t first; /* where the oldest piece starts */
	size_t sent; /* of that piece's bytes */
	uint64_t dropped;
	int64_t give_up_ns;
};

typedef ssize_t write_function(int descriptor, const void *bytes, size_t length);

bool stream_suits(int descriptor, const struct stat *file)
{
	return S_ISFIFO(file->st_mode) || S_ISSOCK(file->st_mode) || isatty(descriptor);
}

bool stream_is_behind(const struct stream *stream)
{
	return stream->queue.length > 0;
}

static struct piece oldest_piece(const struct stream *stream)
{
	struct piece piece;

	memcpy(&piece, stream->queue.bytes + stream->first, sizeof piece);
	return piece;
}

static void remove_oldest_piece(struct stream *stream)
{
	size_t left;

	stream->first += sizeof(struct piece) + oldest_piece(stream).length;
	stream->sent = 0;
	left = stream->queue.length - stream->first;
	if (left > stream->first)
		return;
	memmove(stream->queue.bytes, stream->queue.bytes + stream->first, left);
	stream->queue.length = left;
	stream->first = 0;
}

static void forget_queue(struct stream *stream)
{
	stream->queue.length = 0;
	stream->first = 0;
	stream->sent = 0;
}

static void break_off(struct stream *stream, int code)
{
	stream->fault = code;
	forget_queue(stream);
}

/* One write at most. False if the descriptor cannot wait for its reader, and had no room. */
static bool send_once(struct stream *stream, write_function *send)
{
	const char *bytes = stream->queue.bytes + stream->first + sizeof(struct piece);
	size_t length = oldest_piece(stream).length;
	ssize_t result = -1;

	if (stream->descriptor < 0)
		stream->descriptor = open(stream->name, O_WRONLY | O_NONBLOCK | O_CLOEXEC | O_NOCTTY);
	if (stream->descriptor >= 0)
		result = send(stream->descriptor, bytes + stream->sent, length - stream->sent);
	if (result >= 0) {
		stream->sent += (size_t)result;
		if (stream->sent == length)
			remove_oldest_piece(stream);
	} else if (errno == EAGAIN || (errno == ENXIO && stream->descriptor < 0)) {
		return false;
	} else if (errno != EINTR) {
		break_off(stream, errno);
	}
	return true;
}

/* One piece in each turn of the loop, so that a long queue cannot keep out samples and scrapes. */
static void on_room(evutil_socket_t descriptor, short what, void *context)
{
	static const struct timeval retry = { .tv_usec = RETRY_MS * 1000L };
	struct stream *stream = context;
	bool has_reader;

	(void)descriptor, (void)what;
	if (stream_is_behind(stream))
		send_once(stream, hurry_write_briefly);
	if (!stream_is_behind(stream))
		return;
	has_reader = stream->descriptor >= 0;
	event_del(stream->event);
	event_assign(stream->event, stream->outlets->loop, stream->descriptor, has_reader ? EV_WRITE : 0,
		     on_room, stream);
	if (event_add(stream->event, has_reader ? NULL : &retry))
		break_off(stream, errno);
}

/* `give_up_ns` starts as 0. */
static bool has_patience(int64_t *give_up_ns)
{
	int64_t now_ns;

	if (!hurry_has_begun())
		return true;
	now_ns = clock_now_ns(CLOCK_MONOTONIC);
	if (!*give_up_ns)
		*give_up_ns = now_ns + PATIENCE_NS;
	return now_ns < *give_up_ns;
}

static void wait_for_reader(struct stream *stream)
{
	while (stream_is_behind(stream) && has_patience(&stream->give_up_ns))
		if (!send_once(stream, write))
			poll(&(struct pollfd){ .fd = stream->descriptor, .events = POLLOUT }, 1, RETRY_MS);
}

void stream_drain(struct stream *stream)
{
	wait_for_reader(stream);
	forget_queue(stream);
}

bool stream_admit_sample(struct stream *stream)
{
	if (stream->queue.length - stream->first < STREAM_QUEUE_LIMIT)
		return true;
	stream->dropped++;
	if (stream->dropped == 1)
		outlets_warn(stream->outlets,
			     "the reader of %s is %d MiB behind, and misses samples until it catches up",
			     stream->name, STREAM_QUEUE_LIMIT >> 20);
	return false;
}

int stream_put(struct stream *stream, const char *bytes, size_t length, bool is_sample)
{
	const struct piece piece = { .length = length, .is_sample = is_sample };
	bool was_behind = stream_is_behind(stream);

	if (stream->fault || !length)
		return stream->fault;
	buffer_bytes(&stream->queue, &piece, sizeof piece);
	buffer_bytes(&stream->queue, bytes, length);
	if (stream->queue.failed)
		break_off(stream, ENOMEM);
	if (!stream->outlets->queues)
		wait_for_reader(stream);
	if (!was_behind)
		on_room(-1, 0, stream);
	return stream->fault;
}

static struct stream *find_stream(const struct outlets *outlets, const struct stat *file)
{
	for (struct stream *stream = outlets->streams; stream; stream = stream->next)
		if (stream->file.st_dev == file->st_dev && stream->file.st_ino == file->st_ino)
			return stream;
	return NULL;
}

struct stream *stream_open(struct outlets *outlets, int descriptor, const struct stat *file, const char *name,
			   struct pcmtop_error *error)
{
	struct stream *stream = find_stream(outlets, file);

	if (stream) {
		stream->name = name;
		return stream;
	}
	stream = malloc(sizeof *stream);
	if (!stream) {
		error_no_memory(error);
		return NULL;
	}
	*stream = (struct stream){
		.next = outlets->streams, .outlets = outlets, .name = name, .file = *file, .descriptor = -1
	};
	outlets->streams = stream;
	stream->event = evtimer_new(outlets->loop, on_room, stream);
	if (descriptor >= 0)
		stream->descriptor = fcntl(descriptor, F_DUPFD_CLOEXEC, 0);
	if (stream->event && (descriptor < 0 || stream->descriptor >= 0))
		return stream;
	error_set(error, errno, "cannot open %s: %s", name, strerror(errno));
	return NULL;
}

/* False if no stream has anything left. */
static bool send_to_all(struct stream *streams)
{
	struct pollfd waiting[STREAM_LIMIT];
	nfds_t count = 0;

	for (struct stream *stream = streams; stream; stream = stream->next) {
		if (stream_is_behind(stream))
			send_once(stream, hurry_write_briefly);
		if (stream_is_behind(stream))
			waiting[count++] = (struct pollfd){ .fd = stream->descriptor, .events = POLLOUT };
	}
	if (count)
		poll(waiting, count, RETRY_MS);
	return count > 0;
}

/* A pipe can be made larger, so that a reader who comes back later finds no half of a row. */
static void finish_piece(struct stream *stream)
{
	int size;

	if (!stream->sent)
		return;
	size = fcntl(stream->descriptor, F_GETPIPE_SZ);
	if (size > 0)
		fcntl(stream->descriptor, F_SETPIPE_SZ, size + (int)oldest_piece(stream).length);
	send_once(stream, hurry_write_briefly);
}

static void close_stream(struct stream *stream)
{
	finish_piece(stream);
	while (stream_is_behind(stream)) {
		stream->dropped += oldest_piece(stream).is_sample;
		remove_oldest_piece(stream);
	}
	if (stream->descriptor >= 0)
		close(stream->descriptor);
	if (stream->event)
		event_free(stream->event);
	buffer_free(&stream->queue);
}

void streams_close(struct outlets *outlets)
{
	int64_t give_up_ns = 0;
	bool any_left = true;

	while (any_left && has_patience(&give_up_ns))
		any_left = send_to_all(outlets->streams);
	for (struct stream *stream = outlets->streams; stream; stream = stream->next)
		close_stream(stream);
	/* Only now, since stderr may keep us waiting. */
	outlets->notes = NULL;
	while (outlets->streams) {
		struct stream *stream = outlets->streams;

		if (stream->dropped)
			outlets_warn(outlets, "the reader of %s fell behind and missed %" PRIu64 " sample%s",
				     stream->name, stream->dropped, stream->dropped == 1 ? "" : "s");
		outlets->streams = stream->next;
		free(stream);
	}
}
