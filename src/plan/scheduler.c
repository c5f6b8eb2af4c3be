/* The scheduler's account of each CPU's time: the busy share without counters, and a check on them with. */
#include <stdlib.h>
#include <string.h>

#include "base/text.h"
#include "plan/sampler_state.h"

#define LINE_SIZE 160
#define LEAST_TICKS 5 /* fewer say too little */

/* The columns of /proc/stat. Guest time is within the first two already. */
enum {
	USER,
	NICE,
	SYSTEM,
	IDLE,
	IOWAIT,
	IRQ,
	SOFTIRQ,
	STEAL,
	COLUMNS
};

static size_t text_size(const struct sampler *sampler)
{
	return ((size_t)sampler->machine->count[SCOPE_CPU] + 2) * LINE_SIZE;
}

bool scheduler_open(struct sampler *sampler)
{
	size_t cpus = (size_t)sampler->machine->count[SCOPE_CPU];

	sampler->scheduler_file = sampler->host->open_file(sampler->host, "/proc/stat");
	sampler->scheduler_text = malloc(text_size(sampler));
	sampler->ticks = calloc(cpus, sizeof *sampler->ticks);
	sampler->earlier_ticks = calloc(cpus, sizeof *sampler->ticks);
	return sampler->scheduler_text && sampler->ticks && sampler->earlier_ticks;
}

static void take_line(struct sampler *sampler, char *numbers)
{
	unsigned long id = strtoul(numbers, &numbers, 10);
	int cpu = id < ID_LIMIT ? machine_cpu_index(sampler->machine, (int)id) : -1;
	uint64_t column[COLUMNS], busy;

	for (int i = 0; i < COLUMNS; i++)
		column[i] = strtoull(numbers, &numbers, 10);
	busy = column[USER] + column[NICE] + column[SYSTEM] + column[IRQ] + column[SOFTIRQ];
	if (cpu >= 0)
		sampler->ticks[cpu] =
			(struct cpu_ticks){ busy, busy + column[IDLE] + column[IOWAIT] + column[STEAL],
					    true };
}

void scheduler_read(struct sampler *sampler, int64_t now_ns)
{
	struct cpu_ticks *oldest = sampler->earlier_ticks;
	char *rest = sampler->scheduler_text;

	if (sampler->ticks_ns == now_ns)
		return;
	sampler->earlier_ticks = sampler->ticks;
	sampler->earlier_ticks_ns = sampler->ticks_ns;
	sampler->ticks = memset(oldest, 0, (size_t)sampler->machine->count[SCOPE_CPU] * sizeof *oldest);
	sampler->ticks_ns = now_ns;
	sampler->ticks_readable =
		host_reread_text(sampler->host, sampler->scheduler_file, rest, text_size(sampler)) > 0;
	/* A line counts only if another follows it, since the text may have been cut short. */
	for (char *line; (line = strsep(&rest, "\n")) && rest && text_starts_with(line, "cpu");)
		if (line[3] != ' ')
			take_line(sampler, line + 3);
}

void scheduler_fill(struct sampler *sampler, int group, struct snapshot *snapshot)
{
	uint64_t *words = words_of(sampler, snapshot, group);
	const struct cpu_ticks *ticks;

	scheduler_read(sampler, snapshot->clocks.monotonic_ns);
	ticks = &sampler->ticks[sampler->plan->groups[group].cpu];
	words[WORD_HEADER] = header_of(ticks->listed	       ? REASON_NONE :
				       sampler->ticks_readable ? REASON_OFFLINE :
								 REASON_UNREADABLE,
				       0);
	words[WORD_ENABLED_NS] = words[WORD_RUNNING_NS] = (uint64_t)snapshot->clocks.monotonic_ns;
	words[WORD_VALUES] = ticks->busy;
	words[WORD_VALUES + 1] = ticks->all;
}

static bool was_mostly_busy(const struct sampler *sampler, int cpu)
{
	const struct cpu_ticks *now = &sampler->ticks[cpu], *before = &sampler->earlier_ticks[cpu];

	return now->listed && before->listed && now->all >= before->all + LEAST_TICKS &&
	       now->busy >= before->busy && 2 * (now->busy - before->busy) > now->all - before->all;
}

void scheduler_check_quiet(struct sampler *sampler, struct snapshot *snapshot, int64_t previous_ns)
{
	bool comparable;

	scheduler_read(sampler, snapshot->clocks.monotonic_ns);
	comparable = sampler->earlier_ticks_ns == previous_ns;
	for (int group = 0; group < sampler->plan->n_groups; group++) {
		const struct group_state *state = &sampler->groups[group];

		if (state->quiet && comparable && was_mostly_busy(sampler, sampler->plan->groups[group].cpu))
			*words_of(sampler, snapshot, group) = header_of(REASON_SILENT, state->generation);
	}
}
