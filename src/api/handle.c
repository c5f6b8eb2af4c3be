/* Opening a handle, and taking its snapshots. */
#include "api/handle.h"

#include <errno.h>
#include <string.h>
#include <time.h>
#include <unistd.h>

#include "api/private_host.h"
#include "config.h"
#include "discover/discover.h"

const char *pcmtop_version(void)
{
	return PACKAGE_VERSION;
}

static int set_target(struct target *target, enum pcmtop_target kind, int pid, struct pcmtop_error *error)
{
	if (kind != PCMTOP_MACHINE && kind != PCMTOP_PROCESS && kind != PCMTOP_THREAD)
		return error_set(error, EINVAL, "%d is not a kind of target", (int)kind);
	if (pid < 0)
		return error_set(error, EINVAL, "%d is not a process id", pid);
	if (pid && kind != PCMTOP_PROCESS)
		return error_set(error, EINVAL, "a process id goes only with PCMTOP_PROCESS");
	if (kind == PCMTOP_PROCESS)
		*target = (struct target){ .kind = TARGET_PROCESS, .pid = pid ? pid : getpid() };
	else
		target->kind = kind == PCMTOP_THREAD ? TARGET_THREAD : TARGET_MACHINE;
	return 0;
}

static int start(struct pcmtop *handle, struct request *request, const char *list, struct pcmtop_error *error)
{
	if (opener_note(&handle->opener, error))
		return -1;
	handle->machine = machine_discover(handle->host, error);
	if (!handle->machine || names_request(handle->host, handle->machine, list, request, error))
		return -1;
	handle->sampler = sampler_open(handle->host, handle->machine, request, error);
	if (!handle->sampler)
		return -1;
	handle->plan = sampler_plan(handle->sampler);
	if (handle->plan->denied) {
		*error = handle->plan->notice;
		return -1;
	}
	handle->frame = frame_new(handle->machine, handle->plan);
	handle->frame_end = snapshot_new(handle->plan);
	if (!handle->frame || !handle->frame_end)
		return error_no_memory(error);
	return peak_watch_start(&handle->peak_watch, handle->machine, handle->plan, error);
}

struct pcmtop *handle_open(struct host *host, enum pcmtop_target target, int pid, const char *list,
			   struct pcmtop_error *error)
{
	struct pcmtop *handle = malloc(sizeof *handle);
	struct request request = { 0 };
	struct timespec now;

	if (!handle) {
		host->destroy(host);
		error_no_memory(error);
		return NULL;
	}
	clock_gettime(CLOCK_MONOTONIC, &now);
	*handle = (struct pcmtop){
		.identity = { (uintptr_t)handle, now.tv_sec * NS_PER_S + now.tv_nsec },
		.host = host,
		.sampler_lock = PTHREAD_MUTEX_INITIALIZER,
		.frame_lock = PTHREAD_MUTEX_INITIALIZER,
	};
	if (set_target(&request.target, target, pid, error) || start(handle, &request, list, error)) {
		pcmtop_close(handle);
		handle = NULL;
	}
	free(request.named);
	return handle;
}

struct pcmtop *pcmtop_open(enum pcmtop_target target, int pid, const char *list, struct pcmtop_error *error)
{
	struct pcmtop_error *report = ERROR_OR_SCRATCH(error);
	struct host *host = private_host_open(report);

	return host ? handle_open(host, target, pid, list, report) : NULL;
}

void pcmtop_close(struct pcmtop *handle)
{
	if (!handle)
		return;
	/* Only a child forked during a take finds it locked. Its copy is half changed, and unsafe to free. */
	if (pthread_mutex_trylock(&handle->sampler_lock) != 0)
		return;
	pthread_mutex_unlock(&handle->sampler_lock);
	opener_forget(&handle->opener);
	peak_watch_stop(&handle->peak_watch);
	frame_free(handle->frame);
	free(handle->frame_end);
	sampler_close(handle->sampler);
	machine_free(handle->machine);
	handle->host->destroy(handle->host);
	pthread_mutex_destroy(&handle->sampler_lock);
	pthread_mutex_destroy(&handle->frame_lock);
	free(handle);
}

static bool target_has_ended(struct pcmtop *handle)
{
	if (handle->plan->target.kind == TARGET_THREAD)
		return opener_thread_has_ended(&handle->opener);
	return sampler_target_gone(handle->sampler);
}

struct pcmtop_snapshot *pcmtop_take(struct pcmtop *handle, struct pcmtop_error *error)
{
	struct pcmtop_snapshot *snapshot;

	if (!handle) {
		error_set(ERROR_OR_SCRATCH(error), EINVAL, "the handle is NULL");
		return NULL;
	}
	if (opener_check_process(&handle->opener, ERROR_OR_SCRATCH(error)))
		return NULL;
	snapshot = calloc(1, sizeof *snapshot + snapshot_size(handle->plan));
	if (!snapshot) {
		error_no_memory(ERROR_OR_SCRATCH(error));
		return NULL;
	}
	snapshot->owner = handle->identity;
	snapshot->raw = (struct snapshot *)(snapshot + 1);
	pthread_mutex_lock(&handle->sampler_lock);
	snapshot->serial = ++handle->taken;
	snapshot->target_gone = target_has_ended(handle);
	sampler_take(handle->sampler, snapshot->raw);
	snapshot->account = *sampler_account(handle->sampler);
	peak_watch_see(&handle->peak_watch, handle->sampler, snapshot->raw);
	pthread_mutex_unlock(&handle->sampler_lock);
	return snapshot;
}

/* A snapshot's flags tell of the missed work since the one just before it, which `before` need not be. */
void handle_compute_frame(struct pcmtop *handle, const struct pcmtop_snapshot *before,
			  const struct pcmtop_snapshot *after)
{
	const struct snapshot *end = after->raw;

	if (before->account.verdicts != after->account.verdicts) {
		double unseen = account_unseen_between(&before->account, &after->account);

		memcpy(handle->frame_end, end, snapshot_size(handle->plan));
		handle->frame_end->flags = account_flags(end->flags, unseen);
		end = handle->frame_end;
	}
	frame_compute(handle->frame, before->raw, end);
}

void pcmtop_release(struct pcmtop_snapshot *snapshot)
{
	free(snapshot);
}
