/*
 * From counts to figures. The small server's CPUs 0 to 3, and 4 to 7, run 0.75, 1.5, 2.25 and 3 G cycles a
 * second. They retire 0.375, 1.5, 3.375, 1.5 and 0.75, 2.25, 1.125, 3 G instructions.
 */
#include "app/live.h"
#include "support/figures.h"

static uint64_t *words_for(const struct rig *rig, struct snapshot *snapshot, enum metric_id id, int cpu)
{
	const struct shape *shape = plan_find(rig->plan, id, NULL, NULL);
	const struct group *group = rig->plan->groups;

	while (&rig->plan->shapes[group->shape] != shape || group->cpu != cpu)
		group++;
	return snapshot->words + group->offset;
}

static void set_reading(uint64_t *words, uint64_t enabled_ms, uint64_t running_ms, uint64_t count)
{
	words[WORD_ENABLED_NS] = enabled_ms * NS_PER_MS;
	words[WORD_RUNNING_NS] = running_ms * NS_PER_MS;
	words[WORD_VALUES] = count;
}

/* CPU 0's instructions: 900 in the first second, and then as given. */
static void recompute(struct rig *rig, uint64_t enabled_ms, uint64_t running_ms, uint64_t count)
{
	set_reading(words_for(rig, rig->before, METRIC_INSTRUCTIONS, 0), 1000, 1000, 900);
	set_reading(words_for(rig, rig->after, METRIC_INSTRUCTIONS, 0), enabled_ms, running_ms, count);
	frame_compute(rig->frame, rig->before, rig->after);
}

TEST(totals_add_before_they_divide)
{
	struct rig rig;

	must_run(&rig, scripted_new(small_server), rig_grid());
	assert_measured(&rig, CPU(2), METRIC_IPC, 1.5);
	assert_measured(&rig, CORE(1), METRIC_IPC, 4.875 / 5.25); /* the mean of the two IPCs is 1 */
	assert_measured(&rig, SOCKET(0), METRIC_IPC, 6.75 / 7.5);
	assert_measured(&rig, NODE(1), METRIC_IPC, 7.125 / 7.5);
	assert_measured(&rig, SYSTEM, METRIC_IPC, 13.875 / 15);
	assert_measured(&rig, SOCKET(1), METRIC_L3_LOSS,
			(0.75 * 0.25 + 1.5 * 0.3 + 2.25 * 0.35 + 3 * 0.05) / 7.5);
	assert_measured(&rig, CHANNEL(3), METRIC_READ_BYTES, 2e9);
	assert_measured(&rig, SYSTEM, METRIC_TOTAL_BYTES, 9e9);
	assert_measured(&rig, SOCKET(0), METRIC_PEAK_SHARE, 4.5 / 40);
	rig_stop(&rig);
}

TEST(rates_do_not_depend_on_the_interval)
{
	const int64_t lengths_ms[] = { 500, 1000, 5000 };
	struct rig rig;

	must_start(&rig, scripted_new(small_server), rig_grid());
	for (int i = 0; i < 3; i++) {
		rig_step(&rig, lengths_ms[i] * NS_PER_MS);
		assert_measured(&rig, SYSTEM, METRIC_READ_BYTES, 6e9);
		assert_near(cell_at(&rig, SYSTEM, METRIC_READ_BYTES).numerator, 6e6 * (double)lengths_ms[i]);
	}
	rig_stop(&rig);
}

TEST(a_rotated_counter_is_scaled_by_this_interval_only)
{
	struct rig rig;

	must_run(&rig, scripted_new(small_server), SHOW(METRIC_INSTRUCTIONS));
	recompute(&rig, 2000, 1400, 1000);
	assert_marked(&rig, CPU(0), METRIC_INSTRUCTIONS, 100 / 0.4, MARK_SCALED, 0.4);
	assert_marked(&rig, CORE(0), METRIC_INSTRUCTIONS, 1.5e9 + 250, MARK_SCALED, 0.7);
	recompute(&rig, 2000, 1000, 900);
	assert_missing(&rig, CPU(0), METRIC_INSTRUCTIONS, REASON_TAKEN);
	assert_marked(&rig, SOCKET(0), METRIC_INSTRUCTIONS, 6.375e9, MARK_PARTIAL, 0.75);
	rig_stop(&rig);
}

TEST(a_cgroup_s_counts_are_no_zero_while_its_clock_has_not_started)
{
	struct scripted *scripted = scripted_new(small_server);
	struct rig rig;

	must_run(&rig, scripted, show_cgroup(scripted));
	for (int word = WORD_ENABLED_NS; word <= WORD_RUNNING_NS; word++)
		rig.after->words[word] = rig.before->words[word];
	frame_compute(rig.frame, rig.before, rig.after);
	assert_marked(&rig, SYSTEM, METRIC_CPU_SHARE, 8, MARK_ESTIMATED, 1);
	rig_stop(&rig);
}

TEST(a_few_scheduler_ticks_give_an_estimate_and_none_give_nothing)
{
	struct rig rig;

	must_run(&rig, scripted_new(script_from_text("1x2x2x0,bare")), rig_grid());
	assert_measured(&rig, CPU(3), METRIC_UTIL, 1);
	rig_step(&rig, 20 * NS_PER_MS);
	assert_marked(&rig, CPU(3), METRIC_UTIL, 1, MARK_ESTIMATED, 1);
	rig_step(&rig, NS_PER_MS / 10);
	assert_missing(&rig, CPU(3), METRIC_UTIL, REASON_TOO_SHORT);
	rig_stop(&rig);
}

TEST(a_group_read_late_goes_by_its_own_clock)
{
	struct rig rig;

	must_run(&rig, scripted_new(small_server), SHOW(METRIC_INSTRUCTIONS));
	recompute(&rig, 2010, 2010, 900 + 1010);
	assert_measured(&rig, CPU(0), METRIC_INSTRUCTIONS, 1000);
	rig_stop(&rig);
}

TEST(a_counter_that_goes_backwards_or_jumps_loses_one_sample)
{
	const int64_t jumps[] = { -3000000000, 1LL << 48 };
	struct rig rig;

	must_start(&rig, scripted_new(small_server), SHOW(METRIC_INSTRUCTIONS));
	for (int i = 0; i < 2; i++) {
		rig_step(&rig, 60 * NS_PER_S);
		scripted_jump(rig.scripted, "cpu", 0, jumps[i]);
		rig_step(&rig, 5 * NS_PER_S);
		assert_missing(&rig, CPU(0), METRIC_INSTRUCTIONS, REASON_IMPLAUSIBLE);
		assert_marked(&rig, SYSTEM, METRIC_INSTRUCTIONS, 13.5e9, MARK_PARTIAL, 7 / 8.0);
		one_second(&rig);
		assert_measured(&rig, CPU(0), METRIC_INSTRUCTIONS, 0.375e9);
	}
	rig_stop(&rig);
}

TEST(times_that_go_backwards_or_stand_still_give_no_figures)
{
	struct rig rig;

	must_run(&rig, scripted_new(small_server), SHOW(METRIC_INSTRUCTIONS));
	recompute(&rig, 999, 999, 1000);
	assert_missing(&rig, CPU(0), METRIC_INSTRUCTIONS, REASON_IMPLAUSIBLE);
	frame_compute(rig.frame, rig.after, rig.after);
	assert_missing(&rig, SYSTEM, METRIC_INSTRUCTIONS, REASON_IMPLAUSIBLE);
	rig_stop(&rig);
}

static double second_channel_empty(const struct scripted *scripted, const char *pmu, uint64_t config, int cpu,
				   double usual)
{
	(void)scripted, (void)config, (void)cpu;
	return strcmp(pmu, "uncore_imc_1") == 0 ? 0 : usual;
}

TEST(an_empty_channel_is_idle_and_adds_nothing_to_the_peak)
{
	struct scripted *scripted = scripted_new(small_server);
	struct rig rig;

	scripted->rate = second_channel_empty;
	must_run(&rig, scripted, SHOW(METRIC_READ_BYTES, METRIC_READ_SHARE, METRIC_PEAK_SHARE));
	assert_measured(&rig, CHANNEL(1), METRIC_READ_BYTES, 0);
	assert_missing(&rig, CHANNEL(1), METRIC_READ_SHARE, REASON_IDLE);
	assert_measured(&rig, SOCKET(0), METRIC_PEAK_SHARE, 1.5 / 20);
	rig_stop(&rig);
}

static double much_traffic(const struct scripted *scripted, const char *pmu, uint64_t config, int cpu,
			   double usual)
{
	(void)scripted, (void)config, (void)cpu;
	return strstr(pmu, "imc") ? 10 * usual : usual;
}

TEST(traffic_above_the_supposed_peak_withdraws_the_peak)
{
	struct rig rig;

	must_start(&rig, scripted_new(small_server), rig_grid());
	rig.scripted->rate = much_traffic;
	one_second(&rig);
	assert_missing(&rig, SYSTEM, METRIC_PEAK_SHARE, REASON_PAST_PEAK);
	assert_measured(&rig, SYSTEM, METRIC_TOTAL_BYTES, 90e9);
	rig_stop(&rig);
}

TEST(derived_figures_come_from_several_groups)
{
	struct rig rig;

	must_run(&rig, scripted_new(small_server), SHOW(METRIC_C1, METRIC_PACKAGE_C0, METRIC_MISS_LATENCY));
	assert_measured(&rig, CPU(0), METRIC_C1, 1 - 0.25);
	assert_measured(&rig, SYSTEM, METRIC_C1, 1 - 0.625);
	assert_measured(&rig, SOCKET(1), METRIC_PACKAGE_C0, 1 - 0.1);
	assert_measured(&rig, SYSTEM, METRIC_MISS_LATENCY, 2e9 / 1e7 / 2); /* clocks a miss, at 2 GHz */
	rig_stop(&rig);
}

TEST(top_down_with_smt_is_given_for_cores_only)
{
	struct rig rig;

	must_run(&rig, scripted_new(small_server), SHOW(METRIC_RETIRING));
	assert_missing(&rig, CPU(0), METRIC_RETIRING, REASON_CORE_ONLY);
	assert_measured(&rig, CORE(0), METRIC_RETIRING, 0.3);
	rig_stop(&rig);
}

/* CPU 3 misses L3 1.5 M times in 3 G cycles: at 180 cycles each that would be 9%. It stalls for 20%. */
TEST(cycle_loss_comes_from_stall_counters_or_is_marked_as_an_estimate)
{
	struct script script = small_server;
	struct rig rig;

	must_run(&rig, scripted_new(script), rig_grid());
	assert_measured(&rig, CPU(3), METRIC_L3_LOSS, 0.2);
	rig_stop(&rig);
	script.model = 0x1a;
	must_run(&rig, scripted_new(script), rig_grid());
	assert_marked(&rig, CPU(3), METRIC_L3_LOSS, 0.09, MARK_ESTIMATED, 1);
	assert_marked(&rig, SYSTEM, METRIC_L3_LOSS, 13.875e6 * 180 / 15e9, MARK_ESTIMATED, 1);
	rig_stop(&rig);
}

static double a_miss_in_100_cycles(const struct scripted *scripted, const char *pmu, uint64_t config, int cpu,
				   double usual)
{
	(void)scripted, (void)pmu, (void)cpu;
	return config == 0x10cb ? 3e7 : usual * (config != 0x04cb);
}

TEST(overlapping_misses_never_lose_more_than_all_cycles)
{
	struct script script = small_server;
	struct rig rig;

	script.model = 0x1a;
	must_start(&rig, scripted_new(script), rig_grid());
	rig.scripted->rate = a_miss_in_100_cycles;
	one_second(&rig);
	assert_marked(&rig, CPU(3), METRIC_L3_LOSS, 1, MARK_ESTIMATED, 1);
	assert_near(cell_at(&rig, CPU(3), METRIC_L3_LOSS).numerator,
		    3e9); /* so that totals are bounded too */
	rig_stop(&rig);
}

TEST(totals_over_chosen_cpus_say_what_they_lack)
{
	struct idlist cpus = ids_of("0-1,5");
	struct request request =
		SHOW(METRIC_IPC, METRIC_READ_BYTES, METRIC_PACKAGE_WATTS, METRIC_C6, METRIC_CELSIUS);
	struct rig rig;

	request.cpus = &cpus;
	must_run(&rig, scripted_new(small_server), request);
	assert_measured(&rig, SYSTEM, METRIC_IPC, 4.125 / 3.75); /* of the CPUs asked for */
	assert_missing(&rig, CPU(2), METRIC_IPC, REASON_NOT_MEASURED);
	/* CPU 4 would read socket 1's boxes, and the sleep states and the sensor of CPU 5's core. */
	assert_missing(&rig, SOCKET(1), METRIC_READ_BYTES, REASON_NOT_MEASURED);
	assert_marked(&rig, SYSTEM, METRIC_READ_BYTES, 3e9, MARK_PARTIAL, 0.5);
	assert_marked(&rig, SYSTEM, METRIC_PACKAGE_WATTS, 100, MARK_PARTIAL, 0.5);
	assert_missing(&rig, CPU(5), METRIC_C6, REASON_NOT_MEASURED);
	assert_missing(&rig, CPU(5), METRIC_CELSIUS, REASON_NOT_MEASURED);
	rig_stop(&rig);
}

TEST(a_socket_with_an_unmeasured_die_is_partial)
{
	struct scripted *scripted = scripted_new(small_server);
	struct request request = SHOW(METRIC_PACKAGE_WATTS);
	struct idlist cpus = ids_of("0-1,4-7");
	struct rig rig;

	scripted_file(scripted, "0,2,4,6\n", PMU_FILE "power/cpumask");
	request.cpus = &cpus;
	must_run(&rig, scripted, request);
	assert_marked(&rig, SOCKET(0), METRIC_PACKAGE_WATTS, 100, MARK_PARTIAL, 0.5);
	assert_measured(&rig, SOCKET(1), METRIC_PACKAGE_WATTS, 200);
	assert_int_equal(rig.scripted->reads_on[2], 0);
	rig_stop(&rig);
}

TEST(a_clock_step_changes_the_stamp_and_no_figure)
{
	struct rig rig;

	must_run(&rig, scripted_new(small_server), rig_grid());
	rig.scripted->clock_step_ns = -3600 * NS_PER_S;
	one_second(&rig);
	assert_int_equal(rig.sheet->clocks.realtime_ns - rig.before->clocks.realtime_ns, -3599 * NS_PER_S);
	assert_near(rig.sheet->seconds, 1);
	assert_measured(&rig, SYSTEM, METRIC_READ_BYTES, 6e9);
	rig_stop(&rig);
}

TEST(deadlines_neither_drift_nor_catch_up)
{
	const int64_t delay_ns = 500 * NS_PER_MS;
	int64_t deadline_ns = delay_ns;

	for (int sample = 1; sample < 1000; sample++)
		deadline_ns = live_next_deadline(deadline_ns, delay_ns, deadline_ns + 7 * NS_PER_MS);
	assert_int_equal(deadline_ns, 500 * NS_PER_S);
	assert_int_equal(live_next_deadline(deadline_ns, delay_ns, 503100 * NS_PER_MS), 503500 * NS_PER_MS);
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(totals_add_before_they_divide),
		cmocka_unit_test(rates_do_not_depend_on_the_interval),
		cmocka_unit_test(a_rotated_counter_is_scaled_by_this_interval_only),
		cmocka_unit_test(a_cgroup_s_counts_are_no_zero_while_its_clock_has_not_started),
		cmocka_unit_test(a_few_scheduler_ticks_give_an_estimate_and_none_give_nothing),
		cmocka_unit_test(a_group_read_late_goes_by_its_own_clock),
		cmocka_unit_test(a_counter_that_goes_backwards_or_jumps_loses_one_sample),
		cmocka_unit_test(times_that_go_backwards_or_stand_still_give_no_figures),
		cmocka_unit_test(an_empty_channel_is_idle_and_adds_nothing_to_the_peak),
		cmocka_unit_test(traffic_above_the_supposed_peak_withdraws_the_peak),
		cmocka_unit_test(derived_figures_come_from_several_groups),
		cmocka_unit_test(top_down_with_smt_is_given_for_cores_only),
		cmocka_unit_test(cycle_loss_comes_from_stall_counters_or_is_marked_as_an_estimate),
		cmocka_unit_test(overlapping_misses_never_lose_more_than_all_cycles),
		cmocka_unit_test(totals_over_chosen_cpus_say_what_they_lack),
		cmocka_unit_test(a_socket_with_an_unmeasured_die_is_partial),
		cmocka_unit_test(a_clock_step_changes_the_stamp_and_no_figure),
		cmocka_unit_test(deadlines_neither_drift_nor_catch_up),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
