/* Figures as people read them, on the screen and in plain text. All of it is ASCII. */
#ifndef PCMTOP_PRESENT_DISPLAY_H
#define PCMTOP_PRESENT_DISPLAY_H

#include "base/buffer.h"
#include "model/sheet.h"

#define DISPLAY_SIZE (NUMBER_SIZE + 8)
#define DISPLAY_LEGEND "~ estimated  * scaled  ! part missing  - missing"

/* Below this share of a CPU, its few cycles are cold wake-ups, our own reads among them. Their ratios mean
 * little. */
#define QUIET_SHARE 0.02

/* How all the values of one column are written, so that they have the same digits. */
struct display_format {
	enum unit unit;
	int decimals;
	int width; /* of a usual value, without its suffix */
};

/* For the metric's column in that sheet. */
struct display_format display_column_format(const struct sheet *sheet, enum metric_id id);

/* For its column among tasks. A CPU share has a decimal there, since most tasks use less than 1%. */
struct display_format display_task_format(const struct metric *metric);

/*
 * Such as "1.52", "~34%", "12.3M" or "-"; empty where the metric has no meaning. Returns the length.
 * The mark that follows the number is left to display_suffix, so that digits can be aligned.
 */
int display_cell(char text[DISPLAY_SIZE], const struct display_format *format, const struct cell *cell);

/* The same for a value that stands alone. */
int display_value(char text[DISPLAY_SIZE], enum unit unit, const struct cell *cell);

/* '!' for a partial total, '*' for a scaled value, else a space. */
char display_suffix(const struct cell *cell);

/* What goes under a heading: "GB/s", "W", or "" where the value says it. */
const char *display_unit(enum unit unit);

/* Whether each CPU of the place is below QUIET_SHARE. */
bool display_is_quiet(const struct sheet *sheet, const struct place *place);

/* "0:42" or "26:00:05". */
void display_duration(char text[DISPLAY_SIZE], int64_t duration_ns);

#endif
