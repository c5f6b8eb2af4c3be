/* Numbers, lists and outside text. */
#include <stdio.h>
#include <stdlib.h>

#include "base/buffer.h"
#include "base/idlist.h"
#include "base/suggest.h"
#include "base/text.h"
#include "present/stamp.h"
#include "support/testing.h"

static const char *significant(double value)
{
	static char text[NUMBER_SIZE];

	*number_significant(text, value, 4, 2) = '\0';
	return text;
}

TEST(numbers_keep_four_digits_and_two_decimals)
{
	assert_string_equal(significant(0), "0.00");
	assert_string_equal(significant(1.18349), "1.183");
	assert_string_equal(significant(63.125001), "63.13");
	assert_string_equal(significant(15721.214), "15721.21");
	assert_string_equal(significant(0.00067418), "0.0006742");
	assert_string_equal(significant(0.099999999), "0.1000");
	assert_string_equal(significant(-4.5), "-4.500");
	assert_string_equal(significant(1e19), "10000000000000000000");
}

TEST(any_number_reads_back_within_its_last_digit)
{
	uint64_t seed = 1;

	for (int round = 0; round < 100000; round++) {
		double value = (double)random_below(&seed, 1ULL << 53) / 0x1p53 *
			       pow(10, (double)random_below(&seed, 60) - 3);
		struct buffer precise = { 0 };

		buffer_precise(&precise, value);
		assert_within(strtod(significant(value), NULL), value,
			      value > 1e30 ? value : 5.1e-4 * value + 1e-15);
		assert_within(strtod(buffer_string(&precise), NULL), value,
			      value > 1e30 ? value : 1e-11 * value + 1e-15);
		buffer_free(&precise);
	}
}

TEST(significant_digits_are_the_fewest_that_reach_the_count_at_any_size)
{
	uint64_t seed = 11;

	for (int round = 0; round < 20000; round++) {
		double value = (1 + (double)random_below(&seed, 9000000) / 1e6) *
			       pow(10, (int)random_below(&seed, 19) - 11);
		char text[NUMBER_SIZE];
		int digits = 0;

		*number_significant(text, value, 4, 0) = '\0';
		for (const char *at = text + strspn(text, "0."); *at; at++)
			digits += *at != '.';
		if (digits < 4 || (digits > 4 && strchr(text, '.')))
			fail_msg("%.17g gave %s", value, text);
	}
}

TEST(long_text_is_printed_whole)
{
	struct buffer buffer = { 0 };

	buffer_printf(&buffer, "%5000d|", 7);
	buffer_precise(&buffer, 1200);
	assert_int_equal(buffer.length, 5005);
	assert_string_equal(buffer_string(&buffer) + 4999, "7|1200");
	buffer_free(&buffer);
}

TEST(lists_take_ranges_and_spaces)
{
	struct idlist list = { 0 };

	assert_true(idlist_parse(&list, " 2 - 3, 63-64 8191\n"));
	assert_int_equal(idlist_next(&list, 0), 2);
	assert_int_equal(idlist_next(&list, 4), 63);
	assert_int_equal(idlist_next(&list, 64), 64);
	assert_int_equal(idlist_next(&list, 65), 8191);
	assert_int_equal(idlist_next(&list, 8192), -1);
}

TEST(bad_lists_are_refused)
{
	static const char *const bad[] = { "3-1", "1,",	 ",1",	 "1-",		 "-1",
					   "a",	  "1 x", "8192", "0-4294967297", "1;2" };

	for (size_t i = 0; i < sizeof bad / sizeof *bad; i++)
		if (idlist_parse(&(struct idlist){ 0 }, bad[i]))
			fail_msg("'%s' was taken", bad[i]);
}

TEST(outside_text_cannot_steer_a_terminal)
{
	/* NOLINTNEXTLINE(misc-misleading-bidirectional): it is the input under test */
	char text[] = "a\x1b[2J\n\xc2\x9b"
		      "b\xff\xe2\x80\xae\xc0\xaf\xed\xa0\x80 \xc3\xa9\xf0\x9f\x99\x82\xe2\x82";

	text_make_printable(text);
	assert_string_equal(text, "a?[2J???b????????? \xc3\xa9\xf0\x9f\x99\x82??");
}

TEST(suggestions_come_nearest_first_and_drop_the_far_ones)
{
	struct suggestions suggestions = { .wrong = "l3_los" };
	struct pcmtop_error error;

	suggestions_offer(&suggestions, "backend");
	suggestions_offer(&suggestions, "l2_loss");
	suggestions_offer(&suggestions, "ipc");
	suggestions_offer(&suggestions, "L3_LOSS");
	suggestions_remedy(&suggestions, &error, "more");
	assert_string_equal(error.remedy, "nearest: L3_LOSS, l2_loss; more");
}

TEST(stamps_are_local_and_carry_the_zone)
{
	struct clocks clocks = { .realtime_ns = 1798934399999999999,
				 .utc_offset_s = -12600 }; /* just before 3 January, UTC */
	struct stamp stamp = { 0 };

	stamp_set(&stamp, &clocks);
	assert_string_equal(stamp.date, "2027-01-02");
	assert_string_equal(stamp.time, "20:29:59.999");
	assert_string_equal(stamp.zone, "-03:30");
	clocks.utc_offset_s = 3600;
	stamp_set(&stamp, &clocks);
	assert_string_equal(stamp.date, "2027-01-03");
	assert_string_equal(stamp.time, "00:59:59.999");
	assert_string_equal(stamp.zone, "+01:00");
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(numbers_keep_four_digits_and_two_decimals),
		cmocka_unit_test(any_number_reads_back_within_its_last_digit),
		cmocka_unit_test(significant_digits_are_the_fewest_that_reach_the_count_at_any_size),
		cmocka_unit_test(long_text_is_printed_whole),
		cmocka_unit_test(lists_take_ranges_and_spaces),
		cmocka_unit_test(bad_lists_are_refused),
		cmocka_unit_test(outside_text_cannot_steer_a_terminal),
		cmocka_unit_test(suggestions_come_nearest_first_and_drop_the_far_ones),
		cmocka_unit_test(stamps_are_local_and_carry_the_zone),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
