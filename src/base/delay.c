#include "base/delay.h"

#include <string.h>
#include <strings.h>

#include "base/text.h"

int delay_parse(const char *word, int64_t *delay_ns, struct pcmtop_error *error)
{
	char copy[64], *number, *unit;
	bool whole = TEXT_COPY(copy, word);
	double value, unit_ns = 0;

	number = text_trim(copy);
	value = text_to_double(number, &unit);
	/* strtod would also take signs, hex, inf and nan. */
	whole &= unit > number && strchr("0123456789.", number[0]) && !strpbrk(number, "xX");
	unit = text_trim(unit);
	if (!*unit || strcasecmp(unit, "s") == 0)
		unit_ns = NS_PER_S;
	else if (strcasecmp(unit, "ms") == 0)
		unit_ns = NS_PER_MS;
	if (!whole || unit_ns == 0) {
		error_set(error, ERROR_USAGE, "'%s' is neither an option nor a delay", word);
		return error_remedy(error, "write a delay like 2, 0.5 or 500ms, and a command after --");
	}
	value = value * unit_ns + 0.5;
	if (value > (double)LONGEST_DELAY_NS || (value != 0.5 && value < SHORTEST_DELAY_NS)) {
		error_set(error, ERROR_USAGE, "the delay '%s' is out of range", word);
		return error_remedy(error, "give from 1ms to a year, such as 0.5");
	}
	*delay_ns = (int64_t)value;
	return 0;
}
