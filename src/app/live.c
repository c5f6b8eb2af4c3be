#include "app/live.h"

#include <errno.h>
#include <event2/event.h>
#include <signal.h>
#include <stdio.h>
#include <string.h>
#include <sys/syscall.h>
#include <sys/timerfd.h>
#include <time.h>
#include <unistd.h>

#include "app/wants.h"
#include "discover/discover.h"
#include "task/tracking.h"

/* RHEL 8's headers lack it. The number is the same on every architecture that pcmtop is built for. */
#ifndef SYS_pidfd_open
#define SYS_pidfd_open 434
#endif

#define USUAL_DELAY_NS NS_PER_S
#define SOON_NS (200 * NS_PER_MS)

struct live {
	struct session *session;
	struct machine *machine;
	int64_t delay_ns; /* 0: one sample, when the command ends */
	int64_t deadline_ns;
	int timer, target;
	struct event *timer_event, *child_event, *target_event;
};

int64_t live_next_deadline(int64_t deadline_ns, int64_t delay_ns, int64_t now_ns)
{
	int64_t late_ns = now_ns > deadline_ns ? now_ns - deadline_ns : 0;

	return deadline_ns + ((late_ns + delay_ns / 2) / delay_ns + 1) * delay_ns;
}

static struct timespec timespec_of(int64_t ns)
{
	return (struct timespec){ (time_t)(ns / NS_PER_S), (long)(ns % NS_PER_S) };
}

/* Setting the timer also clears it, so it is never read. A deadline of 0 stops it. */
static void arm(struct live *live, int64_t deadline_ns)
{
	const struct itimerspec once = { .it_value = timespec_of(deadline_ns) };

	live->deadline_ns = deadline_ns;
	timerfd_settime(live->timer, TFD_TIMER_ABSTIME, &once, NULL);
}

static void take_sample(struct live *live)
{
	struct session *session = live->session;

	sampler_take(session->sampler, session->after);
	if (session->tracking)
		tracking_cut(session->tracking, session->after);
	session_compute(session);
	if (session->tracking)
		session->sheet->tasks = tracking_report(session->tracking, session->sheet, session->after);
	session_deliver(session);
	if (sheet_total(session->sheet, METRIC_PEAK_SHARE).missing == REASON_PAST_PEAK)
		sampler_withdraw_peak(session->sampler);
}

void live_finish(struct live *live)
{
	if (!session_has_stopped(live->session))
		take_sample(live);
	session_stop(live->session);
}

static void say_gone(struct session *session)
{
	const struct target *target = &session->plan->target;

	if (target->kind == TARGET_CGROUP)
		snprintf(session->farewell, sizeof session->farewell, "the cgroup %.200s is gone",
			 target->cgroup);
	else
		snprintf(session->farewell, sizeof session->farewell, "process %d has ended", target->pid);
}

static void on_target_end(evutil_socket_t descriptor, short what, void *context)
{
	struct live *live = context;

	(void)descriptor, (void)what;
	say_gone(live->session);
	live_finish(live);
}

static void on_deadline(evutil_socket_t descriptor, short what, void *context)
{
	struct live *live = context;
	struct session *session = live->session;

	if (session_has_stopped(session))
		arm(live, 0);
	else if (sampler_target_gone(session->sampler))
		on_target_end(descriptor, what, context);
	else
		take_sample(live);
	if (!session_has_stopped(session))
		arm(live, live_next_deadline(live->deadline_ns, live->delay_ns,
					     session->before->clocks.monotonic_ns));
}

static void on_child(evutil_socket_t descriptor, short what, void *context)
{
	struct live *live = context;

	(void)descriptor, (void)what;
	if (command_has_ended(&live->session->command))
		live_finish(live);
}

int64_t live_delay_ns(const struct live *live)
{
	return live->delay_ns;
}

void live_set_delay(struct live *live, int64_t delay_ns)
{
	live->delay_ns = delay_ns ? delay_ns : USUAL_DELAY_NS;
	arm(live, live->session->before->clocks.monotonic_ns + live->delay_ns);
}

void live_sample_soon(struct live *live)
{
	struct clocks now;

	live->session->host->now(live->session->host, &now);
	if (now.monotonic_ns + SOON_NS < live->deadline_ns)
		arm(live, now.monotonic_ns + SOON_NS);
}

static int watch(struct live *live, struct event **event, int subject, short what, event_callback_fn callback)
{
	*event = event_new(live->session->outlets.loop, subject, what, callback, live);
	return *event ? event_add(*event, NULL) : -1;
}

static int open_events(struct live *live, struct pcmtop_error *error)
{
	const struct session *session = live->session;

	live->timer = timerfd_create(CLOCK_MONOTONIC, TFD_CLOEXEC | TFD_NONBLOCK);
	/* Without a pidfd the process's end is noticed at the next deadline. */
	if (session->options->target.kind == TARGET_PROCESS)
		live->target = (int)syscall(SYS_pidfd_open, session->options->target.pid, 0);
	if (live->timer < 0 ||
	    watch(live, &live->timer_event, live->timer, EV_READ | EV_PERSIST, on_deadline) ||
	    (session->command.pid &&
	     watch(live, &live->child_event, SIGCHLD, EV_SIGNAL | EV_PERSIST, on_child)) ||
	    (live->target >= 0 && watch(live, &live->target_event, live->target, EV_READ, on_target_end)))
		return error_set(error, errno, "cannot set up the event loop: %s", strerror(errno));
	return 0;
}

int live_open(struct session *session, struct pcmtop_error *error)
{
	const struct options *options = session->options;
	struct live *live = session->live = calloc(1, sizeof *live);
	struct request request = { 0 };

	if (!live)
		return error_no_memory(error);
	*live = (struct live){ .session = session, .delay_ns = options->delay_ns, .timer = -1, .target = -1 };
	if (!live->delay_ns && (!options->command || options->listen))
		live->delay_ns = USUAL_DELAY_NS;
	if (open_events(live, error))
		return -1;
	session->machine = live->machine = machine_discover(session->host, error);
	if (live->machine && wants_request(session, &request, error) == 0)
		session->sampler = sampler_open(session->host, live->machine, &request, error);
	free(request.named);
	if (!session->sampler)
		return -1;
	session->plan = sampler_plan(session->sampler);
	return 0;
}

int live_follow_tasks(struct live *live, struct pcmtop_error *error)
{
	struct session *session = live->session;
	const struct tracking_setup setup = {
		.host = session->host,
		.machine = session->machine,
		.sampler = session->sampler,
		.loop = session->outlets.loop,
	};

	if (!session->tracking)
		session->tracking = tracking_start(&setup, session->before, error);
	return session->tracking ? 0 : -1;
}

void live_leave_tasks(struct live *live)
{
	tracking_stop(live->session->tracking);
	live->session->tracking = NULL;
}

static int take_baseline(struct live *live, struct pcmtop_error *error)
{
	struct session *session = live->session;

	sampler_take(session->sampler, session->before);
	/* The screen follows tasks only while it shows them, and says itself why it cannot. */
	if (!session->choices.tasks || (session->options->screen && !session->options->record))
		return 0;
	/* That snapshot has told which groups are counting. The run starts once their switches are sampled.
	 */
	if (live_follow_tasks(live, error))
		return -1;
	sampler_take(session->sampler, session->before);
	tracking_skip_to(session->tracking, session->before);
	return 0;
}

int live_start(struct live *live, struct pcmtop_error *error)
{
	struct session *session = live->session;

	if (take_baseline(live, error))
		return -1;
	if ((session->command.pid && command_release(&session->command, error)) ||
	    session_begin(session, error))
		return -1;
	if (live->delay_ns)
		arm(live, session->before->clocks.monotonic_ns + live->delay_ns);
	if (session->options->screen)
		live_sample_soon(live);
	return 0;
}

void live_close(struct live *live)
{
	struct event *events[3];

	if (!live)
		return;
	events[0] = live->timer_event, events[1] = live->child_event, events[2] = live->target_event;
	for (int i = 0; i < 3; i++)
		if (events[i])
			event_free(events[i]);
	if (live->timer >= 0)
		close(live->timer);
	if (live->target >= 0)
		close(live->target);
	live_leave_tasks(live);
	sampler_close(live->session->sampler);
	machine_free(live->machine);
	free(live);
}
