#include "task/ring.h"

#include <string.h>

static uint64_t present_head(const struct task_ring *ring)
{
	return __atomic_load_n(&ring->page->data_head, __ATOMIC_ACQUIRE);
}

void task_ring_refresh(struct task_ring *ring)
{
	ring->head = present_head(ring);
}

uint64_t task_ring_read(const struct task_ring *ring, uint64_t position, struct task_record *record)
{
	size_t offset = position & (ring->size - 1), length = ring->head - position;
	size_t to_end = ring->size - offset, size;
	char joined[TASK_RECORD_LIMIT];

	size = task_record_parse(ring->data + offset, length < to_end ? length : to_end, record);
	if (!size && to_end < length && to_end < sizeof joined) {
		length = length < sizeof joined ? length : sizeof joined;
		memcpy(joined, ring->data + offset, to_end);
		memcpy(joined + to_end, ring->data, length - to_end);
		size = task_record_parse(joined, length, record);
	}
	if (size || position == ring->head)
		return position + size;
	/* Nothing after a record that cannot be read can be found. */
	*record = (struct task_record){ .kind = RECORD_LOST, .lost = 1 };
	return ring->head;
}

void task_ring_release(struct task_ring *ring)
{
	uint64_t old_tail = ring->page->data_tail, head;

	__atomic_store_n(&ring->page->data_tail, ring->tail, __ATOMIC_SEQ_CST);
	head = present_head(ring);
	if (head - old_tail > ring->size - TASK_RECORD_LIMIT)
		ring->full_at = head;
}

bool task_ring_ends_in_loss(const struct task_ring *ring)
{
	return ring->full_at && ring->tail == ring->full_at;
}
