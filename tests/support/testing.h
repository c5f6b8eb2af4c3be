/* cmocka, and what the tests add to it. */
#ifndef PCMTOP_TESTS_TESTING_H
#define PCMTOP_TESTS_TESTING_H

#include <math.h>
#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>
#include <string.h>

#include <cmocka.h>

#define TEST(name) static void name(void **state __attribute__((unused)))

/* To six digits. cmocka 1.1.5's own float assertion lets NaN pass. */
#define assert_near(value, wanted) assert_within(value, wanted, 1e-6 * fabs((double)(wanted)) + 1e-12)

#define assert_within(value, wanted, margin)                                     \
	do {                                                                     \
		double got_ = (value), wanted_ = (wanted);                       \
		if (!(fabs(got_ - wanted_) <= (margin)))                         \
			fail_msg("%s is %.9g, not %.9g", #value, got_, wanted_); \
	} while (0)

#define assert_contains(text, part)                                  \
	do {                                                         \
		if (!strstr(text, part))                             \
			fail_msg("'%s' is not in '%s'", part, text); \
	} while (0)

/* For property tests: a number below `limit`, the same for a seed everywhere (splitmix64). */
static inline uint64_t random_below(uint64_t *seed, uint64_t limit)
{
	uint64_t mixed = *seed += 0x9e3779b97f4a7c15;

	mixed = (mixed ^ mixed >> 30) * 0xbf58476d1ce4e5b9;
	mixed = (mixed ^ mixed >> 27) * 0x94d049bb133111eb;
	return (mixed ^ mixed >> 31) % limit;
}

#endif
