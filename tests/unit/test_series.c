/* What the exporter accumulates, on the scripted host. */
#include <stdio.h>

#include "base/text.h"
#include "exporter/series.h"
#include "support/rig.h"
#include "support/testing.h"

static struct rig rig;
static struct selection selection;
static struct series_set set;
static struct buffer text;

static void start(struct request request, const struct choices *choices)
{
	assert_true(rig_start(&rig, scripted_new(small_server), &request));
	assert_int_equal(selection_make(&selection, choices, rig.sheet, &rig.error), 0);
	assert_int_equal(series_open(&set, &selection, &rig.error), 0);
}

static void stop(void)
{
	series_free(&set);
	buffer_free(&text);
	rig_stop(&rig);
}

static void pass(int seconds)
{
	while (seconds--) {
		rig_step(&rig, NS_PER_S);
		series_add(&set, rig.sheet);
	}
}

/* NaN if the page has no such series. */
static double value_on(struct page *page, const char *series)
{
	char line[256];
	const char *found;

	text.length = 0;
	while (page_write(page, &text, text.length + 100))
		;
	free(page);
	snprintf(line, sizeof line, "\npcmtop_%s ", series);
	found = strstr(buffer_string(&text), line);
	return found ? text_to_double(found + strlen(line), NULL) : NAN;
}

static double value(const char *series)
{
	return value_on(page_new(&set), series);
}

TEST(counters_are_in_base_units)
{
	start(rig_everything(), &(struct choices){ .all = true });
	assert_true(isnan(value("read_bytes_total{socket=\"1\"}")));
	pass(10);
	assert_near(value("read_bytes_total{socket=\"1\"}"), 30e9);
	assert_near(value("package_joules_total{socket=\"1\"}"), 1000);
	assert_near(value("active_cycles_total{socket=\"0\"}"), 10 * 2.5 * 3e9);
	assert_near(value("active_seconds_total{socket=\"0\"}"), 10 * 2.5);
	assert_near(value("temperature_celsius{socket=\"1\"}"), 60);
	assert_near(value("miss_latency_seconds_total{socket=\"0\"}") /
			    value("miss_latency_misses_total{socket=\"0\"}") * 1e9,
		    rig_cell(&rig, SCOPE_SOCKET, 0, METRIC_MISS_LATENCY).value);
	assert_within(value("uncounted_seconds_total{metric=\"l3_hit\",state=\"scaled\"}"),
		      10 * (1 - rig_cell(&rig, SCOPE_SYSTEM, 0, METRIC_L3_HIT).coverage), 0.01);
	stop();
}

TEST(what_is_missing_has_no_series_and_keeps_its_ratio)
{
	static const char top[] = "per_cpu_ipc_instructions_total{socket=\"0\",core=\"1\",cpu=\"2\"}";
	static const char bottom[] = "per_cpu_ipc_cycles_total{socket=\"0\",core=\"1\",cpu=\"2\"}";
	static const char partial[] = "uncounted_seconds_total{metric=\"ipc\",state=\"partial\"}";

	start(rig_grid(), &(struct choices){ .all = true });
	pass(2);
	assert_true(isnan(value(partial)));
	scripted_set_online(rig.scripted, 2, false);
	pass(8);
	assert_true(isnan(value(top)) && isnan(value(bottom)));
	assert_true(value("missing_figures{reason=\"offline\"}") > 0);
	assert_near(value(partial), 8 / 8.0);
	scripted_set_online(rig.scripted, 2, true);
	pass(4); /* the first gives the new baseline */
	assert_near(value(bottom), (2 + 3) * 0.75 * 3e9);
	assert_near(value(top) / value(bottom), 1.5);
	assert_true(isnan(value("missing_figures{reason=\"offline\"}")));
	stop();
}

TEST(a_rate_keeps_its_own_time)
{
	start(rig_grid(), &(struct choices){ 0 });
	pass(3);
	rig.scripted->suspended_ns += 60 * NS_PER_S;
	pass(1);
	assert_true(isnan(value("read_bytes_total{socket=\"0\"}")));
	pass(2);
	assert_near(value("read_bytes_total{socket=\"0\"}"), 5 * 3e9);
	assert_near(value("measured_seconds_total{metric=\"read_bytes_per_s\",socket=\"0\"}"), 5);
	stop();
}

TEST(a_page_is_of_one_sample)
{
	struct page *page;

	start(rig_grid(), &(struct choices){ 0 });
	pass(1);
	page = page_new(&set);
	pass(1);
	assert_near(value_on(page, "read_bytes_total{socket=\"0\"}"), 3e9);
	stop();
}

static uint64_t seed = 11;

/* Unrelated counts make differences of events negative, and shares too great. */
static double erratic(const struct scripted *scripted, const char *pmu, uint64_t config, int cpu,
		      double usual)
{
	(void)scripted, (void)pmu, (void)config, (void)cpu;
	return usual * (double)random_below(&seed, 4);
}

TEST(no_counter_ever_falls)
{
	double *highest;

	start(rig_everything(), &(struct choices){ .all = true });
	highest = calloc((size_t)set.count, sizeof *highest);
	rig.scripted->rate = erratic;
	for (int round = 0; round < 200; round++) {
		scripted_set_online(rig.scripted, 1 + (int)random_below(&seed, 7), random_below(&seed, 3));
		rig.scripted->held_counters = random_below(&seed, 10) ? 0 : 4;
		pass(1);
		for (int i = 0; i < set.count; i++) {
			enum entry_kind kind = set.entries[i].kind;

			if (kind == ENTRY_GAUGE || kind == ENTRY_MISSING || isnan(set.values[i]))
				continue;
			assert_true(isfinite(set.values[i]) && set.values[i] >= highest[i]);
			highest[i] = set.values[i];
		}
	}
	free(highest);
	stop();
}

TEST(outside_text_stays_in_its_label)
{
	const struct choices choices = { 0 };
	struct request request = rig_grid();

	assert_true(rig_start(&rig, scripted_new(small_server), &request));
	TEXT_COPY(rig.machine->brand, "a\"b\\c\nup 1\xff");
	assert_int_equal(selection_make(&selection, &choices, rig.sheet, &rig.error), 0);
	assert_int_equal(series_open(&set, &selection, &rig.error), 0);
	assert_near(value("samples_total"), 0);
	assert_contains(text.bytes, "processor=\"a\\\"b\\\\c?up 1?\",");
	stop();
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(counters_are_in_base_units),
		cmocka_unit_test(what_is_missing_has_no_series_and_keeps_its_ratio),
		cmocka_unit_test(a_rate_keeps_its_own_time),
		cmocka_unit_test(a_page_is_of_one_sample),
		cmocka_unit_test(no_counter_ever_falls),
		cmocka_unit_test(outside_text_stays_in_its_label),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
