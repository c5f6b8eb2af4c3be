/*
 * A pipe, socket or terminal, whose reader may fall behind. If the run `queues`, what the reader has not
 * taken is kept and sent from the event loop, so that the other outputs go on. Otherwise a write waits.
 * The outlets own the streams, since they may have more to send when their outputs have closed.
 */
#ifndef PCMTOP_IO_STREAM_H
#define PCMTOP_IO_STREAM_H

#include <stdbool.h>
#include <stddef.h>
#include <sys/stat.h>

#include "base/error.h"

struct outlets;
struct stream;

#define STREAM_QUEUE_LIMIT (8 << 20) /* bytes; the sample that crosses it is still taken */

bool stream_suits(int descriptor, const struct stat *file);

/*
 * It keeps a copy of the descriptor. With -1, `name` is the path of a FIFO that has no reader yet.
 * A file has one stream however often it is opened, so a note never lands inside a row. NULL with an error.
 */
struct stream *stream_open(struct outlets *outlets, int descriptor, const struct stat *file, const char *name,
			   struct pcmtop_error *error);

/* False if the queue is full. The sample then counts as dropped, and the user is told. */
bool stream_admit_sample(struct stream *stream);

/* Returns 0, or the errno that has ended the stream. */
int stream_put(struct stream *stream, const char *bytes, size_t length, bool is_sample);
bool stream_is_behind(const struct stream *stream);

/* Waits for the reader to take everything. What is left when the user has asked to stop is forgotten. */
void stream_drain(struct stream *stream);

/* Waits in the same way for all readers at once, says how many samples each has missed, and frees them. */
void streams_close(struct outlets *outlets);

#endif
