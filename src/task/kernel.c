#include "task/kernel.h"

#include <errno.h>
#include <stdio.h>
#include <string.h>
#include <time.h>
#include <unistd.h>

#include "base/text.h"
#include "source/access.h"
#include "source/counters.h"

#define LEAST_RING_SIZE (32UL * 1024)
#define PROBE_DELAY_NS 200000
#define FIRST_PID_NAMESPACE 0xEFFFFFFCU /* PROC_PID_INIT_INO in Linux */

static size_t page_size(void)
{
	return (size_t)sysconf(_SC_PAGESIZE);
}

size_t task_ring_smaller(size_t size)
{
	size_t half = size / 2;

	return half >= LEAST_RING_SIZE && half >= page_size() ? half : 0;
}

static struct perf_event_attr software_attr(uint64_t config)
{
	return (struct perf_event_attr){
		.size = PERF_ATTR_SIZE_VER5,
		.type = PERF_TYPE_SOFTWARE,
		.config = config,
		.sample_type = PERF_SAMPLE_TID | PERF_SAMPLE_TIME,
		.sample_id_all = 1,
		.use_clockid = 1,
		.clockid = CLOCK_MONOTONIC,
	};
}

static int map_ring(struct task_tap *tap, struct host *host, size_t size, struct pcmtop_error *error)
{
	void *memory;
	int code = -host->map_ring(host, tap->handle, page_size() + size, &memory);

	if (code == ENOTSUP)
		return error_set(error, code, "cannot follow tasks: this host has no ring buffers");
	if (code) {
		error_set(error, code, "cannot lock memory to follow tasks: %s", strerror(code));
		return error_remedy(error, "they need %zu KiB a CPU; raise ulimit -l, or use -cpus",
				    (page_size() + size) / 1024);
	}
	tap->ring = (struct task_ring){ .page = memory, .data = (char *)memory + page_size(), .size = size };
	return 0;
}

int task_tap_open(struct task_tap *tap, struct host *host, int cpu_id, int leader, size_t ring_size,
		  struct pcmtop_error *error)
{
	struct perf_event_attr attr =
		software_attr(leader == NO_HANDLE ? PERF_COUNT_SW_DUMMY : PERF_COUNT_SW_CONTEXT_SWITCHES);
	int handle;

	attr.read_format =
		PERF_FORMAT_GROUP | PERF_FORMAT_TOTAL_TIME_ENABLED | PERF_FORMAT_TOTAL_TIME_RUNNING;
	attr.sample_type |= PERF_SAMPLE_READ;
	attr.sample_period = 1;
	attr.context_switch = attr.task = attr.comm = attr.comm_exec = 1;
	attr.watermark = 1;
	attr.wakeup_watermark = (uint32_t)(ring_size / 4);
	handle = host->open_counter(host, &attr, -1, cpu_id, leader, 0);
	*tap = (struct task_tap){ .handle = handle < 0 ? NO_HANDLE : handle, .probe = NO_HANDLE };
	if (handle == -EACCES || handle == -EPERM || handle == -ENOSYS) {
		access_explain(host, -handle, false, error);
		return -1;
	}
	if (handle < 0) {
		error_set(error, -handle, "cannot follow the tasks of CPU %d: %s", cpu_id, strerror(-handle));
		return handle == -EMFILE ? error_remedy(error, "raise ulimit -n, or use -cpus") : -1;
	}
	if (map_ring(tap, host, ring_size, error) == 0)
		return 0;
	task_tap_close(tap, host);
	return -1;
}

void task_tap_close(struct task_tap *tap, struct host *host)
{
	task_tap_end_probe(tap, host);
	if (tap->ring.page)
		host->unmap_ring(host, tap->ring.page, page_size() + tap->ring.size);
	host->close(host, tap->handle);
	*tap = (struct task_tap){ .handle = NO_HANDLE, .probe = NO_HANDLE };
}

void task_tap_probe(struct task_tap *tap, struct host *host, int cpu_id)
{
	struct perf_event_attr attr = software_attr(PERF_COUNT_SW_CPU_CLOCK);

	attr.sample_period = PROBE_DELAY_NS;
	attr.disabled = 1;
	task_tap_end_probe(tap, host);
	tap->probe = host->open_counter(host, &attr, -1, cpu_id, NO_HANDLE, 0);
	/* If this fails, the CPU's work is unattributed until its next switch. */
	if (tap->probe >= 0)
		host->sample_once(host, tap->probe, tap->handle);
}

void task_tap_end_probe(struct task_tap *tap, struct host *host)
{
	host->close(host, tap->probe);
	tap->probe = NO_HANDLE;
}

bool task_kernel_shows_all(struct host *host)
{
	struct stat status;

	return host->stat_file(host, "/proc/self/ns/pid", &status) || status.st_ino == FIRST_PID_NAMESPACE;
}

static bool find_name(struct host *host, struct task_id id, char name[TASK_NAME_SIZE])
{
	char text[TASK_NAME_SIZE];
	ssize_t length = id.pid == id.tid ? host_read_text(host, text, sizeof text, "/proc/%d/comm", id.pid) :
					    host_read_text(host, text, sizeof text, "/proc/%d/task/%d/comm",
							   id.pid, id.tid);

	if (length >= 0)
		text_copy(name, TASK_NAME_SIZE, text);
	return length >= 0;
}

static bool find_owner(struct host *host, int pid, uid_t *uid, char cgroup[TASK_CGROUP_SIZE])
{
	char path[32], text[16 * TASK_CGROUP_SIZE];
	struct stat status;

	snprintf(path, sizeof path, "/proc/%d", pid);
	if (host->stat_file(host, path, &status))
		return false;
	*uid = status.st_uid;
	if (host_read_text(host, text, sizeof text, "%s/cgroup", path) < 0)
		text[0] = '\0';
	text_copy(cgroup, TASK_CGROUP_SIZE, task_cgroup_in(text));
	return true;
}

static void find_user(struct host *host, uid_t uid, char name[TASK_NAME_SIZE])
{
	if (!host->find_user(host, uid, name, TASK_NAME_SIZE))
		snprintf(name, TASK_NAME_SIZE, "%u", uid);
}

const struct task_directory task_proc_directory = { .find_name = find_name,
						    .find_owner = find_owner,
						    .find_user = find_user };
