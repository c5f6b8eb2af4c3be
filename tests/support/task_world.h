/* Two CPUs whose rings are filled as the kernel would, and the ledger that reads them. For one test file. */
#ifndef PCMTOP_TESTS_TASK_WORLD_H
#define PCMTOP_TESTS_TASK_WORLD_H

#include <stdio.h>

#include "base/text.h"
#include "model/task_sheet.h"
#include "support/rig.h"
#include "support/testing.h"
#include "task/columns.h"
#include "task/drain.h"

#define CPUS 2
#define RING_SIZE 8192
#define MS NS_PER_MS
#define JOINED_NS 777777 /* the group is older than the sampling event */
#define GONE_PID 900 /* from here on, /proc knows nothing */

struct core {
	struct perf_event_mmap_page page;
	char data[RING_SIZE];
	struct task_ring ring;
	struct task_reading reading;
	struct task_id current;
	bool rotated_out;
	uint64_t lost;
};

static struct {
	struct rig rig;
	const struct shape *shape;
	int instructions, cycles; /* slots */
	struct core cores[CPUS];
	int64_t now_ns, since_ns;
	struct task_registry *registry;
	struct task_ledger *ledger;
	struct task_drain drain;
	struct task_table table;
	struct task_sheet summary;
} world;

static bool find_name(struct host *host, struct task_id id, char name[TASK_NAME_SIZE])
{
	(void)host;
	return id.pid < GONE_PID && snprintf(name, TASK_NAME_SIZE, "old%d", id.tid);
}

static bool find_owner(struct host *host, int pid, uid_t *uid, char cgroup[TASK_CGROUP_SIZE])
{
	(void)host;
	*uid = (uid_t)pid;
	return pid < GONE_PID && snprintf(cgroup, TASK_CGROUP_SIZE, pid % 2 ? "/odd" : "/even");
}

static void find_user(struct host *host, uid_t uid, char name[TASK_NAME_SIZE])
{
	(void)host;
	snprintf(name, TASK_NAME_SIZE, "user%u", uid);
}

static const struct task_directory directory = { find_name, find_owner, find_user };

static struct task_id process(int pid)
{
	return (struct task_id){ pid, pid };
}

static void put(struct core *core, const void *bytes, size_t size)
{
	for (size_t i = 0; i < size; i++)
		memcpy(&core->data[core->page.data_head++ % RING_SIZE], (const char *)bytes + i, 1);
}

static void put_record(struct core *core, uint32_t type, uint16_t misc, const void *body, size_t size)
{
	struct perf_event_header header = { type, misc, (uint16_t)(24 + size) };

	put(core, &header, sizeof header);
	put(core, body, type == PERF_RECORD_SAMPLE ? 0 : size);
	put(core, &core->current, sizeof core->current);
	put(core, &world.now_ns, sizeof world.now_ns);
	put(core, body, type == PERF_RECORD_SAMPLE ? size : 0);
}

/* As in the kernel, what does not fit is dropped, and the loss is told with the next record that does. */
static void emit(int cpu, uint32_t type, uint16_t misc, const void *body, size_t size)
{
	struct core *core = &world.cores[cpu];

	if (core->page.data_head - core->page.data_tail + 24 + size + (core->lost ? 40 : 0) >= RING_SIZE) {
		core->lost++;
		return;
	}
	if (core->lost)
		put_record(core, PERF_RECORD_LOST, 0, (uint64_t[]){ 0, core->lost }, 16);
	core->lost = 0;
	put_record(core, type, misc, body, size);
}

static void switch_to(int cpu, struct task_id next)
{
	struct core *core = &world.cores[cpu];
	struct task_id previous = core->current;
	size_t n_events = (size_t)world.shape->n_events;
	uint64_t words[4 + GROUP_EVENT_LIMIT] = { n_events + 1, core->reading.enabled_ns - JOINED_NS,
						  core->reading.running_ns - JOINED_NS / 2 };

	memcpy(words + 3, core->reading.values, n_events * sizeof *words);
	if (!core->rotated_out)
		emit(cpu, PERF_RECORD_SAMPLE, 0, words, (4 + n_events) * sizeof *words);
	emit(cpu, PERF_RECORD_SWITCH_CPU_WIDE, PERF_RECORD_MISC_SWITCH_OUT, &next, sizeof next);
	core->current = next;
	emit(cpu, PERF_RECORD_SWITCH_CPU_WIDE, 0, &previous, sizeof previous);
}

static void fork_on(int cpu, struct task_id child)
{
	struct task_id parent = world.cores[cpu].current;

	emit(cpu, PERF_RECORD_FORK, 0, (int32_t[6]){ child.pid, parent.pid, child.tid, parent.tid }, 24);
}

static void rename_on(int cpu, const char *name, uint16_t misc)
{
	struct {
		struct task_id id;
		char name[TASK_COMM_SIZE];
	} body = { world.cores[cpu].current, "" };

	TEXT_COPY(body.name, name);
	emit(cpu, PERF_RECORD_COMM, misc, &body, sizeof body);
}

/* Each task's IPC gives it away. */
static int ipc_of(int tid)
{
	return tid % 10 + 1;
}

/* The clock runs at 1 GHz. */
static void pass(int64_t ns)
{
	world.now_ns += ns;
	for (struct core *core = world.cores; core < world.cores + CPUS; core++) {
		uint64_t counted = core->rotated_out ? 0 : (uint64_t)ns;

		core->reading.enabled_ns += (uint64_t)ns;
		core->reading.running_ns += counted;
		core->reading.values[world.cycles] += counted;
		core->reading.values[world.instructions] += counted * (uint64_t)ipc_of(core->current.tid);
	}
}

static int start(void **state)
{
	struct request request = rig_grid();
	const struct formula *ipc;

	(void)state;
	memset(&world, 0, sizeof world);
	request.want[METRIC_CYCLES] = WANT_YES;
	assert_true(rig_start(&world.rig, scripted_new(small_server), &request));
	rig_step(&world.rig, NS_PER_S);
	world.shape = plan_find(world.rig.plan, METRIC_IPC, NULL, &ipc);
	world.instructions = ipc->sides[SIDE_NUMERATOR].steps[0].slot;
	world.cycles = ipc->sides[SIDE_DENOMINATOR].steps[0].slot;
	world.now_ns = world.since_ns = NS_PER_S;
	world.registry = task_registry_new(NULL, &directory);
	world.ledger = task_ledger_new(CPUS, world.registry, TASK_IDLE);
	assert_true(task_drain_init(&world.drain, CPUS, world.registry, world.ledger));
	for (int cpu = 0; cpu < CPUS; cpu++) {
		struct core *core = &world.cores[cpu];

		core->ring = (struct task_ring){ .page = &core->page, .data = core->data, .size = RING_SIZE };
		core->reading = (struct task_reading){ JOINED_NS, JOINED_NS / 2, { 5, 6, 7 } };
		task_drain_set(&world.drain, cpu, &core->ring);
		task_ledger_begin(world.ledger, cpu, world.shape, &core->reading, world.now_ns);
		emit(cpu, PERF_RECORD_SAMPLE, 0, NULL, 0);
	}
	return 0;
}

static int stop(void **state)
{
	(void)state;
	task_sheet_free(&world.summary);
	task_table_free(&world.table);
	task_drain_free(&world.drain);
	task_ledger_free(world.ledger);
	task_registry_free(world.registry);
	rig_stop(&world.rig);
	return 0;
}

static void group_by(enum scope grouping)
{
	assert_true(task_sheet_make(&world.summary, &world.table, world.rig.sheet,
				    &(struct task_query){ .scope = grouping }));
}

/* The counters are read now. `meanwhile` happens before the rings are. */
static void close_interval(void (*meanwhile)(void))
{
	struct task_reading readings[CPUS] = { world.cores[0].reading, world.cores[1].reading };
	int64_t read_ns = world.now_ns;

	if (meanwhile)
		meanwhile();
	task_drain_lives(&world.drain);
	for (int cpu = 0; cpu < CPUS; cpu++)
		task_drain_cut(&world.drain, cpu,
			       &(struct task_cut){ read_ns - MS, world.now_ns, &readings[cpu] }, true);
	task_table_clear(&world.table);
	world.table.seconds = (double)(read_ns - world.since_ns) / NS_PER_S;
	world.since_ns = read_ns;
	task_columns_choose(world.rig.plan, &world.table);
	task_ledger_report(world.ledger, world.rig.sheet, &world.table);
	task_ledger_clear(world.ledger);
	task_registry_sweep(world.registry, read_ns);
	group_by(SCOPE_PROCESS);
}

#endif
