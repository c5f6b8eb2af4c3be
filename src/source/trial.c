/*
 * A trial opens each shape of a plan once, on one CPU or thread, and watches it for a moment. If the kernel
 * refuses an event, or the group never gets to run, the offer that it came from is corrected: the event is
 * struck out, or the PMU is taken to have fewer free counters. Then the planner is asked again, until a plan
 * stands. The corrections only take away, so this ends.
 */
#include "source/trial.h"

#include <errno.h>
#include <stdlib.h>

#include "model/snapshot.h"
#include "source/access.h"
#include "source/counters.h"
#include "source/probe.h"

/* A group may have to wait its turn behind other programs' groups, which rotate every few milliseconds. */
#define PATIENCE_STEPS 25
#define STEP_NS (4 * NS_PER_MS)

enum verdict {
	VERDICT_STANDS,
	VERDICT_PLAN_AGAIN,
	VERDICT_FAILED
};

struct trial {
	struct catalog *catalog;
	const struct plan *plan;
	struct pcmtop_error *error;
	struct probe probe;
	bool accept_starved; /* no smaller plan would run either */
};

struct outcome {
	int code; /* errno of the open */
	int failed_at;
	bool ran, counted;
};

static struct subject subject_of(const struct trial *trial, const struct shape *shape,
				 const struct site *site)
{
	const struct access *access = &trial->catalog->access;
	struct subject subject = { .pid = -1, .cpu_id = trial->catalog->machine->ids[SCOPE_CPU][site->cpu] };

	if (access->machine_errno)
		subject = (struct subject){ .pid = 0, .cpu_id = -1, .user_only = access->user_only };
	subject.host_only = access->host_only && shape->kind >= 0;
	return subject;
}

static void watch(struct host *host, const struct shape *shape, int leader, struct outcome *outcome)
{
	uint64_t words[WORD_VALUES + GROUP_EVENT_LIMIT] = { 0 };

	/* A call that fails proves nothing against the group. */
	if (host->switch_counter(host, leader, true))
		return;
	for (int step = 0; step < PATIENCE_STEPS; step++) {
		if (host->read_counter(host, leader, words, sizeof words) <= 0)
			return;
		outcome->ran = words[WORD_RUNNING_NS] > 0;
		outcome->counted = shape->witness < 0 || words[WORD_VALUES + shape->witness] > 0;
		if (outcome->ran && (outcome->counted || step > 0))
			return;
		host->sleep(host, STEP_NS);
	}
}

/* Opens `n_events` of the shape's events at one site; and if they are all of them, sees whether they run. */
static struct outcome attempt(const struct trial *trial, const struct shape *shape, const struct site *site,
			      int first, int n_events)
{
	const struct catalog *catalog = trial->catalog;
	struct subject subject = subject_of(trial, shape, site);
	struct outcome outcome = { .ran = true, .counted = true };
	int handles[GROUP_EVENT_LIMIT];
	/* Our own thread may be on the other type of core. */
	bool can_watch = subject.cpu_id >= 0 || catalog->machine->count[SCOPE_KIND] == 1;

	outcome.code = -counters_open(catalog->host, shape->events + first, n_events, site->type, &subject,
				      handles, &outcome.failed_at);
	if (outcome.code)
		return outcome;
	if (n_events == shape->n_events && shape->kind >= 0 && can_watch)
		watch(catalog->host, shape, handles[0], &outcome);
	counters_close(catalog->host, handles, n_events);
	return outcome;
}

/* The first or the last site that is online and measured. */
static const struct site *site_of(const struct trial *trial, const struct offer *offer, bool last)
{
	for (int i = 0; i < offer->n_sites; i++) {
		const struct site *site = &offer->sites[last ? offer->n_sites - 1 - i : i];

		if (trial->plan->measured[site->cpu] && trial->catalog->machine->cpus[site->cpu].online)
			return site;
	}
	return NULL;
}

static uint64_t nth_event(uint64_t events, int n)
{
	for (int i = 0; i < n; i++)
		events &= events - 1;
	return events & -events;
}

static enum verdict build_catalog_again(struct trial *trial)
{
	catalog_free(trial->catalog);
	return catalog_build(trial->catalog, trial->error) ? VERDICT_FAILED : VERDICT_PLAN_AGAIN;
}

static enum verdict judge_refusal(struct trial *trial, const struct shape *shape, const struct origin *origin,
				  struct outcome outcome)
{
	struct offer *offer = origin->offer;
	struct access *access = &trial->catalog->access;
	bool too_large;

	if (outcome.code == EMFILE || outcome.code == ENFILE) {
		access_out_of_descriptors(trial->plan, outcome.code, trial->error);
		return VERDICT_FAILED;
	}
	if (outcome.code == EOPNOTSUPP && shape->kind >= 0 && !access->host_only) {
		access->host_only = true; /* a guest has the PMU */
		return build_catalog_again(trial);
	}
	/* A fault of one box or one moment says nothing of the others, and the sampler keeps trying. */
	if (!attempt(trial, shape, site_of(trial, offer, true), 0, shape->n_events).code)
		return VERDICT_STANDS;
	if (origin->bin.events & offer->twins) {
		trial->catalog->twins_refused = true;
		return build_catalog_again(trial);
	}
	if (outcome.failed_at >= __builtin_popcountll(origin->bin.events))
		return VERDICT_STANDS; /* no recipe's event, so there is nothing to plan without */
	too_large = outcome.failed_at > 0 && offer->counters > 0 &&
		    !attempt(trial, shape, site_of(trial, offer, false), outcome.failed_at, 1).code;
	if (too_large)
		offer->counters--;
	else
		offer->refused |= nth_event(origin->bin.events, outcome.failed_at);
	if (offer->held_counters > offer->counters)
		offer->held_counters = offer->counters;
	return VERDICT_PLAN_AGAIN;
}

static bool runs_at_last_site(const struct trial *trial, const struct shape *shape, const struct offer *offer)
{
	const struct site *last = site_of(trial, offer, true);
	struct outcome outcome;

	if (last == site_of(trial, offer, false) || trial->catalog->access.machine_errno)
		return false;
	outcome = attempt(trial, shape, last, 0, shape->n_events);
	return !outcome.code && outcome.ran;
}

/* Reading a counter runs code on its CPU, so working cycles cannot stay at zero. */
static bool counts_nothing(const struct trial *trial, const struct shape *shape, const struct offer *offer,
			   struct outcome outcome)
{
	struct shape cycles;

	if (shape->witness < 0 && offer->witnesses[0]) {
		cycles = (struct shape){ .kind = shape->kind, .n_events = 1 };
		cycles.events[0] = offer->events[__builtin_ctzll(offer->witnesses[0])].counted;
		shape = &cycles;
		outcome = attempt(trial, shape, site_of(trial, offer, false), 0, 1);
	}
	if (!outcome.ran || outcome.counted)
		return false;
	outcome = attempt(trial, shape, site_of(trial, offer, true), 0, shape->n_events);
	return outcome.ran && !outcome.counted;
}

static enum verdict judge(struct trial *trial, const struct shape *shape, const struct origin *origin)
{
	struct offer *offer = origin->offer;
	const struct site *site = site_of(trial, offer, false);
	struct outcome outcome;

	if (!source_types[shape->source].is_perf || !site || origin->bin.stranded)
		return VERDICT_STANDS;
	outcome = attempt(trial, shape, site, 0, shape->n_events);
	if (outcome.code)
		return judge_refusal(trial, shape, origin, outcome);
	/* A rival on one CPU is no reason to do with less on all. */
	if (!outcome.ran && !trial->accept_starved && !runs_at_last_site(trial, shape, offer)) {
		if (offer->held_counters < offer->counters)
			offer->held_counters++;
		else
			trial->accept_starved = true;
		return VERDICT_PLAN_AGAIN;
	}
	if (outcome.ran && counts_nothing(trial, shape, offer, outcome)) {
		trial->catalog->counts_nothing = true;
		return build_catalog_again(trial);
	}
	return VERDICT_STANDS;
}

/* The plan says which events are unproven, so it is made again after any probe. */
static enum verdict judge_events(struct trial *trial, const struct origin *origins)
{
	enum verdict verdict = VERDICT_STANDS;

	for (int index = 0; index < trial->plan->n_shapes; index++) {
		const struct origin *origin = &origins[index];
		struct offer *offer = origin->offer;

		if (!offer->may_hide || origin->bin.stranded || !(origin->bin.events & ~offer->probed))
			continue;
		offer->probed |= origin->bin.events;
		probe_shape(&trial->probe, trial->catalog, &trial->plan->shapes[index], origin);
		verdict = VERDICT_PLAN_AGAIN;
	}
	return verdict;
}

/* When another program holds even IPC's counters, the whole plan is the one to have ready for when it lets
 * go. */
static enum verdict judge_starvation(struct trial *trial, const struct origin *origins)
{
	const struct shape *ipc = plan_find(trial->plan, METRIC_IPC, NULL, NULL);
	enum verdict verdict = VERDICT_STANDS;

	trial->accept_starved |= ipc && origins[ipc - trial->plan->shapes].bin.stranded;
	for (int i = 0; i < trial->catalog->n_offers; i++)
		if (trial->accept_starved && trial->catalog->offers[i].held_counters) {
			trial->catalog->offers[i].held_counters = 0;
			verdict = VERDICT_PLAN_AGAIN;
		}
	return verdict;
}

static enum verdict judge_plan(struct trial *trial, const struct origin *origins)
{
	enum verdict verdict = judge_starvation(trial, origins);

	for (int shape = 0; shape < trial->plan->n_shapes; shape++) {
		if (verdict != VERDICT_STANDS)
			return verdict;
		verdict = judge(trial, &trial->plan->shapes[shape], &origins[shape]);
	}
	return verdict == VERDICT_STANDS ? judge_events(trial, origins) : verdict;
}

struct plan *trial_find_plan(struct catalog *catalog, const struct threads *threads,
			     struct pcmtop_error *error)
{
	struct trial trial = { .catalog = catalog, .error = error };
	enum verdict verdict = VERDICT_PLAN_AGAIN;
	struct plan *plan = NULL;

	/* Each round takes a counter or an event away, probes a new event or changes a setting once, so this
	 * ends. */
	while (verdict == VERDICT_PLAN_AGAIN) {
		struct origin *origins;

		plan = planner_plan(catalog, threads, &origins);
		if (!plan) {
			error_no_memory(error);
			break;
		}
		trial.plan = plan;
		verdict = judge_plan(&trial, origins);
		free(origins);
		if (verdict != VERDICT_STANDS) {
			plan_free(plan);
			plan = NULL;
		}
	}
	probe_free(&trial.probe);
	return plan;
}
