/* The public library, on the scripted host. */
#include <errno.h>
#include <stdio.h>
#include <sys/syscall.h>
#include <sys/wait.h>
#include <unistd.h>

#include "api/handle.h"
#include "discover/sysfs_pmu.h"
#include "support/rig.h"
#include "support/testing.h"

static struct scripted *scripted;
static struct pcmtop_error error;

static struct pcmtop *open_on(struct script script, enum pcmtop_target target, const char *list)
{
	scripted = scripted_new(script);
	return handle_open(&scripted->host, target, 0, list, &error);
}

struct interval {
	struct pcmtop *handle;
	struct pcmtop_snapshot *before, *after;
};

static struct interval two_seconds_of(struct pcmtop *handle)
{
	struct interval interval = { handle, pcmtop_take(handle, &error), NULL };

	assert_non_null(interval.before);
	scripted_advance(scripted, 2 * NS_PER_S);
	interval.after = pcmtop_take(handle, &error);
	return interval;
}

static struct pcmtop_result get(struct interval interval, const char *key, enum pcmtop_scope scope, int index)
{
	struct pcmtop_result result;

	if (pcmtop_get(interval.handle, interval.before, interval.after, key, scope, index, &result, &error))
		fail_msg("%s", error.cause);
	return result;
}

static void finish(struct interval interval)
{
	pcmtop_close(interval.handle);
	pcmtop_release(interval.before);
	pcmtop_release(interval.after);
}

TEST(every_scope_has_its_figures)
{
	struct interval interval = two_seconds_of(open_on(small_server, PCMTOP_MACHINE, NULL));
	struct pcmtop_result read = get(interval, "read_bytes_per_s", PCMTOP_SYSTEM, 0);

	assert_near(get(interval, "ipc", PCMTOP_CPU, 2).value, 1.5);
	assert_near(get(interval, " IPC ", PCMTOP_CORE, 0).value, (0.5 + 2 * 1) / 3);
	assert_near(get(interval, "ipc", PCMTOP_SOCKET, 0).value, 0.9);
	assert_near(get(interval, "write_bytes_per_s", PCMTOP_CHANNEL, 3).value, 1e9);
	assert_near(read.value, 6e9);
	assert_near(read.amount, 12e9);
	assert_near(read.seconds, 2);
	assert_near(read.coverage, 1);
	assert_int_equal(read.state | read.extent, PCMTOP_MEASURED);
	assert_string_equal(read.reason, "");
	finish(interval);
}

TEST(places_have_numbers_and_sockets)
{
	struct pcmtop *handle = open_on(small_server, PCMTOP_MACHINE, NULL);
	struct pcmtop_place place;

	assert_int_equal(pcmtop_count(handle, PCMTOP_CPU), 8);
	assert_int_equal(pcmtop_count(handle, PCMTOP_CHANNEL), 4);
	assert_int_equal(pcmtop_locate(handle, PCMTOP_CHANNEL, 2, &place, &error), 0);
	assert_true(place.number == 0 && place.socket == 1);
	assert_int_equal(pcmtop_locate(handle, PCMTOP_CPU, 5, &place, &error), 0);
	assert_true(place.number == 5 && place.socket == 1);
	assert_int_equal(pcmtop_locate(handle, PCMTOP_SYSTEM, 0, &place, &error), 0);
	assert_int_equal(place.socket, -1);
	assert_int_equal(pcmtop_locate(handle, PCMTOP_CPU, 8, &place, &error), -1);
	assert_int_equal(error.code, ERANGE);
	pcmtop_close(handle);
}

TEST(any_two_snapshots_make_an_interval_whatever_came_between)
{
	struct pcmtop *handle = open_on(small_server, PCMTOP_MACHINE, NULL);
	struct pcmtop_snapshot *taken[20];
	uint64_t seed = 7;

	for (int i = 0; i < 20; i++) {
		taken[i] = pcmtop_take(handle, NULL);
		scripted_advance(scripted, NS_PER_S);
	}
	for (int round = 0; round < 500; round++) {
		int last = 1 + (int)random_below(&seed, 19), first = (int)random_below(&seed, (uint64_t)last);
		struct interval interval = { handle, taken[first], taken[last] };

		assert_near(get(interval, "package_watts", PCMTOP_SYSTEM, 0).amount, 200 * (last - first));
	}
	for (int i = 0; i < 20; i++)
		pcmtop_release(taken[i]);
	pcmtop_close(handle);
}

TEST(results_carry_their_state)
{
	struct interval interval = two_seconds_of(open_on(small_server, PCMTOP_MACHINE, "all"));
	struct pcmtop_result result = get(interval, "l3_hit", PCMTOP_SYSTEM, 0);
	struct script nehalem = small_server;

	assert_int_equal(result.state, PCMTOP_SCALED);
	assert_true(result.coverage > 0 && result.coverage < 1);
	finish(interval);

	nehalem.model = 0x1a;
	interval = two_seconds_of(open_on(nehalem, PCMTOP_MACHINE, NULL));
	assert_int_equal(get(interval, "l3_loss", PCMTOP_CPU, 0).state, PCMTOP_ESTIMATED);
	finish(interval);

	interval.handle = open_on(small_server, PCMTOP_MACHINE, "ipc");
	scripted_set_online(scripted, 1, false);
	interval = two_seconds_of(interval.handle);
	assert_int_equal(get(interval, "ipc", PCMTOP_SOCKET, 0).state, PCMTOP_PARTIAL);
	result = get(interval, "ipc", PCMTOP_CPU, 1);
	assert_true(result.state == PCMTOP_MISSING && isnan(result.value) && isnan(result.amount));
	assert_contains(result.reason, "offline");
	assert_contains(get(interval, "c6", PCMTOP_CPU, 0).reason, "not counted");
	finish(interval);
}

TEST(a_thread_is_told_what_is_not_its_own)
{
	struct interval interval = two_seconds_of(open_on(small_server, PCMTOP_THREAD, "Default, read"));

	assert_near(get(interval, "ipc", PCMTOP_SYSTEM, 0).value, 0.5);
	assert_int_equal(get(interval, "ipc", PCMTOP_SYSTEM, 0).extent, 0);
	assert_int_equal(get(interval, "read_bytes_per_s", PCMTOP_SYSTEM, 0).extent, PCMTOP_MACHINE_WIDE);
	assert_int_equal(get(interval, "ipc", PCMTOP_CPU, 0).state, PCMTOP_MISSING);
	finish(interval);
}

TEST(an_ended_process_is_not_an_idle_one)
{
	struct interval interval;

	scripted = scripted_new(small_server);
	scripted_file(scripted, "Name:\tx\nState:\tR\nThreads:\t1\nSigQ:", "/proc/812/status");
	scripted_file(scripted, "", "/proc/812/task/812/stat");
	interval = two_seconds_of(handle_open(&scripted->host, PCMTOP_PROCESS, 812, NULL, &error));
	assert_near(get(interval, "ipc", PCMTOP_SYSTEM, 0).value, 0.5);
	pcmtop_release(interval.before);
	pcmtop_release(interval.after);
	scripted_file(scripted, "Name:\tx\nState:\tZ\nThreads:\t1\nSigQ:", "/proc/812/status");
	interval = two_seconds_of(interval.handle);
	assert_contains(get(interval, "cycles_per_s", PCMTOP_SYSTEM, 0).reason, "ended");
	finish(interval);
}

static struct pcmtop_snapshot *take_after(struct pcmtop *handle, int seconds, int ticks_so_far)
{
	char text[128];

	snprintf(text, sizeof text,
		 "812 (x) R 1 1 1 0 -1 0 0 0 0 0 %d 0 0 0 20 0 1 0 9 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 17 0\n",
		 ticks_so_far);
	scripted_file(scripted, text, "/proc/812/stat");
	scripted_advance(scripted, seconds * NS_PER_S);
	return pcmtop_take(handle, &error);
}

static double coverage_of(struct pcmtop *handle, struct pcmtop_snapshot *before,
			  struct pcmtop_snapshot *after)
{
	struct pcmtop_result result =
		get((struct interval){ handle, before, after }, "ipc", PCMTOP_SYSTEM, 0);

	assert_int_equal(result.state, result.coverage < 1 ? PCMTOP_PARTIAL : PCMTOP_MEASURED);
	return result.coverage;
}

/* The counters see 100 ticks a second. The kernel's account is trusted to within 2. */
TEST(missed_work_is_judged_over_all_the_time_between_two_snapshots)
{
	struct pcmtop_snapshot *taken[5];
	struct pcmtop *handle;

	scripted = scripted_new(small_server);
	scripted_file(scripted, "Name:\tx\nState:\tR\nThreads:\t1\nSigQ:", "/proc/812/status");
	scripted_file(scripted, "", "/proc/812/task/812/stat");
	handle = handle_open(&scripted->host, PCMTOP_PROCESS, 812, NULL, &error);
	taken[0] = take_after(handle, 1, 0);
	taken[1] = take_after(handle, 1, 402);
	taken[2] = take_after(handle, 1, 502);
	taken[3] = take_after(handle, 100, 10502);
	taken[4] = take_after(handle, 1, 10904);
	assert_within(coverage_of(handle, taken[0], taken[1]), 0.25, 0.01);
	assert_within(coverage_of(handle, taken[0], taken[2]), 0.4, 0.01);
	assert_near(coverage_of(handle, taken[1], taken[2]), 1);
	assert_near(coverage_of(handle, taken[2], taken[4]), 1);
	assert_within(coverage_of(handle, taken[3], taken[4]), 0.25, 0.01);
	for (int i = 0; i < 5; i++)
		pcmtop_release(taken[i]);
	pcmtop_close(handle);
}

struct opening {
	struct pcmtop *handle;
	long thread_id;
};

static void *open_own_thread(void *context)
{
	struct opening *opening = context;

	opening->handle = open_on(small_server, PCMTOP_THREAD, NULL);
	opening->thread_id = syscall(SYS_gettid);
	return NULL;
}

TEST(an_ended_thread_is_not_an_idle_one)
{
	struct interval interval;
	struct opening opening;
	pthread_t thread;

	assert_int_equal(pthread_create(&thread, NULL, open_own_thread, &opening), 0);
	pthread_join(thread, NULL);
	/* The kernel forgets a thread a moment after it has been joined. */
	while (syscall(SYS_tgkill, getpid(), opening.thread_id, 0) == 0)
		sched_yield();
	interval = two_seconds_of(opening.handle);
	assert_contains(get(interval, "cycles_per_s", PCMTOP_SYSTEM, 0).reason, "thread has ended");
	finish(interval);
}

static void *take_two_seconds(void *context)
{
	struct interval *interval = context;

	*interval = two_seconds_of(interval->handle);
	return NULL;
}

TEST(another_thread_may_watch_a_live_one)
{
	struct interval interval = { .handle = open_on(small_server, PCMTOP_THREAD, NULL) };
	pthread_t thread;

	assert_int_equal(pthread_create(&thread, NULL, take_two_seconds, &interval), 0);
	pthread_join(thread, NULL);
	assert_near(get(interval, "ipc", PCMTOP_SYSTEM, 0).value, 0.5);
	finish(interval);
}

static bool blames_fork(void)
{
	bool blamed = error.code == EBADF && strstr(error.cause, "fork") && error.remedy[0];

	error = (struct pcmtop_error){ 0 };
	return blamed;
}

/* Returns the number of the first step that went wrong, since cmocka's assertions belong to the parent. */
static int try_inherited_handle(struct interval old)
{
	struct pcmtop_result result;
	struct interval own;

	alarm(30);
	if (pcmtop_take(old.handle, &error) || !blames_fork())
		return 1;
	if (!pcmtop_get(old.handle, old.before, old.after, "ipc", PCMTOP_SYSTEM, 0, &result, &error))
		return 2;
	if (!blames_fork() || result.state != PCMTOP_MISSING)
		return 3;
	finish(old);
	own = two_seconds_of(open_on(small_server, PCMTOP_THREAD, NULL));
	pcmtop_get(own.handle, own.before, own.after, "ipc", PCMTOP_SYSTEM, 0, &result, &error);
	return result.state == PCMTOP_MEASURED ? 0 : 4;
}

static void assert_child_is_refused(struct interval interval)
{
	pid_t child = fork();
	int status;

	if (child == 0)
		_exit(try_inherited_handle(interval));
	assert_int_equal(waitpid(child, &status, 0), child);
	assert_int_equal(status, 0);
}

TEST(a_forked_child_is_refused_and_can_open_its_own_handle)
{
	static const enum pcmtop_target targets[] = { PCMTOP_THREAD, PCMTOP_MACHINE };

	for (int i = 0; i < 2; i++) {
		struct interval interval = two_seconds_of(open_on(small_server, targets[i], NULL));

		assert_child_is_refused(interval);
		assert_int_equal(get(interval, "ipc", PCMTOP_SYSTEM, 0).state, PCMTOP_MEASURED);
		finish(interval);
	}
}

/* The locks are held here as they would be by threads inside pcmtop_take and pcmtop_get. */
TEST(a_fork_in_the_middle_of_a_call_does_not_hang_the_child)
{
	struct interval interval = two_seconds_of(open_on(small_server, PCMTOP_MACHINE, NULL));

	pthread_mutex_lock(&interval.handle->sampler_lock);
	pthread_mutex_lock(&interval.handle->frame_lock);
	assert_child_is_refused(interval);
	pthread_mutex_unlock(&interval.handle->frame_lock);
	pthread_mutex_unlock(&interval.handle->sampler_lock);
	finish(interval);
}

static double past_the_peak(const struct scripted *host, const char *pmu, uint64_t config, int cpu,
			    double usual)
{
	(void)host, (void)config, (void)cpu;
	return strstr(pmu, "imc") ? 10 * usual : usual;
}

/* Nobody asks about the interval in which it happens. */
TEST(a_peak_that_traffic_has_passed_is_withdrawn_for_good)
{
	struct pcmtop *handle = open_on(small_server, PCMTOP_MACHINE, NULL);
	struct interval early = two_seconds_of(handle), late;

	assert_near(get(early, "peak_share", PCMTOP_SYSTEM, 0).value, 9e9 / 80e9);
	scripted->rate = past_the_peak;
	scripted_advance(scripted, NS_PER_S);
	scripted->rate = NULL;
	late = two_seconds_of(handle);
	assert_contains(get(late, "peak_share", PCMTOP_SYSTEM, 0).reason, "exceeded the peak");
	assert_contains(get(late, "peak_share", PCMTOP_SOCKET, 1).reason, "exceeded the peak");
	assert_near(get(late, "total_bytes_per_s", PCMTOP_SYSTEM, 0).value, 9e9);
	pcmtop_release(early.before);
	pcmtop_release(early.after);
	finish(late);
}

TEST(a_level_is_not_taken_for_a_count)
{
	scripted = scripted_new(small_server);
	scripted_file(scripted, "event=0x07", PMU_FOLDER "/cpu/events/margin");
	scripted_file(scripted, "1", PMU_FOLDER "/cpu/events/margin.snapshot");
	assert_null(handle_open(&scripted->host, PCMTOP_MACHINE, 0, "cpu/margin/", &error));
	assert_contains(error.cause, "not a count");
}

TEST(an_event_keeps_its_commas)
{
	static const char event[] = "cpu/event=0xc0,umask=0/";
	struct interval interval =
		two_seconds_of(open_on(small_server, PCMTOP_MACHINE, "ipc,cpu/event=0xc0,umask=0/"));

	assert_string_equal(pcmtop_metric(interval.handle, 0), "ipc");
	assert_string_equal(pcmtop_metric(interval.handle, 1), event);
	assert_null(pcmtop_metric(interval.handle, 2));
	assert_null(pcmtop_metric(interval.handle, -1));
	assert_near(get(interval, event, PCMTOP_CPU, 0).value, 3e9 / 4 / 2);
	finish(interval);
}

TEST(denied_counters_are_an_error_and_absent_ones_are_missing)
{
	struct script bare = small_server;
	struct interval interval;

	scripted = scripted_new(small_server);
	scripted->open_errno = EACCES;
	scripted_file(scripted, "3", "/proc/sys/kernel/perf_event_paranoid");
	assert_null(handle_open(&scripted->host, PCMTOP_MACHINE, 0, NULL, &error));
	assert_int_equal(error.code, EACCES);
	assert_contains(error.cause, "perf_event_paranoid is 3");
	assert_contains(error.remedy, "sysctl");

	bare.no_counters = true;
	interval = two_seconds_of(open_on(bare, PCMTOP_MACHINE, NULL));
	assert_int_equal(get(interval, "ipc", PCMTOP_SYSTEM, 0).state, PCMTOP_MISSING);
	finish(interval);
}

TEST(bad_arguments_to_open_are_named)
{
	char long_name[1000] = { 0 };

	assert_null(open_on(small_server, PCMTOP_MACHINE, "ipc,l3_los"));
	assert_contains(error.remedy, "l3_loss");
	assert_null(open_on(small_server, PCMTOP_MACHINE, memset(long_name, 'x', sizeof long_name - 1)));
	assert_contains(error.cause, "longer than");
	assert_null(open_on(small_server, 3, NULL));
	assert_null(pcmtop_open(PCMTOP_THREAD, 1, NULL, &error));
	assert_contains(error.cause, "only with PCMTOP_PROCESS");
	assert_null(pcmtop_open(PCMTOP_PROCESS, -1, NULL, NULL));
	assert_null(pcmtop_take(NULL, NULL));
	pcmtop_close(NULL);
}

static const char *refusal(struct interval interval, const char *key, enum pcmtop_scope scope, int index)
{
	struct pcmtop_result result = { 0 };

	assert_int_equal(pcmtop_get(interval.handle, interval.before, interval.after, key, scope, index,
				    &result, &error),
			 -1);
	assert_int_equal(result.state, PCMTOP_MISSING);
	return error.cause;
}

TEST(bad_arguments_to_get_are_named)
{
	struct interval closed = two_seconds_of(open_on(small_server, PCMTOP_MACHINE, NULL)), good;
	const struct pcmtop_snapshot *unused = NULL;

	pcmtop_close(closed.handle);
	good = two_seconds_of(open_on(small_server, PCMTOP_MACHINE, NULL));
	closed.handle = good.handle; /* very likely at the same address */
	assert_contains(refusal(closed, "ipc", PCMTOP_SYSTEM, 0), "another handle");
	assert_contains(refusal((struct interval){ good.handle, good.after, good.before }, "ipc", 0, 0),
			"not taken before");
	assert_contains(refusal(good, "icp", PCMTOP_SYSTEM, 0), "no metric 'icp'");
	assert_contains(refusal(good, "ipc", PCMTOP_SOCKET, 2), "no socket");
	assert_contains(refusal(good, "ipc", PCMTOP_CPU, -1), "no CPU");
	assert_contains(refusal(good, "ipc", 9, 0), "not a scope");
	assert_contains(refusal(good, NULL, PCMTOP_SYSTEM, 0), "NULL");
	assert_int_equal(pcmtop_get(good.handle, unused, unused, "ipc", 0, 0, NULL, NULL), -1);
	closed.handle = NULL;
	finish(closed);
	finish(good);
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(every_scope_has_its_figures),
		cmocka_unit_test(places_have_numbers_and_sockets),
		cmocka_unit_test(any_two_snapshots_make_an_interval_whatever_came_between),
		cmocka_unit_test(results_carry_their_state),
		cmocka_unit_test(a_thread_is_told_what_is_not_its_own),
		cmocka_unit_test(an_ended_process_is_not_an_idle_one),
		cmocka_unit_test(missed_work_is_judged_over_all_the_time_between_two_snapshots),
		cmocka_unit_test(an_ended_thread_is_not_an_idle_one),
		cmocka_unit_test(another_thread_may_watch_a_live_one),
		cmocka_unit_test(a_forked_child_is_refused_and_can_open_its_own_handle),
		cmocka_unit_test(a_fork_in_the_middle_of_a_call_does_not_hang_the_child),
		cmocka_unit_test(a_peak_that_traffic_has_passed_is_withdrawn_for_good),
		cmocka_unit_test(a_level_is_not_taken_for_a_count),
		cmocka_unit_test(an_event_keeps_its_commas),
		cmocka_unit_test(denied_counters_are_an_error_and_absent_ones_are_missing),
		cmocka_unit_test(bad_arguments_to_open_are_named),
		cmocka_unit_test(bad_arguments_to_get_are_named),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
