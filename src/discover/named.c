/* Finds which PMU and encoding a user's event stands for. */
#include "discover/named.h"

#include <ctype.h>
#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "base/array.h"
#include "base/suggest.h"
#include "base/text.h"
#include "discover/event_name.h"
#include "discover/sysfs_pmu.h"
#include "model/reason.h"
#include "pmu/processor.h"

#define LIST_HINT "see pcmtop -list=PATTERN, or give a raw code as in cpu/event=0xd1,umask=0x20/"

/* Each way of reading the text returns 1 if it has added the event, 0 if the text is not for it, or -1. */
struct reading {
	struct host *host;
	const struct machine *machine;
	struct request *request;
	struct pcmtop_error *error;
	int earlier; /* entries of the request before this event's */
	enum metric_id column;
	char key[EVENT_NAME_SIZE];
	struct event_name name;
};

static void lower(char *text)
{
	for (; *text; text++)
		*text = (char)tolower((unsigned char)*text);
}

static int add(struct reading *reading, const char *pmu, const struct counted_event *event,
	       const struct encoding *scale)
{
	static const enum unit units[] = {
		[COUNTS_EVENTS] = UNIT_PER_S, [COUNTS_BYTES] = UNIT_BYTES_PER_S, [COUNTS_JOULES] = UNIT_WATTS
	};
	struct named_event *named = ARRAY_APPEND(reading->request->named, reading->request->n_named);

	if (!named)
		return error_no_memory(reading->error);
	*named = (struct named_event){ .column = reading->column,
				       .event = *event,
				       .scale = scale ? scale->scale : 1,
				       .unit = scale ? units[scale->counts] : UNIT_PER_S };
	TEXT_COPY(named->pmu, pmu);
	TEXT_COPY(named->event.name, reading->key);
	return 1;
}

/* libpfm's modifiers, for events that do not come from it. */
/* Sets the bits of the PMU's term for that letter. Returns 0, or a negative errno. */
static int place_modifier(struct reading *reading, const char *box, int letter, uint64_t value,
			  struct counted_event *event)
{
	static const struct {
		char letter;
		const char *term;
	} terms[] = { { 'c', "cmask" }, { 'c', "thresh" }, { 'e', "edge" }, { 'i', "inv" }, { 't', "any" } };
	char format[TERMS_SIZE];

	for (int i = 0; i < ARRAY_SIZE(terms); i++) {
		int result;

		if (terms[i].letter != letter)
			continue;
		if (host_read_text(reading->host, format, sizeof format, PMU_FOLDER "/%s/format/%s", box,
				   terms[i].term) <= 0)
			continue;
		result = pmu_place_bits(format, value, event->config);
		if (result != -EINVAL)
			return result;
	}
	return -EINVAL;
}

static int modify(struct reading *reading, const char *box, struct counted_event *event)
{
	bool user = false, kernel = false;

	for (int i = 0; i < reading->name.n_modifiers; i++) {
		const char *modifier = reading->name.modifiers[i];
		int letter = modifier[1] && modifier[1] != '=' ? 0 : tolower((unsigned char)modifier[0]);
		uint64_t value = 1;
		bool valid = letter && (!modifier[1] || text_to_unsigned(modifier + 2, &value));

		if (valid && letter == 'u') {
			user |= value != 0;
		} else if (valid && letter == 'k') {
			kernel |= value != 0;
		} else if (!valid || place_modifier(reading, box, letter, value, event)) {
			error_set(reading->error, EINVAL, "%s cannot take the modifier '%s'", box, modifier);
			return error_remedy(
				reading->error,
				"there are u (user), k (kernel), c=N (threshold), e (edge) and i (invert)");
		}
	}
	event->exclude_user = kernel && !user;
	event->exclude_kernel = user && !kernel;
	return 0;
}

static int add_encoded(struct reading *reading, const char *pmu, const char *box,
		       const struct encoding *encoding)
{
	struct counted_event event = { .type = TYPE_OF_PMU };

	if (encoding->is_level) {
		error_set(reading->error, EINVAL, "it is a level, and not a count of events");
		return error_remedy(reading->error, "for temperatures, use -show=celsius,headroom_celsius");
	}
	memcpy(event.config, encoding->config, sizeof event.config);
	return modify(reading, box, &event) ? -1 : add(reading, pmu, &event, encoding);
}

static const char *first_box(const struct machine *machine, const char *family)
{
	for (int i = 0; i < machine->n_pmus; i++)
		if (pmu_box_number(machine->pmus[i].name, family) >= 0)
			return machine->pmus[i].name;
	return NULL;
}

static int refuse_pmu(struct reading *reading, const char *pmu)
{
	struct suggestions suggestions = { .wrong = pmu };
	char family[PMU_NAME_SIZE];

	for (int i = 0; i < reading->machine->n_pmus; i++)
		suggestions_offer(&suggestions, pmu_family(reading->machine, i, family));
	error_set(reading->error, EINVAL, "this machine has no PMU '%s'", pmu);
	return suggestions_remedy(&suggestions, reading->error, "see " PMU_FOLDER);
}

/* perf's name=KEY term names the column. */
static void take_key(struct reading *reading, char *terms)
{
	char *term = text_starts_with(terms, "name=") ? terms : strstr(terms, ",name="), *value, *end;

	if (!term)
		return;
	value = strchr(term, '=') + 1;
	end = value + strcspn(value, ",");
	text_copy(reading->key, (size_t)(end - value) + 1, value);
	end += term == terms && *end;
	memmove(term, end, strlen(end) + 1);
}

/* pmu/term=value,.../modifiers */
static int read_raw_form(struct reading *reading, char *text)
{
	char *pmu = text_trim(strsep(&text, "/")), *terms = strsep(&text, "/"), modifiers[EVENT_NAME_SIZE];
	struct encoding encoding;
	const char *box;

	if (!text) {
		error_set(reading->error, EINVAL, "the closing slash is missing");
		return error_remedy(reading->error, "write it like cpu/event=0xd1,umask=0x20/");
	}
	take_key(reading, terms);
	lower(pmu);
	lower(terms);
	box = first_box(reading->machine, pmu);
	if (!box)
		return refuse_pmu(reading, pmu);
	snprintf(modifiers, sizeof modifiers, "%s%s", *text && *text != ':' ? ":" : "", text);
	if (event_name_parse(&reading->name, modifiers, reading->error))
		return -1;
	if (reading->name.n_masks)
		return error_set(reading->error, EINVAL, "'%s' is not a modifier", reading->name.masks[0]);
	if (pmu_encode(reading->host, box, terms, &encoding, reading->error)) {
		reading->error->code = EINVAL;
		return error_remedy(reading->error, "see format/ and events/ in " PMU_FOLDER "/%s", box);
	}
	return add_encoded(reading, pmu, box, &encoding);
}

/* perf's rNNNN */
static int read_raw_code(struct reading *reading)
{
	const struct machine *machine = reading->machine;
	const char *event = reading->name.event, *pmu = machine->kinds[0].pmu;
	size_t digits = *event ? strspn(event + 1, "0123456789abcdefABCDEF") : 0;

	if (tolower((unsigned char)*event) != 'r' || digits < 2 || digits > 16 || event[1 + digits] ||
	    reading->name.n_masks)
		return 0;
	if (machine->count[SCOPE_KIND] > 1) {
		error_set(reading->error, EINVAL,
			  "a raw code means different things on different types of core");
		return error_remedy(reading->error, "name the PMU, as in %s/config=0x%s/", pmu, event + 1);
	}
	return add_encoded(reading, pmu, pmu,
			   &(struct encoding){ .config = { strtoull(event + 1, NULL, 16) }, .scale = 1 });
}

static int read_alias(struct reading *reading)
{
	const struct machine *machine = reading->machine;
	char alias[EVENT_NAME_SIZE], family[PMU_NAME_SIZE], found[PMU_NAME_SIZE] = "";
	struct encoding encoding;
	int result = 0;

	if (reading->name.n_masks)
		return 0;
	TEXT_COPY(alias, reading->name.event);
	lower(alias);
	for (int kind = 0; kind < machine->count[SCOPE_KIND]; kind++) {
		const char *pmu = machine->kinds[kind].pmu;

		if (pmu_alias(reading->host, pmu, alias, &encoding))
			result = add_encoded(reading, pmu, pmu, &encoding);
		if (result < 0)
			return result;
	}
	if (result)
		return result;
	for (int i = 0; i < machine->n_pmus; i++) {
		if (strcmp(pmu_family(machine, i, family), found) == 0 ||
		    !pmu_alias(reading->host, machine->pmus[i].name, alias, &encoding))
			continue;
		if (found[0]) {
			error_set(reading->error, EINVAL, "both %s and %s have such an event", found, family);
			return error_remedy(reading->error, "name one, as in %s/%s/", found, alias);
		}
		TEXT_COPY(found, family);
	}
	if (!found[0] || !pmu_alias(reading->host, first_box(machine, found), alias, &encoding))
		return 0;
	return add_encoded(reading, found, first_box(machine, found), &encoding);
}

static int add_on_every_core(struct reading *reading, struct counted_event event)
{
	const struct machine *machine = reading->machine;
	uint64_t config = event.config[0];
	int result = 1;

	for (int kind = 0; kind < machine->count[SCOPE_KIND]; kind++) {
		const char *pmu = machine->kinds[kind].pmu;

		/* With several core types, a generic event carries its PMU's type in the upper half. */
		if (event.type != TYPE_OF_PMU && machine->count[SCOPE_KIND] > 1)
			event.config[0] =
				config |
				(uint64_t)host_read_number(reading->host, 0, PMU_FOLDER "/%s/type", pmu)
					<< 32;
		result = add(reading, pmu, &event, NULL);
		if (result <= 0)
			break;
	}
	return result;
}

static int read_libpfm_name(struct reading *reading)
{
	const struct machine *machine = reading->machine;
	char family[PMU_NAME_SIZE];
	struct libpfm_event event;
	int result = event_name_from_libpfm(&reading->name, &event, reading->error), type;

	if (result <= 0)
		return result;
	type = event.counted.type;
	if (type == PERF_TYPE_HARDWARE || type == PERF_TYPE_HW_CACHE)
		return add_on_every_core(reading, event.counted);
	event.counted.type = TYPE_OF_PMU;
	if (type == PERF_TYPE_RAW &&
	    (machine->count[SCOPE_KIND] == 1 || strcmp(event.table, "ix86arch") == 0))
		return add_on_every_core(reading, event.counted);
	/* libpfm gives the first box of a family. Unless the user has named that one, all of them are meant.
	 */
	for (int i = 0; i < machine->n_pmus; i++)
		if (host_read_number(reading->host, -1, PMU_FOLDER "/%s/type", machine->pmus[i].name) == type)
			return add(reading,
				   strstr(reading->name.event, "::") ? machine->pmus[i].name :
								       pmu_family(machine, i, family),
				   &event.counted, NULL);
	return error_set(
		reading->error, EINVAL,
		"the kernel has no PMU for libpfm's table %s; name a core type's, as in %s/event=.../",
		event.table, machine->kinds[0].pmu);
}

static int read_table_name(struct reading *reading)
{
	const struct machine *machine = reading->machine;
	int result = 0;

	for (int kind = 0; kind < machine->count[SCOPE_KIND]; kind++) {
		const char *pmu = machine->kinds[kind].pmu;
		struct counted_event event;
		int found = event_name_from_table(&reading->name, processor_core_table(machine, kind), &event,
						  reading->error);

		if (!found)
			continue;
		if (found < 0 || modify(reading, pmu, &event))
			return -1;
		result = add(reading, pmu, &event, NULL);
		if (result < 0)
			break;
	}
	return result;
}

static void suggest_name(void *suggestions, const char *name)
{
	if (!strchr(name, '.'))
		suggestions_offer(suggestions, name);
}

static void suggest_libpfm_event(void *suggestions, const struct libpfm_entry *entry)
{
	suggestions_offer(suggestions, entry->name);
}

static void suggest_table_event(void *suggestions, const struct event *event)
{
	suggestions_offer(suggestions, event->name);
}

static int refuse_name(struct reading *reading)
{
	const struct machine *machine = reading->machine;
	struct suggestions suggestions = { .wrong = reading->name.event };
	char path[sizeof PMU_FOLDER + PMU_NAME_SIZE + sizeof "/events"];

	libpfm_each_event(suggest_libpfm_event, &suggestions);
	/* The kernel's aliases take no masks, and the tables' names include theirs. */
	if (reading->name.n_masks)
		suggestions.wrong = reading->key;
	for (int i = 0; i < machine->n_pmus; i++) {
		snprintf(path, sizeof path, PMU_FOLDER "/%s/events", machine->pmus[i].name);
		reading->host->list(reading->host, path, suggest_name, &suggestions);
	}
	suggestions.wrong = reading->key;
	for (int kind = 0; kind < machine->count[SCOPE_KIND]; kind++)
		core_table_each_event(processor_core_table(machine, kind), suggest_table_event, &suggestions);
	error_set(reading->error, EINVAL, "no such event is known for this processor");
	return suggestions_remedy(&suggestions, reading->error, LIST_HINT);
}

static int read_text(struct reading *reading)
{
	char text[EVENT_NAME_SIZE];
	int result;

	TEXT_COPY(text, reading->key);
	if (strchr(text, '/'))
		return read_raw_form(reading, text);
	if (event_name_parse(&reading->name, text, reading->error))
		return -1;
	result = read_raw_code(reading);
	if (!result)
		result = read_alias(reading);
	if (!result)
		result = libpfm_load(reading->error) ? -1 : read_libpfm_name(reading);
	/* libpfm may know the event's name from an older processor, and not this mask. */
	if (result <= 0 && reading->request->n_named == reading->earlier) {
		struct pcmtop_error first = *reading->error;
		int second = read_table_name(reading);

		if (second <= 0 && result < 0)
			*reading->error = first;
		result = second > 0 || !result ? second : result;
	}
	return result ? result : refuse_name(reading);
}

/* A column may not take the name of a metric, or of another member of the JSON. */
static bool is_reserved(const char *key)
{
	static const char *const members[] = { "estimated", "partial", "coverage", "missing" };
	enum metric_id id = metric_find(key);

	for (int i = 0; i < ARRAY_SIZE(members); i++)
		if (strcasecmp(key, members[i]) == 0)
			return true;
	for (const struct scope_type *type = scope_types; type < scope_types + n_scope_types; type++) {
		if (type != &scope_types[SCOPE_SYSTEM] && strcasecmp(key, type->label) == 0)
			return true;
		if (type->kind == PARTS_OF_A_SOCKET && strcasecmp(key, type->list) == 0)
			return true;
	}
	return id && strcasecmp(key, metrics[id].key) == 0;
}

static int check_column(const struct reading *reading)
{
	const struct request *request = reading->request;
	const struct named_event *added = &request->named[reading->earlier];

	if (!added->pmu[0])
		return error_set(
			reading->error, ENODEV, "%s",
			reason_text(reading->machine->is_virtual ? REASON_HYPERVISOR : REASON_NO_CORE_PMU));
	if (!reading->key[0] || is_reserved(reading->key))
		return error_set(reading->error, EINVAL,
				 "'%s' cannot name a column: it is empty, or one of pcmtop's own",
				 reading->key);
	for (int i = 0; i < reading->earlier; i++)
		if (strcasecmp(request->named[i].event.name, reading->key) == 0)
			return error_set(reading->error, EINVAL, "there is such a column already");
	return 0;
}

int named_add(struct host *host, const struct machine *machine, const char *text, struct request *request,
	      struct pcmtop_error *error)
{
	struct reading reading = {
		.host = host,
		.machine = machine,
		.request = request,
		.error = error,
		.earlier = request->n_named,
		.column = n_built_in_metrics,
	};
	struct pcmtop_error inner = { 0 };
	char copy[EVENT_NAME_SIZE];

	if (request->n_named)
		reading.column = request->named[request->n_named - 1].column + 1;
	if ((int)reading.column == n_built_in_metrics + NAMED_LIMIT)
		return error_set(error, EINVAL, "at most %d events can be added", NAMED_LIMIT);
	if (!TEXT_COPY(copy, text))
		return error_set(error, EINVAL, "the event '%.40s...' is longer than %d characters", text,
				 EVENT_NAME_SIZE - 1);
	TEXT_COPY(reading.key, text_trim(copy));
	reading.error = &inner;
	if (read_text(&reading) > 0 && check_column(&reading) == 0)
		return 0;
	request->n_named = reading.earlier;
	error_set(error, inner.code, "event '%s': %s", text, inner.cause);
	return error_remedy(error, "%s", inner.remedy);
}
