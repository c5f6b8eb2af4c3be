/* Time, in nanoseconds. */
#ifndef PCMTOP_BASE_CLOCK_H
#define PCMTOP_BASE_CLOCK_H

#include <stdint.h>
#include <time.h>

#define NS_PER_S 1000000000LL
#define NS_PER_MS 1000000LL

/* One moment, by each clock of the measured machine. */
struct clocks {
	int64_t monotonic_ns;
	int64_t boottime_ns; /* runs on through a suspend */
	int64_t realtime_ns;
	int64_t utc_offset_s;
};

/* For pcmtop's own pacing. The time of a measurement comes from the host. */
static inline int64_t clock_now_ns(clockid_t clock)
{
	struct timespec now;

	clock_gettime(clock, &now);
	return now.tv_sec * NS_PER_S + now.tv_nsec;
}

#endif
