/* A process as a target: its descendants, reads that fail, and the kernel's account of its CPU time. */
#include <errno.h>
#include <stdio.h>

#include "source/census.h"
#include "support/figures.h"

#define ROOT 100

static void set_newest_id(struct scripted *scripted, int id)
{
	char text[64];

	snprintf(text, sizeof text, "0.00 0.00 0.00 1/90 %d\n", id);
	scripted_file(scripted, text, "/proc/loadavg");
}

static void set_stat(struct scripted *scripted, struct task_stat stat)
{
	char text[256];

	snprintf(
		text, sizeof text,
		"%d (a) b) R %d 1 1 0 -1 0 0 0 0 0 %d 0 %d 0 20 0 1 0 9 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 %d 0\n",
		stat.id, stat.parent, (int)stat.own_ticks, (int)stat.reaped_ticks, stat.is_thread ? -1 : 17);
	scripted_file(scripted, text, "/proc/%d/stat", stat.id);
}

static void add_process(struct scripted *scripted, int pid, int parent)
{
	set_stat(scripted, (struct task_stat){ .id = pid, .parent = parent });
	scripted_file(scripted, "a\n", "/proc/%d/task/%d/comm", pid, pid);
	scripted_file(scripted, "Name:\ta\n", "/proc/%d/status", pid);
	set_newest_id(scripted, pid);
}

/* On the scripted host every thread that has counters uses one whole CPU. */
static struct scripted *with_root(struct request *request)
{
	struct scripted *scripted = scripted_new(small_server);

	*request = SHOW(METRIC_CPU_SHARE, METRIC_IPC);
	request->target = (struct target){ .kind = TARGET_PROCESS, .pid = ROOT };
	add_process(scripted, ROOT, 1);
	return scripted;
}

TEST(a_stat_line_is_read_whatever_the_name)
{
	struct task_stat stat;

	assert_true(task_stat_parse(
		"7 (x) 1 2) S 3 0 0 0 -1 0 0 0 0 0 10 20 30 40 20 0 1 0 9 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 -1 0",
		&stat));
	assert_int_equal(stat.id, 7);
	assert_int_equal(stat.parent, 3);
	assert_int_equal(stat.own_ticks, 30);
	assert_int_equal(stat.reaped_ticks, 70);
	assert_true(stat.is_thread);
	assert_false(task_stat_parse("7 (x) S 3 0 0", &stat));
	assert_false(task_stat_parse("", &stat));
}

TEST(existing_descendants_are_counted_and_strangers_are_not)
{
	struct request request;
	struct scripted *scripted = with_root(&request);
	struct rig rig;

	add_process(scripted, 50, 120); /* a grandchild from after the ids have wrapped */
	add_process(scripted, 110, 1);
	add_process(scripted, 120, ROOT);
	must_run(&rig, scripted, request);
	assert_measured(&rig, SYSTEM, METRIC_CPU_SHARE, 3);
	rig_stop(&rig);
}

static int (*plain_open)(struct host *host, struct perf_event_attr *attr, int pid, int cpu, int leader,
			 unsigned long flags);
static int forks_left;

static int open_while_forking(struct host *host, struct perf_event_attr *attr, int pid, int cpu, int leader,
			      unsigned long flags)
{
	if (pid == ROOT && attr->inherit && attr->config == PERF_COUNT_SW_TASK_CLOCK && forks_left > 0) {
		add_process((struct scripted *)host, 200 - forks_left, ROOT);
		forks_left--;
		scripted_advance((struct scripted *)host, NS_PER_MS);
	}
	return plain_open(host, attr, pid, cpu, leader, flags);
}

TEST(children_born_while_the_counters_open_are_each_counted_once)
{
	struct request request;
	struct scripted *scripted = with_root(&request);
	struct rig rig;

	forks_left = 8;
	plain_open = scripted->host.open_counter;
	scripted->host.open_counter = open_while_forking;
	must_run(&rig, scripted, request);
	assert_int_equal(forks_left, 0);
	assert_measured(&rig, SYSTEM, METRIC_CPU_SHARE, 9);
	rig_stop(&rig);
}

static ssize_t read_half_a_group(struct host *host, int handle, void *bytes, size_t size)
{
	(void)host, (void)handle, (void)bytes, (void)size;
	return -ECHILD;
}

TEST(counts_that_a_read_missed_arrive_with_the_next)
{
	struct request request;
	struct scripted *scripted = with_root(&request);
	ssize_t (*plain_read)(struct host *, int, void *, size_t) = scripted->host.read_counter;
	struct rig rig;

	must_run(&rig, scripted, request);
	scripted->host.read_counter = read_half_a_group;
	one_second(&rig);
	assert_missing(&rig, SYSTEM, METRIC_CPU_SHARE, REASON_DEFERRED);
	scripted->host.read_counter = plain_read;
	one_second(&rig);
	assert_within(cell_at(&rig, SYSTEM, METRIC_CPU_SHARE).numerator, 2, 0.01);
	assert_int_equal(cell_at(&rig, SYSTEM, METRIC_CPU_SHARE).marks, MARK_ESTIMATED);
	one_second(&rig);
	assert_measured(&rig, SYSTEM, METRIC_CPU_SHARE, 1);
	rig_stop(&rig);
}

TEST(time_that_the_kernel_charges_and_no_counter_saw_makes_figures_partial_or_missing)
{
	struct request request;
	struct scripted *scripted = with_root(&request);
	struct rig rig;

	must_start(&rig, scripted, request);
	set_stat(scripted, (struct task_stat){ .id = ROOT, .own_ticks = 100 });
	one_second(&rig);
	assert_measured(&rig, SYSTEM, METRIC_CPU_SHARE, 1);

	/* A child that the counters do not follow uses three more CPUs. */
	add_process(scripted, 101, ROOT);
	set_stat(scripted, (struct task_stat){ .id = ROOT, .own_ticks = 200 });
	set_stat(scripted, (struct task_stat){ .id = 101, .parent = ROOT, .own_ticks = 304 });
	one_second(&rig);
	assert_int_equal(cell_at(&rig, SYSTEM, METRIC_IPC).marks, MARK_PARTIAL);
	assert_within(cell_at(&rig, SYSTEM, METRIC_CPU_SHARE).coverage, 0.25, 0.01);

	/* It is reaped, and its time is not charged a second time. */
	scripted_file(scripted, NULL, "/proc/101/stat");
	set_stat(scripted, (struct task_stat){ .id = ROOT, .own_ticks = 300, .reaped_ticks = 304 });
	one_second(&rig);
	assert_measured(&rig, SYSTEM, METRIC_CPU_SHARE, 1);

	/* Children that came and went between two samples. */
	set_stat(scripted, (struct task_stat){ .id = ROOT, .own_ticks = 400, .reaped_ticks = 9000 });
	one_second(&rig);
	assert_missing(&rig, SYSTEM, METRIC_IPC, REASON_UNSEEN);
	rig_stop(&rig);
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(a_stat_line_is_read_whatever_the_name),
		cmocka_unit_test(existing_descendants_are_counted_and_strangers_are_not),
		cmocka_unit_test(children_born_while_the_counters_open_are_each_counted_once),
		cmocka_unit_test(counts_that_a_read_missed_arrive_with_the_next),
		cmocka_unit_test(
			time_that_the_kernel_charges_and_no_counter_saw_makes_figures_partial_or_missing),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
