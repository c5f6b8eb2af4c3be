/* Machines unlike the scripted one: sparse, clustered, hybrid, and Zen. */
#include <errno.h>
#include <stdio.h>

#include "support/figures.h"

#define NODE_FILE "/sys/devices/system/node/"

TEST(sparse_cpu_and_package_ids_are_mapped)
{
	struct scripted *scripted = scripted_new(small_server);
	struct rig rig;

	scripted_file(scripted, "2-3,5-7\n", CPU_FILE "online");
	scripted_file(scripted, "2-3,5-7\n", CPU_FILE "present");
	scripted_file(scripted, "0-255\n", CPU_FILE "possible");
	for (int cpu = 5; cpu < 8; cpu++)
		scripted_file(scripted, "2\n", CPU_FILE "cpu%d/topology/physical_package_id", cpu);
	for (int box = 0; box < 2; box++)
		scripted_file(scripted, "2,5\n", PMU_FILE "uncore_imc_%d/cpumask", box);
	must_run(&rig, scripted, rig_grid());
	assert_int_equal(machine_number(rig.machine, SCOPE_CPU, 2), 5);
	assert_measured(&rig, CPU(2), METRIC_L3_LOSS, 0.3);
	assert_measured(&rig, SOCKET(1), METRIC_IPC, 6.375 / 6.75);
	assert_measured(&rig, SOCKET(1), METRIC_READ_BYTES, 3e9);
	rig_stop(&rig);
}

TEST(with_sub_numa_clusters_bandwidth_is_counted_once_and_for_sockets)
{
	const char *const lists[] = { "0-1\n", "2-3\n", "4-5\n", "6-7\n" };
	struct scripted *scripted = scripted_new(small_server);
	struct rig rig;

	for (int node = 0; node < 4; node++)
		scripted_file(scripted, lists[node], NODE_FILE "node%d/cpulist", node);
	must_run(&rig, scripted, rig_grid());
	assert_measured(&rig, NODE(1), METRIC_IPC, 4.875 / 5.25);
	assert_missing(&rig, NODE(0), METRIC_READ_BYTES, REASON_NOT_AT_SCOPE);
	assert_measured(&rig, SOCKET(0), METRIC_READ_BYTES, 3e9);
	assert_measured(&rig, SYSTEM, METRIC_READ_BYTES, 6e9);
	assert_false(rig.machine->other_memory);
	rig_stop(&rig);
}

static double no_dram_traffic(const struct scripted *scripted, const char *pmu, uint64_t config, int cpu,
			      double usual)
{
	(void)scripted, (void)config, (void)cpu;
	return strstr(pmu, "imc") ? 0 : usual;
}

TEST(a_node_without_cpus_is_other_memory_that_may_serve_the_misses)
{
	struct scripted *scripted = scripted_new(small_server);
	struct rig rig;

	scripted_file(scripted, "\n", NODE_FILE "node2/cpulist");
	scripted->rate = no_dram_traffic;
	must_run(&rig, scripted, rig_grid());
	assert_true(rig.machine->other_memory);
	assert_measured(&rig, SYSTEM, METRIC_READ_BYTES, 0);
	rig_stop(&rig);
}

static void list_gappy_sensors(struct host *host, host_sensor_visitor *visit, void *context)
{
	static const struct sensor sensors[] = {
		{ "coretemp", 1, "Core 9", "/t/1-9", 0 },      { "coretemp", 1, "Package id 1", "/t/1", 90 },
		{ "coretemp", 0, "Core 9", "/t/0-9", 0 },      { "coretemp", 0, "Core 0", "/t/0-0", 0 },
		{ "coretemp", 0, "Package id 0", "/t/0", 90 },
	};

	for (int i = 0; i < 5; i++) {
		char text[16];

		snprintf(text, sizeof text, "%d000\n", 70 + i);
		scripted_file((struct scripted *)host, text, "%s", sensors[i].path);
		visit(context, &sensors[i]);
	}
}

TEST(sensors_are_matched_by_package_and_core_id)
{
	struct scripted *scripted = scripted_new(small_server);
	struct rig rig;

	scripted->host.list_sensors = list_gappy_sensors;
	scripted_file(scripted, "9\n", CPU_FILE "cpu2/topology/core_id");
	scripted_file(scripted, "9\n", CPU_FILE "cpu6/topology/core_id");
	must_run(&rig, scripted, SHOW(METRIC_CELSIUS, METRIC_HEADROOM));
	assert_measured(&rig, CPU(6), METRIC_CELSIUS, 70);
	assert_measured(&rig, CPU(7), METRIC_CELSIUS, 70);
	assert_measured(&rig, CPU(3), METRIC_CELSIUS, 72);
	assert_missing(&rig, CPU(4), METRIC_CELSIUS, REASON_NO_SENSOR);
	assert_measured(&rig, SOCKET(0), METRIC_CELSIUS, 74);
	assert_measured(&rig, SOCKET(1), METRIC_HEADROOM, 90 - 71);
	assert_missing(&rig, CPU(6), METRIC_HEADROOM, REASON_NO_SENSOR); /* its limit is unknown */
	rig_stop(&rig);
}

static struct scripted *blank(struct script script, const char *vendor, int family, int model)
{
	struct scripted *scripted;
	char text[256];

	script.no_counters = true;
	scripted = scripted_new(script);
	snprintf(
		text, sizeof text,
		"vendor_id\t: %s\ncpu family\t: %d\nmodel\t: %d\nmodel name\t: EPYC\nbogomips\t: 4000.00\n\n",
		vendor, family, model);
	scripted_file(scripted, text, "/proc/cpuinfo");
	return scripted;
}

/* Large cores: 4 G cycles, IPC 2, 25% lost to L3. Small ones: 2 G cycles, IPC 1, 10% lost. */
static double hybrid_rate(const struct scripted *scripted, const char *pmu, uint64_t config, int cpu,
			  double usual)
{
	bool large = strcmp(pmu, "cpu_core") == 0;

	(void)scripted, (void)cpu;
	if (strcmp(pmu, "software") == 0)
		return usual;
	if (config == 0x3c || config == 0xc0)
		return !large ? 2e9 : config == 0x3c ? 4e9 : 8e9;
	return config == (large ? 0x09000947 : 0x0434) ? (large ? 1e9 : 2e8) : 0;
}

static int refuse_other_type(const char *pmu, uint64_t config, int cpu)
{
	(void)config;
	return cpu >= 0 && strcmp(pmu, cpu < 2 ? "cpu_atom" : "cpu_core") == 0 ? ENOENT : 0;
}

/* CPUs 0 and 1 are the threads of a large core; 2 and 3 are small cores. */
static struct scripted *alder_lake(const char *small_cpus)
{
	struct scripted *scripted =
		blank((struct script){ .sockets = 1, .cores = 2, .threads = 2 }, "GenuineIntel", 6, 0x97);

	scripted_file(scripted, "2\n", CPU_FILE "cpu2/topology/thread_siblings_list");
	scripted_file(scripted, "3\n", CPU_FILE "cpu3/topology/thread_siblings_list");
	scripted_add_pmu(scripted, "cpu_core", ON_CPU, 8, (const char *[]){ "cpus", "0-1", NULL });
	scripted_add_pmu(scripted, "cpu_atom", ON_CPU, 9, (const char *[]){ "cpus", small_cpus, NULL });
	scripted->rate = hybrid_rate;
	scripted->refuse = refuse_other_type;
	return scripted;
}

TEST(each_core_type_has_its_own_events_and_totals)
{
	struct rig rig;

	must_run(&rig, alder_lake("2-3"), SHOW(METRIC_IPC, METRIC_L3_LOSS));
	assert_string_equal(rig.machine->kinds[1].label, "E-core");
	assert_int_equal(rig.machine->count[SCOPE_CORE], 3);
	assert_measured(&rig, KIND(0), METRIC_L3_LOSS, 0.25);
	assert_measured(&rig, KIND(1), METRIC_L3_LOSS, 0.1);
	assert_measured(&rig, SYSTEM, METRIC_L3_LOSS, 2.4 / 12);
	assert_measured(&rig, SYSTEM, METRIC_IPC, 20 / 12.0);
	rig_stop(&rig);
}

TEST(a_new_cpu_of_unknown_type_makes_totals_partial)
{
	struct scripted *scripted = alder_lake("2");
	struct rig rig;

	scripted_set_online(scripted, 3, false);
	must_run(&rig, scripted, SHOW(METRIC_CYCLES));
	assert_measured(&rig, SYSTEM, METRIC_CYCLES, 10e9);
	scripted_set_online(scripted, 3, true);
	one_second(&rig);
	assert_missing(&rig, CPU(3), METRIC_CYCLES, REASON_NEW_CPU);
	assert_marked(&rig, SYSTEM, METRIC_CYCLES, 10e9, MARK_PARTIAL, 0.75);
	rig_stop(&rig);
}

static void set_thread_time(struct rig *rig, int group, uint64_t running_ms, uint64_t cycles)
{
	uint64_t *before = rig->before->words + rig->plan->groups[group].offset;
	uint64_t *after = rig->after->words + rig->plan->groups[group].offset;

	after[WORD_RUNNING_NS] = before[WORD_RUNNING_NS] + running_ms * NS_PER_MS;
	after[WORD_VALUES] = before[WORD_VALUES] + cycles;
	frame_compute(rig->frame, rig->before, rig->after);
}

TEST(a_thread_s_time_on_each_core_type_is_added_and_not_scaled)
{
	struct request request = SHOW(METRIC_CYCLES);
	struct rig rig;

	request.target.kind = TARGET_THREAD;
	must_run(&rig, alder_lake("2-3"), request);
	set_thread_time(&rig, 0, 250, 1000000000);
	set_thread_time(&rig, 1, 750, 1500000000);
	assert_measured(&rig, SYSTEM, METRIC_CYCLES, 2.5e9);
	set_thread_time(&rig, 1, 250, 500000000); /* and half of the time on neither */
	assert_marked(&rig, SYSTEM, METRIC_CYCLES, 3e9, MARK_SCALED, 0.5);
	rig_stop(&rig);
}

static int refuse_small_cores_cycles(const char *pmu, uint64_t config, int cpu)
{
	return strcmp(pmu, "cpu_atom") == 0 && config == 0x3c ? EINVAL : refuse_other_type(pmu, config, cpu);
}

TEST(a_thread_on_the_core_type_that_lacks_a_metric_is_not_said_to_have_a_rival)
{
	struct scripted *scripted = alder_lake("2-3");
	struct request request = SHOW(METRIC_CYCLES);
	struct rig rig;

	request.target.kind = TARGET_THREAD;
	scripted->refuse = refuse_small_cores_cycles;
	must_run(&rig, scripted, request);
	set_thread_time(&rig, 0, 0, 0);
	assert_missing(&rig, SYSTEM, METRIC_CYCLES, REASON_NO_EVENT);
	rig_stop(&rig);
}

/* Channel n moves n + 1 GB/s. AMD's list has events 0x007, 0x047 and so on to 0x1c7 for the eight. */
static double zen_rate(const struct scripted *scripted, const char *pmu, uint64_t config, int cpu,
		       double usual)
{
	static const uint64_t channels[] = { 0x3807,	  0x3847,      0x3887,	    0x38c7,
					     0x100003807, 0x100003847, 0x100003887, 0x1000038c7 };

	(void)scripted, (void)cpu, (void)usual;
	for (int n = 0; strcmp(pmu, "amd_df") == 0 && n < 8; n++)
		if (config == channels[n])
			return (n + 1) * 1e9 / 64;
	if (config == 0x76 || config == 0xc0)
		return config == 0x76 ? 2e9 : 3e9;
	return config == 0x5843 ? 1e6 : config == 0x0243 ? 4e6 : 0;
}

TEST(zen_2_s_eight_channels_take_turns_on_four_counters)
{
	struct scripted *scripted =
		blank((struct script){ .sockets = 2, .cores = 2, .threads = 1 }, "AuthenticAMD", 0x17, 0x31);
	struct rig rig;

	scripted_add_pmu(scripted, "cpu", ON_CPU, 6, NULL);
	scripted_add_pmu(scripted, "amd_df", ON_SOCKET, 4, NULL);
	scripted->rate = zen_rate;
	must_run(&rig, scripted, rig_grid());
	assert_int_equal(plan_count(rig.plan, SCOPE_CHANNEL), 16);
	for (int channel = 0; channel < 16; channel++)
		assert_marked(&rig, CHANNEL(channel), METRIC_TOTAL_BYTES, (channel % 8 + 1) * 1e9,
			      MARK_SCALED, 0.5);
	assert_marked(&rig, SYSTEM, METRIC_TOTAL_BYTES, 72e9, MARK_SCALED, 0.5);
	assert_missing(&rig, SYSTEM, METRIC_READ_BYTES, REASON_NO_EVENT);
	assert_measured(&rig, SYSTEM, METRIC_IPC, 1.5);
	assert_marked(&rig, CPU(1), METRIC_L3_LOSS, 1e6 * 120e-9, MARK_ESTIMATED, 1);
	assert_marked(&rig, CPU(1), METRIC_L2_LOSS, 4e6 * 35 / 2e9, MARK_ESTIMATED, 1);
	assert_false(scripted->multiplexed);
	rig_stop(&rig);
}

TEST(zen_4_s_fabric_needs_a_kernel_with_wide_masks_and_only_four_counters)
{
	for (int wide = 0; wide < 2; wide++) {
		const char *const files[] = { "format/umask", wide ? "config:8-15,24-27" : "config:8-15",
					      NULL };
		struct scripted *scripted = blank((struct script){ .sockets = 1, .cores = 2, .threads = 1 },
						  "AuthenticAMD", 0x19, 0x11);
		struct rig rig;

		scripted_add_pmu(scripted, "cpu", ON_CPU, 6, NULL);
		scripted_add_pmu(scripted, "amd_df", ON_SOCKET, 4, files);
		scripted->rate = zen_rate;
		must_run(&rig, scripted, rig_grid());
		assert_missing(&rig, SYSTEM, METRIC_READ_BYTES, wide ? REASON_NONE : REASON_OLD_KERNEL);
		rig_stop(&rig);
	}
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(sparse_cpu_and_package_ids_are_mapped),
		cmocka_unit_test(with_sub_numa_clusters_bandwidth_is_counted_once_and_for_sockets),
		cmocka_unit_test(a_node_without_cpus_is_other_memory_that_may_serve_the_misses),
		cmocka_unit_test(sensors_are_matched_by_package_and_core_id),
		cmocka_unit_test(each_core_type_has_its_own_events_and_totals),
		cmocka_unit_test(a_new_cpu_of_unknown_type_makes_totals_partial),
		cmocka_unit_test(a_thread_s_time_on_each_core_type_is_added_and_not_scaled),
		cmocka_unit_test(a_thread_on_the_core_type_that_lacks_a_metric_is_not_said_to_have_a_rival),
		cmocka_unit_test(zen_2_s_eight_channels_take_turns_on_four_counters),
		cmocka_unit_test(zen_4_s_fabric_needs_a_kernel_with_wide_masks_and_only_four_counters),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
