/* CPUs that leave and return. The figures of the small server are worked out in test_frame.c. */
#include <errno.h>

#include "support/figures.h"
#include "support/truth.h"

static struct scripted *server(void)
{
	struct script script = small_server;

	script.sensors_follow_cpus = true;
	return scripted_new(script);
}

static void set_online(struct scripted *scripted, const char *list, bool online)
{
	struct idlist cpus = ids_of(list);

	FOR_EACH_ID(cpu, &cpus)
		scripted_set_online(scripted, cpu, online);
}

/* One interval, in which the CPUs are away for the middle third. */
static void bounce(struct rig *rig, const char *list)
{
	scripted_advance(rig->scripted, NS_PER_S);
	set_online(rig->scripted, list, false);
	scripted_advance(rig->scripted, NS_PER_S);
	set_online(rig->scripted, list, true);
	one_second(rig);
}

static void assert_all_right(const struct rig *rig)
{
	const char *fault = truth_find_fault(rig, true);

	if (fault)
		fail_msg("%s", fault);
}

TEST(a_cpu_that_leaves_is_a_marked_gap_until_it_returns)
{
	struct rig rig;

	must_run(&rig, server(), rig_grid());
	scripted_set_online(rig.scripted, 5, false);
	for (int i = 0; i < 3; i++) {
		one_second(&rig);
		assert_missing(&rig, CPU(5), METRIC_IPC, REASON_OFFLINE);
		assert_marked(&rig, SOCKET(1), METRIC_IPC, 4.875 / 6, MARK_PARTIAL, 0.75);
		assert_measured(&rig, SOCKET(0), METRIC_IPC, 0.9);
	}
	scripted_set_online(rig.scripted, 5, true);
	one_second(&rig);
	assert_missing(&rig, CPU(5), METRIC_IPC, REASON_OFFLINE);
	one_second(&rig);
	assert_all_right(&rig);
	rig_stop(&rig);
}

TEST(nothing_is_opened_while_a_cpu_stays_away)
{
	struct rig rig;
	long opens;

	must_start(&rig, server(), rig_everything());
	set_online(rig.scripted, "2-3", false);
	one_second(&rig);
	opens = rig.scripted->calls[CALL_OPEN_COUNTER] + rig.scripted->calls[CALL_OPEN_FILE];
	for (int i = 0; i < 10; i++)
		one_second(&rig);
	assert_int_equal(rig.scripted->calls[CALL_OPEN_COUNTER] + rig.scripted->calls[CALL_OPEN_FILE], opens);
	rig_stop(&rig);
}

TEST(memory_is_counted_once_while_its_reader_leaves_and_returns)
{
	struct rig rig;

	must_start(&rig, server(), rig_grid());
	for (int i = 0; i < 4; i++) {
		scripted_set_online(rig.scripted, 4, i >= 2);
		one_second(&rig);
		assert_measured(&rig, SOCKET(1), METRIC_READ_BYTES, 3e9);
	}
	rig_stop(&rig);
}

TEST(a_whole_socket_resumes_with_its_first_cpu_to_return)
{
	struct rig rig;

	must_start(&rig, server(), SHOW(METRIC_IPC, METRIC_READ_BYTES, METRIC_PACKAGE_WATTS, METRIC_CELSIUS));
	set_online(rig.scripted, "4-7", false);
	one_second(&rig);
	assert_missing(&rig, SOCKET(1), METRIC_READ_BYTES, REASON_OFFLINE);
	assert_missing(&rig, SOCKET(1), METRIC_CELSIUS, REASON_OFFLINE);
	assert_marked(&rig, SYSTEM, METRIC_PACKAGE_WATTS, 100, MARK_PARTIAL, 0.5);
	scripted_set_online(rig.scripted, 7, true);
	one_second(&rig);
	one_second(&rig);
	assert_measured(&rig, SYSTEM, METRIC_READ_BYTES, 6e9);
	assert_measured(&rig, SOCKET(1), METRIC_CELSIUS, 60);
	set_online(rig.scripted, "4-6", true);
	one_second(&rig);
	one_second(&rig);
	assert_all_right(&rig);
	rig_stop(&rig);
}

TEST(a_lone_event_that_dies_within_an_interval_is_not_stretched_over_it)
{
	struct rig rig;

	must_run(&rig, server(), SHOW(METRIC_INSTRUCTIONS, METRIC_PACKAGE_WATTS));
	bounce(&rig, "4-7");
	assert_missing(&rig, CPU(5), METRIC_INSTRUCTIONS, REASON_RESTARTED);
	assert_missing(&rig, SOCKET(1), METRIC_PACKAGE_WATTS, REASON_RESTARTED);
	bounce(&rig, "5");
	assert_missing(&rig, CPU(5), METRIC_INSTRUCTIONS, REASON_RESTARTED);
	one_second(&rig);
	assert_all_right(&rig);
	rig_stop(&rig);
}

TEST(a_lone_event_that_was_read_late_is_not_read_twice)
{
	struct scripted *scripted = server();
	struct rig rig;
	long before;

	must_run(&rig, scripted, SHOW(METRIC_C6));
	scripted->fault_call = CALL_READ_COUNTER;
	scripted->fault_at = scripted->calls[CALL_READ_COUNTER] + 1;
	scripted->fault_stall_ns = 10 * NS_PER_MS;
	rig_step(&rig, 100 * NS_PER_MS);
	before = scripted->calls[CALL_READ_COUNTER];
	rig_step(&rig, 100 * NS_PER_MS);
	assert_int_equal(scripted->calls[CALL_READ_COUNTER] - before, rig.plan->n_groups);
	rig_stop(&rig);
}

TEST(standby_groups_are_ready_again_after_hotplug)
{
	struct request request = rig_grid();
	struct metric_set all;
	struct rig rig;

	memset(&all, true, sizeof all);
	request_want_all(&request, WANT_STANDBY);
	must_run(&rig, server(), request);
	bounce(&rig, "4-7");
	sampler_select(rig.sampler, &all);
	one_second(&rig);
	assert_measured(&rig, SOCKET(1), METRIC_PACKAGE_WATTS, 100);
	assert_measured(&rig, CPU(6), METRIC_C6, 0);
	assert_all_right(&rig);
	rig_stop(&rig);
}

TEST(a_cgroup_s_clock_is_reopened_though_standing_still_is_normal_for_it)
{
	struct scripted *scripted = server();
	struct rig rig;

	must_run(&rig, scripted, show_cgroup(scripted));
	bounce(&rig, "5");
	assert_marked(&rig, SYSTEM, METRIC_CPU_SHARE, 7, MARK_PARTIAL, 7 / 8.0);
	one_second(&rig);
	assert_measured(&rig, SYSTEM, METRIC_CPU_SHARE, 8);
	rig_stop(&rig);
}

TEST(a_cpu_that_was_offline_at_the_start_joins_the_totals_when_it_comes)
{
	struct scripted *scripted = server();
	struct rig rig;

	set_online(scripted, "5", false);
	must_run(&rig, scripted, SHOW(METRIC_CYCLES));
	assert_missing(&rig, CPU(5), METRIC_CYCLES, REASON_OFFLINE);
	assert_measured(&rig, SOCKET(1), METRIC_CYCLES, 6e9);
	set_online(scripted, "5", true);
	one_second(&rig);
	assert_marked(&rig, SOCKET(1), METRIC_CYCLES, 6e9, MARK_PARTIAL, 0.75);
	one_second(&rig);
	assert_measured(&rig, SOCKET(1), METRIC_CYCLES, 7.5e9);
	set_online(scripted, "5", false);
	one_second(&rig);
	assert_marked(&rig, SOCKET(1), METRIC_CYCLES, 6e9, MARK_PARTIAL, 0.75);
	rig_stop(&rig);
}

TEST(a_cpu_that_is_listed_before_it_takes_events_is_tried_again)
{
	struct rig rig;

	must_start(&rig, server(), rig_grid());
	rig.scripted->open_errno = ENODEV;
	bounce(&rig, "5");
	assert_missing(&rig, CPU(5), METRIC_IPC, REASON_OFFLINE);
	rig.scripted->open_errno = 0;
	one_second(&rig);
	one_second(&rig);
	assert_all_right(&rig);
	rig_stop(&rig);
}

TEST(a_sensor_returns_with_its_core_even_without_counters)
{
	struct rig rig;

	must_start(&rig, server(), SHOW(METRIC_CELSIUS, METRIC_HEADROOM));
	bounce(&rig, "2-3");
	assert_measured(&rig, CPU(2), METRIC_CELSIUS, 41);
	set_online(rig.scripted, "2-3", false);
	one_second(&rig);
	assert_missing(&rig, CPU(3), METRIC_CELSIUS, REASON_OFFLINE);
	/* The driver makes the file a little after the CPU is listed. */
	set_online(rig.scripted, "3", true);
	scripted_file(rig.scripted, NULL, "/sys/class/hwmon/hwmon0/temp3_input");
	one_second(&rig);
	assert_missing(&rig, CPU(3), METRIC_CELSIUS, REASON_UNREADABLE);
	scripted_file(rig.scripted, "45000\n", "/sys/class/hwmon/hwmon0/temp3_input");
	one_second(&rig);
	one_second(&rig);
	assert_measured(&rig, CPU(3), METRIC_HEADROOM, 55);
	rig_stop(&rig);
}

TEST(a_suspend_loses_one_interval)
{
	struct rig rig;

	must_run(&rig, server(), rig_grid());
	rig.scripted->suspended_ns = 600 * NS_PER_S;
	bounce(&rig, "1-7");
	assert_missing(&rig, CPU(0), METRIC_IPC, REASON_SUSPENDED);
	assert_missing(&rig, SYSTEM, METRIC_READ_BYTES, REASON_SUSPENDED);
	one_second(&rig);
	assert_all_right(&rig);
	rig_stop(&rig);
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(a_cpu_that_leaves_is_a_marked_gap_until_it_returns),
		cmocka_unit_test(nothing_is_opened_while_a_cpu_stays_away),
		cmocka_unit_test(memory_is_counted_once_while_its_reader_leaves_and_returns),
		cmocka_unit_test(a_whole_socket_resumes_with_its_first_cpu_to_return),
		cmocka_unit_test(a_lone_event_that_dies_within_an_interval_is_not_stretched_over_it),
		cmocka_unit_test(a_lone_event_that_was_read_late_is_not_read_twice),
		cmocka_unit_test(standby_groups_are_ready_again_after_hotplug),
		cmocka_unit_test(a_cgroup_s_clock_is_reopened_though_standing_still_is_normal_for_it),
		cmocka_unit_test(a_cpu_that_was_offline_at_the_start_joins_the_totals_when_it_comes),
		cmocka_unit_test(a_cpu_that_is_listed_before_it_takes_events_is_tried_again),
		cmocka_unit_test(a_sensor_returns_with_its_core_even_without_counters),
		cmocka_unit_test(a_suspend_loses_one_interval),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
