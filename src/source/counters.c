#include "source/counters.h"

#include <time.h>

static struct perf_event_attr attr_of(const struct counted_event *event, uint32_t pmu_type,
				      const struct subject *subject)
{
	/* Nothing is excluded unless it must be: many PMUs refuse every exclude bit, and all work should
	 * count. */
	return (struct perf_event_attr){
		.size = PERF_ATTR_SIZE_VER5,
		.type = event->type == TYPE_OF_PMU ? pmu_type : (uint32_t)event->type,
		.config = event->config[0],
		.config1 = event->config[1],
		.config2 = event->config[2],
		.read_format =
			PERF_FORMAT_GROUP | PERF_FORMAT_TOTAL_TIME_ENABLED | PERF_FORMAT_TOTAL_TIME_RUNNING,
		.inherit = subject->inherit,
		.exclude_user = event->exclude_user,
		.exclude_kernel = event->exclude_kernel || subject->user_only,
		.exclude_guest = subject->host_only,
		/* Task sampling joins a group, whose events must share a clock, and needs this one. */
		.use_clockid = 1,
		.clockid = CLOCK_MONOTONIC,
	};
}

struct subject counters_thread_subject(const struct plan *plan, const struct shape *shape, int thread)
{
	return (struct subject){
		.pid = thread,
		.cpu_id = -1,
		.inherit = plan->target.kind != TARGET_THREAD,
		.user_only = plan->user_only,
		.host_only = plan->host_only && shape->kind >= 0,
	};
}

int counters_open(struct host *host, const struct counted_event *events, int n_events, uint32_t pmu_type,
		  const struct subject *subject, int *handles, int *failed_at)
{
	for (int i = 0; i < n_events; i++) {
		struct perf_event_attr attr = attr_of(&events[i], pmu_type, subject);
		int handle;

		/* Only the leader is disabled: the kernel leaves disabled siblings out when it checks that a
		 * group fits. */
		attr.disabled = i == 0;
		attr.enable_on_exec = i == 0 && subject->start_at_exec;
		handle = host->open_counter(host, &attr, subject->pid, subject->cpu_id, i ? handles[0] : -1,
					    subject->flags);
		if (handle < 0) {
			counters_close(host, handles, i);
			*failed_at = i;
			return handle;
		}
		handles[i] = handle;
	}
	return 0;
}

/* The leader goes last, or its siblings would each be scheduled as a group of their own. */
void counters_close(struct host *host, int *handles, int n_events)
{
	for (int i = n_events - 1; i >= 0; i--) {
		host->close(host, handles[i]);
		handles[i] = NO_HANDLE;
	}
}
