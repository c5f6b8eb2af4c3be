/* libpfm4's event names. It is loaded at first use: that costs 6 MB, which most runs have no need to pay. */
#ifndef PCMTOP_DISCOVER_LIBPFM_H
#define PCMTOP_DISCOVER_LIBPFM_H

#include "model/request.h"

#define LIBPFM_NAME_SIZE 64

struct libpfm_event {
	struct counted_event counted; /* without a name; `type` is the kernel's */
	char table[LIBPFM_NAME_SIZE]; /* libpfm's name for the PMU, such as skx */
	char name[LIBPFM_NAME_SIZE]; /* of the event, as libpfm spells it */
};

enum libpfm_result {
	LIBPFM_OK,
	LIBPFM_UNKNOWN_EVENT,
	LIBPFM_EXCLUSIVE_MASKS,
	LIBPFM_REFUSED
};

struct libpfm_entry {
	const char *table, *name, *description;
	bool is_mask; /* else an event, or a modifier */
};

typedef void libpfm_visitor(void *context, const struct libpfm_entry *entry);

int libpfm_load(struct pcmtop_error *error);

/* The rest needs libpfm_load to have succeeded. With LIBPFM_REFUSED, `why` is libpfm's message. */
enum libpfm_result libpfm_encode(const char *text, struct libpfm_event *event, const char **why);

/* Every event of this machine's tables. */
void libpfm_each_event(libpfm_visitor *visit, void *context);

/* The unit masks and modifiers of one event, given by its name alone. False if there is no such event. */
bool libpfm_each_attribute(const char *event, libpfm_visitor *visit, void *context);

#endif
