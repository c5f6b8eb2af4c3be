#include "discover/event_name.h"

#include <errno.h>
#include <linux/perf_event.h>
#include <stdio.h>
#include <string.h>
#include <strings.h>

#include "base/array.h"
#include "base/buffer.h"
#include "base/suggest.h"
#include "base/text.h"

#define MASK_BITS 0xff00ULL
#define X86_CONTROL_BITS 0x530000ULL /* user, kernel, interrupt and enable, which are the kernel's to set */

/* Codes in libpfm 4.13 that Intel's event lists contradict. One that a later release has put right no longer
 * matches. */
static const struct correction {
	const char *tables, *event, *mask;
	uint64_t wrong, right;
} corrections[] = {
	{ " icl icx spr ", "TOPDOWN", "BACKEND_BOUND_SLOTS", 0x0200, 0x02a4 },
	{ " spr ", "TOPDOWN", "BAD_SPEC_SLOTS", 0x0400, 0x04a4 },
	{ " spr ", "TOPDOWN", "BR_MISPREDICT_SLOTS", 0x0800, 0x08a4 },
	{ " spr ", "TOPDOWN", "MEMORY_BOUND_SLOTS", 0x1000, 0x10a4 },
	{ " spr ", "INST_RETIRED", "ANY", 0x01c0, 0x00c0 },
	{ " hsw hsw_ep bdw bdw_ep ", "L2_RQSTS", "DEMAND_DATA_RD_HIT", 0x4124, 0xc124 },
	{ " hsw hsw_ep bdw bdw_ep ", "L2_RQSTS", "RFO_HIT", 0x4224, 0xc224 },
	{ " hsw hsw_ep bdw bdw_ep ", "L2_RQSTS", "CODE_RD_HIT", 0x4424, 0xc424 },
	{ " hsw hsw_ep bdw bdw_ep ", "L2_RQSTS", "L2_PF_HIT", 0xd824, 0xd024 },
	{ " hsw hsw_ep bdw bdw_ep ", "L2_RQSTS", "L2_PF_MISS", 0x3824, 0x3024 },
	{ " ivb_ep ", "MEM_LOAD_UOPS_LLC_MISS_RETIRED", "LOCAL_DRAM", 0x01d3, 0x03d3 },
	{ " icl icx ", "MEM_LOAD_MISC_RETIRED", "UC", 0x04c4, 0x04d4 },
	{ " skl skx clx ", "UOPS_RETIRED", "STALL_CYCLES", 0x01c2, 0x02c2 },
};

/* Intel events whose mask is two fields, which the hardware crosses: every kind given, with every outcome
 * given. */
static const struct {
	const char *event;
	uint64_t outcome_bits;
} crossed_masks[] = { { "L2_RQSTS", 0xe000 }, { "BR_INST_EXEC", 0xc000 }, { "BR_MISP_EXEC", 0xc000 } };

int event_name_parse(struct event_name *name, const char *text, struct pcmtop_error *error)
{
	char *rest, *table_end;

	memset(name, 0, sizeof *name);
	TEXT_COPY(name->storage, text);
	table_end = strstr(name->storage, "::");
	rest = table_end ? table_end + 2 : name->storage;
	strsep(&rest, ":.");
	name->event = text_trim(name->storage);
	while (rest) {
		char *part = text_trim(strsep(&rest, ":."));
		bool is_modifier;

		is_modifier = strchr(part, '=') || strlen(part) == 1 || strcasecmp(part, "uk") == 0 ||
			      strcasecmp(part, "ku") == 0;
		if (!*part || strchr(part, ','))
			return error_set(error, EINVAL,
					 *part ? "give each event an -e of its own" :
						 "a mask or modifier is empty");
		if (name->n_masks + name->n_modifiers == NAME_PART_LIMIT)
			return error_set(error, EINVAL, "more than %d masks and modifiers", NAME_PART_LIMIT);
		if (!is_modifier)
			name->masks[name->n_masks++] = part;
		else if (strchr(part, '=') || !part[1]) /* user and kernel together are the default */
			name->modifiers[name->n_modifiers++] = part;
	}
	return strchr(name->event, ',') ? error_set(error, EINVAL, "give each event an -e of its own") : 0;
}

static const char *why_not_combined(const char *event, const struct counted_event *a,
				    const struct counted_event *b)
{
	uint64_t differences = a->config[0] ^ b->config[0], common = a->config[0] & b->config[0] & MASK_BITS;

	if (differences & 0xff)
		return "they are different events in the hardware";
	if (differences & ~MASK_BITS || a->config[1] != b->config[1])
		return "each sets its own threshold, edge, invert or filter bits";
	for (int i = 0; i < ARRAY_SIZE(crossed_masks); i++)
		if (strcasecmp(event, crossed_masks[i].event) == 0)
			return differences & crossed_masks[i].outcome_bits &&
					       differences & ~crossed_masks[i].outcome_bits ?
				       "they differ in both kind and outcome, so the hardware would count the other pairings too" :
				       NULL;
	if (!(a->config[0] & MASK_BITS) || !(b->config[0] & MASK_BITS))
		return "one of them is the absence of a mask";
	if (common && common != (a->config[0] & MASK_BITS) && common != (b->config[0] & MASK_BITS))
		return "their bits overlap, so together they would select something else";
	return NULL;
}

/* One counter counts the union of the masks, where the hardware allows that. */
static int combine(const struct event_name *name, const char *event, const struct counted_event *singles,
		   struct counted_event *combined, struct pcmtop_error *error)
{
	*combined = singles[0];
	for (int i = 1; i < name->n_masks; i++) {
		for (int j = 0; j < i; j++) {
			const char *why = why_not_combined(event, &singles[j], &singles[i]);

			if (!why)
				continue;
			error_set(error, EINVAL, "%s and %s cannot be combined: %s", name->masks[j],
				  name->masks[i], why);
			return error_remedy(error, "give each an -e of its own");
		}
		combined->config[0] |= singles[i].config[0];
	}
	return 1;
}

struct attribute_search {
	struct suggestions suggestions;
	bool masks, found;
};

static void compare_attribute(void *context, const struct libpfm_entry *entry)
{
	struct attribute_search *search = context;

	search->found |= strcasecmp(entry->name, search->suggestions.wrong) == 0;
	if (entry->is_mask == search->masks)
		suggestions_offer(&search->suggestions, entry->name);
}

static int explain_refusal(const struct event_name *name, const char *why, struct pcmtop_error *error)
{
	char wrong[EVENT_NAME_SIZE] = "", more[EVENT_NAME_SIZE + 32];
	struct attribute_search search = { .suggestions.wrong = wrong, .masks = true };

	snprintf(more, sizeof more, "see pcmtop -list=%s", name->event);
	for (int i = 0; i < name->n_masks + name->n_modifiers; i++) {
		search = (struct attribute_search){ .suggestions.wrong = wrong, .masks = i < name->n_masks };
		TEXT_COPY(wrong, search.masks ? name->masks[i] : name->modifiers[i - name->n_masks]);
		wrong[strcspn(wrong, "=")] = '\0';
		libpfm_each_attribute(name->event, compare_attribute, &search);
		if (!search.found) {
			error_set(error, EINVAL, "%s has no %s '%s'", name->event,
				  search.masks ? "unit mask" : "modifier", wrong);
			return suggestions_remedy(&search.suggestions, error, more);
		}
	}
	error_set(error, EINVAL, "%s", why);
	return error_remedy(error, "%s", more);
}

static void correct(struct libpfm_event *event, const char *mask)
{
	char table[LIBPFM_NAME_SIZE + 2];

	snprintf(table, sizeof table, " %s ", event->table);
	for (const struct correction *fix = corrections; fix < corrections + ARRAY_SIZE(corrections); fix++)
		if (strstr(fix->tables, table) && strcmp(fix->event, event->name) == 0 &&
		    strcasecmp(fix->mask, mask) == 0 && (event->counted.config[0] & 0xffff) == fix->wrong)
			event->counted.config[0] ^= fix->wrong ^ fix->right;
}

/* With masks `first` up to `end`, and all the modifiers. */
static enum libpfm_result encode(const struct event_name *name, int first, int end,
				 struct libpfm_event *event, const char **why)
{
	struct buffer text = { 0 };
	enum libpfm_result result;

	buffer_text(&text, name->event);
	for (int i = first; i < end; i++)
		buffer_printf(&text, ":%s", name->masks[i]);
	for (int i = 0; i < name->n_modifiers; i++)
		buffer_printf(&text, ":%s", name->modifiers[i]);
	result = libpfm_encode(buffer_string(&text), event, why);
	buffer_free(&text);
#if defined __x86_64__ || defined __i386__
	if (result == LIBPFM_OK && event->counted.type == PERF_TYPE_RAW)
		event->counted.config[0] &= ~X86_CONTROL_BITS;
#endif
	if (result == LIBPFM_OK && end == first + 1)
		correct(event, name->masks[first]);
	return result;
}

int event_name_from_libpfm(const struct event_name *name, struct libpfm_event *event,
			   struct pcmtop_error *error)
{
	struct counted_event singles[NAME_PART_LIMIT];
	const char *why;
	enum libpfm_result result = encode(name, 0, name->n_masks, event, &why);

	if (result == LIBPFM_OK || result == LIBPFM_UNKNOWN_EVENT)
		return result == LIBPFM_OK;
	if (result == LIBPFM_REFUSED || name->n_masks < 2)
		return explain_refusal(name, why, error);
	/* libpfm calls most masks exclusive that the hardware is glad to add up. */
	for (int i = 0; i < name->n_masks; i++) {
		if (encode(name, i, i + 1, event, &why) != LIBPFM_OK)
			return explain_refusal(name, why, error);
		singles[i] = event->counted;
	}
	return combine(name, event->name, singles, &event->counted, error);
}

struct nameable_search {
	event_visitor *visit;
	void *context;
};

/* A name with a space in it is a description of several of the vendor's. */
static void visit_if_nameable(void *context, const struct event *event)
{
	const struct nameable_search *search = context;

	if (event->kind == EVENT_RAW && !strchr(event->name, ' '))
		search->visit(search->context, event);
}

void core_table_each_event(const struct core_table *table, event_visitor *visit, void *context)
{
	struct nameable_search search = { .visit = visit, .context = context };

	recipes_each_event(table->recipes, table->events, visit_if_nameable, &search);
}

struct table_search {
	char wanted[2 * EVENT_NAME_SIZE];
	const struct event *found;
};

static void compare_event(void *context, const struct event *event)
{
	struct table_search *search = context;

	if (strcasecmp(event->name, search->wanted) == 0)
		search->found = event;
}

int event_name_from_table(const struct event_name *name, const struct core_table *table,
			  struct counted_event *event, struct pcmtop_error *error)
{
	struct counted_event singles[NAME_PART_LIMIT];
	int n_singles = name->n_masks ? name->n_masks : 1;

	for (int i = 0; i < n_singles; i++) {
		struct table_search search = { .found = NULL };

		snprintf(search.wanted, sizeof search.wanted, "%s%s%s", name->event, name->n_masks ? "." : "",
			 name->n_masks ? name->masks[i] : "");
		core_table_each_event(table, compare_event, &search);
		if (!search.found)
			return 0;
		singles[i] =
			(struct counted_event){ .config = { search.found->config }, .type = TYPE_OF_PMU };
	}
	return combine(name, name->event, singles, event, error);
}
