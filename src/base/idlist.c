#include "base/idlist.h"

#include <stdlib.h>
#include <string.h>

static const char *skip_spaces(const char *text)
{
	return text + strspn(text, " \t\r\n");
}

static bool take_id(const char **text, int *id)
{
	const char *start = skip_spaces(*text);
	unsigned long value;
	char *end;

	if (*start < '0' || *start > '9')
		return false;
	value = strtoul(start, &end, 10);
	*text = skip_spaces(end);
	*id = (int)value;
	return value < ID_LIMIT;
}

bool idlist_parse(struct idlist *list, const char *text)
{
	if (!*skip_spaces(text))
		return true;
	for (;;) {
		int first, last;

		if (!take_id(&text, &first))
			return false;
		last = first;
		if (*text == '-') {
			text++;
			if (!take_id(&text, &last) || last < first)
				return false;
		}
		for (int id = first; id <= last; id++)
			idlist_add(list, id);
		if (!*text)
			return true;
		text += *text == ',';
	}
}

void idlist_add(struct idlist *list, int id)
{
	list->words[id / 64] |= 1ULL << id % 64;
}

bool idlist_has(const struct idlist *list, int id)
{
	return id >= 0 && id < ID_LIMIT && list->words[id / 64] >> id % 64 & 1;
}

int idlist_next(const struct idlist *list, int from)
{
	for (int id = from; id < ID_LIMIT; id += 64 - id % 64) {
		uint64_t rest = list->words[id / 64] >> id % 64;

		if (rest)
			return id + __builtin_ctzll(rest);
	}
	return -1;
}
