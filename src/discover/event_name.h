/* A vendor's event name with unit masks and modifiers: EVENT:MASK:MASK:c=1:u */
#ifndef PCMTOP_DISCOVER_EVENT_NAME_H
#define PCMTOP_DISCOVER_EVENT_NAME_H

#include "discover/libpfm.h"
#include "pmu/core.h"

#define NAME_PART_LIMIT 32

struct event_name {
	char storage[EVENT_NAME_SIZE];
	const char *event; /* with libpfm's "table::", if that was given */
	int n_masks, n_modifiers;
	const char *masks[NAME_PART_LIMIT], *modifiers[NAME_PART_LIMIT];
};

/* Parts are divided by colons, or by dots as vendors write them. */
int event_name_parse(struct event_name *name, const char *text, struct pcmtop_error *error);

/* Each returns 1 and the encoding, 0 if it has no event of that name, or -1 with an error. */
int event_name_from_libpfm(const struct event_name *name, struct libpfm_event *event,
			   struct pcmtop_error *error);

/* From the events of pcmtop's own metrics, for processors that libpfm does not know. Modifiers are left to
 * the caller. */
int event_name_from_table(const struct event_name *name, const struct core_table *table,
			  struct counted_event *event, struct pcmtop_error *error);

/* Calls `visit` once or more for each event of the table that has a vendor's name. */
void core_table_each_event(const struct core_table *table,
			   void (*visit)(void *context, const struct event *event), void *context);

#endif
