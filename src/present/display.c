#include "present/display.h"

#include <stdio.h>
#include <string.h>

/* Three digits, and a letter for thousands. */
static char *put_with_prefix(char *to, double value)
{
	const char *prefix = " KMGTPE";
	int decimals = 2;

	while (value >= 999.5 && prefix[1]) {
		value /= 1000;
		prefix++;
	}
	if (value == 0 || value >= 99.95)
		decimals = 0;
	else if (value >= 9.995)
		decimals = 1;
	to = number_fixed(to, value, decimals);
	if (*prefix != ' ')
		*to++ = *prefix;
	return to;
}

static char *put_value(char *to, const struct display_format *format, double value)
{
	const struct unit_type *unit = &unit_types[format->unit];

	if (unit->with_prefix)
		return put_with_prefix(to, value);
	if (unit->divisor)
		value /= unit->divisor;
	if (!unit->as_percent)
		return number_fixed(to, value, format->decimals);
	to = number_fixed(to, value * 100, format->decimals);
	*to = '%';
	return to + 1;
}

/* For a column whose values add up to `total`. */
static struct display_format unit_format(enum unit unit, double total)
{
	const struct unit_type *type = &unit_types[unit];
	struct display_format format = { .unit = unit, .decimals = type->decimals, .width = type->width };

	if (type->small_total && total < type->small_total)
		format.decimals++;
	return format;
}

static struct display_format metric_format(const struct metric *metric, double total)
{
	struct display_format format = unit_format(metric->unit, total);

	if (metric->decimals) {
		format.decimals = metric->decimals;
		format.width = (int)strlen("0.") + metric->decimals;
	}
	return format;
}

struct display_format display_column_format(const struct sheet *sheet, enum metric_id id)
{
	return metric_format(plan_metric(sheet->plan, id), sheet_total(sheet, id).value);
}

struct display_format display_task_format(const struct metric *metric)
{
	struct display_format format = metric_format(metric, 0);

	if (metric->unit == UNIT_CPUS)
		format.decimals = 1;
	return format;
}

HOT int display_cell(char text[DISPLAY_SIZE], const struct display_format *format, const struct cell *cell)
{
	char *end = text;

	if (cell->missing && cell->missing != REASON_NOT_AT_SCOPE)
		*end++ = '-';
	if (cell->marks & MARK_ESTIMATED)
		*end++ = '~';
	if (!cell->missing)
		end = put_value(end, format, cell->value);
	*end = '\0';
	return (int)(end - text);
}

int display_value(char text[DISPLAY_SIZE], enum unit unit, const struct cell *cell)
{
	struct display_format format = unit_format(unit, cell->value);

	return display_cell(text, &format, cell);
}

char display_suffix(const struct cell *cell)
{
	if (cell->marks & MARK_PARTIAL)
		return '!';
	return cell->marks & MARK_SCALED ? '*' : ' ';
}

const char *display_unit(enum unit unit)
{
	return unit_types[unit].heading ? unit_types[unit].heading : "";
}

bool display_is_quiet(const struct sheet *sheet, const struct place *place)
{
	bool known = false;

	if (!place->n_cpus)
		return false;
	if (target_is_tasks(&sheet->plan->target)) {
		struct cell used = sheet_total(sheet, METRIC_CPU_SHARE);

		return !used.missing && used.value < QUIET_SHARE;
	}
	FOR_EACH_IN(cpu, place->cpus, place->n_cpus) {
		struct cell busy = sheet_cell(sheet, sheet_place(sheet, SCOPE_CPU, *cpu), METRIC_UTIL);

		if (busy.value >= QUIET_SHARE)
			return false;
		known |= !busy.missing;
	}
	return known;
}

void display_duration(char text[DISPLAY_SIZE], int64_t duration_ns)
{
	long long seconds = (duration_ns + NS_PER_S / 2) / NS_PER_S;

	if (seconds < 3600)
		snprintf(text, DISPLAY_SIZE, "%lld:%02lld", seconds / 60, seconds % 60);
	else
		snprintf(text, DISPLAY_SIZE, "%lld:%02lld:%02lld", seconds / 3600, seconds / 60 % 60,
			 seconds % 60);
}
