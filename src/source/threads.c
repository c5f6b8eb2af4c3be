/*
 * A task that is born after its parent thread has counters inherits them, and must not get its own. One that
 * is born before must. For one that is born while the parent is being opened there is no telling, and it may
 * even inherit half a group, which makes the parent's reads fail for as long as it lives.
 *
 * So a process counts as opened only if it had no new thread or child meanwhile. If it had, the threads that
 * have run are closed, which takes back whatever was inherited from them, and are opened again with the
 * newcomers. The threads that slept are left alone, so each further attempt is short. Then its children are
 * opened in the same way.
 */
#include "source/threads.h"

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>

#include "base/array.h"
#include "model/snapshot.h"
#include "source/counters.h"

#define MOST_ATTEMPTS 30

struct walk {
	struct followed *followed;
	const struct plan *plan;
	struct census *census;
	struct host *host;
	int n_groups; /* of one thread; they are the plan's first */
	int n_processes;
	int *processes; /* those opened so far, and those still to be */
	bool failed;

	/* Of the process being opened: */
	int pid;
	int first_thread;
	int n_known; /* the tasks of the census that were born before this attempt */
};

static const struct shape *shape_at(const struct walk *walk, int group)
{
	return &walk->plan->shapes[walk->plan->groups[group].shape];
}

static void close_thread(struct host *host, struct followed_thread *thread, int n_handles)
{
	counters_close(host, thread->handles, n_handles);
	counters_close(host, &thread->sentinel, 1);
	thread->is_open = false;
}

static int open_sentinel(const struct walk *walk, struct followed_thread *thread)
{
	static const struct counted_event dummy = { .config = { PERF_COUNT_SW_DUMMY },
						    .type = PERF_TYPE_SOFTWARE };
	const struct subject subject = { .pid = thread->id, .cpu_id = -1, .user_only = true };
	int failed_at;
	int result = counters_open(walk->host, &dummy, 1, 0, &subject, &thread->sentinel, &failed_at);

	return result ? result : walk->host->switch_counter(walk->host, thread->sentinel, true);
}

static int open_groups(const struct walk *walk, struct followed_thread *thread)
{
	int *handles = thread->handles;

	for (int group = 0; group < walk->n_groups; group++) {
		const struct shape *shape = shape_at(walk, group);
		const struct subject subject = counters_thread_subject(walk->plan, shape, thread->id);
		int failed_at;
		int result = counters_open(walk->host, shape->events, shape->n_events,
					   walk->plan->groups[group].type, &subject, handles, &failed_at);

		if (result)
			return result;
		handles += shape->n_events;
	}
	return 0;
}

static void open_thread(const struct walk *walk, struct followed_thread *thread)
{
	int result = open_sentinel(walk, thread);

	if (result == 0)
		result = open_groups(walk, thread);
	if (result)
		close_thread(walk->host, thread, walk->followed->n_handles);
	thread->code = -result;
	thread->is_open = result == 0;
}

static bool has_run(const struct walk *walk, const struct followed_thread *thread)
{
	uint64_t words[WORD_VALUES + 1];

	if (!thread->is_open)
		return false;
	return walk->host->read_counter(walk->host, thread->sentinel, words, sizeof words) <= 0 ||
	       words[WORD_ENABLED_NS] > 0;
}

/* A fork takes its copy of the counters a moment before its id shows. */
static bool has_passed_on_half_a_group(const struct walk *walk, const struct followed_thread *thread)
{
	uint64_t words[WORD_VALUES + GROUP_EVENT_LIMIT];
	const int *handles = thread->handles;

	for (int group = 0; group < walk->n_groups; group++) {
		if (walk->host->read_counter(walk->host, *handles, words, sizeof words) == -ECHILD)
			return true;
		handles += shape_at(walk, group)->n_events;
	}
	return false;
}

static void add_thread(struct walk *walk, int id)
{
	struct followed *followed = walk->followed;
	int *handles = malloc(((size_t)followed->n_handles + 1) * sizeof *handles);
	struct followed_thread *thread = handles ? ARRAY_APPEND(followed->threads, followed->count) : NULL;

	if (!thread) {
		free(handles);
		walk->failed = true;
		return;
	}
	for (int i = 0; i < followed->n_handles; i++)
		handles[i] = NO_HANDLE;
	*thread = (struct followed_thread){ .id = id, .handles = handles, .sentinel = NO_HANDLE };
}

static void add_listed_thread(void *walk, const char *name)
{
	int id = census_id_of(name);

	if (id)
		add_thread(walk, id);
}

static bool is_listed(const struct walk *walk, int id)
{
	for (int i = walk->first_thread; i < walk->followed->count; i++)
		if (walk->followed->threads[i].id == id)
			return true;
	return false;
}

static bool is_own_thread(const struct walk *walk, const struct task_stat *task)
{
	char text[8];

	if (!task->is_thread)
		return false;
	return host_read_text(walk->host, text, sizeof text, "/proc/%d/task/%d/comm", walk->pid, task->id) >=
	       0;
}

static bool is_child(const struct walk *walk, const struct task_stat *task)
{
	return !task->is_thread && task->parent == walk->pid;
}

static bool is_settled(const struct walk *walk)
{
	census_update(walk->census);
	for (int i = walk->n_known; i < walk->census->count; i++)
		if (is_child(walk, &walk->census->tasks[i]) || is_own_thread(walk, &walk->census->tasks[i]))
			return false;
	for (int i = walk->first_thread; i < walk->followed->count; i++) {
		const struct followed_thread *thread = &walk->followed->threads[i];

		if (has_run(walk, thread) && has_passed_on_half_a_group(walk, thread))
			return false;
	}
	return true;
}

static void prepare_next_attempt(struct walk *walk)
{
	struct followed *followed = walk->followed;

	for (int i = walk->first_thread; i < followed->count; i++)
		if (has_run(walk, &followed->threads[i]))
			close_thread(walk->host, &followed->threads[i], followed->n_handles);
	census_update(walk->census);
	for (; walk->n_known < walk->census->count; walk->n_known++) {
		const struct task_stat *task = &walk->census->tasks[walk->n_known];

		if (is_own_thread(walk, task) && !is_listed(walk, task->id))
			add_thread(walk, task->id);
	}
}

/* Returns false if a thread ended before its turn. It may have left a successor that no census has seen yet.
 */
static bool open_waiting_threads(const struct walk *walk)
{
	bool all_there = true;

	for (int i = walk->first_thread; i < walk->followed->count; i++) {
		struct followed_thread *thread = &walk->followed->threads[i];

		if (thread->is_open || thread->code)
			continue;
		open_thread(walk, thread);
		all_there &= thread->code != ESRCH;
	}
	return all_there;
}

static void add_process(struct walk *walk, int pid)
{
	int *added;

	for (int i = 0; i < walk->n_processes; i++)
		if (walk->processes[i] == pid)
			return;
	added = ARRAY_APPEND(walk->processes, walk->n_processes);
	if (added)
		*added = pid;
	else
		walk->failed = true;
}

static void open_process(struct walk *walk, int pid)
{
	char path[64];

	census_update(walk->census);
	walk->pid = pid;
	walk->first_thread = walk->followed->count;
	walk->n_known = walk->census->count;
	snprintf(path, sizeof path, "/proc/%d/task", pid);
	walk->host->list(walk->host, path, add_listed_thread, walk);
	for (int attempt = 1;; attempt++) {
		bool all_there = open_waiting_threads(walk);

		/* If the last attempt has missed a task, the kernel's account of the CPU time will show it.
		 */
		if ((all_there && is_settled(walk)) || attempt == MOST_ATTEMPTS)
			break;
		prepare_next_attempt(walk);
	}
	for (int i = walk->first_thread; i < walk->followed->count; i++)
		counters_close(walk->host, &walk->followed->threads[i].sentinel, 1);
	for (int i = 0; i < walk->n_known; i++)
		if (is_child(walk, &walk->census->tasks[i]))
			add_process(walk, walk->census->tasks[i].id);
}

bool threads_follow(struct followed *followed, const struct plan *plan, struct census *census)
{
	struct walk walk = { .followed = followed, .plan = plan, .census = census, .host = census->host };

	*followed = (struct followed){ 0 };
	while (walk.n_groups < plan->n_groups && plan->groups[walk.n_groups].cpu < 0) {
		followed->n_handles += shape_at(&walk, walk.n_groups)->n_events;
		walk.n_groups++;
	}
	add_process(&walk, plan->target.pid);
	for (int next = 0; next < walk.n_processes; next++)
		open_process(&walk, walk.processes[next]);
	free(walk.processes);
	return !walk.failed && !census->failed;
}

void threads_release(struct followed *followed, struct host *host)
{
	for (int i = 0; i < followed->count; i++) {
		close_thread(host, &followed->threads[i], followed->n_handles);
		free(followed->threads[i].handles);
	}
	free(followed->threads);
	*followed = (struct followed){ 0 };
}
