/* Reading one CPU's ring of records. It is only memory: kernel.h maps one. */
#ifndef PCMTOP_TASK_RING_H
#define PCMTOP_TASK_RING_H

#include "task/record.h"

struct task_ring {
	struct perf_event_mmap_page *page; /* NULL while there is none */
	const char *data;
	size_t size; /* a power of two */
	uint64_t head; /* as of task_ring_refresh */
	uint64_t tail; /* the first record that is still needed */
	uint64_t full_at; /* the head when it was last found full */
};

void task_ring_refresh(struct task_ring *ring);

/* Decodes the record at a position, and returns the next position; the same one at the head. */
uint64_t task_ring_read(const struct task_ring *ring, uint64_t position, struct task_record *record);

/* Gives the kernel back what lies before `tail`. */
void task_ring_release(struct task_ring *ring);

/* The kernel reports a loss only with the next record. True if all is read, and such a report may be due. */
bool task_ring_ends_in_loss(const struct task_ring *ring);

#endif
