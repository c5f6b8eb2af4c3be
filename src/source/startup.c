/* Opening and closing a sampler. */
#include <errno.h>
#include <stdlib.h>

#include "source/access.h"
#include "source/sampler_state.h"
#include "source/threads.h"
#include "source/trial.h"

static int check_cpus(const struct machine *machine, const struct request *request,
		      struct pcmtop_error *error)
{
	if (!request->cpus)
		return 0;
	FOR_EACH_ID(id, request->cpus)
		if (machine_cpu_index(machine, id) < 0)
			return error_set(error, ENODEV, "there is no CPU %d; the highest is %d", id,
					 machine->ids[SCOPE_CPU][machine->count[SCOPE_CPU] - 1]);
	return 0;
}

static int check_named(const struct plan *plan, const struct request *request, struct pcmtop_error *error)
{
	if (plan->denied)
		return 0;
	for (int i = 0; i < request->n_named; i++) {
		const struct named_event *named = &request->named[i];
		enum reason reason = plan->absent[named->column];

		if (plan->user_only && named->event.exclude_user)
			reason = REASON_DENIED;
		if (reason)
			return error_set(error, EINVAL, "cannot count %s: %s", named->event.name,
					 reason_text(reason));
	}
	return 0;
}

static bool allocate(struct sampler *sampler)
{
	const struct plan *plan = sampler->plan;
	int used = 0;

	sampler->shape_on = calloc((size_t)plan->n_shapes + 1, sizeof *sampler->shape_on);
	sampler->handles = malloc(((size_t)plan->n_words + 1) * sizeof *sampler->handles);
	sampler->held = snapshot_new(plan);
	if (!sampler->shape_on || !sampler->handles || !sampler->held)
		return false;
	for (int shape = 0; shape < plan->n_shapes; shape++) {
		if (!plan->shapes[shape].saturates || sampler->carried)
			continue;
		sampler->carried = snapshot_new(plan);
		if (!sampler->carried)
			return false;
	}
	sampler->groups = calloc((size_t)plan->n_groups + 1, sizeof *sampler->groups);
	if (!sampler->groups)
		return false;
	for (int group = 0; group < plan->n_groups; group++) {
		sampler->groups[group].handles = sampler->handles + used;
		for (int i = 0; i < shape_of(sampler, group)->n_events; i++)
			sampler->handles[used++] = NO_HANDLE;
		*words_of(sampler, sampler->held, group) = header_of(REASON_STANDBY, 0);
	}
	return true;
}

static void drop_plan(struct sampler *sampler)
{
	int n_groups = sampler->groups ? sampler->plan->n_groups : 0;

	for (int group = 0; group < n_groups; group++)
		counters_close(sampler->host, sampler->groups[group].handles,
			       shape_of(sampler, group)->n_events);
	free(sampler->groups);
	free(sampler->handles);
	free(sampler->shape_on);
	free(sampler->held);
	free(sampler->carried);
	plan_free(sampler->plan);
}

/* Takes over the handles that the plan's first groups already have. Returns the number of those groups. */
static int adopt_threads(struct sampler *sampler, struct followed *followed)
{
	int group = 0;

	FOR_EACH_IN(thread, followed->threads, followed->count) {
		if (thread->code == ESRCH)
			continue;
		for (int taken = 0; taken < followed->n_handles; group++) {
			for (int i = 0; i < shape_of(sampler, group)->n_events; i++) {
				sampler->groups[group].handles[i] = thread->handles[taken];
				thread->handles[taken++] = NO_HANDLE;
			}
			if (thread->code)
				group_hold(sampler, group,
					   thread->code == EACCES ? REASON_DENIED : REASON_UNREADABLE);
			else
				group_begin(sampler, group);
		}
	}
	return group;
}

/* Returns 0, or the errno of a shortage of descriptors. Any other failure is the group's status. */
static int open_group(struct sampler *sampler, int group)
{
	const struct source_calls *source = source_of(sampler, group);
	int cpu = sampler->plan->groups[group].cpu;

	if (cpu >= 0 && !sampler->plan->measured[cpu]) {
		group_hold(sampler, group, REASON_NOT_MEASURED);
		return 0;
	}
	return source->open_group ? source->open_group(sampler, group) : 0;
}

static int open_groups(struct sampler *sampler, struct followed *followed, struct pcmtop_error *error)
{
	for (int i = 0; i < followed->count; i++)
		if (is_shortage(followed->threads[i].code))
			return access_out_of_descriptors(sampler->plan, followed->threads[i].code, error);
	if (!allocate(sampler))
		return error_no_memory(error);
	sampler_select(sampler, NULL);
	for (int group = adopt_threads(sampler, followed); group < sampler->plan->n_groups; group++) {
		int code = open_group(sampler, group);

		if (code)
			return access_out_of_descriptors(sampler->plan, code, error);
	}
	return 0;
}

/* The same shapes as before, now with groups for each thread that was found. */
static int plan_for_threads(struct sampler *sampler, const struct catalog *catalog,
			    const struct followed *followed, struct pcmtop_error *error)
{
	struct threads threads = { .ids = calloc((size_t)followed->count + 1, sizeof *threads.ids) };

	if (!threads.ids)
		return error_no_memory(error);
	for (int i = 0; i < followed->count; i++)
		if (followed->threads[i].code != ESRCH)
			threads.ids[threads.count++] = followed->threads[i].id;
	plan_free(sampler->plan);
	sampler->plan = planner_plan(catalog, &threads, NULL);
	free(threads.ids);
	if (!threads.count)
		return error_set(error, ESRCH, "process %d has ended", catalog->request->target.pid);
	return sampler->plan ? 0 : error_no_memory(error);
}

static int follow_process(struct sampler *sampler, const struct catalog *catalog, struct followed *followed,
			  struct pcmtop_error *error)
{
	census_start_with_all(&sampler->account.census);
	if (!threads_follow(followed, sampler->plan, &sampler->account.census))
		return error_no_memory(error);
	account_open_process(&sampler->account, catalog->request->target.pid);
	return plan_for_threads(sampler, catalog, followed, error);
}

static int plan_and_open(struct sampler *sampler, struct catalog *catalog, struct pcmtop_error *error)
{
	const struct target *target = &catalog->request->target;
	int first_id = target->pid;
	const struct threads first = { .count = target_is_tasks(target), .ids = &first_id };
	struct followed followed = { 0 };
	int result = 0;

	sampler->plan = trial_find_plan(catalog, &first, error);
	if (!sampler->plan)
		return -1;
	if (target->kind == TARGET_PROCESS)
		result = follow_process(sampler, catalog, &followed, error);
	else if (target->kind == TARGET_COMMAND)
		account_open_command(&sampler->account, target->pid);
	if (result == 0)
		result = open_groups(sampler, &followed, error);
	threads_release(&followed, sampler->host);
	return result;
}

static int start(struct sampler *sampler, struct catalog *catalog, struct pcmtop_error *error)
{
	const struct request *request = catalog->request;

	for (int i = 0; i < SOURCE_COUNT; i++)
		if (sources[i]->prepare && !sources[i]->prepare(sampler))
			return error_no_memory(error);
	if (check_cpus(sampler->machine, request, error) ||
	    target_open(sampler->host, &request->target, &sampler->watch, error) ||
	    access_probe(catalog, sampler->watch.cgroup, error) || catalog_build(catalog, error) ||
	    plan_and_open(sampler, catalog, error))
		return -1;
	access_set_notice(catalog, sampler->plan);
	for (int i = 0; i < SOURCE_COUNT; i++)
		if (sources[i]->start)
			sources[i]->start(sampler, catalog);
	return host_check(sampler->host, error) || check_named(sampler->plan, request, error) ? -1 : 0;
}

struct sampler *sampler_open(struct host *host, const struct machine *machine, const struct request *request,
			     struct pcmtop_error *error)
{
	struct catalog catalog = { .host = host, .machine = machine, .request = request };
	struct sampler *sampler = calloc(1, sizeof *sampler);
	int result;

	if (!sampler) {
		error_no_memory(error);
		return NULL;
	}
	sampler->host = host;
	sampler->account.census.host = host;
	sampler->machine = machine;
	sampler->may_multiplex = request->may_multiplex;
	sampler->watch = (struct target_watch){ NO_HANDLE, NO_HANDLE };
	result = start(sampler, &catalog, error);
	catalog_free(&catalog);
	if (result == 0)
		return sampler;
	/* A file that could not be read is the likelier cause, unless the error already says how many
	 * descriptors are needed. */
	host_check(host, error->code == EMFILE ? &(struct pcmtop_error){ 0 } : error);
	sampler_close(sampler);
	return NULL;
}

void sampler_close(struct sampler *sampler)
{
	if (!sampler)
		return;
	drop_plan(sampler);
	account_close(&sampler->account);
	target_close(sampler->host, &sampler->watch);
	for (int i = 0; i < SOURCE_COUNT; i++)
		if (sources[i]->close)
			sources[i]->close(sampler);
	free(sampler);
}

struct plan *plan_on_paper(struct host *host, const struct machine *machine, const struct request *request,
			   struct pcmtop_error *error)
{
	struct catalog catalog = { .host = host, .machine = machine, .request = request };
	struct plan *plan = NULL;

	if (catalog_build(&catalog, error) == 0 && host_check(host, error) == 0) {
		plan = planner_plan(&catalog, &(struct threads){ 0 }, NULL);
		if (plan)
			access_set_notice(&catalog, plan);
		else
			error_no_memory(error);
	}
	catalog_free(&catalog);
	return plan;
}
