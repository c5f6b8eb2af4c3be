/* Fails each call to the host in turn. The end is a clear error or figures that are right or marked, and no
 * leak. */
#include <errno.h>

#include "support/figures.h"
#include "support/truth.h"

static const struct script tiny = {
	.sockets = 2, .cores = 1, .threads = 2, .channels = 2, .watchdog = true, .sensors_follow_cpus = true
};

static void check(const struct rig *rig, bool whole)
{
	const struct scripted *scripted = rig->scripted;
	const char *fault = truth_find_fault(rig, whole);

	if (fault)
		fail_msg("call %ld of kind %d, errno %d: %s", scripted->fault_at, scripted->fault_call,
			 scripted->fault_errno, fault);
}

static void step(struct rig *rig)
{
	one_second(rig);
	check(rig, false);
}

/* A life that takes every path: a change of view, and a socket that leaves and returns. */
static void live(struct rig *rig)
{
	struct metric_set all;

	memset(&all, true, sizeof all);
	assert_int_equal(rig->machine->count[SCOPE_SOCKET], 2);
	assert_int_equal(rig->machine->count[SCOPE_NODE], 2);
	assert_int_equal(rig->machine->count[SCOPE_CORE], 2);
	step(rig);
	sampler_select(rig->sampler, &all);
	step(rig);
	for (int online = 0; online < 2; online++) {
		scripted_set_online(rig->scripted, 2, online);
		scripted_set_online(rig->scripted, 3, online);
		step(rig);
	}
	sampler_select(rig->sampler, NULL);
	step(rig);
	rig->scripted->fault_at = -rig->scripted->fault_at; /* no call has that number */
	for (int i = 0; i < 2; i++)
		step(rig);
	check(rig, true);
}

/* True if the run went ahead. */
static bool run(struct scripted *scripted, long calls[CALL_KINDS])
{
	struct request request = rig_grid();
	struct rig rig;
	bool started;

	request_want_all(&request, WANT_STANDBY);
	started = rig_start(&rig, scripted, &request);
	if (started)
		live(&rig);
	else if (!strstr(rig.error.cause, "cannot read") && !strstr(rig.error.cause, "descriptors"))
		fail_msg("call %ld gives an unclear error: %s", scripted->fault_at, rig.error.cause);
	memcpy(calls, scripted->calls, sizeof scripted->calls);
	rig_stop(&rig);
	return started;
}

/* Returns how many of the runs ended in an error. */
static long fail_each(enum scripted_call call, int code, int64_t stall_ns)
{
	long usual[CALL_KINDS], calls[CALL_KINDS], errors = 0;

	assert_true(run(scripted_new(tiny), usual));
	assert_true(usual[call] > 20);
	for (long number = 1; number <= usual[call]; number++) {
		struct scripted *scripted = scripted_new(tiny);

		scripted->fault_call = call;
		scripted->fault_at = number;
		scripted->fault_errno = code;
		scripted->fault_stall_ns = stall_ns;
		errors += !run(scripted, calls);
	}
	return errors;
}

TEST(a_file_that_cannot_be_opened_or_read_never_changes_the_machine)
{
	assert_true(fail_each(CALL_OPEN_FILE, EMFILE, 0) > 0);
	assert_true(fail_each(CALL_OPEN_FILE, EACCES, 0) > 0);
	assert_true(fail_each(CALL_READ_FILE, EIO, 0) > 0);
}

TEST(a_file_that_reads_as_empty_never_changes_the_machine)
{
	assert_true(fail_each(CALL_READ_FILE, 0, 0) > 0);
}

TEST(a_counter_that_cannot_be_opened_is_marked_or_an_error)
{
	assert_int_equal(fail_each(CALL_OPEN_COUNTER, ENOMEM, 0), 0);
	assert_int_equal(fail_each(CALL_OPEN_COUNTER, EINVAL, 0), 0);
	assert_true(fail_each(CALL_OPEN_COUNTER, EMFILE, 0) > 0);
}

TEST(a_failed_short_or_slow_read_is_marked_and_recovers)
{
	assert_int_equal(fail_each(CALL_READ_COUNTER, EIO, 0), 0);
	assert_int_equal(fail_each(CALL_READ_COUNTER, EINTR, 0), 0);
	assert_int_equal(fail_each(CALL_READ_COUNTER, 0, 0), 0);
	assert_int_equal(fail_each(CALL_READ_COUNTER, 0, 3 * NS_PER_S), 0);
}

TEST(a_failed_switch_is_marked_and_recovers)
{
	assert_int_equal(fail_each(CALL_SWITCH, EIO, 0), 0);
}

TEST(every_descriptor_limit_gives_an_error_or_all_figures)
{
	long calls[CALL_KINDS];
	int limit = 0;

	for (bool started = false; !started;) {
		struct scripted *scripted = scripted_new(tiny);

		scripted->descriptor_limit = ++limit;
		started = run(scripted, calls);
	}
	assert_true(limit > 50);
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(a_file_that_cannot_be_opened_or_read_never_changes_the_machine),
		cmocka_unit_test(a_file_that_reads_as_empty_never_changes_the_machine),
		cmocka_unit_test(a_counter_that_cannot_be_opened_is_marked_or_an_error),
		cmocka_unit_test(a_failed_short_or_slow_read_is_marked_and_recovers),
		cmocka_unit_test(a_failed_switch_is_marked_and_recovers),
		cmocka_unit_test(every_descriptor_limit_gives_an_error_or_all_figures),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
