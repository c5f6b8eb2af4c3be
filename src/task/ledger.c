/* Entering records in the ledger. */
#include <string.h>

#include "task/ledger_state.h"

#define RECORDS_PER_SWITCH 3
#define SPECIAL_ACCOUNTS (TASK_KINDS - 1)

static const struct task_id nobody = { -1, -1 };

static int first_thread_account(const struct task_ledger *ledger)
{
	return 1 + ledger->n_cpus * SPECIAL_ACCOUNTS;
}

static struct account *special_account(const struct task_ledger *ledger, int cpu, enum task_kind kind)
{
	return &ledger->accounts[cpu * SPECIAL_ACCOUNTS + (int)kind];
}

void task_ledger_clear(struct task_ledger *ledger)
{
	for (int cpu = 0; cpu < ledger->n_cpus; cpu++) {
		struct track *track = &ledger->tracks[cpu];

		memset(track->buckets, 0, sizeof track->buckets);
		track->opened_ns = track->time_ns;
		for (enum task_kind kind = TASK_THREAD + 1; kind < TASK_KINDS; kind++)
			*special_account(ledger, cpu, kind) = (struct account){ .cpu = cpu, .kind = kind };
	}
	ledger->n_accounts = first_thread_account(ledger);
	ledger->switches = ledger->lost_records = 0;
	ledger->lossy = ledger->overflowed = ledger->multiplexed = false;
}

struct task_ledger *task_ledger_new(int n_cpus, struct task_registry *registry, enum task_kind zero_kind)
{
	struct task_ledger *ledger = calloc(1, sizeof *ledger + (size_t)n_cpus * sizeof *ledger->tracks);

	if (!ledger)
		return NULL;
	ledger->registry = registry;
	ledger->zero_kind = zero_kind;
	ledger->n_cpus = n_cpus;
	ledger->capacity = first_thread_account(ledger);
	ledger->accounts = calloc((size_t)ledger->capacity, sizeof *ledger->accounts);
	if (!ledger->accounts) {
		free(ledger);
		return NULL;
	}
	task_ledger_clear(ledger);
	return ledger;
}

void task_ledger_free(struct task_ledger *ledger)
{
	if (ledger)
		free(ledger->accounts);
	free(ledger);
}

void task_ledger_begin(struct task_ledger *ledger, int cpu, const struct shape *shape,
		       const struct task_reading *reading, int64_t time_ns)
{
	struct track *track = &ledger->tracks[cpu];

	*track = (struct track){ .shape = shape, .current = nobody };
	track->opened_ns = track->time_ns = track->reading_ns = time_ns;
	if (shape) {
		track->reading = *reading;
		track->joined_enabled_ns = reading->enabled_ns;
		track->joined_running_ns = reading->running_ns;
	}
}

static bool make_room(struct task_ledger *ledger)
{
	struct account *accounts;

	if (ledger->n_accounts < ledger->capacity)
		return ledger->n_accounts < TASK_ROW_LIMIT;
	accounts = reallocarray(ledger->accounts, 2 * (size_t)ledger->capacity, sizeof *accounts);
	if (accounts) {
		ledger->accounts = accounts;
		ledger->capacity *= 2;
	}
	return accounts;
}

/* NULL if the thread cannot be told for certain. */
static struct account *thread_account(struct task_ledger *ledger, int cpu, struct task_id id, int64_t time_ns)
{
	int *bucket = &ledger->tracks[cpu].buckets[id.tid % CPU_BUCKETS];
	struct task_identity *thread = task_registry_find(ledger->registry, id, time_ns), *process;

	for (int index = *bucket; index; index = ledger->accounts[index].next)
		if (ledger->accounts[index].thread == thread)
			return &ledger->accounts[index];
	process = task_registry_find(ledger->registry, (struct task_id){ id.pid, id.pid }, time_ns);
	if (!thread || !process)
		return NULL;
	if (!make_room(ledger)) {
		ledger->overflowed = true;
		return NULL;
	}
	ledger->accounts[ledger->n_accounts] =
		(struct account){ .next = *bucket, .cpu = cpu, .thread = thread, .process = process };
	*bucket = ledger->n_accounts++;
	return &ledger->accounts[*bucket];
}

static struct account *account_of(struct task_ledger *ledger, int cpu, struct task_id id, int64_t time_ns)
{
	struct account *account = id.tid > 0 && id.pid > 0 ? thread_account(ledger, cpu, id, time_ns) : NULL;

	if (account)
		return account;
	return special_account(ledger, cpu, id.tid ? TASK_UNATTRIBUTED : ledger->zero_kind);
}

/* Gives the time since the last charge to the current task, and returns its account. */
static struct account *charge_time(struct task_ledger *ledger, int cpu, int64_t time_ns)
{
	struct track *track = &ledger->tracks[cpu];
	struct account *account = account_of(ledger, cpu, track->blind ? nobody : track->current, time_ns);

	if (time_ns > track->time_ns) {
		account->time_ns += (double)(time_ns - track->time_ns);
		track->time_ns = time_ns;
	}
	track->blind = false;
	return account;
}

static void charge_counts(struct task_ledger *ledger, int cpu, struct account *account,
			  const struct task_reading *reading)
{
	struct track *track = &ledger->tracks[cpu];
	double enabled_ns = (double)(int64_t)(reading->enabled_ns - track->reading.enabled_ns);
	double running_ns = (double)(int64_t)(reading->running_ns - track->reading.running_ns);
	double span_ns = (double)(track->time_ns - track->reading_ns);

	if (track->mixed) {
		account = special_account(ledger, cpu, TASK_UNATTRIBUTED);
		ledger->multiplexed |= enabled_ns - running_ns > NS_PER_MS;
	}
	if (running_ns > 0) {
		double scale = enabled_ns > running_ns ? enabled_ns / running_ns : 1;

		for (int slot = 0; slot < track->shape->n_events; slot++)
			account->counts[slot] += scale * (double)(int64_t)(reading->values[slot] -
									   track->reading.values[slot]);
		account->covered_ns += span_ns;
		account->counted_ns += span_ns / scale;
	}
	track->reading = *reading;
	track->reading_ns = track->time_ns;
	track->mixed = false;
}

void task_ledger_lose_track(struct task_ledger *ledger, int cpu)
{
	struct track *track = &ledger->tracks[cpu];

	track->current = nobody;
	track->blind = track->mixed = true;
	track->leaving = false;
	task_registry_doubt(ledger->registry);
}

/* A record names the task on the CPU, unless it has been reaped. Only a thread's id can change, in an exec.
 */
static void confirm_current(struct track *track, struct task_id named)
{
	if (named.tid < 0 || named.pid < 0)
		return;
	if (track->current.tid >= 0 && track->current.pid != named.pid)
		track->blind = track->mixed = true;
	track->current = named;
}

static void enter_counts(struct task_ledger *ledger, int cpu, const struct task_record *record)
{
	struct track *track = &ledger->tracks[cpu];
	struct task_reading reading = record->reading;

	reading.enabled_ns += track->joined_enabled_ns;
	reading.running_ns += track->joined_running_ns;
	confirm_current(track, record->task);
	charge_counts(ledger, cpu, charge_time(ledger, cpu, record->time_ns), &reading);
	track->leaving = true;
}

static void enter_switch(struct task_ledger *ledger, int cpu, const struct task_record *record)
{
	struct track *track = &ledger->tracks[cpu];

	/* While the group is rotated out, switches come without counts. */
	if (!track->leaving) {
		confirm_current(track, record->task);
		charge_time(ledger, cpu, record->time_ns);
		track->mixed = true;
	}
	track->current = record->other;
	track->leaving = false;
	track->switches++;
	ledger->switches++;
}

static bool has_counts(const struct track *track, const struct task_record *record)
{
	/* Hotplug dissolves the group, and leaves the sampling event with only its own count. */
	return record->kind == RECORD_COUNTS && track->shape && record->n_values == track->shape->n_events;
}

void task_ledger_enter(struct task_ledger *ledger, int cpu, const struct task_record *record)
{
	struct track *track = &ledger->tracks[cpu];

	if (has_counts(track, record)) {
		enter_counts(ledger, cpu, record);
	} else if (record->kind == RECORD_SWITCH) {
		enter_switch(ledger, cpu, record);
	} else if (record->kind == RECORD_PRESENT) {
		confirm_current(track, record->task);
		if (track->blind)
			charge_time(ledger, cpu, record->time_ns);
	} else if (record->kind == RECORD_LOST) {
		task_ledger_lose_track(ledger, cpu);
		track->switches += record->lost / RECORDS_PER_SWITCH;
		ledger->lost_records += record->lost;
		ledger->lossy = true;
	}
}

/* A read has no time stamp, but the group's enabled time tells how long after the last reading it came. */
static int64_t time_of(const struct track *track, const struct task_cut *cut)
{
	int64_t time_ns = cut->earliest_ns;

	if (cut->reading)
		time_ns = track->reading_ns + (int64_t)(cut->reading->enabled_ns - track->reading.enabled_ns);
	if (time_ns < cut->earliest_ns)
		return cut->earliest_ns;
	return time_ns > cut->latest_ns ? cut->latest_ns : time_ns;
}

bool task_ledger_is_due(const struct task_ledger *ledger, int cpu, const struct task_record *record,
			const struct task_cut *cut)
{
	const struct track *track = &ledger->tracks[cpu];

	/* No read can come between the two records of a switch. A loss is stamped with its end, not its
	 * start. */
	if ((track->leaving && record->kind == RECORD_SWITCH) || record->kind == RECORD_LOST)
		return true;
	if (cut->reading && has_counts(track, record))
		return record->reading.enabled_ns + track->joined_enabled_ns <= cut->reading->enabled_ns;
	return record->time_ns <= time_of(track, cut);
}

void task_ledger_cut(struct task_ledger *ledger, int cpu, const struct task_cut *cut)
{
	struct track *track = &ledger->tracks[cpu];
	bool blind = track->blind;
	struct account *account = charge_time(ledger, cpu, time_of(track, cut));

	if (cut->reading)
		charge_counts(ledger, cpu, account, cut->reading);
	if (blind)
		task_ledger_lose_track(ledger, cpu);
}

bool task_ledger_knows_task(const struct task_ledger *ledger, int cpu)
{
	return ledger->tracks[cpu].current.tid >= 0;
}

uint64_t task_ledger_switches(const struct task_ledger *ledger, int cpu)
{
	return ledger->tracks[cpu].switches;
}
