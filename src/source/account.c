#include "source/account.h"

#include <stdlib.h>
#include <sys/param.h>

#include "base/array.h"
#include "model/snapshot.h"

#define TICK_NS (10 * NS_PER_MS)
#define ROUNDING_TICKS 2 /* user and system time are each rounded down */
#define LEAST_WINDOW_NS (5 * TICK_NS)

/* The kernel also charges for the ends of fork and exit, which no counter sees. */
#define NOTABLE_SHARE 0.2
#define NOTABLE_SHARE_WITH_EXITS 0.75 /* a program that does nothing but fork loses up to 0.55 */

/*
 * An exit is system time, but a child in which no timer tick fell has all its time booked as user time. That
 * is 2.5 ms a child at worst on average. Nothing counts the children, but each has ten page faults or more.
 */
#define MISBOOKED_NS_PER_FAULT (0.25 * NS_PER_MS)

/* The least that the members can have used between two checks. */
struct charge {
	int64_t own_ticks;
	int64_t reaped_ticks, reaped_user_ticks, reaped_faults;
	int64_t refunded_ticks; /* already taken off reaped_ticks */
	bool root_has_gone; /* and has taken its account with it */
};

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
		FOR_EACH_IN(task, census->tasks, census->count)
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
	account->root = pid;
	add_member(account, pid);
	admit_descendants(account);
}

void account_open_command(struct account *account, int pid)
{
	struct task_stat self;

	census_start(&account->census);
	if (task_stat_read(account->census.host, 0, &self)) {
		account->root = self.id;
		account->is_of_children = add_member(account, self.id);
	}
	add_member(account, pid);
}

void account_close(struct account *account)
{
	free(account->members);
	census_close(&account->census);
}

static int64_t sure_growth(uint64_t before, uint64_t after)
{
	return after > before + ROUNDING_TICKS ? (int64_t)(after - before - ROUNDING_TICKS) : 0;
}

static void charge_children(struct charge *charge, const struct task_stat *before,
			    const struct task_stat *now)
{
	charge->reaped_ticks += sure_growth(before->reaped_ticks, now->reaped_ticks);
	charge->reaped_user_ticks += sure_growth(before->reaped_user_ticks, now->reaped_user_ticks);
	if (now->reaped_faults > before->reaped_faults)
		charge->reaped_faults += (int64_t)(now->reaped_faults - before->reaped_faults);
}

/* Its parent's account may now have all its time, of which we have had some already. */
static void refund(struct charge *charge, const struct task_stat *ended)
{
	int64_t ticks = (int64_t)(ended->own_ticks + ended->reaped_ticks);

	charge->refunded_ticks += ticks;
	charge->reaped_ticks -= ticks + 2 * ROUNDING_TICKS;
	charge->reaped_user_ticks -=
		(int64_t)(ended->own_user_ticks + ended->reaped_user_ticks) + ROUNDING_TICKS;
}

/* A child can be reaped after its parent has been read. Then its time shows there at the next check. */
static void settle(struct account *account, struct charge *charge)
{
	int64_t missing_ticks = MAX(0, -charge->reaped_ticks);

	charge->reaped_ticks -= account->owed_ticks;
	account->owed_ticks = MIN(missing_ticks, charge->refunded_ticks);
}

/* Since the last call. The members that have ended are dropped. */
static struct charge take_charge(struct account *account)
{
	struct charge charge = { 0 };
	int kept = 0;

	for (int i = 0; i < account->n_members; i++) {
		const struct task_stat before = account->members[i];
		struct task_stat now;

		if (!task_stat_read(account->census.host, before.id, &now)) {
			refund(&charge, &before);
			charge.root_has_gone |= before.id == account->root;
			continue;
		}
		if (before.id != account->root || !account->is_of_children)
			charge.own_ticks += sure_growth(before.own_ticks, now.own_ticks);
		charge_children(&charge, &before, &now);
		account->members[kept++] = now;
	}
	account->n_members = kept;
	settle(account, &charge);
	return charge;
}

/* 0 unless it is more than fork and exit explain. */
static uint64_t unseen_ns_of(const struct charge *charge, uint64_t counted_ns)
{
	double own_ns = (double)charge->own_ticks * TICK_NS;
	double reaped_ns = MAX(0, (double)charge->reaped_ticks * TICK_NS);
	double user_ns = MIN(reaped_ns, (double)charge->reaped_user_ticks * TICK_NS);
	double misbooked_ns = (double)charge->reaped_faults * MISBOOKED_NS_PER_FAULT;
	double work_ns = own_ns + MAX(0, user_ns - misbooked_ns);
	double charged_ns = own_ns + reaped_ns;
	double least_ns = MAX(work_ns * (1 - NOTABLE_SHARE), charged_ns * (1 - NOTABLE_SHARE_WITH_EXITS));

	return (double)counted_ns < least_ns ? (uint64_t)charged_ns - counted_ns : 0;
}

static double share_of(uint64_t unseen_ns, uint64_t counted_ns)
{
	return unseen_ns ? (double)unseen_ns / (double)(unseen_ns + counted_ns) : 0;
}

/* A check with too little to go on can find missed work, but cannot show that there is none. */
static void judge(struct account *account, const struct charge *charge, int64_t window_ns)
{
	uint64_t unseen_ns = unseen_ns_of(charge, account->counted_ns);

	account->totals.counted_ns += account->counted_ns;
	account->totals.unseen_ns += unseen_ns;
	if (!unseen_ns && (window_ns < LEAST_WINDOW_NS || charge->root_has_gone))
		return;
	account->totals.verdicts++;
	account->unseen_share = share_of(unseen_ns, account->counted_ns);
}

double account_check(struct account *account, uint64_t counted_ns, int64_t now_ns)
{
	int64_t window_ns = now_ns - account->checked_ns;
	/* A lone brief sample is checked too, since it is usually the last, or the only one. */
	bool is_due = window_ns >= LEAST_WINDOW_NS || !account->was_brief;
	struct charge charge;

	account->was_brief = account->has_baseline && now_ns - account->sampled_ns < LEAST_WINDOW_NS;
	account->sampled_ns = now_ns;
	account->counted_ns += counted_ns;
	if (!account->n_members || !is_due)
		return account->unseen_share;
	census_update_processes(&account->census);
	admit_descendants(account);
	charge = take_charge(account);
	if (account->has_baseline)
		judge(account, &charge, window_ns);
	account->has_baseline = true;
	account->checked_ns = now_ns;
	account->counted_ns = 0;
	return account->unseen_share;
}

double account_unseen_between(const struct account_totals *before, const struct account_totals *after)
{
	double share = share_of(after->unseen_ns - before->unseen_ns, after->counted_ns - before->counted_ns);

	return share > NOTABLE_SHARE ? share : 0;
}

uint64_t account_flags(uint64_t flags, double unseen_share)
{
	flags &= ~((uint64_t)SNAPSHOT_ALL_UNSEEN << SNAPSHOT_UNSEEN_SHIFT);
	return flags | (uint64_t)(unseen_share * SNAPSHOT_ALL_UNSEEN) << SNAPSHOT_UNSEEN_SHIFT;
}
