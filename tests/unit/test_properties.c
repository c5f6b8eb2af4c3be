/* What holds for any machine, request, fault and reading. Seeded. */
#include "support/chaos.h"
#include "support/figures.h"
#include "support/truth.h"

static struct request random_request(uint64_t *seed)
{
	struct request request = { .may_multiplex = random_below(seed, 2) };
	uint64_t rarity = 1 + random_below(seed, 6);

	FOR_EACH_BUILT_IN(id)
		request.want[id] =
			random_below(seed, rarity) ? WANT_NO : (uint8_t)random_below(seed, WANT_YES + 1);
	request.want[METRIC_IPC] = WANT_YES;
	return request;
}

static void check(const struct rig *rig, bool whole, uint64_t number, int sample)
{
	const char *fault = truth_find_fault(rig, whole);

	if (fault)
		fail_msg("seed %d, sample %d: %s", (int)number, sample, fault);
}

TEST(every_plan_runs_and_multiplexes_only_when_allowed)
{
	for (uint64_t number = 0; number < 400; number++) {
		uint64_t seed = number;
		struct scripted *scripted = scripted_new(chaos_script(&seed));
		struct request request = random_request(&seed);
		struct rig rig;

		must_run(&rig, scripted, request);
		check(&rig, true, number, 0);
		assert_missing(&rig, SYSTEM, METRIC_IPC, REASON_NONE);
		if (scripted->multiplexed && !request.may_multiplex)
			fail_msg("seed %d multiplexes", (int)number);
		rig_stop(&rig);
	}
}

TEST(figures_over_any_cpu_list_are_right_or_marked)
{
	for (uint64_t number = 0; number < 200; number++) {
		uint64_t seed = number;
		struct script script = chaos_script(&seed);
		struct request request = rig_everything();
		int n_cpus = script.sockets * script.cores * script.threads;
		struct idlist cpus = { 0 };
		struct rig rig;

		for (int i = 0; i <= n_cpus / 2; i++)
			idlist_add(&cpus, (int)random_below(&seed, (uint64_t)n_cpus));
		request.cpus = &cpus;
		must_run(&rig, scripted_new(script), request);
		check(&rig, false, number, 0);
		for (int cpu = 0; cpu < n_cpus; cpu++)
			assert_int_equal(rig.scripted->reads_on[cpu] > 0, idlist_has(&cpus, cpu));
		rig_stop(&rig);
	}
}

TEST(through_any_faults_figures_are_right_or_marked_and_then_recover)
{
	for (uint64_t number = 0; number < 200; number++) {
		uint64_t seed = number;
		struct scripted *scripted = scripted_new(chaos_script(&seed));
		struct rig rig;
		int handles;

		must_start(&rig, scripted, random_request(&seed));
		handles = scripted->open_handles;
		for (int sample = 0; sample < 60; sample++) {
			chaos_interval(scripted, rig.sampler, &seed);
			rig_step(&rig, 0);
			check(&rig, false, number, sample);
		}
		chaos_calm(scripted);
		one_second(&rig);
		one_second(&rig);
		check(&rig, true, number, -1);
		assert_true(scripted->open_handles <= handles);
		rig_stop(&rig);
	}
}

static void scramble(const struct plan *plan, struct snapshot *snapshot, uint64_t *seed)
{
	for (const struct group *group = plan->groups; group < plan->groups + plan->n_groups; group++)
		for (int word = WORD_ENABLED_NS; word < WORD_VALUES + plan->shapes[group->shape].n_events;
		     word++)
			if (random_below(seed, 8) == 0)
				snapshot->words[group->offset + word] =
					random_below(seed, UINT64_MAX) >> random_below(seed, 64);
}

static void assert_printable(const struct rig *rig, enum metric_id id, enum scope scope)
{
	for (int index = 0; index < plan_count(rig->plan, scope); index++) {
		struct cell cell = rig_cell(rig, scope, index, id);

		assert_true(isfinite(cell.value) && isfinite(cell.numerator) && isfinite(cell.denominator));
		assert_true(cell.value >= 0 || metrics[id].unit == UNIT_CELSIUS);
		assert_true(cell.value <= 1 || metrics[id].unit != UNIT_SHARE);
		assert_true(cell.missing || (cell.coverage > 0 && cell.coverage <= 1));
	}
}

TEST(no_readings_give_a_negative_infinite_or_undefined_figure)
{
	for (uint64_t number = 0; number < 200; number++) {
		uint64_t seed = number;
		struct request request = rig_everything();
		struct rig rig;

		request.target.kind = number % 4 ? TARGET_MACHINE : TARGET_THREAD;
		must_run(&rig, scripted_new(chaos_script(&seed)), request);
		scramble(rig.plan, rig.before, &seed);
		scramble(rig.plan, rig.after, &seed);
		frame_compute(rig.frame, rig.before, rig.after);
		FOR_EACH_BUILT_IN(id)
			for (enum scope scope = SCOPE_SYSTEM; (int)scope < n_scope_types; scope++)
				assert_printable(&rig, id, scope);
		rig_stop(&rig);
	}
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(every_plan_runs_and_multiplexes_only_when_allowed),
		cmocka_unit_test(figures_over_any_cpu_list_are_right_or_marked),
		cmocka_unit_test(through_any_faults_figures_are_right_or_marked_and_then_recover),
		cmocka_unit_test(no_readings_give_a_negative_infinite_or_undefined_figure),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
