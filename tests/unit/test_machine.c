/* Topology, sensors and sysfs encodings, on a scripted host. */
#include <errno.h>
#include <stdio.h>
#include <stdlib.h>

#include "discover/discover.h"
#include "discover/sensor_map.h"
#include "discover/sysfs_pmu.h"
#include "support/rig.h"
#include "support/testing.h"

static struct pcmtop_error error;

static void finish(struct scripted *scripted, struct machine *machine)
{
	machine_free(machine);
	assert_int_equal(scripted->open_handles, 0);
	scripted->host.destroy(&scripted->host);
}

TEST(package_ids_become_dense_socket_numbers_in_their_order)
{
	struct scripted *scripted = scripted_new(small_server);
	struct machine *machine;

	for (int cpu = 0; cpu < 8; cpu++)
		scripted_file(scripted, cpu < 4 ? "8442" : "36",
			      CPU_FOLDER "/cpu%d/topology/physical_package_id", cpu);
	machine = machine_discover(&scripted->host, &error);
	assert_int_equal(machine->count[SCOPE_SOCKET], 2);
	assert_int_equal(machine->count[SCOPE_CORE], 4);
	assert_int_equal(machine->threads_per_core, 2);
	assert_int_equal(machine->cpus[0].in[SCOPE_SOCKET], 1);
	assert_int_equal(machine->cpus[7].in[SCOPE_SOCKET], 0);
	assert_near(machine->nominal_hz, 2e9);
	assert_int_equal(machine->memory_mts, 2500);
	finish(scripted, machine);
}

TEST(an_offline_cpu_keeps_its_index_and_finds_its_socket_by_its_node)
{
	struct scripted *scripted = scripted_new(small_server);
	struct machine *machine;

	scripted_set_online(scripted, 0, false);
	scripted_set_online(scripted, 5, false);
	machine = machine_discover(&scripted->host, &error);
	assert_int_equal(machine->count[SCOPE_CPU], 8);
	assert_int_equal(machine_online_cpus(machine), 6);
	assert_int_equal(machine->cpus[0].in[SCOPE_SOCKET], 0);
	assert_int_equal(machine->cpus[5].in[SCOPE_SOCKET], 1);
	assert_int_equal(machine->cpus[5].in[SCOPE_CORE], -1);
	finish(scripted, machine);
}

TEST(without_root_the_memory_speed_comes_from_udev)
{
	struct scripted *scripted = scripted_new(small_server);
	struct machine *machine;

	scripted_file(scripted, NULL, "/sys/firmware/dmi/entries/17-0/raw");
	scripted_file(scripted,
		      "E:MEMORY_DEVICE_1_SPEED_MTS=2933\nE:MEMORY_DEVICE_1_CONFIGURED_SPEED_MTS=2666\nV:1\n",
		      "/run/udev/data/+dmi:id");
	machine = machine_discover(&scripted->host, &error);
	assert_int_equal(machine->memory_mts, 2666);
	finish(scripted, machine);
}

TEST(core_types_are_told_apart_by_their_pmus)
{
	struct scripted *scripted =
		scripted_new((struct script){ .sockets = 1, .cores = 4, .threads = 1, .no_counters = true });
	struct machine *machine;

	scripted_file(scripted, "2-3", PMU_FOLDER "/cpu_atom/cpus");
	scripted_file(scripted, "0-1", PMU_FOLDER "/cpu_core/cpus");
	machine = machine_discover(&scripted->host, &error);
	assert_int_equal(machine->count[SCOPE_KIND], 2);
	assert_string_equal(machine->kinds[machine->cpus[1].in[SCOPE_KIND]].label, "P-core");
	assert_string_equal(machine->kinds[machine->cpus[2].in[SCOPE_KIND]].label, "E-core");
	finish(scripted, machine);
}

/* Zen 1: two nodes in each socket, listed in no order, with an offset in Tctl. */
static void list_zen_sensors(struct host *host, host_sensor_visitor *visit, void *context)
{
	(void)host;
	visit(context, &(struct sensor){ .chip = "k10temp", .address = 0xd3, .label = "Tdie" });
	visit(context, &(struct sensor){ .chip = "k10temp", .address = 0xd3, .label = "Tctl" });
	visit(context, &(struct sensor){ .chip = "k10temp", .address = 0xcb, .label = "Tdie" });
	visit(context, &(struct sensor){ .chip = "k10temp", .address = 0xdb, .label = "Tccd1" });
}

TEST(amd_sensors_go_to_the_socket_of_their_node)
{
	struct scripted *scripted = scripted_new(small_server);
	struct machine *machine = machine_discover(&scripted->host, &error);
	struct sensor_map map;

	scripted->host.list_sensors = list_zen_sensors;
	map = sensor_map_find(&scripted->host, machine);
	assert_int_equal(map.sensors[0].scope, SCOPE_SOCKET);
	assert_int_equal(map.sensors[0].cpu, 4);
	assert_int_equal(map.sensors[1].scope, SCOPE_NONE);
	assert_int_equal(map.sensors[2].cpu, 0);
	assert_int_equal(map.sensors[3].scope, SCOPE_NONE);
	free(map.sensors);
	finish(scripted, machine);
}

/* Chip n belongs to the package with the id `chips.packages[n]`, or has no sensors if that is negative. */
static struct {
	const char *label; /* of the package's sensor, with the chip's address; NULL for none */
	int packages[4];
	bool labels_have_package_ids;
} chips;

static void list_coretemp_sensors(struct host *host, host_sensor_visitor *visit, void *context)
{
	(void)host;
	for (int address = 0; address < 4; address++) {
		struct sensor sensor = { .chip = "coretemp", .address = address, .label = "Core 0" };

		if (chips.packages[address] < 0)
			continue;
		visit(context, &sensor);
		if (!chips.label)
			continue;
		snprintf(sensor.label, sizeof sensor.label, "%s %d", chips.label,
			 chips.labels_have_package_ids ? chips.packages[address] : address);
		visit(context, &sensor);
	}
}

/* Four sockets of two CPUs, whose packages boot in the order 0, 2, 1, 3. `offline` has a bit for each CPU. */
static void assert_chips_find_their_packages(const char *kernel, unsigned offline)
{
	static const char *const package_ids[] = { "0", "2", "1", "3" };
	struct scripted *scripted = scripted_new((struct script){ .sockets = 4, .cores = 1, .threads = 2 });
	struct machine *machine;
	struct sensor_map map;

	scripted_file(scripted, kernel, "/proc/sys/kernel/osrelease");
	for (int cpu = 0; cpu < 8; cpu++) {
		scripted_file(scripted, package_ids[cpu / 2],
			      CPU_FOLDER "/cpu%d/topology/physical_package_id", cpu);
		if (offline >> cpu & 1)
			scripted_set_online(scripted, cpu, false);
	}
	machine = machine_discover(&scripted->host, &error);
	scripted->host.list_sensors = list_coretemp_sensors;
	map = sensor_map_find(&scripted->host, machine);
	assert_true(map.count >= 3);
	for (const struct placed_sensor *entry = map.sensors; entry < map.sensors + map.count; entry++) {
		assert_int_not_equal(entry->scope, SCOPE_NONE);
		assert_int_equal(machine->ids[SCOPE_SOCKET][machine->cpus[entry->cpu].in[SCOPE_SOCKET]],
				 chips.packages[entry->sensor.address]);
	}
	free(map.sensors);
	finish(scripted, machine);
}

#define SET_CHIPS(...) (chips = (__typeof__(chips)){ __VA_ARGS__ })

TEST(before_linux_6_9_coretemp_chips_are_in_boot_order)
{
	SET_CHIPS(.label = "Package id", .packages = { 0, 2, 1, 3 });
	assert_chips_find_their_packages("6.8.0-45-generic", 0);
	assert_chips_find_their_packages("4.18.0-553.el8_10.x86_64", 0);
	SET_CHIPS(.packages = { 0, 2, 1, 3 });
	assert_chips_find_their_packages("5.15.0", 0);
}

TEST(since_linux_6_9_coretemp_chips_are_in_the_order_of_the_package_ids)
{
	SET_CHIPS(.label = "Package id", .packages = { 0, 1, 2, 3 });
	assert_chips_find_their_packages("6.9.0", 0);
	assert_chips_find_their_packages("7.0.1", 0);
}

TEST(a_label_that_has_the_package_id_decides)
{
	SET_CHIPS(.label = "Package id", .packages = { 0, 3, 1, 2 }, .labels_have_package_ids = true);
	assert_chips_find_their_packages("5.15.0", 0);
	assert_chips_find_their_packages("6.12.0", 0);
	SET_CHIPS(.label = "Physical id", .packages = { 0, 1, 2, 3 }, .labels_have_package_ids = true);
	assert_chips_find_their_packages("4.9.0", 0);
}

TEST(a_socket_that_is_offline_keeps_its_chips_number)
{
	SET_CHIPS(.label = "Package id", .packages = { 0, -1, 2, 3 });
	assert_chips_find_their_packages("6.12.0", 0x30);
	SET_CHIPS(.label = "Package id", .packages = { 0, -1, 1, 3 });
	assert_chips_find_their_packages("6.1.0", 0x0c);
}

static void list_unlabelled_sensors(struct host *host, host_sensor_visitor *visit, void *context)
{
	(void)host;
	visit(context, &(struct sensor){ .chip = "k10temp", .address = 0xcb, .path = "/hwmon0/temp1_input" });
	visit(context, &(struct sensor){ .chip = "k10temp", .address = 0xc3, .path = "/hwmon1/temp1_input" });
	visit(context, &(struct sensor){ .chip = "k10temp", .address = 0xc3, .path = "/hwmon1/temp3_input" });
}

TEST(an_unlabelled_first_amd_sensor_is_the_sockets)
{
	struct scripted *scripted = scripted_new(small_server);
	struct machine *machine = machine_discover(&scripted->host, &error);
	struct sensor_map map;

	scripted->host.list_sensors = list_unlabelled_sensors;
	map = sensor_map_find(&scripted->host, machine);
	assert_int_equal(map.sensors[0].scope, SCOPE_SOCKET);
	assert_int_equal(map.sensors[0].cpu, 4);
	assert_int_equal(map.sensors[1].scope, SCOPE_SOCKET);
	assert_int_equal(map.sensors[1].cpu, 0);
	assert_int_equal(map.sensors[2].scope, SCOPE_NONE);
	free(map.sensors);
	finish(scripted, machine);
}

TEST(split_formats_fill_from_the_low_bits)
{
	uint64_t config[CONFIG_WORDS] = { 0 };

	/* Zen 5's writes on channel 11: event 0x2df, mask 0xfff */
	assert_int_equal(pmu_place_bits("config:0-7,32-37", 0x2df, config), 0);
	assert_int_equal(pmu_place_bits("config:8-15,24-27", 0xfff, config), 0);
	assert_int_equal(config[0], 0x20f00ffdf);
	assert_int_equal(pmu_place_bits("config2:0-63", UINT64_MAX, config), 0);
	assert_int_equal(config[2], UINT64_MAX);
	assert_int_equal(pmu_place_bits("config:18", 2, config), -ERANGE);
	assert_int_equal(pmu_place_bits("config:60-64", 1, config), -EINVAL);
	assert_int_equal(pmu_place_bits("config3:0-7", 1, config), -EINVAL);
}

TEST(an_alias_in_mebibytes_counts_64_bytes)
{
	struct scripted *scripted = scripted_new(small_server);
	struct encoding encoding;

	assert_true(pmu_alias(&scripted->host, "uncore_imc_0", "cas_count_write", &encoding));
	assert_int_equal(encoding.config[0], 0x0c04);
	assert_int_equal(encoding.counts, COUNTS_BYTES);
	assert_near(encoding.scale, 64);
	assert_false(pmu_alias(&scripted->host, "uncore_imc_0", "../type", &encoding));
	finish(scripted, NULL);
}

TEST(a_broken_alias_leaves_nothing_in_the_term_of_the_same_name)
{
	struct scripted *scripted = scripted_new(small_server);
	struct encoding encoding;

	scripted_file(scripted, "umask=0x7", PMU_FOLDER "/cpu/events/edge");
	scripted_file(scripted, "0", PMU_FOLDER "/cpu/events/edge.scale");
	assert_int_equal(pmu_encode(&scripted->host, "cpu", "edge", &encoding, &error), 0);
	assert_int_equal(encoding.config[0], 1 << 18);
	assert_near(encoding.scale, 1);
	finish(scripted, NULL);
}

TEST(free_running_boxes_are_not_of_the_controllers_family)
{
	assert_int_equal(pmu_box_number("uncore_imc_11", "uncore_imc"), 11);
	assert_int_equal(pmu_box_number("uncore_imc", "uncore_imc"), 0);
	assert_int_equal(pmu_box_number("uncore_imc_free_running_0", "uncore_imc"), -1);
	assert_int_equal(pmu_box_number("uncore_imc", "uncore"), -1);
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(package_ids_become_dense_socket_numbers_in_their_order),
		cmocka_unit_test(an_offline_cpu_keeps_its_index_and_finds_its_socket_by_its_node),
		cmocka_unit_test(without_root_the_memory_speed_comes_from_udev),
		cmocka_unit_test(core_types_are_told_apart_by_their_pmus),
		cmocka_unit_test(amd_sensors_go_to_the_socket_of_their_node),
		cmocka_unit_test(before_linux_6_9_coretemp_chips_are_in_boot_order),
		cmocka_unit_test(since_linux_6_9_coretemp_chips_are_in_the_order_of_the_package_ids),
		cmocka_unit_test(a_label_that_has_the_package_id_decides),
		cmocka_unit_test(a_socket_that_is_offline_keeps_its_chips_number),
		cmocka_unit_test(an_unlabelled_first_amd_sensor_is_the_sockets),
		cmocka_unit_test(split_formats_fill_from_the_low_bits),
		cmocka_unit_test(an_alias_in_mebibytes_counts_64_bytes),
		cmocka_unit_test(a_broken_alias_leaves_nothing_in_the_term_of_the_same_name),
		cmocka_unit_test(free_running_boxes_are_not_of_the_controllers_family),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
