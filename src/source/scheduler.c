/* The scheduler's account of each CPU's time: the busy share without counters, and a check on them with. */
#include <stdlib.h>
#include <string.h>

#include "base/text.h"
#include "source/sampler_state.h"

#define LINE_SIZE 160
#define TICK_NS (10 * NS_PER_MS)
#define LEAST_WINDOW_NS (10 * TICK_NS) /* fewer ticks say too little */
#define BUSY_PART 5 /* a CPU that is busy for a fifth of the time must have cycles */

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

static bool prepare(struct sampler *sampler)
{
	static const char path[] = "/proc/stat";
	size_t cpus = (size_t)sampler->machine->count[SCOPE_CPU];

	sampler->scheduler_file =
		(int)host_note(sampler->host, sampler->host->open_file(sampler->host, path), path);
	sampler->scheduler_text = malloc(text_size(sampler));
	sampler->ticks = calloc(cpus, sizeof *sampler->ticks);
	return sampler->scheduler_text && sampler->ticks;
}

static void take_line(struct sampler *sampler, char *numbers)
{
	unsigned long id = strtoul(numbers, &numbers, 10);
	int cpu = id < ID_LIMIT ? machine_cpu_index(sampler->machine, (int)id) : -1;
	uint64_t column[COLUMNS], busy;

	for (int i = 0; i < COLUMNS; i++)
		column[i] = strtoull(numbers, &numbers, 10);
	busy = column[USER] + column[NICE] + column[SYSTEM] + column[IRQ] + column[SOFTIRQ];
	if (cpu < 0)
		return;
	sampler->ticks[cpu].busy = busy;
	sampler->ticks[cpu].all = busy + column[IDLE] + column[IOWAIT] + column[STEAL];
	sampler->ticks[cpu].listed = true;
}

static void scheduler_read(struct sampler *sampler, int64_t now_ns)
{
	char *rest = sampler->scheduler_text;

	if (sampler->ticks_ns == now_ns)
		return;
	for (int cpu = 0; cpu < sampler->machine->count[SCOPE_CPU]; cpu++)
		sampler->ticks[cpu].listed = false;
	sampler->ticks_ns = now_ns;
	sampler->ticks_readable =
		host_reread_text(sampler->host, sampler->scheduler_file, rest, text_size(sampler)) > 0;
	while (rest) {
		char *line = strsep(&rest, "\n");

		/* A line counts only if another follows it, since the text may have been cut short. */
		if (!rest || !text_starts_with(line, "cpu"))
			return;
		if (line[3] != ' ')
			take_line(sampler, line + 3);
	}
}

static void fill(struct sampler *sampler, int group, struct snapshot *snapshot)
{
	uint64_t *words = words_of(sampler, snapshot, group);
	enum reason status = REASON_NONE;
	const struct cpu_ticks *ticks;

	scheduler_read(sampler, snapshot->clocks.monotonic_ns);
	ticks = &sampler->ticks[sampler->plan->groups[group].cpu];
	if (!ticks->listed)
		status = sampler->ticks_readable ? REASON_OFFLINE : REASON_UNREADABLE;
	words[WORD_HEADER] = header_of(status, 0);
	words[WORD_ENABLED_NS] = words[WORD_RUNNING_NS] = (uint64_t)snapshot->clocks.monotonic_ns;
	words[WORD_VALUES] = ticks->busy;
	words[WORD_VALUES + 1] = ticks->all;
}

/*
 * /proc/stat costs too much to read while all is well, so the earlier reading may be old. The ticks since
 * then are the most that the interval can have had; a CPU passes for idle only if even those are few.
 */
static void judge_cpus(struct sampler *sampler, int64_t now_ns, int64_t previous_ns)
{
	int64_t window =
		(now_ns - previous_ns > LEAST_WINDOW_NS ? now_ns - previous_ns : LEAST_WINDOW_NS) / TICK_NS;

	scheduler_read(sampler, now_ns);
	sampler->judged_ns = now_ns;
	for (int cpu = 0; cpu < sampler->machine->count[SCOPE_CPU]; cpu++) {
		struct cpu_ticks *ticks = &sampler->ticks[cpu];
		int64_t busy = (int64_t)(ticks->busy - ticks->judged_busy);
		int64_t all = (int64_t)(ticks->all - ticks->judged_all);

		ticks->was_busy =
			previous_ns && (!ticks->listed || BUSY_PART * busy > (all < window ? all : window));
		ticks->judged_busy = ticks->busy;
		ticks->judged_all = ticks->all;
	}
}

void scheduler_check_quiet(struct sampler *sampler, struct snapshot *snapshot, int64_t previous_ns)
{
	const struct group *groups = sampler->plan->groups;
	int64_t now_ns = snapshot->clocks.monotonic_ns;

	if (!previous_ns || now_ns - sampler->judged_ns >= LEAST_WINDOW_NS)
		judge_cpus(sampler, now_ns, previous_ns);
	for (int group = 0; group < sampler->plan->n_groups; group++)
		if (sampler->groups[group].quiet && sampler->ticks[groups[group].cpu].was_busy)
			sampler->ticks[groups[group].cpu].silent_ns = now_ns;
	/* Groups that count neither cycles nor instructions go by the others on their CPU. */
	for (int group = 0; group < sampler->plan->n_groups; group++)
		if (sampler->groups[group].running && shape_of(sampler, group)->kind >= 0 &&
		    sampler->ticks[groups[group].cpu].silent_ns == now_ns)
			*words_of(sampler, snapshot, group) =
				header_of(REASON_SILENT, sampler->groups[group].generation);
}

static void close_scheduler(struct sampler *sampler)
{
	sampler->host->close(sampler->host, sampler->scheduler_file);
	free(sampler->scheduler_text);
	free(sampler->ticks);
}

const struct source_calls scheduler_source = { .prepare = prepare, .fill = fill, .close = close_scheduler };
