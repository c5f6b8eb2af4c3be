/* -selftest: runs work of known size, and compares what the metrics say of it. */
#include <errno.h>
#include <sched.h>
#include <stdio.h>
#include <string.h>
#include <sys/mman.h>

#include "app/program.h"
#include "app/prose.h"
#include "app/report.h"
#include "base/workloads.h"
#include "discover/discover.h"
#include "frame/frame.h"
#include "source/sampler.h"

#define SPIN_INSTRUCTIONS 400000000
#define CHASE_STEPS 2000000
#define COPIED_BYTES (1024.0 * MIB)
#define MIB ((size_t)1 << 20)
#define LEAST_MEMORY (256 * MIB) /* twice the lines of the chase */
#define CACHES_OVER 4 /* the memory is at least so many times the L3 */

enum work {
	WORK_SPIN,
	WORK_CHASE,
	WORK_COPY
};

struct check {
	const char *title;
	enum work work;
	enum metric_id id;
	double per_unit; /* expected, for each instruction, step or byte */
	double least, most; /* the share of that which passes */
};

/*
 * Interrupts add a few instructions. Page walks add misses where requests are counted, and some lines are
 * still cached. A copy reads its source, and on most processors its target too; the rest of the machine adds
 * traffic of its own.
 */
static const struct check checks[] = {
	{ "Loop: instructions", WORK_SPIN, METRIC_INSTRUCTIONS, 1, 0.99, 1.03 },
	{ "Pointer chase: L3 misses", WORK_CHASE, METRIC_L3_MISSES, 1, 0.7, 1.5 },
	{ "Copy: bytes read", WORK_COPY, METRIC_READ_BYTES, 2, 0.45, 1.3 },
	{ "Copy: bytes written", WORK_COPY, METRIC_WRITE_BYTES, 1, 0.75, 1.4 },
	{ "Copy: bytes in all", WORK_COPY, METRIC_TOTAL_BYTES, 3, 0.6, 1.3 },
};

struct bench {
	struct host *host;
	const struct machine *machine;
	char *memory;
	size_t size;
	int passed, failed;
	struct pcmtop_error obstacle; /* why the first check that was skipped could not be made */
};

static double run_work(const struct bench *bench, enum work work)
{
	size_t half = bench->size / 2;
	double copied = 0;

	if (work == WORK_SPIN)
		return (double)workload_spin(SPIN_INSTRUCTIONS);
	if (work == WORK_CHASE) {
		workload_chase(bench->memory, CHASE_STEPS);
		return CHASE_STEPS;
	}
	do {
		workload_copy(bench->memory + half, bench->memory, half);
		copied += (double)half;
	} while (copied < COPIED_BYTES);
	return copied;
}

static size_t memory_size(struct host *host, int cpu_id)
{
	size_t size = LEAST_MEMORY;

	for (int cache = 0; cache < 8; cache++) {
		long kib = host_read_number(host, 0, CPU_FOLDER "/cpu%d/cache/index%d/size", cpu_id, cache);

		while (kib < (1L << 20) && size / 1024 / CACHES_OVER < (size_t)kib)
			size *= 2;
	}
	return size;
}

static int prepare_memory(struct bench *bench, enum work work, struct pcmtop_error *error)
{
	if (work != WORK_SPIN && !bench->memory) {
		void *memory =
			mmap(NULL, bench->size, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);

		if (memory == MAP_FAILED)
			return error_set(error, errno, "cannot have %zu MiB of memory: %s", bench->size / MIB,
					 strerror(errno));
		bench->memory = memory;
		madvise(memory, bench->size, MADV_HUGEPAGE);
		memset(memory, 1, bench->size);
	}
	if (work == WORK_CHASE)
		workload_link(bench->memory, bench->size / WORKLOAD_LINE);
	return 0;
}

static void print_result(struct bench *bench, const struct check *check, const struct cell *cell,
			 double expected)
{
	double share = cell->numerator / expected;
	double most = check->most;
	bool right;

	/* A guest's page walks miss twice over, and Arm's last level counts more than loads. */
	if (check->work == WORK_CHASE && (bench->machine->is_virtual || cell->marks & MARK_ESTIMATED))
		most *= 2;
	right = share >= check->least && share <= most;

	printf("  %-26s %13.0f %13.0f %7.3f  %.2f-%.2f  %s\n", check->title, cell->numerator, expected, share,
	       check->least, most, right ? "ok" : "MISMATCH");
	bench->passed += right;
	bench->failed += !right;
}

static enum reason measure(struct bench *bench, const struct check *check, struct sampler *sampler)
{
	const struct plan *plan = sampler_plan(sampler);
	struct snapshot *before = snapshot_new(plan), *after = snapshot_new(plan);
	struct frame *frame = frame_new(bench->machine, plan);
	struct cell cell = { .missing = REASON_UNREADABLE };
	double units;

	if (before && after && frame) {
		sampler_take(sampler, before);
		units = run_work(bench, check->work);
		sampler_take(sampler, after);
		frame_compute(frame, before, after);
		cell = sheet_total(frame_sheet(frame), check->id);
		if (units == 0)
			cell.missing = REASON_NO_EVENT;
		if (!cell.missing)
			print_result(bench, check, &cell, units * check->per_unit);
	}
	frame_free(frame);
	free(before);
	free(after);
	return cell.missing;
}

static void print_skipped(struct bench *bench, const struct check *check, const struct plan *plan,
			  enum reason reason)
{
	/* On bare metal nothing stands between us and the counters, so silence is a fault. */
	bool is_wrong = reason == REASON_SILENT && !bench->machine->is_virtual;
	const char *verdict = "not measured";
	char lead[32];

	if (is_wrong)
		verdict = "MISMATCH";
	else if (reason == REASON_SILENT || reason == REASON_HIDDEN || reason == REASON_HYPERVISOR)
		verdict = "hidden here";
	snprintf(lead, sizeof lead, "  %s", check->title);
	prose_print(29, lead, "%s: %s", verdict, reason_text(reason));
	bench->failed += is_wrong;
	if (bench->obstacle.code)
		return;
	if (plan->denied)
		bench->obstacle = plan->notice;
	else
		error_set(&bench->obstacle, ENODEV, "nothing could be checked: %s", reason_text(reason));
}

/* Each check has a sampler of its own, so that nothing is multiplexed. */
static int run_check(struct bench *bench, const struct check *check, struct pcmtop_error *error)
{
	struct request request = { .target.kind = check->work == WORK_COPY ? TARGET_MACHINE : TARGET_THREAD };
	const struct plan *plan;
	struct sampler *sampler;
	enum reason reason;
	int result = 0;

	request.want[check->id] = WANT_YES;
	sampler = sampler_open(bench->host, bench->machine, &request, error);
	if (!sampler)
		return -1;
	plan = sampler_plan(sampler);
	reason = plan->absent[check->id];
	if (!reason)
		result = prepare_memory(bench, check->work, error);
	if (!reason && !result)
		reason = measure(bench, check, sampler);
	if (reason)
		print_skipped(bench, check, plan, reason);
	sampler_close(sampler);
	return result;
}

/* Moves to a CPU of the core type. Returns its id, or -1 if we may run on none. */
static int move_to(const struct machine *machine, int kind)
{
	for (int cpu = 0; cpu < machine->count[SCOPE_CPU]; cpu++) {
		cpu_set_t set[ID_LIMIT / CPU_SETSIZE] = { 0 };

		CPU_SET_S((size_t)machine->ids[SCOPE_CPU][cpu], sizeof set, set);
		if (machine->cpus[cpu].in[SCOPE_KIND] == kind && sched_setaffinity(0, sizeof set, set) == 0)
			return machine->ids[SCOPE_CPU][cpu];
	}
	return -1;
}

static int run_checks(struct bench *bench, struct pcmtop_error *error)
{
	const struct machine *machine = bench->machine;
	bool copied = false;

	for (int kind = 0; kind < machine->count[SCOPE_KIND]; kind++) {
		int cpu_id = move_to(machine, kind);
		char title[64];

		if (cpu_id < 0)
			continue;
		if (!bench->size)
			bench->size = memory_size(bench->host, cpu_id);
		snprintf(title, sizeof title, "CPU %d %s", cpu_id, machine->kinds[kind].label);
		printf("%-28s %13s %13s %7s  %s\n", title, "measured", "expected", "ratio", "passes");
		for (size_t i = 0; i < sizeof checks / sizeof *checks; i++)
			if (!(copied && checks[i].work == WORK_COPY) && run_check(bench, &checks[i], error))
				return -1;
		copied = true;
	}
	return 0;
}

int report_selftest(struct host *host, const struct machine *machine, struct pcmtop_error *error)
{
	struct bench bench = { .host = host, .machine = machine };
	int result = run_checks(&bench, error);

	if (bench.memory)
		munmap(bench.memory, bench.size);
	if (result)
		return -1;
	if (!bench.passed && !bench.failed) {
		fflush(stdout);
		*error = bench.obstacle;
		return error->code ? -1 :
				     error_set(error, ENODEV,
					       "nothing could be checked: no CPU would take the work");
	}
	printf("\n%d as expected, %d not.\n", bench.passed, bench.failed);
	if (bench.failed)
		puts("Other work adds to memory traffic, so run this on an idle machine. If a mismatch\n"
		     "remains, report it with the output of pcmtop -doctor.");
	return bench.failed ? STATUS_FAILURE : STATUS_OK;
}
