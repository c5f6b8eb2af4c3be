#include "store/readings.h"

#include <string.h>

#define EXACT_BITS 32

_Static_assert(SNAPSHOT_PAST_PEAK == 1, "recordings hold the numbers of flags");

bool readings_init(struct readings *readings, const struct header *header)
{
	*readings = (struct readings){ header, snapshot_new(header->plan),
				       calloc((size_t)header->plan->n_words + 1, sizeof *readings->steps) };
	return readings->latest && readings->steps;
}

void readings_free(struct readings *readings)
{
	free(readings->latest);
	free(readings->steps);
}

void readings_forget(struct readings *readings)
{
	memset(readings->latest, 0, snapshot_size(readings->header->plan));
	memset(readings->steps, 0, (size_t)readings->header->plan->n_words * sizeof *readings->steps);
}

/* About step x now / before, in integers so that every machine makes the same guess. */
static uint64_t in_proportion(uint64_t step, uint64_t now, uint64_t before)
{
	while ((now | before) >> EXACT_BITS) {
		now >>= 1;
		before >>= 1;
	}
	return before ? step / before * now + step % before * now / before : 0;
}

/* Returns the step. */
static uint64_t move_word(struct coder *coder, uint64_t *word, uint64_t next, uint64_t guess)
{
	uint64_t step = coder_near(coder, next - *word, guess);

	*word += step;
	return step;
}

static uint64_t move_clock(struct coder *coder, int64_t *clock, int64_t next, uint64_t guess)
{
	return move_word(coder, (uint64_t *)clock, (uint64_t)next, guess);
}

static void move_statuses(struct readings *readings, struct coder *coder, const struct snapshot *next)
{
	const struct header *header = readings->header;

	for (int index = 0; index < header->plan->n_groups; index++) {
		int at = header->plan->groups[index].offset + WORD_HEADER;
		uint64_t *word = &readings->latest->words[at];
		int status = coder_index(coder, header_status(next->words[at]), header->n_reasons);

		*word = header_of(
			header->reasons[status],
			coder_near(coder, header_generation(next->words[at]), header_generation(*word)));
	}
}

/* A group was enabled for about as long as the one before it, and ran and counted at its former rates. */
static void move_counts(struct readings *readings, struct coder *coder, const struct snapshot *next,
			uint64_t enabled)
{
	const struct plan *plan = readings->header->plan;

	for (int index = 0; index < plan->n_groups; index++) {
		const struct group *group = &plan->groups[index];
		uint64_t *words = readings->latest->words + group->offset, running;
		uint64_t *steps = readings->steps + group->offset;
		const uint64_t *from = next->words + group->offset;

		enabled = move_word(coder, &words[WORD_ENABLED_NS], from[WORD_ENABLED_NS], enabled);
		running = move_word(
			coder, &words[WORD_RUNNING_NS], from[WORD_RUNNING_NS],
			steps[WORD_RUNNING_NS] == steps[WORD_ENABLED_NS] ?
				enabled :
				in_proportion(steps[WORD_RUNNING_NS], enabled, steps[WORD_ENABLED_NS]));
		for (int at = WORD_VALUES; at < WORD_VALUES + plan->shapes[group->shape].n_events; at++)
			steps[at] = move_word(coder, &words[at], from[at],
					      in_proportion(steps[at], running, steps[WORD_RUNNING_NS]));
		steps[WORD_ENABLED_NS] = enabled;
		steps[WORD_RUNNING_NS] = running;
	}
}

void readings_move(struct readings *readings, struct coder *coder, const struct snapshot *next)
{
	struct snapshot *latest = readings->latest;
	uint64_t elapsed;

	next = next ? next : latest;
	elapsed = move_clock(coder, &latest->clocks.monotonic_ns, next->clocks.monotonic_ns, 0);
	move_clock(coder, &latest->clocks.boottime_ns, next->clocks.boottime_ns, elapsed);
	move_clock(coder, &latest->clocks.realtime_ns, next->clocks.realtime_ns, elapsed);
	move_clock(coder, &latest->clocks.utc_offset_s, next->clocks.utc_offset_s, 0);
	latest->flags = coder_number(coder, next->flags);
	move_statuses(readings, coder, next);
	move_counts(readings, coder, next, elapsed);
}
