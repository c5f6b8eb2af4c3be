#include "present/display.h"

#include <stdio.h>
#include <string.h>

#define QUIET_SHARE 0.02
#define LIGHT_BYTES_PER_S 0.995e9 /* below it, one decimal of a GB/s would say too little */

/* Three digits, and a letter for thousands. */
static char *put_scaled(char *to, double value)
{
	const char *prefix = " KMGTPE";

	for (; value >= 999.5 && prefix[1]; prefix++)
		value /= 1000;
	to = number_fixed(to, value, value == 0 || value >= 99.95 ? 0 : value >= 9.995 ? 1 : 2);
	if (*prefix != ' ')
		*to++ = *prefix;
	return to;
}

static char *put_value(char *to, const struct display_format *format, double value)
{
	switch (format->unit) {
	case UNIT_SHARE:
	case UNIT_CPUS:
		to = number_fixed(to, value * 100, format->decimals);
		*to = '%';
		return to + 1;
	case UNIT_PER_S:
		return put_scaled(to, value);
	case UNIT_BYTES_PER_S:
		return number_fixed(to, value / 1e9, format->decimals);
	default:
		return number_fixed(to, value, format->decimals);
	}
}

struct display_format display_unit_format(enum unit unit, double total)
{
	static const struct display_format formats[] = {
		[UNIT_RATIO] = { .decimals = 2, .width = 5 },
		[UNIT_SHARE] = { .width = 4 },
		[UNIT_CPUS] = { .width = 5 },
		[UNIT_GHZ] = { .decimals = 2, .width = 4 },
		[UNIT_PER_S] = { .width = 5 },
		[UNIT_BYTES_PER_S] = { .decimals = 1, .width = 5 },
		[UNIT_WATTS] = { .decimals = 1, .width = 5 },
		[UNIT_NS] = { .width = 4 },
		[UNIT_CELSIUS] = { .width = 3 },
	};
	struct display_format format = formats[unit];

	format.unit = unit;
	if (unit == UNIT_BYTES_PER_S && total < LIGHT_BYTES_PER_S)
		format.decimals = 2;
	return format;
}

struct display_format display_column_format(const struct frame *frame, enum metric_id id)
{
	struct display_format format = display_unit_format(plan_metric(frame_plan(frame), id)->unit,
							   frame_cell(frame, SCOPE_SYSTEM, 0, id).value);

	if (id == METRIC_L3_MPI || id == METRIC_L2_MPI) {
		format.decimals = 4;
		format.width = (int)strlen("0.0000");
	}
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
	struct display_format format = display_unit_format(unit, cell->value);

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
	static const char *const names[] = {
		[UNIT_PER_S] = "/s", [UNIT_BYTES_PER_S] = "GB/s", [UNIT_WATTS] = "W",
		[UNIT_NS] = "ns",    [UNIT_CELSIUS] = "C",
	};

	return names[unit] ? names[unit] : "";
}

static int digits_of(int number)
{
	return snprintf(NULL, 0, "%d", number);
}

int display_place(char text[DISPLAY_SIZE], const struct machine *machine, const struct plan *plan,
		  enum scope scope, int index)
{
	static const char *const names[SCOPE_COUNT] = { "System", "Socket", "Node", "L3",  "",
							"Core",	  "CPU",    "Ch",   "Link" };
	int number = machine_number(machine, scope, index), socket = -1, width = 0, length;

	if (scope == SCOPE_SYSTEM)
		return snprintf(text, DISPLAY_SIZE, "System");
	if (scope == SCOPE_KIND) {
		const char *label = machine->kinds[index].label;

		return snprintf(text, DISPLAY_SIZE, "%s%s", *label ? label : "All cores",
				strstr(label, "-core") ? "s" : "");
	}
	if (scope == SCOPE_CHANNEL || scope == SCOPE_LINK) {
		const struct port *port = &(scope == SCOPE_CHANNEL ? plan->channels : plan->links)[index];

		number = port->number;
		socket = port->socket;
	} else if (scope == SCOPE_CPU) {
		width = digits_of(machine->ids[SCOPE_CPU][machine->count[SCOPE_CPU] - 1]);
		socket = machine->cpus[index].in[SCOPE_SOCKET];
	}
	for (int cpu = 0; scope == SCOPE_CORE && socket < 0 && cpu < machine->count[SCOPE_CPU]; cpu++)
		if (machine->cpus[cpu].in[SCOPE_CORE] == index)
			socket = machine->cpus[cpu].in[SCOPE_SOCKET];
	length = snprintf(text, DISPLAY_SIZE, "%s %*d", names[scope], width, number);
	if (socket >= 0 && machine->count[SCOPE_SOCKET] > 1)
		length += snprintf(text + length, (size_t)(DISPLAY_SIZE - length), " s%d", socket);
	if (scope == SCOPE_CPU && machine->count[SCOPE_KIND] > 1 &&
	    machine->cpus[index].in[SCOPE_KIND] >= 0) {
		int kind = machine->cpus[index].in[SCOPE_KIND];
		const char *label = machine->kinds[kind].label;

		length += snprintf(text + length, (size_t)(DISPLAY_SIZE - length), " %c",
				   strstr(label, "-core") ? *label : 'a' + kind);
	}
	return length;
}

bool display_is_quiet(const struct frame *frame, enum scope scope, int index)
{
	bool known = false;

	if (scope >= CPU_SCOPES)
		return false;
	if (target_is_tasks(&frame_plan(frame)->target)) {
		struct cell used = frame_cell(frame, SCOPE_SYSTEM, 0, METRIC_CPU_SHARE);

		return !used.missing && used.value < QUIET_SHARE;
	}
	for (int cpu = frame_first_cpu(frame, scope, index); cpu >= 0;
	     cpu = frame_next_cpu(frame, scope, cpu)) {
		struct cell busy = frame_cell(frame, SCOPE_CPU, cpu, METRIC_UTIL);

		if (busy.value >= QUIET_SHARE)
			return false;
		known |= !busy.missing;
	}
	return known;
}

bool display_is_of_cycles(const struct plan *plan, enum metric_id id)
{
	const struct metric *metric = plan_metric(plan, id);
	bool of_time = id == METRIC_UTIL || id == METRIC_EXEC || id == METRIC_FREQ ||
		       (id >= METRIC_C1 && id <= METRIC_C7);

	return metric->combine == COMBINE_RATIO && metric->scopes >> SCOPE_CPU & 1 && !of_time;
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
