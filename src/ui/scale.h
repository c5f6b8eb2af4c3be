/* How large and how alarming a figure looks. */
#ifndef PCMTOP_UI_SCALE_H
#define PCMTOP_UI_SCALE_H

#include "present/headline.h"
#include "ui/canvas.h"

/* STYLE_GOOD, STYLE_WARN or STYLE_BAD. */
enum style scale_severity(enum metric_id id, double value);

/* The first of 1, 2, 5, 10, 20 and so on, times a power of ten, that is at least `value`, which is positive.
 */
double scale_round_up(double value);

/* "°C" where plain text has "C". */
const char *scale_unit(enum unit unit);

#endif
