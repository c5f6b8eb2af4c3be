/* From bytes in rings to a table's lines. */
#include "support/task_world.h"

static struct cell figure(const struct task_place *line, enum metric_id id)
{
	return sheet_cell(&world.summary.sheet, &line->place, id);
}

static int position_of(enum metric_id id)
{
	int position = 0;

	while (world.table.metrics[position] != id)
		position++;
	return position;
}

static const struct task_place *line_named(const char *name)
{
	for (int i = 0; i < world.summary.n_places; i++)
		if (strcmp(world.summary.places[i].place.name, name) == 0)
			return &world.summary.places[i];
	return NULL;
}

static double share_of(const char *name)
{
	return line_named(name) ? figure(line_named(name), METRIC_CPU_SHARE).value : 0;
}

static struct cell cycles_of(const struct task_place *line)
{
	return figure(line, METRIC_CYCLES);
}

static void run(int cpu, struct task_id id, int64_t ns)
{
	switch_to(cpu, id);
	pass(ns);
}

TEST(tasks_that_share_a_cpu_get_their_own_time_and_counts)
{
	run(0, process(11), 250 * MS);
	run(0, process(12), 750 * MS);
	close_interval(NULL);
	assert_near(share_of("old11"), 0.25);
	assert_near(cycles_of(line_named("old11")).value, 0.25e9);
	assert_near(figure(line_named("old11"), METRIC_IPC).value, 2);
	assert_near(figure(line_named("old12"), METRIC_IPC).value, 3);
	assert_int_equal(figure(line_named("old12"), METRIC_IPC).marks, 0);
	assert_near(share_of("idle"), 1);
	assert_null(line_named("unattributed"));

	pass(500 * MS);
	close_interval(NULL);
	assert_near(share_of("old12"), 1);
	assert_near(cycles_of(line_named("old12")).value, 1e9);
}

static void run_another(void)
{
	pass(MS);
	run(0, process(12), 99 * MS);
}

TEST(a_switch_after_the_closing_read_belongs_to_the_next_interval)
{
	run(0, process(11), 100 * MS);
	close_interval(run_another);
	assert_near(share_of("old11"), 1);
	assert_null(line_named("old12"));
	close_interval(NULL);
	assert_near(share_of("old11"), 0.01);
	assert_near(figure(line_named("old12"), METRIC_IPC).value, 3);
}

TEST(counts_across_an_unsampled_switch_are_unattributed_but_time_is_not)
{
	run(0, process(11), 100 * MS);
	world.cores[0].rotated_out = true;
	pass(100 * MS);
	run(0, process(12), 100 * MS);
	world.cores[0].rotated_out = false;
	pass(100 * MS);
	run(0, process(11), 100 * MS);
	close_interval(NULL);
	assert_near(share_of("old11"), 0.6);
	assert_near(share_of("old12"), 0.4);
	assert_int_equal(figure(line_named("old12"), METRIC_IPC).missing, REASON_STANDBY);
	assert_int_equal(figure(line_named("old11"), METRIC_IPC).marks, MARK_SCALED);
	assert_true(cycles_of(line_named("old11")).marks & MARK_PARTIAL);
	assert_near(cycles_of(line_named("old11")).coverage, 1 / 3.0);
	assert_near(cycles_of(line_named("unattributed")).value, 0.8e9);
	assert_near(cycles_of(line_named("unattributed")).coverage, 0.5);
	assert_contains(world.table.note, "multiplexed");
}

TEST(a_task_alone_through_a_rotation_is_scaled)
{
	run(0, process(11), 250 * MS);
	world.cores[0].rotated_out = true;
	pass(750 * MS);
	close_interval(NULL);
	assert_near(cycles_of(line_named("old11")).value, 1e9);
	assert_int_equal(cycles_of(line_named("old11")).marks, MARK_SCALED);
	assert_near(cycles_of(line_named("old11")).coverage, 0.25);
}

TEST(a_full_ring_leaves_the_rest_unattributed_before_the_kernel_says_so)
{
	for (int i = 0; i < 100; i++)
		run(0, process(11 + i % 2), MS);
	run(0, process(13), 900 * MS);
	close_interval(NULL);
	assert_true(share_of("unattributed") > 0.9);
	assert_near(figure(line_named("old11"), METRIC_IPC).value, 2);
	assert_near(figure(line_named("old12"), METRIC_IPC).value, 3);
	assert_contains(world.table.note, "lost");
	run(0, process(14), 100 * MS);
	close_interval(NULL);
	assert_true(world.table.lost_records > 100);
	assert_near(share_of("old14"), 1);
}

TEST(a_reused_pid_and_a_new_program_get_rows_of_their_own)
{
	run(1, process(20), MS);
	fork_on(1, process(GONE_PID));
	run(0, process(GONE_PID), 99 * MS);
	run(0, process(0), MS);
	run(0, process(GONE_PID), MS);
	rename_on(0, "first", PERF_RECORD_MISC_COMM_EXEC);
	pass(199 * MS);
	run(0, process(0), MS);
	run(1, process(21), MS);
	fork_on(1, process(GONE_PID));
	run(0, process(GONE_PID), MS);
	rename_on(0, "second", PERF_RECORD_MISC_COMM_EXEC);
	pass(696 * MS);
	close_interval(NULL);
	assert_near(share_of("first"), 0.2);
	assert_near(share_of("second"), 0.697);
	assert_string_equal(task_table_text(&world.table, line_named("first")->row->cgroup), "/even");
	assert_string_equal(task_table_text(&world.table, line_named("second")->row->user), "user21");
	assert_int_equal(line_named("first")->row->flags, TASK_ENDED | TASK_INHERITED);
}

TEST(threads_add_up_to_processes_and_cgroups_and_keep_their_rows_when_renamed)
{
	run(0, process(20), 0);
	fork_on(0, (struct task_id){ 20, 33 });
	run(1, (struct task_id){ 20, 33 }, 250 * MS);
	run(1, process(22), 250 * MS);
	run(1, (struct task_id){ 20, 33 }, 250 * MS);
	rename_on(1, "a\033[2J\n\xff", 0);
	pass(250 * MS);
	close_interval(NULL);
	assert_near(share_of("old20"), 1.75);
	assert_int_equal(line_named("old20")->n_threads, 2);
	assert_near(figure(line_named("old20"), METRIC_IPC).value, (1 + 0.75 * 4) / 1.75);
	group_by(SCOPE_THREAD);
	assert_near(share_of("a?[2J??"), 0.75);
	group_by(SCOPE_CGROUP);
	assert_near(share_of("/even"), 2);
	assert_int_equal(line_named("/even")->n_processes, 2);
}

/* Process 11 runs for a second on each CPU. It loses 10% of its cycles to L2 misses, and 30% to L3 misses. */
static void run_with_losses(void)
{
	run(0, process(11), NS_PER_S);
	switch_to(0, process(0));
	run(1, process(11), NS_PER_S);
	close_interval(NULL);
	for (struct task_row *row = world.table.rows; row < world.table.rows + world.table.n_rows; row++) {
		row->pairs[position_of(METRIC_L2_LOSS)] = (struct pair){ 0.1e9, 1e9 };
		row->pairs[position_of(METRIC_L3_LOSS)] = (struct pair){ 0.3e9, 1e9 };
	}
}

static void set_missing(int cpu, enum metric_id id, enum reason reason)
{
	for (struct task_row *row = world.table.rows; row < world.table.rows + world.table.n_rows; row++)
		if (row->cpu == cpu)
			row->missing[position_of(id)] = (uint8_t)reason;
}

static void assert_lost(double cycles_per_s, unsigned marks)
{
	group_by(SCOPE_PROCESS);
	assert_near(figure(line_named("old11"), METRIC_LOST_CYCLES).value, cycles_per_s);
	assert_int_equal(figure(line_named("old11"), METRIC_LOST_CYCLES).marks, marks);
}

TEST(lost_cycles_without_the_l3_loss_are_partial)
{
	run_with_losses();
	assert_lost(0.4e9, 0);
	set_missing(0, METRIC_L3_LOSS, REASON_SILENT);
	assert_lost(0.25e9, MARK_PARTIAL);
	set_missing(1, METRIC_L3_LOSS, REASON_SILENT);
	assert_lost(0.1e9, MARK_PARTIAL);
}

TEST(lost_cycles_without_the_l2_loss_are_partial)
{
	run_with_losses();
	set_missing(0, METRIC_L2_LOSS, REASON_TOO_FEW_COUNTERS);
	assert_lost(0.35e9, MARK_PARTIAL);
	set_missing(1, METRIC_L2_LOSS, REASON_TOO_FEW_COUNTERS);
	assert_lost(0.3e9, MARK_PARTIAL);
}

TEST(a_core_without_an_l3_has_no_l2_loss_to_lack)
{
	run_with_losses();
	world.rig.machine->cpus[0].lacks_l3 = true;
	set_missing(0, METRIC_L2_LOSS, REASON_NO_EVENT);
	assert_lost(0.35e9, 0);
	world.rig.machine->cpus[1].lacks_l3 = true;
	set_missing(1, METRIC_L2_LOSS, REASON_NO_EVENT);
	assert_lost(0.3e9, 0);
}

static uint64_t seed = 1;

static void random_step(void)
{
	int cpu = (int)random_below(&seed, CPUS), tid = (int)random_below(&seed, 10);

	if (random_below(&seed, 4) == 0)
		world.cores[cpu].rotated_out ^= true;
	else
		switch_to(cpu, process(tid ? tid + 10 * cpu : 0));
	pass(1 + (int64_t)random_below(&seed, MS));
}

TEST(whatever_is_lost_or_rotated_no_task_gets_anothers_counts_and_time_adds_up)
{
	int judged = 0, lossy = 0;

	for (int round = 0; round < 2000; round++) {
		double seconds = 0;

		for (uint64_t steps = 5 + random_below(&seed, 250); steps; steps--)
			random_step();
		close_interval(random_step);
		for (const struct task_place *line = world.summary.places;
		     line < world.summary.places + world.summary.n_places; line++) {
			seconds += figure(line, METRIC_CPU_SHARE).value;
			if (line->row->kind == TASK_UNATTRIBUTED || figure(line, METRIC_IPC).missing)
				continue;
			assert_near(figure(line, METRIC_IPC).value, ipc_of(line->row->tid));
			judged++;
		}
		assert_within(seconds, CPUS, 1e-4);
		lossy += world.table.lost_records > 0;
	}
	assert_true(judged > 10000 && lossy > 100);
}

TEST(any_bytes_parse_within_their_bounds)
{
	for (int round = 0; round < 50000; round++) {
		size_t length = random_below(&seed, TASK_RECORD_LIMIT), size;
		char *bytes = test_malloc(length + 8);
		struct perf_event_header header = { (uint32_t)random_below(&seed, 17), 0,
						    (uint16_t)random_below(&seed, length + 9) };
		struct task_record record;

		for (size_t i = 0; i < length; i++)
			bytes[i] = (char)(random_below(&seed, 8) ? 0 : random_below(&seed, 20));
		memcpy(bytes, &header, sizeof header);
		size = task_record_parse(bytes, length, &record);
		assert_int_equal(size, header.size >= 8 && header.size <= length ? header.size : 0);
		assert_true(record.kind != RECORD_COUNTS || 56 + 8 * (size_t)record.n_values <= size);
		test_free(bytes);
	}
}

TEST(the_cgroup_is_the_one_that_counters_follow)
{
	assert_string_equal(task_cgroup_in((char[]){ "4:memory:/m\n0::/a:b" }), "/a:b");
	assert_string_equal(task_cgroup_in((char[]){ "4:cpu,perf_event:/p\n0::/u" }), "/p");
	assert_string_equal(task_cgroup_in((char[]){ "4:memory:/m" }), "");
}

TEST(a_service_that_counters_do_not_follow_has_its_own_path)
{
	assert_string_equal(task_cgroup_in((char[]){ "4:perf_event:/\n1:name=systemd:/db\n0::/db" }), "/db");
	assert_string_equal(task_cgroup_in((char[]){ "4:perf_event:/\n1:name=systemd:/db\n0::/" }), "/db");
	assert_string_equal(task_cgroup_in((char[]){ "4:memory:/m\n1:name=systemd:/db" }), "/db");
	assert_string_equal(task_cgroup_in((char[]){ "4:perf_event:/\n1:name=systemd:/\n0::/" }), "/");
}

#define IN_WORLD(test) cmocka_unit_test_setup_teardown(test, start, stop)

TEST(the_total_covers_the_unattributed_row_too)
{
	const double lost_by_kind[] = { [TASK_THREAD] = 1e6, [TASK_UNATTRIBUTED] = 3e9 };

	task_columns_choose(world.rig.plan, &world.table);
	world.table.seconds = 1;
	for (enum task_kind kind = TASK_THREAD; kind <= TASK_UNATTRIBUTED; kind++) {
		struct task_row *row = task_table_add_row(&world.table);

		row->kind = kind;
		row->seconds = kind == TASK_THREAD;
		row->spanned_seconds = row->counted_seconds = 0.5;
		row->pairs[position_of(METRIC_L2_LOSS)] = (struct pair){ 0, 4e9 };
		row->pairs[position_of(METRIC_L3_LOSS)] = (struct pair){ lost_by_kind[kind], 4e9 };
	}
	group_by(SCOPE_SYSTEM);
	assert_int_equal(world.summary.n_places, 1);
	assert_near(figure(world.summary.places, METRIC_LOST_CYCLES).value, 3.001e9);
	assert_near(figure(world.summary.places, METRIC_CPU_SHARE).value, 1);
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		IN_WORLD(tasks_that_share_a_cpu_get_their_own_time_and_counts),
		IN_WORLD(a_switch_after_the_closing_read_belongs_to_the_next_interval),
		IN_WORLD(counts_across_an_unsampled_switch_are_unattributed_but_time_is_not),
		IN_WORLD(a_task_alone_through_a_rotation_is_scaled),
		IN_WORLD(a_full_ring_leaves_the_rest_unattributed_before_the_kernel_says_so),
		IN_WORLD(a_reused_pid_and_a_new_program_get_rows_of_their_own),
		IN_WORLD(threads_add_up_to_processes_and_cgroups_and_keep_their_rows_when_renamed),
		IN_WORLD(whatever_is_lost_or_rotated_no_task_gets_anothers_counts_and_time_adds_up),
		IN_WORLD(lost_cycles_without_the_l3_loss_are_partial),
		IN_WORLD(lost_cycles_without_the_l2_loss_are_partial),
		IN_WORLD(a_core_without_an_l3_has_no_l2_loss_to_lack),
		IN_WORLD(the_total_covers_the_unattributed_row_too),
		cmocka_unit_test(any_bytes_parse_within_their_bounds),
		cmocka_unit_test(the_cgroup_is_the_one_that_counters_follow),
		cmocka_unit_test(a_service_that_counters_do_not_follow_has_its_own_path),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
