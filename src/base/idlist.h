/* Sets of kernel ids, written as the kernel writes CPU lists: 0-3,8. */
#ifndef PCMTOP_BASE_IDLIST_H
#define PCMTOP_BASE_IDLIST_H

#include <stdbool.h>
#include <stdint.h>

#define ID_LIMIT 8192 /* Linux's largest NR_CPUS */

struct idlist {
	uint64_t words[ID_LIMIT / 64];
};

/* Adds the listed ids. False if the text is no list, or an id is ID_LIMIT or more. Blank text is an empty
 * list. */
bool idlist_parse(struct idlist *list, const char *text);

void idlist_add(struct idlist *list, int id);
bool idlist_has(const struct idlist *list, int id);

/* The lowest id from `from` on, or -1. */
int idlist_next(const struct idlist *list, int from);

#define FOR_EACH_ID(id, list) \
	for (int(id) = idlist_next(list, 0); (id) >= 0; (id) = idlist_next(list, (id) + 1))

#endif
