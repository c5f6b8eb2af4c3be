/* Rivals, refusals, silence and stalls. The figures of the small server are worked out in test_frame.c. */
#include <errno.h>

#include "support/figures.h"

static struct scripted *with_rival(int held_counters)
{
	struct scripted *scripted = scripted_new(small_server);

	scripted->held_counters = held_counters;
	return scripted;
}

TEST(counters_that_a_rival_takes_are_missing_and_come_back)
{
	struct rig rig;

	must_run(&rig, with_rival(0), rig_grid());
	scripted_advance(rig.scripted, 400 * NS_PER_MS);
	rig.scripted->held_counters = 4;
	rig_step(&rig, 600 * NS_PER_MS);
	assert_marked(&rig, SYSTEM, METRIC_IPC, 0.925, MARK_SCALED, 0.4);
	one_second(&rig);
	assert_missing(&rig, SYSTEM, METRIC_IPC, REASON_TAKEN);
	assert_measured(&rig, SYSTEM, METRIC_READ_BYTES, 6e9);
	rig.scripted->held_counters = 0;
	one_second(&rig);
	assert_measured(&rig, SYSTEM, METRIC_IPC, 0.925);
	rig_stop(&rig);
}

TEST(the_whole_plan_waits_for_a_rival_that_holds_everything_at_the_start)
{
	struct rig rig;

	must_run(&rig, with_rival(4), rig_grid());
	assert_missing(&rig, SYSTEM, METRIC_IPC, REASON_TAKEN);
	rig.scripted->held_counters = 0;
	one_second(&rig);
	assert_measured(&rig, SYSTEM, METRIC_L2_LOSS, 0.1);
	assert_false(rig.scripted->multiplexed);
	rig_stop(&rig);
}

TEST(a_rival_that_holds_some_counters_at_the_start_leaves_the_first_metrics)
{
	struct rig rig;

	must_run(&rig, with_rival(2), rig_grid());
	assert_measured(&rig, SYSTEM, METRIC_IPC, 0.925);
	assert_measured(&rig, SYSTEM, METRIC_L3_LOSS, 0.18);
	assert_missing(&rig, SYSTEM, METRIC_L2_LOSS, REASON_TAKEN);
	assert_false(rig.scripted->multiplexed);
	rig_stop(&rig);
	must_run(&rig, with_rival(2), SHOW(METRIC_IPC, METRIC_L2_LOSS));
	assert_missing(&rig, SYSTEM, METRIC_L2_LOSS, REASON_TAKEN);
	rig.scripted->held_counters = 0;
	one_second(&rig);
	assert_near(cell_at(&rig, SYSTEM, METRIC_L2_LOSS).value, 0.1);
	rig_stop(&rig);
}

TEST(a_rival_on_one_cpu_costs_the_others_nothing)
{
	struct scripted *scripted = with_rival(2);
	struct idlist first = ids_of("0");
	struct rig rig;

	scripted->held_cpus = &first;
	must_run(&rig, scripted, rig_grid());
	assert_missing(&rig, CPU(0), METRIC_IPC, REASON_TAKEN);
	assert_measured(&rig, SOCKET(1), METRIC_L2_LOSS, 0.1);
	rig_stop(&rig);
}

TEST(two_copies_share_the_counters_and_agree)
{
	struct request request = rig_grid();
	struct rig first, second;

	must_run(&first, with_rival(0), request);
	must_run(&second, first.scripted, request);
	assert_marked(&second, SYSTEM, METRIC_L2_LOSS, 0.1, MARK_SCALED, 0.5);
	assert_measured(&second, SYSTEM, METRIC_READ_BYTES, 6e9); /* a channel has counters for both */
	one_second(&first);
	one_second(&first);
	assert_marked(&first, SYSTEM, METRIC_L2_LOSS, 0.1, MARK_SCALED, 0.5);
	rig_close(&second);
	one_second(&first);
	assert_measured(&first, SYSTEM, METRIC_L2_LOSS, 0.1);
	rig_stop(&first);
}

struct refusal {
	int code;
	const char *paranoid, *status, *cause, *remedy;
};

#define STATUS(capabilities, seccomp) "Name:\tpcmtop\nCapEff:\t" capabilities "\nSeccomp:\t" seccomp "\n"

TEST(a_refusal_gives_the_errno_the_setting_and_the_smallest_fix)
{
	static const struct refusal refusals[] = {
		{ EACCES, "4", STATUS("0", "0"), "(EACCES): kernel.perf_event_paranoid is 4",
		  "sudo, or: sysctl kernel.perf_event_paranoid=0" },
		{ EACCES, "2", STATUS("0", "0"), "paranoid is 2", "sudo or CAP_PERFMON" },
		{ EACCES, "3", STATUS("4000000000", "0"), "paranoid is 3", "paranoid=2" },
		{ EACCES, "0", STATUS("0", "0"), "security module", "SELinux" },
		{ EACCES, "2", STATUS("1ffffffffff", "0"), "has the capability", "rootless container" },
		{ EPERM, "2", STATUS("0", "2"), "seccomp filter blocks perf_event_open (EPERM)",
		  "--cap-add PERFMON" },
		{ ENOSYS, "2", STATUS("0", "2"), "seccomp filter blocks perf_event_open (ENOSYS)",
		  "allow that system call" },
		{ ENOSYS, NULL, STATUS("0", "2"), "has no perf_event_open", "CONFIG_PERF_EVENTS" },
	};

	for (size_t i = 0; i < sizeof refusals / sizeof *refusals; i++) {
		struct scripted *scripted = scripted_new(small_server);
		struct rig rig;

		scripted->open_errno = refusals[i].code;
		scripted_file(scripted, refusals[i].paranoid, "/proc/sys/kernel/perf_event_paranoid");
		scripted_file(scripted, refusals[i].status, "/proc/self/status");
		must_run(&rig, scripted, rig_grid());
		assert_true(rig.plan->denied);
		assert_contains(rig.plan->notice.cause, refusals[i].cause);
		assert_contains(rig.plan->notice.remedy, refusals[i].remedy);
		assert_missing(&rig, SYSTEM, METRIC_IPC, REASON_DENIED);
		assert_measured(&rig, SYSTEM, METRIC_UTIL, 0.625);
		assert_measured(&rig, SOCKET(0), METRIC_CELSIUS, 50);
		rig_stop(&rig);
	}
}

TEST(lockdown_changes_nothing_and_is_named_if_root_is_refused)
{
	for (int code = 0; code <= EPERM; code++) {
		struct scripted *scripted = scripted_new(small_server);
		struct rig rig;

		scripted->open_errno = code;
		scripted_file(scripted, "none [integrity] confidentiality\n",
			      "/sys/kernel/security/lockdown");
		scripted_file(scripted, STATUS("1ffffffffff", "0"), "/proc/self/status");
		must_run(&rig, scripted, rig_grid());
		assert_missing(&rig, SYSTEM, METRIC_READ_BYTES, code ? REASON_DENIED : REASON_NONE);
		assert_contains(rig.plan->notice.remedy, (code ? "lockdown" : ""));
		assert_null(strstr(rig.plan->notice.remedy, "sudo"));
		rig_stop(&rig);
	}
}

TEST(too_few_descriptors_are_an_error_with_the_number_needed)
{
	struct scripted *scripted =
		scripted_new((struct script){ .sockets = 2, .cores = 96, .threads = 2, .channels = 2 });
	struct request request = SHOW(METRIC_IPC, METRIC_L2_LOSS);
	struct rig rig;

	scripted->descriptor_limit = 1024;
	assert_false(rig_start(&rig, scripted, &request));
	assert_contains(rig.error.cause,
			"about 1568 descriptors, and the limit is "); /* 384 x 4, and 32 spare */
	assert_contains(rig.error.remedy, "ulimit -n 1568");
	rig_stop(&rig);
}

static int bad_reader;

static int refuse_one_socket(const char *pmu, uint64_t config, int cpu)
{
	(void)config;
	return strstr(pmu, "imc") && cpu == bad_reader ? EINVAL : 0;
}

TEST(an_unreadable_socket_makes_the_memory_total_partial)
{
	for (int socket = 0; socket < 2; socket++) {
		struct scripted *scripted = scripted_new(small_server);
		struct rig rig;

		bad_reader = 4 * socket;
		scripted->refuse = refuse_one_socket;
		must_run(&rig, scripted, rig_grid());
		assert_missing(&rig, SOCKET(socket), METRIC_READ_BYTES, REASON_UNREADABLE);
		assert_measured(&rig, SOCKET(1 - socket), METRIC_READ_BYTES, 3e9);
		assert_marked(&rig, SYSTEM, METRIC_READ_BYTES, 3e9, MARK_PARTIAL, 0.5);
		scripted->refuse = NULL;
		one_second(&rig);
		one_second(&rig);
		assert_measured(&rig, SYSTEM, METRIC_READ_BYTES, 6e9);
		rig_stop(&rig);
	}
}

static int refuse_one_box(const char *pmu, uint64_t config, int cpu)
{
	(void)config, (void)cpu;
	return strcmp(pmu, "uncore_imc_1") == 0 ? EINVAL : 0;
}

TEST(memory_without_a_driver_or_a_box_is_never_a_whole_total)
{
	struct scripted *scripted = scripted_new((struct script){ .sockets = 1, .cores = 2, .threads = 1 });
	struct rig rig;

	must_run(&rig, scripted, rig_grid());
	assert_missing(&rig, SYSTEM, METRIC_READ_BYTES, REASON_NO_DRIVER);
	rig_stop(&rig);
	scripted = scripted_new(small_server);
	scripted_file(scripted, "0\n", PMU_FILE "uncore_imc_0/cpumask");
	scripted_file(scripted, "0\n", PMU_FILE "uncore_imc_1/cpumask");
	must_run(&rig, scripted, rig_grid());
	assert_marked(&rig, SYSTEM, METRIC_READ_BYTES, 3e9, MARK_PARTIAL, 0.5);
	rig_stop(&rig);
	scripted = scripted_new(small_server);
	scripted->refuse = refuse_one_box;
	must_run(&rig, scripted, rig_grid());
	assert_marked(&rig, SOCKET(0), METRIC_READ_BYTES, 1e9, MARK_PARTIAL, 0.5);
	rig_stop(&rig);
}

static const char *silent_pmu;
static int silent_cpu; /* -1 for all */
static uint64_t silent_config; /* 0 for all */

static double silenced(const struct scripted *scripted, const char *pmu, uint64_t config, int cpu,
		       double usual)
{
	(void)scripted;
	return strstr(pmu, silent_pmu) && (silent_cpu < 0 || cpu == silent_cpu) &&
			       (!silent_config || config == silent_config) ?
		       0 :
		       usual;
}

static struct scripted *silence(struct scripted *scripted, const char *pmu, int cpu, uint64_t config)
{
	silent_pmu = pmu;
	silent_cpu = cpu;
	silent_config = config;
	scripted->rate = silenced;
	return scripted;
}

TEST(a_busy_cpu_without_cycles_is_missing_from_the_first_interval_to_the_last)
{
	struct rig rig;

	must_run(&rig, scripted_new(small_server), rig_everything());
	silence(rig.scripted, "cpu", 4, 0);
	for (int i = 0; i < 3; i++) {
		one_second(&rig);
		assert_missing(&rig, CPU(4), METRIC_UTIL, REASON_SILENT);
		assert_missing(&rig, CPU(4), METRIC_L2_MISSES, REASON_SILENT);
		assert_true(cell_at(&rig, SYSTEM, METRIC_CYCLES).marks & MARK_PARTIAL);
		scripted_advance(rig.scripted, NS_PER_S);
	}
	rig.scripted->rate = NULL;
	one_second(&rig);
	assert_missing(&rig, CPU(4), METRIC_UTIL, REASON_SILENT);
	one_second(&rig);
	assert_near(cell_at(&rig, CPU(4), METRIC_UTIL).value, 0.25);
	rig_stop(&rig);
}

TEST(silence_is_noticed_at_intervals_shorter_than_a_scheduler_tick)
{
	struct rig rig;

	must_run(&rig, scripted_new(small_server), rig_grid());
	silence(rig.scripted, "cpu", 3, 0);
	for (int i = 0; i < 100; i++) {
		rig_step(&rig, 5 * NS_PER_MS);
		assert_missing(&rig, CPU(3), METRIC_UTIL, REASON_SILENT);
	}
	rig_stop(&rig);
}

TEST(counters_that_never_count_are_found_at_the_start_whatever_is_shown)
{
	const enum metric_id shown[] = { METRIC_IPC, METRIC_L3_MISSES };
	struct rig rig;

	for (int i = 0; i < 2; i++) {
		must_run(&rig, silence(scripted_new(small_server), "cpu", -1, 0),
			 SHOW(shown[i], METRIC_UTIL));
		assert_missing(&rig, SYSTEM, shown[i], REASON_SILENT);
		assert_measured(&rig, SYSTEM, METRIC_UTIL, 0.625); /* from the scheduler */
		rig_stop(&rig);
	}
}

TEST(one_event_that_never_counts_is_no_measured_zero)
{
	struct rig rig;

	must_run(&rig, silence(scripted_new(small_server), "cpu", -1, 0x050005a3), rig_grid());
	assert_missing(&rig, SYSTEM, METRIC_L2_LOSS, REASON_SILENT);
	assert_measured(&rig, SYSTEM, METRIC_L3_LOSS, 0.18);
	rig_stop(&rig);
	must_run(&rig, silence(scripted_new(small_server), "power", -1, 3), SHOW(METRIC_DRAM_WATTS));
	assert_missing(&rig, SYSTEM, METRIC_DRAM_WATTS, REASON_SILENT);
	rig_stop(&rig);
}

TEST(many_l3_misses_without_dram_reads_are_no_measured_zero)
{
	struct rig rig;

	must_run(&rig, silence(scripted_new(small_server), "imc", -1, 0), rig_grid());
	assert_missing(&rig, SYSTEM, METRIC_READ_BYTES, REASON_SILENT);
	assert_missing(&rig, CHANNEL(0), METRIC_WRITE_BYTES, REASON_SILENT);
	rig_stop(&rig);
}

TEST(a_stall_within_a_snapshot_gives_one_long_interval_for_all_groups)
{
	struct scripted *scripted = scripted_new(small_server);
	struct rig rig;

	must_run(&rig, scripted, SHOW(METRIC_CYCLES));
	scripted->fault_call = CALL_READ_COUNTER;
	scripted->fault_at = scripted->calls[CALL_READ_COUNTER] + 4;
	scripted->fault_stall_ns = 3 * NS_PER_S;
	one_second(&rig);
	assert_near(rig.sheet->seconds, 4);
	assert_near(cell_at(&rig, CPU(0), METRIC_CYCLES).numerator, 4 * 0.75e9);
	assert_near(cell_at(&rig, CPU(7), METRIC_CYCLES).numerator, 4 * 3e9);
	one_second(&rig);
	assert_near(rig.sheet->seconds, 1);
	assert_measured(&rig, SYSTEM, METRIC_CYCLES, 15e9);
	rig_stop(&rig);
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(counters_that_a_rival_takes_are_missing_and_come_back),
		cmocka_unit_test(the_whole_plan_waits_for_a_rival_that_holds_everything_at_the_start),
		cmocka_unit_test(a_rival_that_holds_some_counters_at_the_start_leaves_the_first_metrics),
		cmocka_unit_test(a_rival_on_one_cpu_costs_the_others_nothing),
		cmocka_unit_test(two_copies_share_the_counters_and_agree),
		cmocka_unit_test(a_refusal_gives_the_errno_the_setting_and_the_smallest_fix),
		cmocka_unit_test(lockdown_changes_nothing_and_is_named_if_root_is_refused),
		cmocka_unit_test(too_few_descriptors_are_an_error_with_the_number_needed),
		cmocka_unit_test(an_unreadable_socket_makes_the_memory_total_partial),
		cmocka_unit_test(memory_without_a_driver_or_a_box_is_never_a_whole_total),
		cmocka_unit_test(a_busy_cpu_without_cycles_is_missing_from_the_first_interval_to_the_last),
		cmocka_unit_test(silence_is_noticed_at_intervals_shorter_than_a_scheduler_tick),
		cmocka_unit_test(counters_that_never_count_are_found_at_the_start_whatever_is_shown),
		cmocka_unit_test(one_event_that_never_counts_is_no_measured_zero),
		cmocka_unit_test(many_l3_misses_without_dram_reads_are_no_measured_zero),
		cmocka_unit_test(a_stall_within_a_snapshot_gives_one_long_interval_for_all_groups),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
