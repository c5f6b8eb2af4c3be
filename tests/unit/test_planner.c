/* Which groups are planned, tried and run. The scripted core has four general counters and three fixed ones.
 */
#include <errno.h>

#include "planner/fit.h"
#include "support/figures.h"

static int core_shapes(const struct plan *plan)
{
	int count = 0;

	for (int i = 0; i < plan->n_shapes; i++)
		count += plan->shapes[i].kind >= 0;
	return count;
}

static struct scripted *with_counters(int counters)
{
	struct script script = small_server;

	script.counters = counters;
	return scripted_new(script);
}

TEST(a_choosy_event_moves_another_aside)
{
	struct offer_event events[] = { { .counters = 0x3 }, { .counters = 0x1 }, { .counters = 0x3 } };
	const struct offer offer = { .events = events, .n_events = 3 };

	assert_true(fit_groups(&offer, (uint64_t[]){ 0x3 }, 1, 4));
	assert_false(fit_groups(&offer, (uint64_t[]){ 0x7 }, 1, 4));
	assert_false(fit_groups(&offer, (uint64_t[]){ 0x3 }, 1, 1));
	assert_false(fit_groups(&offer, (uint64_t[]){ 0x2, 0x2 }, 2, 4));
}

TEST(the_default_grid_is_one_group_and_one_read_a_cpu)
{
	struct rig rig;
	long reads;

	must_run(&rig, scripted_new(small_server), rig_grid());
	assert_int_equal(core_shapes(rig.plan), 1);
	/* Instructions, cycles, two stall counts and reference cycles */
	assert_int_equal(plan_find(rig.plan, METRIC_IPC, NULL, NULL)->n_events, 5);
	reads = rig.scripted->calls[CALL_READ_COUNTER];
	one_second(&rig);
	assert_int_equal(rig.scripted->calls[CALL_READ_COUNTER] - reads, 8 + 4); /* CPUs and channels */
	assert_false(rig.scripted->multiplexed);
	rig_stop(&rig);
}

/* Cycles and the stalls take three counters beside the watchdog, and two without it. L3 hits need two more.
 */
TEST(the_watchdog_keeps_its_counter_and_groups_still_run)
{
	struct script script = small_server;
	struct request request = { 0 };
	struct rig rig;

	request_want_defaults(&request);
	must_run(&rig, scripted_new(script), request);
	assert_measured(&rig, SYSTEM, METRIC_L2_LOSS, 0.1);
	assert_measured(&rig, SYSTEM, METRIC_L3_MPI, 0.001);
	assert_false(plan_has(rig.plan, METRIC_L3_HIT));
	assert_false(rig.scripted->multiplexed);
	rig_stop(&rig);
	script.watchdog = false;
	must_run(&rig, scripted_new(script), request);
	assert_measured(&rig, SYSTEM, METRIC_L3_HIT, 0.75);
	assert_false(rig.scripted->multiplexed);
	rig_stop(&rig);
}

TEST(a_group_that_opens_but_never_runs_is_split)
{
	struct scripted *scripted = scripted_new(small_server);
	struct rig rig;

	scripted_file(scripted, "0\n", "/proc/sys/kernel/nmi_watchdog"); /* though it holds a counter */
	must_run(&rig, scripted, SHOW(METRIC_IPC, METRIC_L2_LOSS, METRIC_L3_HIT));
	assert_int_equal(core_shapes(rig.plan), 2);
	assert_marked(&rig, SYSTEM, METRIC_IPC, 0.925, MARK_SCALED, 0.5);
	assert_marked(&rig, SYSTEM, METRIC_L3_HIT, 0.75, MARK_SCALED, 0.5);
	rig_stop(&rig);
}

TEST(fewer_counters_than_advertised_cost_only_the_last_metrics)
{
	struct rig rig;

	must_run(&rig, with_counters(2), rig_grid());
	assert_measured(&rig, SYSTEM, METRIC_IPC, 0.925);
	assert_measured(&rig, SYSTEM, METRIC_L3_LOSS, 0.18);
	assert_true(cell_at(&rig, SYSTEM, METRIC_L2_LOSS).missing);
	assert_false(rig.scripted->multiplexed);
	rig_stop(&rig);
	must_run(&rig, with_counters(1), rig_grid());
	assert_measured(&rig, SYSTEM, METRIC_IPC, 0.925);
	assert_missing(&rig, SYSTEM, METRIC_L2_LOSS, REASON_TOO_FEW_COUNTERS);
	rig_stop(&rig);
}

TEST(a_standby_metric_runs_only_while_selected)
{
	struct metric_set hits = { .has[METRIC_L3_HIT] = true };
	struct request request = rig_grid();
	struct rig rig;
	long opens;

	request_want_all(&request, WANT_STANDBY);
	must_run(&rig, scripted_new(small_server), request);
	opens = rig.scripted->calls[CALL_OPEN_COUNTER];
	assert_missing(&rig, SYSTEM, METRIC_L3_HIT, REASON_STANDBY);
	assert_false(rig.scripted->multiplexed);
	scripted_advance(rig.scripted, NS_PER_S);
	sampler_select(rig.sampler, &hits);
	one_second(&rig); /* half of the second half */
	assert_marked(&rig, SYSTEM, METRIC_L3_HIT, 0.75, MARK_SCALED, 0.25);
	assert_marked(&rig, SYSTEM, METRIC_CYCLES, 15e9, MARK_SCALED, 0.75);
	sampler_select(rig.sampler, NULL);
	one_second(&rig);
	assert_missing(&rig, SYSTEM, METRIC_L3_HIT, REASON_STANDBY);
	assert_measured(&rig, SYSTEM, METRIC_IPC, 0.925);
	assert_int_equal(rig.scripted->calls[CALL_OPEN_COUNTER], opens);
	rig_stop(&rig);
}

TEST(a_pause_that_no_snapshot_saw_spoils_its_interval)
{
	struct metric_set power = { .has[METRIC_PACKAGE_WATTS] = true };
	struct request request = rig_grid();
	struct rig rig;

	request_want_all(&request, WANT_STANDBY);
	must_start(&rig, scripted_new(small_server), request);
	sampler_select(rig.sampler, &power);
	one_second(&rig);
	sampler_select(rig.sampler, NULL);
	scripted_advance(rig.scripted, NS_PER_S);
	sampler_select(rig.sampler, &power);
	one_second(&rig);
	assert_missing(&rig, SYSTEM, METRIC_PACKAGE_WATTS, REASON_RESTARTED);
	one_second(&rig);
	assert_measured(&rig, SYSTEM, METRIC_PACKAGE_WATTS, 200);
	rig_stop(&rig);
}

TEST(a_thread_s_count_that_starts_late_is_not_taken_for_the_whole_interval)
{
	struct metric_set misses = { .has[METRIC_L3_MISSES] = true };
	struct request request = SHOW(METRIC_CPU_SHARE);
	struct rig rig;

	request.want[METRIC_L3_MISSES] = WANT_STANDBY;
	request.target.kind = TARGET_THREAD;
	must_run(&rig, scripted_new(small_server), request);
	scripted_advance(rig.scripted, NS_PER_S);
	sampler_select(rig.sampler, &misses);
	one_second(&rig);
	assert_missing(&rig, SYSTEM, METRIC_L3_MISSES, REASON_RESTARTED);
	one_second(&rig);
	assert_measured(&rig, SYSTEM, METRIC_L3_MISSES, 375e3);
	rig_stop(&rig);
}

TEST(a_temperature_that_is_no_longer_read_is_no_longer_shown)
{
	struct metric_set heat = { .has[METRIC_CELSIUS] = true };
	struct request request = SHOW(METRIC_IPC);
	struct rig rig;

	request.want[METRIC_CELSIUS] = WANT_STANDBY;
	must_start(&rig, scripted_new(small_server), request);
	sampler_select(rig.sampler, &heat);
	one_second(&rig);
	assert_measured(&rig, SOCKET(1), METRIC_CELSIUS, 60);
	sampler_select(rig.sampler, NULL);
	one_second(&rig);
	assert_missing(&rig, SOCKET(1), METRIC_CELSIUS, REASON_STANDBY);
	rig_stop(&rig);
}

static int refuse_l2_stalls(const char *pmu, uint64_t config, int cpu)
{
	(void)pmu, (void)cpu;
	return config == 0x050005a3 ? EINVAL : 0;
}

TEST(a_refused_event_costs_only_its_own_metric)
{
	struct scripted *scripted = scripted_new(small_server);
	struct rig rig;

	scripted->refuse = refuse_l2_stalls;
	must_run(&rig, scripted, rig_grid());
	assert_missing(&rig, SYSTEM, METRIC_L2_LOSS, REASON_REFUSED);
	assert_measured(&rig, SYSTEM, METRIC_L3_LOSS, 0.18);
	assert_measured(&rig, SYSTEM, METRIC_UTIL, 0.625);
	rig_stop(&rig);
}

TEST(cpus_outside_the_list_are_never_touched)
{
	struct idlist cpus = ids_of("0-1");
	struct request request = rig_everything();
	struct rig rig;

	request.cpus = &cpus;
	must_run(&rig, scripted_new(small_server), request);
	assert_true(rig.scripted->reads_on[0] && rig.scripted->reads_on[1]);
	for (int cpu = 2; cpu < 8; cpu++)
		assert_int_equal(rig.scripted->reads_on[cpu], 0);
	rig_stop(&rig);
}

TEST(sensors_are_read_once_a_second_at_most)
{
	struct rig rig;

	must_start(&rig, scripted_new(small_server), SHOW(METRIC_CELSIUS));
	for (int i = 0; i < 30; i++)
		rig_step(&rig, 100 * NS_PER_MS);
	assert_int_equal(rig.scripted->reads_on[2], 4); /* at 0, 1, 2 and 3 s */
	assert_measured(&rig, CPU(2), METRIC_CELSIUS, 41);
	rig_stop(&rig);
}

TEST(a_virtual_machine_gives_what_it_has_and_says_what_is_hidden)
{
	struct script script = small_server;
	struct rig rig;

	script.is_virtual = true;
	must_run(&rig, scripted_new(script), rig_grid());
	assert_measured(&rig, SYSTEM, METRIC_IPC, 0.925);
	assert_missing(&rig, SYSTEM, METRIC_READ_BYTES, REASON_HYPERVISOR);
	rig_stop(&rig);
	script.no_counters = true;
	must_run(&rig, scripted_new(script), rig_grid());
	assert_missing(&rig, SYSTEM, METRIC_IPC, REASON_HYPERVISOR);
	assert_measured(&rig, SYSTEM, METRIC_UTIL, 0.625);
	assert_contains(rig.plan->notice.remedy, "virtual PMU");
	assert_false(rig.plan->denied);
	rig_stop(&rig);
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(a_choosy_event_moves_another_aside),
		cmocka_unit_test(the_default_grid_is_one_group_and_one_read_a_cpu),
		cmocka_unit_test(the_watchdog_keeps_its_counter_and_groups_still_run),
		cmocka_unit_test(a_group_that_opens_but_never_runs_is_split),
		cmocka_unit_test(fewer_counters_than_advertised_cost_only_the_last_metrics),
		cmocka_unit_test(a_standby_metric_runs_only_while_selected),
		cmocka_unit_test(a_pause_that_no_snapshot_saw_spoils_its_interval),
		cmocka_unit_test(a_thread_s_count_that_starts_late_is_not_taken_for_the_whole_interval),
		cmocka_unit_test(a_temperature_that_is_no_longer_read_is_no_longer_shown),
		cmocka_unit_test(a_refused_event_costs_only_its_own_metric),
		cmocka_unit_test(cpus_outside_the_list_are_never_touched),
		cmocka_unit_test(sensors_are_read_once_a_second_at_most),
		cmocka_unit_test(a_virtual_machine_gives_what_it_has_and_says_what_is_hidden),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
