#include "source/access.h"

#include <errno.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>

#include "source/counters.h"

#define CAP_SYS_ADMIN_BIT (1ULL << 21)
#define CAP_PERFMON_BIT (1ULL << 38)
#define SPARE_DESCRIPTORS 32

static int try_subject(struct host *host, struct subject subject)
{
	static const struct counted_event clock = { .config = { PERF_COUNT_SW_CPU_CLOCK },
						    .type = PERF_TYPE_SOFTWARE };
	int handle = NO_HANDLE, failed_at;
	int result = counters_open(host, &clock, 1, 0, &subject, &handle, &failed_at);

	counters_close(host, &handle, 1);
	return -result;
}

static bool is_refusal(int code)
{
	return code == EACCES || code == EPERM || code == ENOSYS;
}

static int first_cpu_id(const struct catalog *catalog)
{
	const struct machine *machine = catalog->machine;

	for (int cpu = 0; cpu < machine->count[SCOPE_CPU]; cpu++)
		if (machine->cpus[cpu].online && catalog_measures(catalog, cpu))
			return machine->ids[SCOPE_CPU][cpu];
	return -1;
}

int access_probe(struct catalog *catalog, int cgroup_handle, struct pcmtop_error *error)
{
	const struct target *target = &catalog->request->target;
	struct subject subject = { .pid = -1, .cpu_id = first_cpu_id(catalog) };
	struct access *access = &catalog->access;
	int code;

	if (subject.cpu_id < 0)
		return error_set(error, ENODEV, "none of the CPUs to measure is online");
	code = try_subject(catalog->host, subject);
	access->machine_errno = is_refusal(code) ? code : 0;
	access->host_only = catalog->machine->lends_pmu;
	if (target->kind == TARGET_CGROUP && !code) {
		code = try_subject(catalog->host, (struct subject){ cgroup_handle, subject.cpu_id,
								    .flags = PERF_FLAG_PID_CGROUP });
		if (code == ENOENT || code == EBADF) {
			error_set(error, code, "the kernel cannot count %s as a cgroup", target->cgroup);
			return error_remedy(
				error,
				"give -pid with its first process; or, on cgroup v2, enable a controller in the root's cgroup.subtree_control");
		}
	} else if (target_is_tasks(target)) {
		subject = (struct subject){ .pid = target->pid, .cpu_id = -1 };
		code = try_subject(catalog->host, subject);
		subject.user_only = true;
		if (code == EACCES) {
			code = try_subject(catalog->host, subject);
			access->user_only = !is_refusal(code);
		}
	}
	access->target_errno = is_refusal(code) ? code : 0;
	return 0;
}

int access_refusal(struct host *host, int cpu_id)
{
	struct subject subject = { .pid = -1, .cpu_id = cpu_id };
	int code;

	if (cpu_id < 0)
		subject = (struct subject){ .pid = 0, .cpu_id = -1, .user_only = true };
	code = try_subject(host, subject);
	return is_refusal(code) ? code : 0;
}

static uint64_t own_status(struct host *host, const char *field)
{
	char status[8192];
	const char *line;

	host_read_text(host, status, sizeof status, "/proc/self/status");
	line = strstr(status, field);
	return line ? strtoull(line + strlen(field), NULL, 16) : 0;
}

/* Filters answer EPERM or ENOSYS. A kernel without the call has no setting for it either. */
static void explain_blocked(struct host *host, int code, bool has_setting, struct pcmtop_error *error)
{
	if (own_status(host, "\nSeccomp:") && (code == EPERM || has_setting)) {
		error_set(error, code, "a seccomp filter blocks perf_event_open (%s)",
			  code == EPERM ? "EPERM" : "ENOSYS");
		error_remedy(error, "allow that system call; for a Docker container, add --cap-add PERFMON");
	} else if (code == ENOSYS) {
		error_set(error, code, "this kernel or sandbox has no perf_event_open (ENOSYS)");
		error_remedy(error, "use a kernel built with CONFIG_PERF_EVENTS");
	} else {
		error_set(error, EPERM, "the kernel refuses perf_event_open (EPERM)");
		error_remedy(error, "check the security module's policy, and /sys/kernel/security/lockdown");
	}
}

void access_explain(struct host *host, int code, bool for_tasks, struct pcmtop_error *error)
{
	long setting = host_read_number(host, LONG_MIN, "/proc/sys/kernel/perf_event_paranoid");
	long level = setting == LONG_MIN ? 2 : setting;
	uint64_t held = own_status(host, "\nCapEff:");
	long enough = for_tasks || held & CAP_PERFMON_BIT ? 2 : 0;
	/* Debian's and Ubuntu's levels above 2 yield only to CAP_SYS_ADMIN. */
	uint64_t lifts = CAP_SYS_ADMIN_BIT | (level <= 2 ? CAP_PERFMON_BIT : 0);

	if (code == ENOSYS || code == EPERM) {
		explain_blocked(host, code, setting != LONG_MIN, error);
	} else if (held & lifts) {
		error_set(error, code,
			  "the counters are denied (EACCES) although this process has the capability");
		error_remedy(
			error,
			"leave the rootless container, whose capabilities do not count, or check the security module");
	} else if (level <= enough) {
		error_set(error, code, "the counters are denied (EACCES): %s",
			  for_tasks ? "the process belongs to another user" :
				      "a security module refuses them");
		error_remedy(error, for_tasks ? "run as that user, or as root" :
						"check the SELinux or AppArmor policy");
	} else {
		error_set(error, code, "the counters are denied (EACCES): kernel.perf_event_paranoid is %ld",
			  level);
		error_remedy(error, "run with sudo%s, or: sysctl kernel.perf_event_paranoid=%ld",
			     level <= 2 ? " or CAP_PERFMON" : "", enough);
	}
}

static void explain_absence(enum reason reason, struct pcmtop_error *notice)
{
	if (reason == REASON_HYPERVISOR) {
		error_set(notice, ENODEV, "this virtual machine has no hardware counters");
		error_remedy(notice, "turn on the hypervisor's virtual PMU, or use a bare-metal instance");
	} else if (reason == REASON_SILENT) {
		error_set(notice, ENODEV, "the core counters open but count nothing");
		error_remedy(notice, "turn on the hypervisor's virtual PMU, or use a bare-metal instance");
	} else {
		error_set(notice, ENODEV, "%s", reason_text(reason));
		if (reason == REASON_NO_CORE_PMU)
			error_remedy(
				notice,
				"in a virtual machine, turn on its virtual PMU; otherwise see dmesg | grep -iE 'perf|pmu'");
	}
}

void access_set_notice(const struct catalog *catalog, struct plan *plan)
{
	const struct machine *machine = catalog->machine;
	enum reason ipc = plan->absent[METRIC_IPC];

	/* Without a core PMU, privilege would gain the machine's view nothing. */
	plan->denied = catalog->access.target_errno &&
		       (machine->kinds[0].pmu[0] || plan->target.kind != TARGET_MACHINE ||
			catalog->request->n_named);
	if (plan->denied)
		access_explain(catalog->host, catalog->access.target_errno, target_is_tasks(&plan->target),
			       &plan->notice);
	else if (ipc != REASON_NONE && ipc != REASON_NOT_ASKED)
		explain_absence(ipc, &plan->notice);
}

int access_out_of_descriptors(const struct plan *plan, int code, struct pcmtop_error *error)
{
	struct rlimit limit = { 0 };
	long needed = SPARE_DESCRIPTORS;

	for (int group = 0; group < plan->n_groups; group++)
		needed += plan->shapes[plan->groups[group].shape].n_events;
	if (code == ENFILE) {
		error_set(error, code, "cannot open the counters: %s; they need about %ld descriptors",
			  strerror(code), needed);
		return error_remedy(error, "raise fs.file-max with sysctl, or measure fewer CPUs or metrics");
	}
	getrlimit(RLIMIT_NOFILE, &limit);
	error_set(error, code,
		  "cannot open the counters: %s; they need about %ld descriptors, and the limit is %llu",
		  strerror(code), needed, (unsigned long long)limit.rlim_cur);
	return error_remedy(error, "raise the limit (ulimit -n %ld), or measure fewer CPUs or metrics",
			    needed);
}
