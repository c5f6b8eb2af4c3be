/* Opening and closing a sampler. */
#include <errno.h>
#include <stdlib.h>

#include "plan/access.h"
#include "plan/sampler_state.h"
#include "plan/threads.h"
#include "plan/trial.h"

#define THREAD_ATTEMPTS 5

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
	for (int i = 0; i < request->n_named && !plan->denied; i++) {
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
	sampler->groups = calloc((size_t)plan->n_groups + 1, sizeof *sampler->groups);
	for (int group = 0; sampler->groups && group < plan->n_groups; group++) {
		sampler->groups[group].handles = sampler->handles + used;
		for (int i = 0; i < shape_of(sampler, group)->n_events; i++)
			sampler->handles[used++] = NO_HANDLE;
		*words_of(sampler, sampler->held, group) = header_of(REASON_STANDBY, 0);
	}
	return sampler->groups;
}

static void drop_plan(struct sampler *sampler)
{
	for (int group = 0; sampler->groups && group < sampler->plan->n_groups; group++)
		counters_close(sampler->host, sampler->groups[group].handles,
			       shape_of(sampler, group)->n_events);
	free(sampler->groups);
	free(sampler->handles);
	free(sampler->shape_on);
	free(sampler->held);
	plan_free(sampler->plan);
	sampler->groups = NULL;
	sampler->handles = NULL;
	sampler->shape_on = NULL;
	sampler->held = NULL;
	sampler->plan = NULL;
	sampler->n_broken = 0;
}

static int open_groups(struct sampler *sampler, struct pcmtop_error *error)
{
	if (!allocate(sampler))
		return error_no_memory(error);
	sampler_select(sampler, NULL);
	for (int group = 0; group < sampler->plan->n_groups; group++) {
		int cpu = sampler->plan->groups[group].cpu, code;

		if (cpu >= 0 && !sampler->plan->measured[cpu]) {
			group_hold(sampler, group, REASON_NOT_MEASURED);
			continue;
		}
		if (shape_of(sampler, group)->source != SOURCE_COUNTERS)
			continue;
		if (cpu >= 0 && !sampler->machine->cpus[cpu].online) {
			group_close(sampler, group, REASON_OFFLINE);
			continue;
		}
		code = -group_open(sampler, group, cpu);
		if (code == EMFILE || code == ENFILE)
			return access_out_of_descriptors(sampler->plan, code, error);
		if (code)
			group_close(sampler, group, REASON_UNREADABLE);
	}
	return 0;
}

static bool has_new_thread(const struct threads *before, const struct threads *now)
{
	int at = 0;

	/* Both are in order of creation. */
	for (int i = 0; i < now->count; i++) {
		while (at < before->count && before->ids[at] != now->ids[i])
			at++;
		if (at == before->count)
			return true;
	}
	return false;
}

/* A thread born while the others are being opened may or may not inherit counters, so start again if one is.
 */
static int plan_and_open(struct sampler *sampler, struct catalog *catalog, struct pcmtop_error *error)
{
	const struct target *target = &catalog->request->target;
	struct threads threads, later;
	int result = target_threads(sampler->host, target, &threads, error);

	for (int attempt = 1; result == 0; attempt++) {
		struct pcmtop_error ignored;
		bool settled;

		sampler->plan = trial_find_plan(catalog, &threads, error);
		result = sampler->plan ? open_groups(sampler, error) : -1;
		if (result || target->kind != TARGET_PROCESS || attempt == THREAD_ATTEMPTS)
			break;
		settled = target_threads(sampler->host, target, &later, &ignored) != 0 ||
			  !has_new_thread(&threads, &later);
		free(threads.ids);
		threads = later;
		if (settled)
			break;
		drop_plan(sampler);
	}
	free(threads.ids);
	return result;
}

static int start(struct sampler *sampler, struct catalog *catalog, struct pcmtop_error *error)
{
	const struct request *request = catalog->request;

	recovery_open(sampler);
	if (!scheduler_open(sampler))
		return error_no_memory(error);
	if (check_cpus(sampler->machine, request, error) ||
	    target_open(sampler->host, &request->target, &sampler->watch, error) ||
	    access_probe(catalog, sampler->watch.cgroup, error) || catalog_build(catalog, error) ||
	    plan_and_open(sampler, catalog, error))
		return -1;
	access_set_notice(catalog, sampler->plan);
	gauges_bind(sampler, &catalog->sensors);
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
	target_close(sampler->host, &sampler->watch);
	sampler->host->close(sampler->host, sampler->online_file);
	sampler->host->close(sampler->host, sampler->scheduler_file);
	free(sampler->scheduler_text);
	free(sampler->ticks);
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
