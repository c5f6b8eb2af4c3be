/* Counters that stop, stick or are cleared, clocks that leave time out, and machines that change under a run.
 */
#include <stdio.h>

#include "support/figures.h"

#define LINK(index) ((struct spot){ SCOPE_LINK, index })
#define ZONE "/sys/class/powercap/intel-rapl:"

static struct {
	const char *pmu; /* how its name starts */
	uint64_t config; /* or ANY_EVENT */
	int first_cpu;
} stopped;

#define ANY_EVENT UINT64_MAX

static double stopped_rate(const struct scripted *scripted, const char *pmu, uint64_t config, int cpu,
			   double usual)
{
	bool matches = strncmp(pmu, stopped.pmu, strlen(stopped.pmu)) == 0 && cpu >= stopped.first_cpu;

	(void)scripted;
	return matches && (stopped.config == ANY_EVENT || config == stopped.config) ? 0 : usual;
}

/* Runs a second as usual, and then one without the event. */
static void run_and_stop(struct rig *rig, struct request request, const char *pmu, uint64_t config,
			 int first_cpu)
{
	struct scripted *scripted = scripted_new(small_server);

	must_run(rig, scripted, request);
	stopped.pmu = pmu;
	stopped.config = config;
	stopped.first_cpu = first_cpu;
	scripted->rate = stopped_rate;
	one_second(rig);
}

TEST(links_that_stop_are_missing_and_come_back)
{
	struct rig rig;

	run_and_stop(&rig, SHOW(METRIC_LINK_OUT_BYTES), "uncore_upi", ANY_EVENT, 0);
	assert_missing(&rig, LINK(0), METRIC_LINK_OUT_BYTES, REASON_SILENT);
	assert_missing(&rig, SYSTEM, METRIC_LINK_OUT_BYTES, REASON_SILENT);
	rig.scripted->rate = NULL;
	one_second(&rig);
	assert_measured(&rig, LINK(0), METRIC_LINK_OUT_BYTES, 0.64e9);
	rig_stop(&rig);
}

TEST(energy_that_stops_is_missing)
{
	struct rig rig;

	run_and_stop(&rig, SHOW(METRIC_PACKAGE_WATTS, METRIC_DRAM_WATTS), "power", ANY_EVENT, 4);
	assert_missing(&rig, SOCKET(1), METRIC_PACKAGE_WATTS, REASON_SILENT);
	assert_missing(&rig, SOCKET(1), METRIC_DRAM_WATTS, REASON_SILENT);
	assert_marked(&rig, SYSTEM, METRIC_PACKAGE_WATTS, 100, MARK_PARTIAL, 0.5);
	rig_stop(&rig);
}

TEST(one_stuck_event_of_a_channel_is_missing_from_its_totals)
{
	struct rig rig;

	run_and_stop(&rig, SHOW(METRIC_TOTAL_BYTES, METRIC_READ_SHARE), "uncore_imc_1", 0x0304, 4);
	assert_missing(&rig, CHANNEL(3), METRIC_TOTAL_BYTES, REASON_SILENT);
	assert_missing(&rig, CHANNEL(3), METRIC_READ_SHARE, REASON_SILENT);
	assert_marked(&rig, SOCKET(1), METRIC_TOTAL_BYTES, 1.5e9, MARK_PARTIAL, 0.5);
	assert_measured(&rig, SOCKET(0), METRIC_TOTAL_BYTES, 4.5e9);
	rig_stop(&rig);
}

TEST(stalls_that_stop_while_loads_go_on_missing_are_missing)
{
	struct rig rig;

	run_and_stop(&rig, SHOW(METRIC_L2_LOSS, METRIC_L3_LOSS, METRIC_L3_MISSES), "cpu", 0x060006a3, 0);
	assert_missing(&rig, CPU(1), METRIC_L3_LOSS, REASON_SILENT);
	assert_missing(&rig, CPU(1), METRIC_L2_LOSS, REASON_SILENT);
	rig_stop(&rig);
}

TEST(page_conflicts_that_stop_on_a_busy_channel_are_missing)
{
	struct rig rig;

	run_and_stop(&rig, SHOW(METRIC_TOTAL_BYTES, METRIC_PAGE_MISS), "uncore_imc_1", 0x0102, 4);
	assert_missing(&rig, CHANNEL(3), METRIC_PAGE_MISS, REASON_SILENT);
	assert_measured(&rig, SOCKET(0), METRIC_TOTAL_BYTES, 4.5e9);
	rig_stop(&rig);
}

TEST(a_socket_whose_channels_all_stop_is_missing_only_if_its_cores_prove_traffic)
{
	struct rig rig;

	run_and_stop(&rig, rig_grid(), "uncore_imc", ANY_EVENT, 4);
	assert_missing(&rig, SOCKET(1), METRIC_READ_BYTES, REASON_SILENT);
	rig_stop(&rig);
	run_and_stop(&rig, SHOW(METRIC_READ_BYTES), "uncore_imc", ANY_EVENT, 4);
	assert_measured(&rig, SOCKET(1), METRIC_READ_BYTES, 0);
	rig_stop(&rig);
}

TEST(instructions_or_reference_cycles_that_stop_beside_cycles_are_missing)
{
	struct rig rig;

	run_and_stop(&rig, rig_grid(), "cpu", 0xc0, 0);
	assert_missing(&rig, CPU(1), METRIC_IPC, REASON_SILENT);
	rig_stop(&rig);
	run_and_stop(&rig, rig_grid(), "cpu", 0x300, 0);
	assert_missing(&rig, CPU(1), METRIC_UTIL, REASON_SILENT);
	rig_stop(&rig);
}

static struct scripted *one_core_of(const char *cpuinfo)
{
	struct scripted *scripted =
		scripted_new((struct script){ .sockets = 1, .cores = 1, .threads = 1, .no_counters = true });

	scripted_file(scripted, cpuinfo, "/proc/cpuinfo");
	scripted_add_pmu(scripted, "cpu", ON_CPU, 6, NULL);
	return scripted;
}

static double busy_channel(const struct scripted *scripted, const char *pmu, uint64_t config, int cpu,
			   double usual)
{
	(void)scripted, (void)config, (void)cpu, (void)usual;
	return strcmp(pmu, "cpu") == 0 ? 1e9 : 2.5e8;
}

static ssize_t (*plain_read)(struct host *host, int handle, void *bytes, size_t size);

static ssize_t sticking_read(struct host *host, int handle, void *bytes, size_t size)
{
	ssize_t length = plain_read(host, handle, bytes, size);
	uint64_t *words = bytes;

	for (ssize_t word = WORD_VALUES; word < length / (ssize_t)sizeof *words; word++)
		if (words[word] >> 48)
			words[word] = (1ULL << 48) - 1;
	return length;
}

TEST(a_zen_4_controller_counts_for_a_month_without_a_gap)
{
	struct scripted *scripted = one_core_of("vendor_id : AuthenticAMD\ncpu family : 25\nmodel : 17\n");
	struct rig rig;

	scripted_add_pmu(scripted, "amd_umc_0", ON_SOCKET, 4, NULL);
	scripted->rate = busy_channel;
	plain_read = scripted->host.read_counter;
	scripted->host.read_counter = sticking_read;
	must_start(&rig, scripted, SHOW(METRIC_READ_BYTES));
	for (int hour = 0; hour < 31 * 24; hour++) {
		rig_step(&rig, 3600 * NS_PER_S);
		assert_measured(&rig, SYSTEM, METRIC_READ_BYTES, 16e9);
	}
	rig_stop(&rig);
}

TEST(a_second_monitor_on_yitian_costs_one_sample)
{
	static const char *const files[] = { "events/hif_rd", "event=0x2", "events/hif_wr", "event=0x1",
					     NULL };
	struct scripted *scripted = one_core_of("CPU implementer : 0x41\n");
	struct rig rig;

	scripted_file(scripted, "0x410fd490\n", CPU_FILE "cpu0/regs/identification/midr_el1");
	scripted_add_pmu(scripted, "ali_drw_21000", ON_SOCKET, 16, files);
	scripted_add_pmu(scripted, "ali_drw_21080", ON_SOCKET, 16, files);
	scripted->rate = busy_channel;
	must_run(&rig, scripted, SHOW(METRIC_READ_BYTES));
	/* The driver takes a cleared counter for one that has wrapped. The second had been about to. */
	scripted_jump(scripted, "ali_drw_21000", 0, (1LL << 32) - 250000000);
	scripted_jump(scripted, "ali_drw_21080", 0, 50000000);
	one_second(&rig);
	assert_missing(&rig, CHANNEL(1), METRIC_READ_BYTES, REASON_IMPLAUSIBLE);
	assert_missing(&rig, SYSTEM, METRIC_READ_BYTES, REASON_IMPLAUSIBLE);
	one_second(&rig);
	assert_measured(&rig, SYSTEM, METRIC_READ_BYTES, 32e9);
	rig_stop(&rig);
}

static void add_zone(struct scripted *scripted, const char *zone, const char *name, const char *microjoules)
{
	scripted_file(scripted, name, ZONE "%s/name", zone);
	scripted_file(scripted, "262143328850\n", ZONE "%s/max_energy_range_uj", zone);
	scripted_file(scripted, microjoules, ZONE "%s/energy_uj", zone);
}

TEST(without_a_power_pmu_energy_comes_from_powercap_and_survives_its_wrap)
{
	struct scripted *scripted = one_core_of("vendor_id : GenuineIntel\ncpu family : 6\nmodel : 173\n");
	struct rig rig;

	add_zone(scripted, "0", "package-0\n", "262093328850\n");
	add_zone(scripted, "0:0", "dram\n", "1000000\n");
	must_start(&rig, scripted, SHOW(METRIC_PACKAGE_WATTS, METRIC_DRAM_WATTS));
	scripted_file(scripted, "150000000\n", ZONE "0/energy_uj");
	scripted_file(scripted, "31000000\n", ZONE "0:0/energy_uj");
	one_second(&rig);
	assert_measured(&rig, SOCKET(0), METRIC_PACKAGE_WATTS, 200);
	assert_measured(&rig, SOCKET(0), METRIC_DRAM_WATTS, 30);
	scripted_file(scripted, "160000000\n", ZONE "0/energy_uj");
	rig_step(&rig, 3600 * NS_PER_S);
	assert_missing(&rig, SOCKET(0), METRIC_PACKAGE_WATTS, REASON_TOO_LONG);
	rig_stop(&rig);
}

/* As Linux does for an event that leaves guests out, while a guest with the PMU has the CPU nine tenths of
 * the time. */
static ssize_t mediated_read(struct host *host, int handle, void *bytes, size_t size)
{
	ssize_t length = plain_read(host, handle, bytes, size);
	uint64_t *words = bytes;

	for (ssize_t word = WORD_ENABLED_NS; word < length / (ssize_t)sizeof *words; word++)
		words[word] /= 10;
	return length;
}

TEST(a_clock_that_stops_inside_guests_is_not_stretched_to_the_interval)
{
	struct scripted *scripted = scripted_new(small_server);
	struct rig rig;

	scripted_file(scripted, "Y\n", "/sys/module/kvm_intel/parameters/enable_mediated_pmu");
	plain_read = scripted->host.read_counter;
	scripted->host.read_counter = mediated_read;
	must_run(&rig, scripted, SHOW(METRIC_CYCLES));
	assert_measured(&rig, CPU(3), METRIC_CYCLES, 3e8);
	rig_stop(&rig);
}

TEST(a_cpu_that_comes_online_late_is_not_said_to_be_offline)
{
	struct script script = { .sockets = 1, .cores = 4, .threads = 1, .sensors_follow_cpus = true };
	struct scripted *scripted = scripted_new(script);
	struct rig rig;

	scripted_set_online(scripted, 3, false);
	must_run(&rig, scripted, SHOW(METRIC_IPC, METRIC_CELSIUS));
	assert_missing(&rig, CPU(3), METRIC_CELSIUS, REASON_OFFLINE);
	scripted_set_online(scripted, 3, true);
	one_second(&rig);
	one_second(&rig);
	assert_measured(&rig, CPU(3), METRIC_IPC, 0.5);
	assert_missing(&rig, CPU(3), METRIC_CELSIUS, REASON_NEW_CPU);
	rig_stop(&rig);
}

static void switch_smt(struct scripted *scripted, bool on)
{
	scripted_file(scripted, on ? "1\n" : "0\n", CPU_FILE "smt/active");
	for (int cpu = 0; cpu < 8; cpu += 2) {
		char siblings[32];

		snprintf(siblings, sizeof siblings, "%d-%d\n", cpu, cpu + on);
		scripted_file(scripted, siblings, CPU_FILE "cpu%d/topology/thread_siblings_list", cpu);
		scripted_set_online(scripted, cpu + 1, on);
	}
}

TEST(formulas_that_depend_on_smt_are_withheld_while_it_is_switched)
{
	for (int at_start = 0; at_start < 2; at_start++) {
		struct scripted *scripted = scripted_new(small_server);
		struct rig rig;

		switch_smt(scripted, at_start);
		must_run(&rig, scripted, SHOW(METRIC_RETIRING));
		assert_measured(&rig, CORE(0), METRIC_RETIRING, 0.3);
		switch_smt(scripted, !at_start);
		one_second(&rig);
		assert_missing(&rig, SYSTEM, METRIC_RETIRING, REASON_SMT_CHANGED);
		switch_smt(scripted, at_start);
		one_second(&rig);
		one_second(&rig);
		assert_near(cell_at(&rig, CORE(0), METRIC_RETIRING).value, 0.3);
		rig_stop(&rig);
	}
}

TEST(a_driver_that_is_loaded_late_asks_for_a_restart)
{
	struct scripted *scripted = scripted_new((struct script){ .sockets = 1, .cores = 1, .threads = 1 });
	struct rig rig;

	must_run(&rig, scripted, rig_grid());
	scripted_add_pmu(scripted, "uncore_imc_0", ON_SOCKET, 4, NULL);
	one_second(&rig);
	assert_contains(reason_text(cell_at(&rig, SYSTEM, METRIC_READ_BYTES).missing), "at the start");
	assert_contains(reason_text(cell_at(&rig, SYSTEM, METRIC_READ_BYTES).missing), "restart");
	rig_stop(&rig);
}

TEST(in_a_guest_an_event_that_a_rival_kept_from_the_trial_is_not_believed_at_zero)
{
	struct scripted *scripted =
		scripted_new((struct script){ .sockets = 1, .cores = 1, .threads = 1, .is_virtual = true });
	struct request request = SHOW(METRIC_L3_HIT);
	struct rig rig;

	request.target.kind = TARGET_THREAD;
	stopped.pmu = "cpu";
	stopped.config = 0x20d1;
	stopped.first_cpu = 0;
	scripted->rate = stopped_rate;
	scripted->held_counters = 4;
	must_start(&rig, scripted, request);
	scripted->held_counters = 0;
	one_second(&rig);
	assert_missing(&rig, SYSTEM, METRIC_L3_HIT, REASON_HIDDEN);
	scripted->rate = NULL;
	one_second(&rig);
	assert_measured(&rig, SYSTEM, METRIC_L3_HIT, 0.75);
	rig_stop(&rig);
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(links_that_stop_are_missing_and_come_back),
		cmocka_unit_test(energy_that_stops_is_missing),
		cmocka_unit_test(one_stuck_event_of_a_channel_is_missing_from_its_totals),
		cmocka_unit_test(stalls_that_stop_while_loads_go_on_missing_are_missing),
		cmocka_unit_test(page_conflicts_that_stop_on_a_busy_channel_are_missing),
		cmocka_unit_test(a_socket_whose_channels_all_stop_is_missing_only_if_its_cores_prove_traffic),
		cmocka_unit_test(instructions_or_reference_cycles_that_stop_beside_cycles_are_missing),
		cmocka_unit_test(a_zen_4_controller_counts_for_a_month_without_a_gap),
		cmocka_unit_test(a_second_monitor_on_yitian_costs_one_sample),
		cmocka_unit_test(without_a_power_pmu_energy_comes_from_powercap_and_survives_its_wrap),
		cmocka_unit_test(a_clock_that_stops_inside_guests_is_not_stretched_to_the_interval),
		cmocka_unit_test(a_cpu_that_comes_online_late_is_not_said_to_be_offline),
		cmocka_unit_test(formulas_that_depend_on_smt_are_withheld_while_it_is_switched),
		cmocka_unit_test(a_driver_that_is_loaded_late_asks_for_a_restart),
		cmocka_unit_test(
			in_a_guest_an_event_that_a_rival_kept_from_the_trial_is_not_believed_at_zero),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
