/* Figures and places as people read them, on the screen and in plain text. All of it is ASCII but users'
 * event names. */
#ifndef PCMTOP_PRESENT_DISPLAY_H
#define PCMTOP_PRESENT_DISPLAY_H

#include "base/buffer.h"
#include "frame/frame.h"

#define DISPLAY_SIZE (NUMBER_SIZE + 8)
#define DISPLAY_LEGEND "~ estimated  * scaled  ! part missing  - missing"

/* How all the values of one column are written, so that they have the same digits. */
struct display_format {
	enum unit unit;
	int decimals; /* counts a second have three digits and a letter instead */
	int width; /* of a usual value, without its suffix */
};

/* For a column whose values add up to `total`, or for the metric's column in that frame. */
struct display_format display_unit_format(enum unit unit, double total);
struct display_format display_column_format(const struct frame *frame, enum metric_id id);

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

/* Such as "System", "Socket 1", "CPU 37 s1", "P-cores" or "Ch 3 s0". Returns the length. */
int display_place(char text[DISPLAY_SIZE], const struct machine *machine, const struct plan *plan,
		  enum scope scope, int index);

/*
 * Whether each CPU of the place is below 2% busy. Their few cycles are cold wake-ups, our own reads among
 * them, so ratios of those cycles (display_is_of_cycles) mean little.
 */
bool display_is_quiet(const struct frame *frame, enum scope scope, int index);
bool display_is_of_cycles(const struct plan *plan, enum metric_id id);

/* "0:42" or "26:00:05". */
void display_duration(char text[DISPLAY_SIZE], int64_t duration_ns);

#endif
