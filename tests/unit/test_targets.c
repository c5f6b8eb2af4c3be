/* A process as a target: its descendants, reads that fail, and the kernel's account of its CPU time. */
#include <errno.h>
#include <stdio.h>
#include <string.h>

#include "base/array.h"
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

static int (*plain_open_file)(struct host *host, const char *path);

static int open_file_slowly(struct host *host, const char *path)
{
	if (strcmp(path, "/proc/loadavg") == 0)
		scripted_advance((struct scripted *)host, 100 * NS_PER_MS);
	return plain_open_file(host, path);
}

TEST(a_slow_check_does_not_excuse_the_next_samples)
{
	struct request request;
	struct scripted *scripted = with_root(&request);
	struct rig rig;

	must_start(&rig, scripted, request);
	plain_open_file = scripted->host.open_file;
	scripted->host.open_file = open_file_slowly;
	one_second(&rig);
	add_process(scripted, 101, ROOT);
	set_stat(scripted, (struct task_stat){ .id = 101, .parent = ROOT, .own_ticks = 400 });
	one_second(&rig);
	assert_int_equal(cell_at(&rig, SYSTEM, METRIC_IPC).marks, MARK_PARTIAL);
	rig_stop(&rig);
}

TEST(a_short_last_sample_is_checked)
{
	struct request request;
	struct scripted *scripted = with_root(&request);
	struct rig rig;

	must_run(&rig, scripted, request);
	set_stat(scripted, (struct task_stat){ .id = ROOT, .own_ticks = 10 });
	rig_step(&rig, 20 * NS_PER_MS);
	assert_within(cell_at(&rig, SYSTEM, METRIC_CPU_SHARE).coverage, 0.25, 0.01);
	rig_stop(&rig);
}

TEST(a_last_sample_that_proves_nothing_keeps_the_mark)
{
	for (int has_gone = 0; has_gone <= 1; has_gone++) {
		struct request request;
		struct scripted *scripted = with_root(&request);
		struct rig rig;

		must_start(&rig, scripted, request);
		set_stat(scripted, (struct task_stat){ .id = ROOT, .own_ticks = 400 });
		one_second(&rig);
		if (has_gone)
			scripted_file(scripted, NULL, "/proc/%d/stat", ROOT);
		rig_step(&rig, has_gone ? NS_PER_S : 10 * NS_PER_MS);
		assert_int_equal(cell_at(&rig, SYSTEM, METRIC_IPC).marks, MARK_PARTIAL);
		rig_stop(&rig);
	}
}

TEST(quick_samples_do_not_each_read_the_account)
{
	struct request request;
	struct scripted *scripted = with_root(&request);
	struct rig rig;
	long opened;

	must_run(&rig, scripted, request);
	rig_step(&rig, NS_PER_MS);
	opened = scripted->calls[CALL_OPEN_FILE];
	for (int i = 0; i < 40; i++)
		rig_step(&rig, NS_PER_MS);
	assert_int_equal(scripted->calls[CALL_OPEN_FILE], opened);
	rig_stop(&rig);
}

/* Of a second in which the counters ran for 100 ticks. */
static double coverage_with_children(int user_ticks, int system_ticks, int faults)
{
	struct request request;
	struct scripted *scripted = with_root(&request);
	struct rig rig;
	char text[256];
	double coverage;

	must_start(&rig, scripted, request);
	snprintf(text, sizeof text,
		 "%d (a) R 1 1 1 0 -1 0 0 %d 0 0 0 50 %d %d 20 0 1 0 9 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 17 0\n",
		 ROOT, faults, user_ticks, system_ticks);
	scripted_file(scripted, text, "/proc/%d/stat", ROOT);
	one_second(&rig);
	coverage = cell_at(&rig, SYSTEM, METRIC_CPU_SHARE).coverage;
	rig_stop(&rig);
	return coverage;
}

TEST(the_time_of_fork_and_exit_is_not_taken_for_missed_work)
{
	assert_near(coverage_with_children(0, 154, 3000), 1); /* large children */
	assert_near(coverage_with_children(154, 0, 100000), 1); /* children too brief for a tick to fall in */
}

TEST(work_of_children_that_came_and_went_is_missed_work)
{
	assert_within(coverage_with_children(154, 0, 100), 0.5, 0.01);
	assert_within(coverage_with_children(0, 454, 100), 0.2, 0.01);
	assert_within(coverage_with_children(454, 0, 100000), 0.2, 0.01);
}

TEST(a_child_is_found_however_many_ids_follow_it)
{
	static const struct {
		int child, newest;
	} cases[] = {
		{ .child = 101, .newest = 20000 },
		{ .child = 32000, .newest = 50 }, /* just before a wrap */
		{ .child = 32000, .newest = 9000 }, /* and a whole lap */
	};

	for (int i = 0; i < ARRAY_SIZE(cases); i++) {
		struct request request;
		struct scripted *scripted = with_root(&request);
		struct task_stat child = { .id = cases[i].child, .parent = ROOT };
		struct rig rig;

		must_start(&rig, scripted, request);
		set_newest_id(scripted, cases[i].newest);
		for (int second = 0; second < 9; second++) {
			child.own_ticks += 100;
			set_stat(scripted, child);
			one_second(&rig);
		}
		scripted_file(scripted, NULL, "/proc/%d/stat", child.id);
		set_stat(scripted, (struct task_stat){ .id = ROOT, .reaped_ticks = child.own_ticks });
		one_second(&rig);
		assert_measured(&rig, SYSTEM, METRIC_CPU_SHARE, 1);
		rig_stop(&rig);
	}
}

TEST(a_child_that_is_reaped_during_a_check_is_not_charged_twice)
{
	struct request request;
	struct scripted *scripted = with_root(&request);
	struct rig rig;

	must_start(&rig, scripted, request);
	add_process(scripted, 101, ROOT);
	set_stat(scripted, (struct task_stat){ .id = 101, .parent = ROOT, .own_ticks = 900 });
	rig_step(&rig, 9 * NS_PER_S);
	scripted_file(scripted, NULL, "/proc/101/stat");
	one_second(&rig);
	set_stat(scripted, (struct task_stat){ .id = ROOT, .reaped_ticks = 900 });
	one_second(&rig);
	assert_measured(&rig, SYSTEM, METRIC_CPU_SHARE, 1);
	rig_stop(&rig);
}

static int (*plain_switch)(struct host *host, int handle, bool on);
static int task_clock, switches_to_lose;

static int open_noting_the_task_clock(struct host *host, struct perf_event_attr *attr, int pid, int cpu,
				      int leader, unsigned long flags)
{
	int handle = plain_open(host, attr, pid, cpu, leader, flags);

	if (pid == ROOT && attr->type == PERF_TYPE_SOFTWARE && attr->config == PERF_COUNT_SW_TASK_CLOCK)
		task_clock = handle;
	return handle;
}

/* As when the only busy thread is born during the switch. */
static int switch_in_vain(struct host *host, int handle, bool on)
{
	if (handle != task_clock || switches_to_lose == 0)
		return plain_switch(host, handle, on);
	switches_to_lose--;
	return 0;
}

static void run_losing_switches(struct rig *rig, int count)
{
	struct request request;
	struct scripted *scripted = with_root(&request);

	task_clock = -1;
	switches_to_lose = count;
	plain_open = scripted->host.open_counter;
	plain_switch = scripted->host.switch_counter;
	scripted->host.open_counter = open_noting_the_task_clock;
	scripted->host.switch_counter = switch_in_vain;
	must_start(rig, scripted, request);
	set_stat(scripted, (struct task_stat){ .id = ROOT, .own_ticks = 100 });
	one_second(rig);
}

TEST(a_thread_born_while_its_group_is_switched_on_is_counted)
{
	struct rig rig;

	run_losing_switches(&rig, 1);
	assert_measured(&rig, SYSTEM, METRIC_CPU_SHARE, 1);
	rig_stop(&rig);
}

TEST(work_that_only_one_group_misses_is_missed_work)
{
	struct rig rig;

	run_losing_switches(&rig, 1000);
	assert_missing(&rig, SYSTEM, METRIC_CPU_SHARE, REASON_UNSEEN);
	rig_stop(&rig);
}

TEST(a_storm_of_ids_elsewhere_opens_few_files)
{
	struct request request;
	struct scripted *scripted = with_root(&request);
	struct rig rig;
	long opened;

	for (int pid = 1; pid < ROOT; pid++)
		set_stat(scripted, (struct task_stat){ .id = pid });
	must_run(&rig, scripted, request);
	opened = scripted->calls[CALL_OPEN_FILE];
	set_newest_id(scripted, 5000);
	one_second(&rig);
	assert_in_range(scripted->calls[CALL_OPEN_FILE] - opened, 1, 10);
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
		cmocka_unit_test(a_slow_check_does_not_excuse_the_next_samples),
		cmocka_unit_test(a_short_last_sample_is_checked),
		cmocka_unit_test(a_last_sample_that_proves_nothing_keeps_the_mark),
		cmocka_unit_test(quick_samples_do_not_each_read_the_account),
		cmocka_unit_test(the_time_of_fork_and_exit_is_not_taken_for_missed_work),
		cmocka_unit_test(work_of_children_that_came_and_went_is_missed_work),
		cmocka_unit_test(a_child_is_found_however_many_ids_follow_it),
		cmocka_unit_test(a_child_that_is_reaped_during_a_check_is_not_charged_twice),
		cmocka_unit_test(a_thread_born_while_its_group_is_switched_on_is_counted),
		cmocka_unit_test(work_that_only_one_group_misses_is_missed_work),
		cmocka_unit_test(a_storm_of_ids_elsewhere_opens_few_files),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
