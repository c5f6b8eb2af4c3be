#include "source/account.h"

#include <stdlib.h>

#include "base/array.h"

#define TICK_NS (10 * NS_PER_MS)
#define ROUNDING_TICKS 2 /* user and system time are each rounded down */
#define LEAST_WINDOW_NS (5 * TICK_NS)
#define COST_FACTOR 200 /* checks take at most one part in so many of a CPU */
#define NOTABLE_SHARE 0.2 /* the kernel also charges for the ends of fork and exit, which no counter sees */

static bool is_member(const struct account *account, int pid)
{
	for (int i = 0; i < account->n_members; i++)
		if (account->members[i].id == pid)
			return true;
	return false;
}

/* Its times start at zero, so the next check takes all that it has used. */
static bool add_member(struct account *account, int pid)
{
	struct task_stat *member = ARRAY_APPEND(account->members, account->n_members);

	if (member)
		member->id = pid;
	return member;
}

/* Empties the census. After the ids have wrapped, a child can come before its parent, so it goes round again.
 */
static void admit_descendants(struct account *account)
{
	struct census *census = &account->census;
	bool admitted = true;

	while (admitted) {
		admitted = false;
		for (const struct task_stat *task = census->tasks; task < census->tasks + census->count;
		     task++)
			if (!task->is_thread && is_member(account, task->parent) &&
			    !is_member(account, task->id))
				admitted |= add_member(account, task->id);
	}
	free(census->tasks);
	census->tasks = NULL;
	census->count = 0;
}

void account_open_process(struct account *account, int pid)
{
	add_member(account, pid);
	admit_descendants(account);
}

void account_open_command(struct account *account, int pid)
{
	struct task_stat self;

	census_start(&account->census);
	if (task_stat_read(account->census.host, 0, &self))
		account->is_of_children = add_member(account, self.id);
	add_member(account, pid);
}

void account_close(struct account *account)
{
	free(account->members);
	free(account->census.tasks);
}

static int64_t sure_growth(uint64_t before, uint64_t after)
{
	return after > before + ROUNDING_TICKS ? (int64_t)(after - before - ROUNDING_TICKS) : 0;
}

/* The least that the members can have used since the last call. Those that have ended are dropped. */
static int64_t take_ticks(struct account *account)
{
	int64_t own = 0;
	int64_t reaped = 0;
	int kept = 0;

	for (int i = 0; i < account->n_members; i++) {
		const struct task_stat before = account->members[i];
		struct task_stat now;

		/* Its parent's account may now have all its time, of which we have had some already. */
		if (!task_stat_read(account->census.host, before.id, &now)) {
			reaped -= (int64_t)(before.own_ticks + before.reaped_ticks) + 2 * ROUNDING_TICKS;
			continue;
		}
		if (i > 0 || !account->is_of_children)
			own += sure_growth(before.own_ticks, now.own_ticks);
		reaped += sure_growth(before.reaped_ticks, now.reaped_ticks);
		account->members[kept++] = now;
	}
	account->n_members = kept;
	return reaped > 0 ? own + reaped : own;
}

double account_check(struct account *account, uint64_t counted_ns, int64_t now_ns)
{
	struct host *host = account->census.host;
	bool is_baseline = account->next_check_ns == 0;
	struct clocks start;
	struct clocks end;
	int64_t pause_ns;
	double charged_ns;

	account->counted_ns += counted_ns;
	if (!account->n_members || now_ns < account->next_check_ns)
		return account->unseen_share;
	host->now(host, &start);
	census_update(&account->census);
	admit_descendants(account);
	charged_ns = (double)take_ticks(account) * TICK_NS;
	host->now(host, &end);

	account->unseen_share = 0;
	if (!is_baseline && (double)account->counted_ns < charged_ns * (1 - NOTABLE_SHARE))
		account->unseen_share = 1 - (double)account->counted_ns / charged_ns;
	account->counted_ns = 0;
	/* The first sample is always checked, since it may be the only one. */
	pause_ns = is_baseline ? 0 : COST_FACTOR * (end.monotonic_ns - start.monotonic_ns);
	if (!is_baseline && pause_ns < LEAST_WINDOW_NS)
		pause_ns = LEAST_WINDOW_NS;
	account->next_check_ns = now_ns + pause_ns;
	return account->unseen_share;
}
