/* The command line, and the schedule that its delay sets. */
#include <stdio.h>

#include "app/live.h"
#include "app/options.h"
#include "base/text.h"
#include "support/testing.h"

static struct options options;
static struct pcmtop_error error;

/* Words are divided by spaces; a tilde stands for a space within one. */
static int parse(const char *line)
{
	static char copy[512], *argv[64];
	char *rest = copy;
	int argc = 0;

	TEXT_COPY(copy, line);
	while ((argv[argc] = strsep(&rest, " "))) {
		for (char *tilde; (tilde = strchr(argv[argc], '~'));)
			*tilde = ' ';
		argc++;
	}
	return options_parse(&options, argc, argv, true, &error);
}

static void assert_refused(const char *line, const char *cause, const char *remedy)
{
	if (parse(line) == 0)
		fail_msg("'%s' was taken", line);
	assert_int_equal(error.code, ERROR_USAGE);
	assert_contains(error.cause, cause);
	assert_contains(error.remedy, remedy);
}

TEST(delays_are_taken_as_people_type_them)
{
	static const char *const halves[] = { ".5",   "0.5",	 "500ms", "500MS", "500~ms",
					      "0.5s", "~0.5~S~", "5e-1",  "-b .5", "-csv 0.50" };
	char line[64];

	for (size_t i = 0; i < sizeof halves / sizeof *halves; i++) {
		snprintf(line, sizeof line, "pcmtop %s", halves[i]);
		assert_int_equal(parse(line), 0);
		assert_int_equal(options.delay_ns, 500 * NS_PER_MS);
	}
	assert_int_equal(parse("pcmtop 0.001"), 0);
	assert_int_equal(options.delay_ns, NS_PER_MS);
	assert_int_equal(parse("pcmtop 0"), 0);
	assert_int_equal(options.delay_ns, 0);
}

TEST(other_delays_are_refused_with_an_example)
{
	static const char *const bad[] = { "0,5",  "-1", "1m",	   "inf",  "nan", "0x10",
					   "1..5", "+1", "0.0005", "1e99", "ms",  "." };
	char line[64];

	for (size_t i = 0; i < sizeof bad / sizeof *bad; i++) {
		snprintf(line, sizeof line, "pcmtop %s", bad[i]);
		assert_refused(line, bad[i], "0.5");
	}
}

TEST(pcms_spellings_all_mean_the_same)
{
	static const char *const lines[] = {
		"pcm -nc -ns -nsys -yc 1,3-4 -csv=f -i=2 -silent -r -f",
		"pcm /nc /ns /nsys /yc 1 /yc 3,4 /csv=\"f\" /i=2 /silent /reset /f",
		"pcm --nocores --nosockets --nosystem --yescores 4,3,1 --csv=f -i 2 --silent -m=1 --no-color",
	};

	for (size_t i = 0; i < sizeof lines / sizeof *lines; i++) {
		assert_int_equal(parse(lines[i]), 0);
		assert_true(options.choices.hide_cpus && options.choices.hide_sockets &&
			    options.choices.hide_system && options.silent && options.csv);
		assert_false(options.screen || options.text || options.choices.memory);
		assert_string_equal(options.csv_path, "f");
		assert_int_equal(options.samples, 2);
		assert_int_equal(options.choices.shown_cpus.words[0], 0x1a);
	}
}

TEST(a_path_that_looks_like_an_option_stays_a_value)
{
	assert_int_equal(parse("pcmtop -cgroup /all"), 0);
	assert_string_equal(options.target.cgroup, "/all");
	assert_false(options.choices.all);
}

TEST(the_programs_name_can_imply_memory)
{
	assert_int_equal(parse("/usr/bin/pcmtop-memory"), 0);
	assert_true(options.choices.memory);
	assert_int_equal(parse("./pcm-memory.x"), 0);
	assert_true(options.choices.memory);
	assert_int_equal(parse("/opt/in-memory/pcmtop"), 0);
	assert_false(options.choices.memory);
}

TEST(words_after_two_dashes_are_the_commands)
{
	assert_int_equal(parse("pcmtop -nc -- prog --version -silent -- 1"), 0);
	assert_int_equal(options.action, ACTION_MONITOR);
	assert_false(options.silent || options.screen);
	assert_true(options.text);
	assert_string_equal(options.command[0], "prog");
	assert_string_equal(options.command[3], "--");
	assert_int_equal(parse("pcm --external_program prog -x"), 0);
	assert_string_equal(options.command[1], "-x");
}

TEST(metric_lists_ignore_case_spaces_and_repeats)
{
	assert_int_equal(parse("pcmtop -show=L3_Loss,~ipc,BUSY, -show ipc"), 0);
	assert_int_equal(options.choices.show[0], METRIC_L3_LOSS);
	assert_int_equal(options.choices.show[1], METRIC_IPC);
	assert_int_equal(options.choices.show[2], METRIC_UTIL);
	assert_int_equal(options.choices.show[3], METRIC_NONE);
}

TEST(bad_usage_names_the_word_at_fault)
{
	assert_refused("pcmtop -cvs", "'-cvs'", "-csv");
	assert_refused("pcmtop -mem", "'-mem'", "-memory");
	assert_refused("pcmtop -sil", "'-sil'", "-silent");
	assert_refused("pcmtop -csv out.csv", "'out.csv'", "-csv=out.csv");
	assert_refused("pcmtop -i", "-i needs a value", "");
	assert_refused("pcmtop -i=ten", "'ten'", "");
	assert_refused("pcmtop -i=-1", "'-1'", "");
	assert_refused("pcmtop -record -csv", "'-csv'", "");
	assert_refused("pcmtop -nc=1", "'-nc=1'", "");
	assert_refused("pcmtop -yc 3-1", "'3-1'", "0-3,8");
	assert_refused("pcmtop -show=ipx", "'ipx'", "ipc");
	assert_refused("pcmtop -pid 0", "'0'", "");
	assert_refused("pcmtop --", "'--'", "");
	assert_refused("pcmtop-memory -pmm", "-pmm", "");
	assert_refused("pcmtop-memory /rank=1", "-rank", "");
	assert_refused("pcmtop -csv -json", "stdout", "");
	assert_refused("pcmtop -csv=- -json=-", "stdout", "");
	assert_refused("pcmtop -doctor -json=file", "-doctor", "");
	assert_refused("pcmtop -list -- true", "-list", "");
	assert_refused("pcmtop -pid 1 -nsys", "-nsys", "");
	assert_refused("pcmtop -attach", "-attach", "");
	assert_refused("pcmtop -demo -e cycles", "-e", "");
	assert_refused("pcmtop \x1b[2J", "'?[2J'", "");
}

TEST(a_stray_number_does_not_become_the_delay)
{
	assert_refused("pcmtop 1 3", "second delay", "-i=N");
	assert_refused("pcmtop 0 -b 500ms", "second delay", "");
	assert_refused("pcmtop -pid 812 813", "'813'", "813s");
	assert_refused("pcmtop /pid=812 813", "'813'", "813s");
	assert_refused("pcmtop -r 3 -attach -- true", "-r 3", "");
	assert_refused("pcmtop -attach -r 3 -- true", "-r 3", "");
	assert_int_equal(parse("pcmtop -pid 812 2s"), 0);
	assert_int_equal(parse("pcmtop -pid 812 0.5"), 0);
	assert_int_equal(parse("pcmtop -pid 812 -b 2"), 0);
	assert_int_equal(parse("pcmtop 3 -r -attach -- true"), 0);
	assert_int_equal(parse("pcm -r 3 -- true"), 0);
	assert_int_equal(options.delay_ns, 3 * NS_PER_S);
}

TEST(an_option_with_one_value_takes_neither_two_nor_none)
{
	static const char *const names[] = { "csv",    "i",	 "json",   "list",
					     "listen", "record", "replay", "sysroot" };
	char line[64];

	for (size_t i = 0; i < sizeof names / sizeof *names; i++) {
		snprintf(line, sizeof line, "pcmtop -%s=1 --%s=2", names[i], names[i]);
		assert_refused(line, "given twice", "");
		snprintf(line, sizeof line, "pcmtop -%s=", names[i]);
		assert_refused(line, "needs a value", "");
	}
	assert_refused("pcmtop -csv=a -csv", "given twice", "");
	assert_refused("pcmtop -i=~", "-i", "");
	assert_int_equal(parse("pcmtop -i=0"), 0);
}

TEST(only_near_options_are_suggested)
{
	assert_refused("pcmtop -p 1", "'-p'", "nearest: -pid;");
	assert_refused("pcmtop -x", "'-x'", "");
	assert_string_equal(error.remedy, "see pcmtop -help");
	assert_refused("pcmtop -show=throughput", "'throughput'", "");
	assert_string_equal(error.remedy, "see pcmtop -list");
}

TEST(lateness_never_moves_the_grid)
{
	assert_int_equal(live_next_deadline(1000, 100, 1000), 1100);
	assert_int_equal(live_next_deadline(1000, 100, 1049), 1100);
}

TEST(a_stall_is_followed_by_no_burst)
{
	uint64_t seed = 7;

	assert_int_equal(live_next_deadline(1000, 100, 1320), 1400);
	assert_int_equal(live_next_deadline(1000, 100, 1390), 1500);
	for (int round = 0; round < 10000; round++) {
		int64_t delay = 2 + (int64_t)random_below(&seed, 1000),
			now = (int64_t)random_below(&seed, 100000);
		int64_t next = live_next_deadline(0, delay, now);

		assert_int_equal(next % delay, 0);
		assert_in_range(next - now, delay / 2, delay + delay / 2);
	}
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(delays_are_taken_as_people_type_them),
		cmocka_unit_test(other_delays_are_refused_with_an_example),
		cmocka_unit_test(pcms_spellings_all_mean_the_same),
		cmocka_unit_test(a_path_that_looks_like_an_option_stays_a_value),
		cmocka_unit_test(the_programs_name_can_imply_memory),
		cmocka_unit_test(words_after_two_dashes_are_the_commands),
		cmocka_unit_test(metric_lists_ignore_case_spaces_and_repeats),
		cmocka_unit_test(bad_usage_names_the_word_at_fault),
		cmocka_unit_test(a_stray_number_does_not_become_the_delay),
		cmocka_unit_test(an_option_with_one_value_takes_neither_two_nor_none),
		cmocka_unit_test(only_near_options_are_suggested),
		cmocka_unit_test(lateness_never_moves_the_grid),
		cmocka_unit_test(a_stall_is_followed_by_no_burst),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
