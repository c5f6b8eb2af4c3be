/* The headline's rules, on two sockets of four CPUs and four channels of 20 GB/s. */
#include "present/headline.h"
#include "support/rig.h"
#include "support/testing.h"

#define CYCLES_PER_S 3e9

static struct {
	double busy[8], l3_loss[8], l2_loss[8];
	double read_gb_per_s[2][4];
	double local_share;
} load;

static struct rig rig;
static struct headline headline;

static double core_rate(uint64_t config, int cpu)
{
	double cycles = CYCLES_PER_S * load.busy[cpu];

	return config == 0x3c || config == 0xc0 ? cycles :
	       config == 0x300			? 2e9 * load.busy[cpu] :
	       config == 0x060006a3		? cycles * load.l3_loss[cpu] :
	       config == 0x050005a3		? cycles * (load.l3_loss[cpu] + load.l2_loss[cpu]) :
						  0;
}

static double rate(const struct scripted *scripted, const char *pmu, uint64_t config, int cpu, double usual)
{
	(void)scripted;
	if (strcmp(pmu, "cpu") == 0 && config == 0x10cb) /* Nehalem's L3 misses */
		return 1e7;
	if (strcmp(pmu, "cpu") == 0)
		return core_rate(config, cpu);
	if (strstr(pmu, "imc"))
		return config == 0x0304 ? load.read_gb_per_s[cpu / 4][pmu[strlen(pmu) - 1] - '0'] * 1e9 / 64 :
					  0;
	return config == 0x0550 ? 1e7 * load.local_share : usual;
}

static void fill(double *values, int count, double value)
{
	for (int i = 0; i < count; i++)
		values[i] = value;
}

/* Every CPU is busy and loses 5% to each cache; every channel reads 2 GB/s. */
static void start(struct script script, bool with_locality)
{
	struct request request = rig_grid();
	struct scripted *scripted;

	script.sockets = script.cores = script.threads = 2;
	script.channels = 4;
	scripted = scripted_new(script);
	fill(load.busy, 8, 1);
	fill(load.l3_loss, 8, 0.05);
	fill(load.l2_loss, 8, 0.05);
	fill(load.read_gb_per_s[0], 4, 2);
	fill(load.read_gb_per_s[1], 4, 2);
	load.local_share = 0.9;
	scripted->rate = rate;
	request.want[METRIC_LOCAL_SHARE] = with_locality ? WANT_YES : WANT_NO;
	headline = (struct headline){ 0 };
	assert_true(rig_start(&rig, scripted, &request));
}

static int stop(void **state)
{
	(void)state;
	rig_stop(&rig);
	return 0;
}

static const char *after_ms(int ms)
{
	rig_step(&rig, ms * NS_PER_MS);
	headline_update(&headline, rig.sheet, 1);
	return headline.text;
}

TEST(calm_machine_says_how_little_it_loses)
{
	start((struct script){ 0 }, false);
	assert_string_equal(after_ms(1000),
			    "The machine loses only 5% of cycles to L3 misses; memory runs at 10% of peak");
	assert_false(headline.alarming);
}

TEST(socket_that_loses_most_cycles_wins_over_a_higher_share)
{
	start((struct script){ 0 }, false);
	fill(load.busy, 4, 0.1);
	fill(load.l3_loss, 4, 0.8);
	fill(load.l3_loss + 4, 4, 0.34);
	fill(load.read_gb_per_s[1], 4, 12);
	assert_string_equal(after_ms(1000),
			    "Socket 1 loses 34% of its cycles to L3 misses; its memory runs at 60% of peak");
	assert_true(headline.alarming);
}

TEST(l2_loss_is_named_when_it_is_the_larger)
{
	start((struct script){ 0 }, false);
	fill(load.l2_loss, 4, 0.25);
	assert_string_equal(after_ms(1000), "Socket 0 loses 25% of its cycles to L2 misses");
}

TEST(l2_is_not_blamed_for_the_start_of_each_wait_on_memory)
{
	start((struct script){ 0 }, false);
	fill(load.l3_loss, 4, 0.18);
	fill(load.l2_loss, 4, 0.22);
	assert_null(strstr(after_ms(1000), "L2"));
}

TEST(an_estimate_from_stalls_reaches_the_headline_marked)
{
	start((struct script){ .is_virtual = true, .model = 0x3f }, false);
	fill(load.l3_loss, 4, 0.6);
	assert_string_equal(after_ms(1000), "Socket 0 loses ~65% of its cycles to cache misses");
}

TEST(an_estimate_from_misses_alone_does_not)
{
	start((struct script){ .model = 0x1a }, false);
	assert_string_equal(after_ms(1000), "The machine is 100% busy at an IPC of 1.00");
	assert_true(rig_cell(&rig, SCOPE_SYSTEM, 0, METRIC_L3_LOSS).value > 0.5);
}

TEST(one_cpu_is_named_whether_or_not_its_socket_suffers)
{
	start((struct script){ 0 }, false);
	load.l3_loss[6] = 0.4; /* the socket: 14% */
	assert_contains(after_ms(1000), "CPU 6 loses 40% of its cycles to L3 misses");
	load.l3_loss[6] = 0.9; /* 26% */
	assert_contains(after_ms(4000), "CPU 6 loses 90% of its cycles to L3 misses");
}

TEST(nearly_idle_cpus_never_make_the_headline)
{
	start((struct script){ 0 }, false);
	fill(load.busy, 8, 0.019);
	fill(load.l3_loss, 8, 0.9);
	assert_contains(after_ms(1000), "The machine is idle");
	load.busy[3] = 1;
	load.l3_loss[3] = 0;
	assert_contains(after_ms(1000), "The machine loses only");
}

TEST(memory_near_its_peak)
{
	start((struct script){ 0 }, false);
	fill(load.read_gb_per_s[1], 4, 16);
	assert_string_equal(after_ms(1000), "Socket 1's memory runs at 80% of peak, moving 64.0 GB/s");
}

TEST(empty_channels_are_no_imbalance)
{
	start((struct script){ 0 }, false);
	fill(load.read_gb_per_s[0], 2, 0);
	assert_contains(after_ms(1000), "The machine loses only");
	load.read_gb_per_s[1][2] = 10; /* the mean is 4 */
	assert_string_equal(after_ms(1000),
			    "Socket 1's channels are unbalanced: channel 2 carries 2.50 times the mean");
}

TEST(mostly_remote_memory)
{
	start((struct script){ 0 }, true);
	load.local_share = 0.3;
	assert_contains(after_ms(1000), "Socket 0's memory traffic is mostly remote: its memory is only 30%");
}

TEST(subject_and_figure_stay_long_enough_to_read)
{
	start((struct script){ 0 }, false);
	fill(load.l3_loss, 8, 0.3);
	fill(load.l3_loss, 4, 0.32);
	assert_contains(after_ms(100), "Socket 0 loses 32%");
	fill(load.l3_loss, 4, 0.28);
	assert_contains(after_ms(100), "Socket 0 loses 32%");
	assert_contains(after_ms(5000), "Socket 0 loses 28%"); /* a close rival does not take over */
	fill(load.l3_loss + 4, 4, 0.6);
	assert_contains(after_ms(1000), "Socket 1 loses 60%");
	fill(load.l3_loss, 4, 0.9);
	assert_contains(after_ms(1000), "Socket 1 loses 60%");
	assert_contains(after_ms(2000), "Socket 0 loses 90%");
	fill(load.l3_loss, 8, 0.01); /* what is no longer true goes at once */
	assert_contains(after_ms(1000), "The machine loses only 1%");
}

TEST(without_measured_loss_it_claims_nothing_about_loss)
{
	start((struct script){ .model = 0xfe }, false);
	assert_contains(after_ms(1000), "The machine is 100% busy at an IPC of 1.00");
}

TEST(counters_taken_by_another_program_are_the_news)
{
	start((struct script){ 0 }, false);
	rig.scripted->held_counters = 4;
	assert_string_equal(after_ms(1000), "IPC is missing: another program holds the counters");
}

#define CASE(name) cmocka_unit_test_teardown(name, stop)

int main(void)
{
	const struct CMUnitTest tests[] = {
		CASE(calm_machine_says_how_little_it_loses),
		CASE(socket_that_loses_most_cycles_wins_over_a_higher_share),
		CASE(l2_loss_is_named_when_it_is_the_larger),
		CASE(l2_is_not_blamed_for_the_start_of_each_wait_on_memory),
		CASE(an_estimate_from_stalls_reaches_the_headline_marked),
		CASE(an_estimate_from_misses_alone_does_not),
		CASE(one_cpu_is_named_whether_or_not_its_socket_suffers),
		CASE(nearly_idle_cpus_never_make_the_headline),
		CASE(memory_near_its_peak),
		CASE(empty_channels_are_no_imbalance),
		CASE(mostly_remote_memory),
		CASE(subject_and_figure_stay_long_enough_to_read),
		CASE(without_measured_loss_it_claims_nothing_about_loss),
		CASE(counters_taken_by_another_program_are_the_news),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
