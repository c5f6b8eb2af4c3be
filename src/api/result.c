/* Places, and the figures between two snapshots. */
#include <errno.h>
#include <math.h>

#include "api/handle.h"
#include "base/array.h"

/* The public numbers are frozen; the inner ones are not. */
static const enum scope scopes[] = {
	[PCMTOP_SYSTEM] = SCOPE_SYSTEM, [PCMTOP_SOCKET] = SCOPE_SOCKET,	  [PCMTOP_NODE] = SCOPE_NODE,
	[PCMTOP_L3] = SCOPE_L3,		[PCMTOP_CORE_TYPE] = SCOPE_KIND,  [PCMTOP_CORE] = SCOPE_CORE,
	[PCMTOP_CPU] = SCOPE_CPU,	[PCMTOP_CHANNEL] = SCOPE_CHANNEL, [PCMTOP_LINK] = SCOPE_LINK,
};

static bool is_scope(enum pcmtop_scope scope)
{
	return (unsigned)scope < (unsigned)ARRAY_SIZE(scopes);
}

int pcmtop_count(const struct pcmtop *handle, enum pcmtop_scope scope)
{
	return handle && is_scope(scope) ? plan_count(handle->plan, scopes[scope]) : 0;
}

static int check_place(const struct pcmtop *handle, enum pcmtop_scope scope, int index,
		       struct pcmtop_error *error)
{
	if (!is_scope(scope))
		return error_set(error, EINVAL, "%d is not a scope", (int)scope);
	if (index < 0 || index >= pcmtop_count(handle, scope))
		return error_set(error, ERANGE, "there is no %s with the index %d; the handle has %d",
				 scope_types[scopes[scope]].noun, index, pcmtop_count(handle, scope));
	return 0;
}

int pcmtop_locate(const struct pcmtop *handle, enum pcmtop_scope scope, int index, struct pcmtop_place *place,
		  struct pcmtop_error *error)
{
	const struct place *found;

	if (!handle || !place)
		return error_set(ERROR_OR_SCRATCH(error), EINVAL, "the handle or the place is NULL");
	if (check_place(handle, scope, index, ERROR_OR_SCRATCH(error)))
		return -1;
	found = plan_place(handle->plan, scopes[scope], index);
	*place = (struct pcmtop_place){ .number = found->number, .socket = found->socket };
	return 0;
}

static bool belongs(const struct pcmtop *handle, const struct pcmtop_snapshot *snapshot)
{
	return snapshot->owner.address == handle->identity.address &&
	       snapshot->owner.opened_ns == handle->identity.opened_ns;
}

static int check_snapshots(const struct pcmtop *handle, const struct pcmtop_snapshot *before,
			   const struct pcmtop_snapshot *after, struct pcmtop_error *error)
{
	if (!belongs(handle, before) || !belongs(handle, after))
		return error_set(error, EINVAL, "a snapshot comes from another handle");
	if (before->serial >= after->serial)
		return error_set(error, EINVAL, "the first snapshot was not taken before the second");
	return 0;
}

static struct pcmtop_result absent(const char *reason)
{
	return (struct pcmtop_result){
		.value = NAN, .amount = NAN, .state = PCMTOP_MISSING, .reason = reason
	};
}

static const char *reason_of_end(const struct target *target)
{
	return target->kind == TARGET_THREAD ? "the thread has ended" : "the process has ended";
}

static struct pcmtop_result result_of(const struct cell *cell)
{
	if (cell->missing)
		return absent(reason_text(cell->missing));
	return (struct pcmtop_result){
		.value = cell->value,
		.amount = cell->value * cell->denominator,
		.coverage = cell->coverage,
		.state = (cell->marks & MARK_SCALED ? PCMTOP_SCALED : 0) |
			 (cell->marks & MARK_ESTIMATED ? PCMTOP_ESTIMATED : 0) |
			 (cell->marks & MARK_PARTIAL ? PCMTOP_PARTIAL : 0),
		.reason = "",
	};
}

static int extent_of(const struct plan *plan, enum metric_id id)
{
	if (!plan_follows_target(plan, id))
		return plan_has(plan, id) && target_is_tasks(&plan->target) ? PCMTOP_MACHINE_WIDE : 0;
	return (plan->user_only ? PCMTOP_USER_ONLY : 0) | (plan->host_only ? PCMTOP_HOST_ONLY : 0);
}

int pcmtop_get(struct pcmtop *handle, const struct pcmtop_snapshot *before,
	       const struct pcmtop_snapshot *after, const char *metric, enum pcmtop_scope scope, int index,
	       struct pcmtop_result *result, struct pcmtop_error *error)
{
	struct pcmtop_error *report = ERROR_OR_SCRATCH(error);
	enum metric_id id;
	struct cell cell;
	double seconds;

	if (result)
		*result = absent("the call failed");
	if (!handle || !before || !after || !metric || !result)
		return error_set(report, EINVAL, "the handle, a snapshot, the metric or the result is NULL");
	if (opener_check_process(&handle->opener, report))
		return -1;
	id = names_find(handle->plan, metric, report);
	if (!id || check_snapshots(handle, before, after, report) ||
	    check_place(handle, scope, index, report))
		return -1;

	/* Callers ask for many figures of one pair in a row. */
	pthread_mutex_lock(&handle->frame_lock);
	if (handle->frame_before != before->serial || handle->frame_after != after->serial)
		handle_compute_frame(handle, before, after);
	handle->frame_before = before->serial;
	handle->frame_after = after->serial;
	cell = sheet_cell(frame_sheet(handle->frame), plan_place(handle->plan, scopes[scope], index), id);
	seconds = frame_sheet(handle->frame)->seconds;
	pthread_mutex_unlock(&handle->frame_lock);

	if (before->target_gone && plan_follows_target(handle->plan, id))
		*result = absent(reason_of_end(&handle->plan->target));
	else
		*result = result_of(&cell);
	result->seconds = seconds;
	result->extent = extent_of(handle->plan, id);
	return 0;
}
