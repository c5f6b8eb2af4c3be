#include "ui/scale.h"

#include <math.h>

#include "present/display.h"

enum style scale_severity(enum metric_id id, double value)
{
	static const double levels[METRIC_LIMIT][2] = {
		[METRIC_L3_LOSS] = { HIGH_LOSS, SEVERE_LOSS },
		[METRIC_L2_LOSS] = { HIGH_LOSS, SEVERE_LOSS },
		[METRIC_PEAK_SHARE] = { 0.5, NEAR_PEAK },
		[METRIC_CELSIUS] = { 75, 90 },
	};

	if (!levels[id][0] || value < levels[id][0])
		return STYLE_GOOD;
	return value < levels[id][1] ? STYLE_WARN : STYLE_BAD;
}

double scale_round_up(double value)
{
	double power = pow(10, floor(log10(value))), lead = value / power;

	if (lead <= 1)
		return power;
	if (lead <= 2)
		return 2 * power;
	return lead <= 5 ? 5 * power : 10 * power;
}

const char *scale_unit(enum unit unit)
{
	return unit_types[unit].screen_heading ? unit_types[unit].screen_heading : display_unit(unit);
}
