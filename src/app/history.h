/* The latest samples, in a ring whose memory is touched only as it fills. They are numbered from 0. */
#ifndef PCMTOP_APP_HISTORY_H
#define PCMTOP_APP_HISTORY_H

#include "frame/frame.h"
#include "ui/feed.h"

#define HISTORY_BYTES ((size_t)64 * 1000 * 1000)

struct history;

/* With a `snapshot_bytes` of 0 it keeps only moments. NULL without memory. */
struct history *history_new(size_t snapshot_bytes, size_t limit_bytes);
void history_free(struct history *history);

/* A sample that does not follow the newest, as after a seek, replaces what does not lead up to it. */
void history_add(struct history *history, const struct sheet *sheet, const struct snapshot *before,
		 const struct snapshot *after);

/* The samples that can be shown. There are none while the oldest is above the newest. */
int64_t history_oldest(const struct history *history);
int64_t history_newest(const struct history *history);

const struct moment *history_moment(const struct history *history, int64_t number);
void history_compute(const struct history *history, int64_t number, struct frame *frame);

#endif
