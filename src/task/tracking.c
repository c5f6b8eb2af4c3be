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

struct lane {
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
	struct session *session;
	struct task_registry *registry;
	struct task_ledger *ledger;
	struct task_drain drain;
	struct task_table table;
	int64_t since_ns; /* the start of the ledger's interval */
	char why_stopped[TASK_NOTE_SIZE];
	size_t ring_size;
	int n_cpus;
	struct lane lanes[];
};

static int64_t now_ns(const struct tracking *tracking)
{
	struct clocks clocks;

	tracking->session->host->now(tracking->session->host, &clocks);
	return clocks.monotonic_ns;
}

static int id_of(const struct tracking *tracking, int cpu)
{
	return tracking->session->machine->ids[SCOPE_CPU][cpu];
}

/* The generation of a CPU's headline group in a snapshot, or ALONE if it is not counting. */
static uint64_t generation_in(const struct tracking *tracking, int cpu, const struct snapshot *snapshot)
{
	int group = tracking->lanes[cpu].group;
	uint64_t header;

	if (group < 0)
		return ALONE;
	header = snapshot->words[tracking->session->plan->groups[group].offset];
	return header_status(header) == REASON_NONE || header_status(header) == REASON_SILENT ?
		       header_generation(header) :
		       ALONE;
}

static const struct shape *shape_of(const struct tracking *tracking, int cpu)
{
	const struct plan *plan = tracking->session->plan;
	const struct lane *lane = &tracking->lanes[cpu];

	return lane->generation == ALONE ? NULL : &plan->shapes[plan->groups[lane->group].shape];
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
	struct lane *lane = &tracking->lanes[cpu];

	if (lane->watermark)
		event_free(lane->watermark);
	lane->watermark = NULL;
	task_tap_close(&lane->tap, tracking->session->host);
	task_drain_set(&tracking->drain, cpu, NULL);
}

static void stop_sampling(struct tracking *tracking, int cpu, int64_t time_ns)
{
	close_tap(tracking, cpu);
	task_ledger_lose_track(tracking->ledger, cpu);
	tracking->lanes[cpu].retry_ns = time_ns + RETRY_NS;
}

static void check_rates(struct tracking *tracking, int64_t time_ns)
{
	for (int cpu = 0; cpu < tracking->n_cpus; cpu++) {
		struct lane *lane = &tracking->lanes[cpu];
		uint64_t switches = task_ledger_switches(tracking->ledger, cpu);
		double rate;

		if (!lane->watermark || time_ns - lane->window_ns < RATE_WINDOW_NS)
			continue;
		rate = (double)(switches - lane->window_switches) * NS_PER_S /
		       (double)(time_ns - lane->window_ns);
		lane->window_ns = time_ns;
		lane->window_switches = switches;
		if (rate <= SWITCH_RATE_LIMIT)
			continue;
		stop_sampling(tracking, cpu, time_ns);
		snprintf(tracking->why_stopped, sizeof tracking->why_stopped,
			 "CPU %d switched %.0f times a second; the limit is %d", id_of(tracking, cpu), rate,
			 SWITCH_RATE_LIMIT);
	}
}

/* An event whose CPU has been offline is dead, and shows it only by a clock that has stopped. */
static bool lone_tap_is_alive(struct tracking *tracking, struct lane *lane, int64_t earliest_ns)
{
	struct task_reading reading;
	bool alive = read_group(tracking->session->host, lane->tap.handle, 0, &reading) &&
		     (double)(reading.enabled_ns - lane->enabled_ns) >
			     0.99 * (double)(earliest_ns - lane->checked_ns);

	lane->enabled_ns = alive ? reading.enabled_ns : 0;
	lane->checked_ns = now_ns(tracking);
	return alive;
}

static void cut_lane(struct tracking *tracking, int cpu, const struct snapshot *snapshot, int64_t latest_ns)
{
	struct lane *lane = &tracking->lanes[cpu];
	const struct shape *shape = shape_of(tracking, cpu);
	struct task_cut cut = { snapshot->clocks.monotonic_ns, latest_ns, NULL };
	struct task_reading reading;
	bool alive = shape ? generation_in(tracking, cpu, snapshot) == lane->generation :
			     !lane->watermark || lone_tap_is_alive(tracking, lane, cut.earliest_ns);

	if (shape && alive) {
		reading_from(snapshot->words + tracking->session->plan->groups[lane->group].offset,
			     shape->n_events, &reading);
		cut.reading = &reading;
	}
	task_drain_cut(&tracking->drain, cpu, &cut, alive);
	if (!alive) {
		close_tap(tracking, cpu);
		lane->begun = false;
	}
}

static void cut_all(struct tracking *tracking, const struct snapshot *snapshot)
{
	int64_t latest_ns = now_ns(tracking);

	task_drain_lives(&tracking->drain);
	for (int cpu = 0; cpu < tracking->n_cpus; cpu++)
		if (tracking->lanes[cpu].begun)
			cut_lane(tracking, cpu, snapshot, latest_ns);
	if (tracking->session->options->has_cpus)
		task_registry_doubt(tracking->registry);
}

/* What came before the session's baseline is no part of the first interval. */
static void skip_to_baseline(struct tracking *tracking)
{
	const struct snapshot *baseline = tracking->session->before;

	if (baseline->clocks.monotonic_ns <= tracking->since_ns)
		return;
	cut_all(tracking, baseline);
	task_ledger_clear(tracking->ledger);
	tracking->since_ns = baseline->clocks.monotonic_ns;
}

static void on_watermark(evutil_socket_t descriptor, short what, void *context)
{
	struct tracking *tracking = context;
	int64_t time_ns = now_ns(tracking);

	(void)descriptor, (void)what;
	skip_to_baseline(tracking);
	task_drain_lives(&tracking->drain);
	for (int cpu = 0; cpu < tracking->n_cpus; cpu++)
		task_drain_slices(&tracking->drain, cpu, &(struct task_cut){ time_ns, time_ns, NULL });
	check_rates(tracking, time_ns);
}

/* The group stands still while the tap joins it, so that the difference between their times is exact. */
static int join_group(struct tracking *tracking, int cpu, struct pcmtop_error *error)
{
	struct host *host = tracking->session->host;
	struct lane *lane = &tracking->lanes[cpu];
	const struct shape *shape = shape_of(tracking, cpu);
	int leader = shape ? sampler_leader(tracking->session->sampler, lane->group) : NO_HANDLE, result;
	struct task_reading reading;

	if (shape)
		host->switch_counter(host, leader, false);
	result = task_tap_open(&lane->tap, host, id_of(tracking, cpu), leader, tracking->ring_size, error);
	if (shape && !read_group(host, leader, shape->n_events, &reading))
		result = error_set(error, ENODEV, "CPU %d has gone offline", id_of(tracking, cpu));
	lane->window_ns = lane->checked_ns = now_ns(tracking);
	lane->window_switches = lane->enabled_ns = 0;
	if (shape)
		host->switch_counter(host, leader, true);
	lane->begun = result == 0 || error->code != ENODEV;
	if (lane->begun)
		task_ledger_begin(tracking->ledger, cpu, shape, &reading, lane->window_ns);
	return result;
}

/* A CPU that is offline is no error: it is tried again after each interval. */
static int open_lane(struct tracking *tracking, int cpu, const struct snapshot *snapshot,
		     struct pcmtop_error *error)
{
	struct lane *lane = &tracking->lanes[cpu];

	close_tap(tracking, cpu);
	lane->retry_ns = 0;
	lane->generation = generation_in(tracking, cpu, snapshot);
	if (join_group(tracking, cpu, error)) {
		close_tap(tracking, cpu);
		return lane->begun ? -1 : 0;
	}
	lane->watermark = event_new(tracking->session->loop, lane->tap.handle, EV_READ | EV_PERSIST,
				    on_watermark, tracking);
	if (!lane->watermark || event_add(lane->watermark, NULL))
		return error_no_memory(error);
	task_drain_set(&tracking->drain, cpu, &lane->tap.ring);
	task_tap_probe(&lane->tap, tracking->session->host, id_of(tracking, cpu));
	return 0;
}

/* Between intervals: CPUs that have come back, pauses that are over, and tasks that we have lost sight of. */
static void tend_lane(struct tracking *tracking, int cpu, const struct snapshot *snapshot)
{
	struct lane *lane = &tracking->lanes[cpu];
	struct pcmtop_error error;

	if (lane->retry_ns > snapshot->clocks.monotonic_ns && lane->begun)
		return;
	if (!lane->watermark || lane->generation != generation_in(tracking, cpu, snapshot)) {
		if (open_lane(tracking, cpu, snapshot, &error)) {
			stop_sampling(tracking, cpu, snapshot->clocks.monotonic_ns);
			TEXT_COPY(tracking->why_stopped, error.cause);
		}
		/* We saw nothing of what this CPU's tasks did before. */
		if (lane->begun)
			task_registry_doubt(tracking->registry);
	} else if (task_ledger_knows_task(tracking->ledger, cpu)) {
		task_tap_end_probe(&lane->tap, tracking->session->host);
	} else {
		task_tap_probe(&lane->tap, tracking->session->host, id_of(tracking, cpu));
	}
}

static void note_stops(const struct tracking *tracking, struct task_table *table)
{
	for (int cpu = 0; cpu < tracking->n_cpus; cpu++)
		table->stopped_cpus += tracking->lanes[cpu].retry_ns != 0;
	if (table->stopped_cpus)
		snprintf(table->note, sizeof table->note, "sampling stopped on %d CPU%s: %.120s",
			 table->stopped_cpus, table->stopped_cpus == 1 ? "" : "s", tracking->why_stopped);
}

const struct task_table *tracking_take(struct session *session)
{
	struct tracking *tracking = session->tracking;
	struct task_table *table = &tracking->table;
	int64_t time_ns = session->after->clocks.monotonic_ns;

	skip_to_baseline(tracking);
	cut_all(tracking, session->after);
	frame_compute(session->frame, session->before, session->after);
	task_table_clear(table);
	table->seconds = (double)(time_ns - tracking->since_ns) / NS_PER_S;
	task_columns_choose(session->plan, table);
	task_ledger_report(tracking->ledger, session->frame, table);
	note_stops(tracking, table);

	task_ledger_clear(tracking->ledger);
	task_registry_sweep(tracking->registry, time_ns);
	tracking->since_ns = time_ns;
	check_rates(tracking, time_ns);
	for (int cpu = 0; cpu < tracking->n_cpus; cpu++)
		if (session->plan->measured[cpu])
			tend_lane(tracking, cpu, session->after);
	return table;
}

static struct tracking *tracking_new(struct session *session)
{
	const struct plan *plan = session->plan;
	int n_cpus = session->machine->count[SCOPE_CPU];
	struct tracking *tracking = calloc(1, sizeof *tracking + (size_t)n_cpus * sizeof *tracking->lanes);

	if (!tracking)
		return NULL;
	tracking->session = session;
	tracking->registry = task_registry_new(session->host, &task_proc_directory);
	tracking->ledger = task_ledger_new(n_cpus, tracking->registry,
					   task_kernel_shows_all() ? TASK_IDLE : TASK_FOREIGN);
	if (!tracking->registry || !tracking->ledger ||
	    !task_drain_init(&tracking->drain, n_cpus, tracking->registry, tracking->ledger))
		return tracking;
	tracking->n_cpus = n_cpus;
	for (int cpu = 0; cpu < n_cpus; cpu++)
		tracking->lanes[cpu] =
			(struct lane){ .group = -1, .tap = { .handle = NO_HANDLE, .probe = NO_HANDLE } };
	for (int group = 0; group < plan->n_groups; group++)
		if (task_columns_is_headline(plan, &plan->shapes[plan->groups[group].shape]))
			tracking->lanes[plan->groups[group].cpu].group = group;
	return tracking;
}

static int start_with_rings(struct session *session, size_t ring_size, struct pcmtop_error *error)
{
	struct tracking *tracking;
	int result = 0;

	tracking = session->tracking = tracking_new(session);
	if (!tracking || !tracking->n_cpus) {
		tracking_stop(session);
		return error_no_memory(error);
	}
	tracking->ring_size = ring_size;
	/* Before the baseline, only a snapshot can tell which groups are counting. */
	if (!session->before->clocks.monotonic_ns)
		sampler_take(session->sampler, session->before);
	for (int cpu = 0; result == 0 && cpu < tracking->n_cpus; cpu++)
		if (session->plan->measured[cpu])
			result = open_lane(tracking, cpu, session->before, error);
	if (result) {
		tracking_stop(session);
		return -1;
	}
	tracking->since_ns = now_ns(tracking);
	task_registry_survey(tracking->registry);
	return 0;
}

int tracking_start(struct session *session, struct pcmtop_error *error)
{
	if (session->plan->target.kind != TARGET_MACHINE) {
		error_set(error, EINVAL, "tasks are followed only when the whole machine is measured");
		return error_remedy(error, "leave out -pid, -cgroup or -attach");
	}
	/*
	 * A user's rings share kernel.perf_event_mlock_kb, which is too little for two of the full size. The
	 * CPUs draw on it together, so all of them start over with less.
	 */
	for (size_t size = TASK_RING_SIZE; size; size = task_ring_smaller(size)) {
		if (start_with_rings(session, size, error) == 0)
			return 0;
		if (error->code != EPERM)
			break;
	}
	return -1;
}

void tracking_stop(struct session *session)
{
	struct tracking *tracking = session->tracking;

	if (!tracking)
		return;
	for (int cpu = 0; cpu < tracking->n_cpus; cpu++)
		close_tap(tracking, cpu);
	task_drain_free(&tracking->drain);
	task_ledger_free(tracking->ledger);
	task_registry_free(tracking->registry);
	task_table_free(&tracking->table);
	free(tracking);
	session->tracking = NULL;
}
