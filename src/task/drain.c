#include "task/drain.h"

struct drain_source {
	struct task_ring *ring;
	uint64_t scanned; /* by the first pass */
};

bool task_drain_init(struct task_drain *drain, int n_cpus, struct task_registry *registry,
		     struct task_ledger *ledger)
{
	*drain = (struct task_drain){ .registry = registry, .ledger = ledger, .n_cpus = n_cpus };
	drain->sources = calloc((size_t)n_cpus, sizeof *drain->sources);
	return drain->sources;
}

void task_drain_free(struct task_drain *drain)
{
	free(drain->sources);
	buffer_free(&drain->lives);
}

void task_drain_set(struct task_drain *drain, int cpu, struct task_ring *ring)
{
	drain->sources[cpu] = (struct drain_source){ ring, ring ? ring->tail : 0 };
}

static int compare_times(const void *left, const void *right)
{
	const struct task_record *a = left, *b = right;

	if (a->time_ns != b->time_ns)
		return a->time_ns < b->time_ns ? -1 : 1;
	return (int)a->kind - (int)b->kind;
}

void task_drain_lives(struct task_drain *drain)
{
	struct task_record record = { 0 }, *lives;
	size_t count;

	for (struct drain_source *source = drain->sources; source < drain->sources + drain->n_cpus;
	     source++) {
		if (!source->ring)
			continue;
		task_ring_refresh(source->ring);
		while (source->scanned != source->ring->head) {
			source->scanned = task_ring_read(source->ring, source->scanned, &record);
			if (record.kind >= RECORD_FORK)
				buffer_bytes(&drain->lives, &record, sizeof record);
		}
	}
	lives = (void *)drain->lives.bytes;
	count = drain->lives.length / sizeof record;
	if (count)
		qsort(lives, count, sizeof record, compare_times);
	for (size_t i = 0; i < count; i++)
		task_registry_note(drain->registry, &lives[i]);
	if (drain->lives.failed)
		task_registry_doubt(drain->registry);
	drain->lives.length = 0;
	drain->lives.failed = false;
}

void task_drain_slices(struct task_drain *drain, int cpu, const struct task_cut *cut)
{
	struct task_ring *ring = drain->sources[cpu].ring;
	struct task_record record;

	if (!ring)
		return;
	while (ring->tail != ring->head) {
		uint64_t next = task_ring_read(ring, ring->tail, &record);

		if (!task_ledger_is_due(drain->ledger, cpu, &record, cut))
			break;
		task_ledger_enter(drain->ledger, cpu, &record);
		ring->tail = next;
	}
	task_ring_release(ring);
}

void task_drain_cut(struct task_drain *drain, int cpu, const struct task_cut *cut, bool whole)
{
	const struct task_ring *ring = drain->sources[cpu].ring;

	task_drain_slices(drain, cpu, cut);
	if (!whole)
		task_ledger_lose_track(drain->ledger, cpu);
	else if (ring && task_ring_ends_in_loss(ring))
		task_ledger_enter(drain->ledger, cpu, &(struct task_record){ .kind = RECORD_LOST });
	task_ledger_cut(drain->ledger, cpu, cut);
}
