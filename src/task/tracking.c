/*
 * Each measured CPU has a sampling event, its "tap", which joins the CPU's IPC group. At every context switch
 * the kernel then writes that group's counts to a ring. This file keeps the taps open through hotplug, stops
 * one whose CPU switches too often, and has the rings emptied into the ledger: when one is a quarter full,
 * and at the end of each interval.
 */
#include "task/tracking.h"

#include <errno.h>
#include <event2/event.h>
#include <stdio.h>
#include <string.h>

#include "base/text.h"
#include "source/counters.h"
#include "task/columns.h"
#include "task/drain.h"
#include "task/kernel.h"

/* Each switch costs about a microsecond more while it is sampled, so this is some 5% of a CPU. */
#define SWITCH_RATE_LIMIT 50000
#define RATE_WINDOW_NS (250 * NS_PER_MS)
#define RETRY_NS (10 * NS_PER_S)
#define ALONE UINT64_MAX

struct tracked_cpu {
	int group; /* the CPU's headline group, or -1 */
	uint64_t generation; /* of the group that the tap has joined, or ALONE */
	struct task_tap tap;
	struct event *watermark;
	bool begun; /* the ledger is keeping its time */
	int64_t retry_ns; /* 0 unless sampling has stopped */
	int64_t window_ns, checked_ns;
	uint64_t window_switches, enabled_ns;
};

struct tracking {
	struct tracking_setup setup;
	const struct plan *plan;
	struct task_registry *registry;
	struct task_ledger *ledger;
	struct task_drain drain;
	struct task_table table;
	int64_t since_ns; /* the start of the ledger's interval */
	char why_stopped[TASK_NOTE_SIZE];
	size_t ring_size;
	bool sees_only_some; /* of the CPUs */
	int n_cpus;
	struct tracked_cpu cpus[];
};

static int64_t now_ns(const struct tracking *tracking)
{
	struct clocks clocks;

	tracking->setup.host->now(tracking->setup.host, &clocks);
	return clocks.monotonic_ns;
}

static int id_of(const struct tracking *tracking, int cpu)
{
	return tracking->setup.machine->ids[SCOPE_CPU][cpu];
}

/* The generation of a CPU's headline group in a snapshot, or ALONE if it is not counting. */
static uint64_t generation_in(const struct tracking *tracking, int cpu, const struct snapshot *snapshot)
{
	int group = tracking->cpus[cpu].group;
	uint64_t header;

	if (group < 0)
		return ALONE;
	header = snapshot->words[tracking->plan->groups[group].offset];
	return header_status(header) == REASON_NONE || header_status(header) == REASON_SILENT ?
		       header_generation(header) :
		       ALONE;
}

static const struct shape *shape_of(const struct tracking *tracking, int cpu)
{
	const struct plan *plan = tracking->plan;
	const struct tracked_cpu *tracked = &tracking->cpus[cpu];

	return tracked->generation == ALONE ? NULL : &plan->shapes[plan->groups[tracked->group].shape];
}

static void reading_from(const uint64_t *words, int n_events, struct task_reading *reading)
{
	reading->enabled_ns = words[WORD_ENABLED_NS];
	reading->running_ns = words[WORD_RUNNING_NS];
	memcpy(reading->values, words + WORD_VALUES, (size_t)n_events * sizeof *words);
}

static bool read_group(struct host *host, int leader, int n_events, struct task_reading *reading)
{
	uint64_t words[WORD_VALUES + GROUP_EVENT_LIMIT + SPARE_WORDS];

	if (host->read_counter(host, leader, words, sizeof words) <
	    (ssize_t)((WORD_VALUES + (size_t)n_events) * sizeof *words))
		return false;
	reading_from(words, n_events, reading);
	return true;
}

static void close_tap(struct tracking *tracking, int cpu)
{
	struct tracked_cpu *tracked = &tracking->cpus[cpu];

	if (tracked->watermark)
		event_free(tracked->watermark);
	tracked->watermark = NULL;
	task_tap_close(&tracked->tap, tracking->setup.host);
	task_drain_set(&tracking->drain, cpu, NULL);
}

static void stop_sampling(struct tracking *tracking, int cpu, int64_t time_ns)
{
	close_tap(tracking, cpu);
	task_ledger_lose_track(tracking->ledger, cpu);
	tracking->cpus[cpu].retry_ns = time_ns + RETRY_NS;
}

static void check_rates(struct tracking *tracking, int64_t time_ns)
{
	for (int cpu = 0; cpu < tracking->n_cpus; cpu++) {
		struct tracked_cpu *tracked = &tracking->cpus[cpu];
		uint64_t switches = task_ledger_switches(tracking->ledger, cpu);
		double rate;

		if (!tracked->watermark || time_ns - tracked->window_ns < RATE_WINDOW_NS)
			continue;
		rate = (double)(switches - tracked->window_switches) * NS_PER_S /
		       (double)(time_ns - tracked->window_ns);
		tracked->window_ns = time_ns;
		tracked->window_switches = switches;
		if (rate <= SWITCH_RATE_LIMIT)
			continue;
		stop_sampling(tracking, cpu, time_ns);
		snprintf(tracking->why_stopped, sizeof tracking->why_stopped,
			 "CPU %d switched %.0f times a second; the limit is %d", id_of(tracking, cpu), rate,
			 SWITCH_RATE_LIMIT);
	}
}

/* An event whose CPU has been offline is dead, and shows it only by a clock that has stopped. */
static bool lone_tap_is_alive(struct tracking *tracking, struct tracked_cpu *tracked, int64_t earliest_ns)
{
	struct task_reading reading;
	bool alive = read_group(tracking->setup.host, tracked->tap.handle, 0, &reading) &&
		     (double)(reading.enabled_ns - tracked->enabled_ns) >
			     0.99 * (double)(earliest_ns - tracked->checked_ns);

	tracked->enabled_ns = alive ? reading.enabled_ns : 0;
	tracked->checked_ns = now_ns(tracking);
	return alive;
}

static void cut_cpu(struct tracking *tracking, int cpu, const struct snapshot *snapshot, int64_t latest_ns)
{
	struct tracked_cpu *tracked = &tracking->cpus[cpu];
	const struct shape *shape = shape_of(tracking, cpu);
	struct task_cut cut = { snapshot->clocks.monotonic_ns, latest_ns, NULL };
	struct task_reading reading;
	bool alive = shape ? generation_in(tracking, cpu, snapshot) == tracked->generation :
			     !tracked->watermark || lone_tap_is_alive(tracking, tracked, cut.earliest_ns);

	if (shape && alive) {
		reading_from(snapshot->words + tracking->plan->groups[tracked->group].offset, shape->n_events,
			     &reading);
		cut.reading = &reading;
	}
	task_drain_cut(&tracking->drain, cpu, &cut, alive);
	if (!alive) {
		close_tap(tracking, cpu);
		tracked->begun = false;
	}
}

void tracking_cut(struct tracking *tracking, const struct snapshot *snapshot)
{
	int64_t latest_ns = now_ns(tracking);

	task_drain_lives(&tracking->drain);
	for (int cpu = 0; cpu < tracking->n_cpus; cpu++)
		if (tracking->cpus[cpu].begun)
			cut_cpu(tracking, cpu, snapshot, latest_ns);
	if (tracking->sees_only_some)
		task_registry_doubt(tracking->registry);
}

void tracking_skip_to(struct tracking *tracking, const struct snapshot *baseline)
{
	tracking_cut(tracking, baseline);
	task_ledger_clear(tracking->ledger);
	tracking->since_ns = baseline->clocks.monotonic_ns;
}

static void on_watermark(evutil_socket_t descriptor, short what, void *context)
{
	struct tracking *tracking = context;
	int64_t time_ns = now_ns(tracking);

	(void)descriptor, (void)what;
	task_drain_lives(&tracking->drain);
	for (int cpu = 0; cpu < tracking->n_cpus; cpu++)
		task_drain_slices(&tracking->drain, cpu, &(struct task_cut){ time_ns, time_ns, NULL });
	check_rates(tracking, time_ns);
}

/* The group stands still while the tap joins it, so that the difference between their times is exact. */
static int join_group(struct tracking *tracking, int cpu, struct pcmtop_error *error)
{
	struct host *host = tracking->setup.host;
	struct tracked_cpu *tracked = &tracking->cpus[cpu];
	const struct shape *shape = shape_of(tracking, cpu);
	int leader = shape ? sampler_leader(tracking->setup.sampler, tracked->group) : NO_HANDLE, result;
	struct task_reading reading;

	if (shape)
		host->switch_counter(host, leader, false);
	result = task_tap_open(&tracked->tap, host, id_of(tracking, cpu), leader, tracking->ring_size, error);
	if (shape && !read_group(host, leader, shape->n_events, &reading))
		result = error_set(error, ENODEV, "CPU %d has gone offline", id_of(tracking, cpu));
	tracked->window_ns = tracked->checked_ns = now_ns(tracking);
	tracked->window_switches = tracked->enabled_ns = 0;
	if (shape)
		host->switch_counter(host, leader, true);
	tracked->begun = result == 0 || error->code != ENODEV;
	if (tracked->begun)
		task_ledger_begin(tracking->ledger, cpu, shape, &reading, tracked->window_ns);
	return result;
}

/* A CPU that is offline is no error: it is tried again after each interval. */
static int open_cpu(struct tracking *tracking, int cpu, const struct snapshot *snapshot,
		    struct pcmtop_error *error)
{
	struct tracked_cpu *tracked = &tracking->cpus[cpu];

	close_tap(tracking, cpu);
	tracked->retry_ns = 0;
	tracked->generation = generation_in(tracking, cpu, snapshot);
	if (join_group(tracking, cpu, error)) {
		close_tap(tracking, cpu);
		return tracked->begun ? -1 : 0;
	}
	tracked->watermark = event_new(tracking->setup.loop, tracked->tap.handle, EV_READ | EV_PERSIST,
				       on_watermark, tracking);
	if (!tracked->watermark || event_add(tracked->watermark, NULL))
		return error_no_memory(error);
	task_drain_set(&tracking->drain, cpu, &tracked->tap.ring);
	task_tap_probe(&tracked->tap, tracking->setup.host, id_of(tracking, cpu));
	return 0;
}

/* Between intervals: CPUs that have come back, pauses that are over, and tasks that we have lost sight of. */
static void tend_cpu(struct tracking *tracking, int cpu, const struct snapshot *snapshot)
{
	struct tracked_cpu *tracked = &tracking->cpus[cpu];
	struct pcmtop_error error;

	if (tracked->retry_ns > snapshot->clocks.monotonic_ns && tracked->begun)
		return;
	if (!tracked->watermark || tracked->generation != generation_in(tracking, cpu, snapshot)) {
		if (open_cpu(tracking, cpu, snapshot, &error)) {
			stop_sampling(tracking, cpu, snapshot->clocks.monotonic_ns);
			TEXT_COPY(tracking->why_stopped, error.cause);
		}
		/* We saw nothing of what this CPU's tasks did before. */
		if (tracked->begun)
			task_registry_doubt(tracking->registry);
	} else if (task_ledger_knows_task(tracking->ledger, cpu)) {
		task_tap_end_probe(&tracked->tap, tracking->setup.host);
	} else {
		task_tap_probe(&tracked->tap, tracking->setup.host, id_of(tracking, cpu));
	}
}

static void note_stops(const struct tracking *tracking, struct task_table *table)
{
	for (int cpu = 0; cpu < tracking->n_cpus; cpu++)
		table->stopped_cpus += tracking->cpus[cpu].retry_ns != 0;
	if (table->stopped_cpus)
		snprintf(table->note, sizeof table->note, "sampling stopped on %d CPU%s: %.120s",
			 table->stopped_cpus, table->stopped_cpus == 1 ? "" : "s", tracking->why_stopped);
}

const struct task_table *tracking_report(struct tracking *tracking, const struct sheet *sheet,
					 const struct snapshot *snapshot)
{
	struct task_table *table = &tracking->table;
	int64_t time_ns = snapshot->clocks.monotonic_ns;

	task_table_clear(table);
	table->seconds = (double)(time_ns - tracking->since_ns) / NS_PER_S;
	task_columns_choose(tracking->plan, table);
	task_ledger_report(tracking->ledger, sheet, table);
	note_stops(tracking, table);

	task_ledger_clear(tracking->ledger);
	task_registry_sweep(tracking->registry, time_ns);
	tracking->since_ns = time_ns;
	check_rates(tracking, time_ns);
	for (int cpu = 0; cpu < tracking->n_cpus; cpu++)
		if (tracking->plan->measured[cpu])
			tend_cpu(tracking, cpu, snapshot);
	return table;
}

static struct tracking *tracking_new(const struct tracking_setup *setup)
{
	const struct plan *plan = sampler_plan(setup->sampler);
	int n_cpus = setup->machine->count[SCOPE_CPU];
	struct tracking *tracking = calloc(1, sizeof *tracking + (size_t)n_cpus * sizeof *tracking->cpus);

	if (!tracking)
		return NULL;
	tracking->setup = *setup;
	tracking->plan = plan;
	tracking->registry = task_registry_new(setup->host, &task_proc_directory);
	tracking->ledger = task_ledger_new(n_cpus, tracking->registry,
					   task_kernel_shows_all(setup->host) ? TASK_IDLE : TASK_FOREIGN);
	if (!tracking->registry || !tracking->ledger ||
	    !task_drain_init(&tracking->drain, n_cpus, tracking->registry, tracking->ledger))
		return tracking;
	tracking->n_cpus = n_cpus;
	for (int cpu = 0; cpu < n_cpus; cpu++)
		tracking->cpus[cpu] =
			(struct tracked_cpu){ .group = -1,
					      .tap = { .handle = NO_HANDLE, .probe = NO_HANDLE } };
	for (int group = 0; group < plan->n_groups; group++)
		if (task_columns_is_headline(plan, &plan->shapes[plan->groups[group].shape]))
			tracking->cpus[plan->groups[group].cpu].group = group;
	return tracking;
}

static int open_cpus(struct tracking *tracking, const struct snapshot *latest, struct pcmtop_error *error)
{
	for (int cpu = 0; cpu < tracking->n_cpus; cpu++) {
		if (!tracking->plan->measured[cpu])
			tracking->sees_only_some = true;
		else if (open_cpu(tracking, cpu, latest, error))
			return -1;
	}
	return 0;
}

static struct tracking *start_with_rings(const struct tracking_setup *setup, const struct snapshot *latest,
					 size_t ring_size, struct pcmtop_error *error)
{
	struct tracking *tracking = tracking_new(setup);

	if (!tracking || !tracking->n_cpus) {
		tracking_stop(tracking);
		error_no_memory(error);
		return NULL;
	}
	tracking->ring_size = ring_size;
	if (open_cpus(tracking, latest, error)) {
		tracking_stop(tracking);
		return NULL;
	}
	tracking->since_ns = now_ns(tracking);
	task_registry_survey(tracking->registry);
	return tracking;
}

struct tracking *tracking_start(const struct tracking_setup *setup, const struct snapshot *latest,
				struct pcmtop_error *error)
{
	if (sampler_plan(setup->sampler)->target.kind != TARGET_MACHINE) {
		error_set(error, EINVAL, "tasks are followed only when the whole machine is measured");
		error_remedy(error, "leave out -pid, -cgroup or -attach");
		return NULL;
	}
	/*
	 * A user's rings share kernel.perf_event_mlock_kb, which is too little for two of the full size. The
	 * CPUs draw on it together, so all of them start over with less.
	 */
	for (size_t size = TASK_RING_SIZE; size; size = task_ring_smaller(size)) {
		struct tracking *tracking = start_with_rings(setup, latest, size, error);

		if (tracking || error->code != EPERM)
			return tracking;
	}
	return NULL;
}

void tracking_stop(struct tracking *tracking)
{
	if (!tracking)
		return;
	for (int cpu = 0; cpu < tracking->n_cpus; cpu++)
		close_tap(tracking, cpu);
	task_drain_free(&tracking->drain);
	task_ledger_free(tracking->ledger);
	task_registry_free(tracking->registry);
	task_table_free(&tracking->table);
	free(tracking);
}
