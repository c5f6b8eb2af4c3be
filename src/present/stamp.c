#include "present/stamp.h"

#include <string.h>
#include <time.h>

#define MS_PER_DAY 86400000LL
#define DAY_S 86400

static void put_digits(char *to, int digits, int64_t value)
{
	for (int at = digits - 1; at >= 0; at--) {
		to[at] = (char)('0' + value % 10);
		value /= 10;
	}
}

void stamp_set(struct stamp *stamp, const struct clocks *clocks)
{
	int64_t offset_s = clocks->utc_offset_s % DAY_S,
		offset_minutes = (offset_s < 0 ? -offset_s : offset_s) / 60;
	int64_t local_ms = clocks->realtime_ns / NS_PER_MS + offset_s * 1000;
	int64_t in_day = (local_ms % MS_PER_DAY + MS_PER_DAY) % MS_PER_DAY,
		day = (local_ms - in_day) / MS_PER_DAY;

	if (day != stamp->day || !stamp->date[0]) {
		time_t midnight = (time_t)(day * DAY_S);
		struct tm date = { 0 };

		gmtime_r(&midnight, &date);
		strftime(stamp->date, sizeof stamp->date, "%Y-%m-%d", &date);
		memcpy(stamp->time, "00:00:00.000", sizeof stamp->time);
		memcpy(stamp->zone, "+00:00", sizeof stamp->zone);
		stamp->day = day;
	}
	put_digits(stamp->time, 2, in_day / 3600000);
	put_digits(stamp->time + 3, 2, in_day / 60000 % 60);
	put_digits(stamp->time + 6, 2, in_day / 1000 % 60);
	put_digits(stamp->time + 9, 3, in_day % 1000);
	stamp->zone[0] = offset_s < 0 ? '-' : '+';
	put_digits(stamp->zone + 1, 2, offset_minutes / 60);
	put_digits(stamp->zone + 4, 2, offset_minutes % 60);
}
