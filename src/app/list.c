/* -list: what each metric is on this processor, and the names that -e takes. */
#include <fnmatch.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "app/program.h"
#include "app/prose.h"
#include "app/report.h"
#include "base/array.h"
#include "base/buffer.h"
#include "base/text.h"
#include "discover/event_name.h"
#include "discover/sysfs_pmu.h"
#include "pmu/processor.h"
#include "source/sampler.h"

#define INDENT 15

struct listing {
	struct host *host;
	const struct machine *machine;
	const char *pattern; /* NULL for all */
	const char *heading; /* still to be printed, before the section's first match */
	int matches;
	const char *pmu, *family;
	struct buffer seen; /* " name " of each event listed in this section */
};

static bool matches(const struct listing *listing, const char *text)
{
	return !listing->pattern || strcasestr(text, listing->pattern) ||
	       fnmatch(listing->pattern, text, FNM_CASEFOLD) == 0;
}

static void start_section(struct listing *listing, const char *heading)
{
	listing->heading = heading;
	listing->seen.length = 0;
}

static void count_match(struct listing *listing)
{
	if (listing->heading)
		printf("%s%s\n", listing->matches ? "\n" : "", listing->heading);
	listing->heading = NULL;
	listing->matches++;
}

static bool is_new(struct listing *listing, const char *name)
{
	char word[2 * EVENT_NAME_SIZE];

	snprintf(word, sizeof word, " %s ", name);
	if (strstr(buffer_string(&listing->seen), word))
		return false;
	buffer_text(&listing->seen, word);
	return true;
}

static void print_events(const struct shape *shape, const struct formula *formula)
{
	const char *lead = "    Events";

	if (!source_types[shape->source].is_perf)
		return;
	for (int slot = 0; slot < shape->n_events; slot++) {
		const struct counted_event *event = &shape->events[slot];
		char filter[32] = "";

		/* An msr event is another PMU's, and its name says all. */
		if (!(formula->uses & BIT(slot)) || text_starts_with(event->name, "msr/"))
			continue;
		if (event->config[1])
			snprintf(filter, sizeof filter, ",config1=%#llx",
				 (unsigned long long)event->config[1]);
		prose_print(INDENT, lead, "%s = %s/config=%#llx%s/", event->name, shape->pmu,
			    (unsigned long long)event->config[0], filter);
		lead = "";
	}
}

static void print_recipes(const struct listing *listing, const struct plan *plan, enum metric_id id)
{
	const struct formula *formula;
	int last_kind = -2;

	/* One for each core type; other shapes of a metric differ only in their box or channel. */
	for (const struct shape *shape = plan_find(plan, id, NULL, &formula); shape;
	     shape = plan_find(plan, id, shape + 1, &formula)) {
		const char *label = shape->kind < 0 ? "" : listing->machine->kinds[shape->kind].label;

		if (shape->kind == last_kind)
			continue;
		last_kind = shape->kind;
		prose_print(INDENT, formula->flags & RECIPE_ESTIMATE ? "    Estimate" : "    Formula",
			    "%s%s%s", label, *label ? ": " : "", formula->text);
		print_events(shape, formula);
		if (formula->caveat[0])
			prose_print(INDENT, "    Caveat", "%s", formula->caveat);
		if (formula->flags & RECIPE_CORE_ONLY)
			prose_print(INDENT, "    Caveat", "Not for each CPU: %s.",
				    reason_text(REASON_CORE_ONLY));
	}
}

static void print_derivation(const struct plan *plan, enum metric_id id)
{
	struct buffer text = { 0 };

	if (id == METRIC_ACTIVE_GHZ) {
		prose_print(INDENT, "    Estimate", "cycles / 10^9 / the busy time that util gives");
		return;
	}
	for (const enum metric_id *input = metrics[id].inputs; *input; input++)
		if (plan_has(plan, *input))
			buffer_printf(&text, " - %s", metrics[*input].key);
	prose_print(INDENT, "    Formula", "1%s", buffer_string(&text));
	buffer_free(&text);
}

static void list_metrics(struct listing *listing, const struct plan *plan)
{
	start_section(listing, "Metrics, for -show");
	FOR_EACH_BUILT_IN(id) {
		if (!matches(listing, metrics[id].key) && !matches(listing, metrics[id].heading))
			continue;
		count_match(listing);
		printf("\n  %s (%s)\n", metrics[id].key, metrics[id].heading);
		prose_print(4, "", "%s.", metrics[id].help);
		if (!plan_has(plan, id))
			prose_print(INDENT, "    Missing", "%s", reason_text(plan->absent[id]));
		else if (plan_find(plan, id, NULL, NULL))
			print_recipes(listing, plan, id);
		else
			print_derivation(plan, id);
	}
}

static void list_alias(void *context, const char *alias)
{
	struct listing *listing = context;
	char name[EVENT_NAME_SIZE], terms[TERMS_SIZE];

	snprintf(name, sizeof name, "%s/%s/", listing->family, alias);
	text_make_printable(name);
	if (strchr(alias, '.') || !matches(listing, name) || !is_new(listing, name))
		return;
	count_match(listing);
	host_read_text(listing->host, terms, sizeof terms, PMU_FOLDER "/%s/events/%s", listing->pmu, alias);
	text_make_printable(terms);
	printf("  %-44s %s\n", name, terms);
}

static void list_aliases(struct listing *listing)
{
	char path[sizeof PMU_FOLDER + PMU_NAME_SIZE + sizeof "/events"], family[PMU_NAME_SIZE];

	start_section(listing, "The kernel's events, for -e");
	for (int i = 0; i < listing->machine->n_pmus; i++) {
		listing->pmu = listing->machine->pmus[i].name;
		listing->family = pmu_family(listing->machine, i, family);
		snprintf(path, sizeof path, PMU_FOLDER "/%s/events", listing->pmu);
		listing->host->list(listing->host, path, list_alias, listing);
	}
	listing->family = NULL;
}

static void list_table_event(void *context, const struct event *event)
{
	struct listing *listing = context;
	char name[EVENT_NAME_SIZE];

	snprintf(name, sizeof name, "%s/config=%#llx/", listing->pmu, (unsigned long long)event->config);
	if (!matches(listing, event->name) || !is_new(listing, name))
		return;
	count_match(listing);
	printf("  %-44s %s\n", event->name, name);
}

static void list_mask(void *context, const struct libpfm_entry *entry)
{
	(void)context;
	if (entry->is_mask) {
		printf("    :%s\n", entry->name);
		prose_print(8, "", "%s", entry->description ? entry->description : "");
	}
}

/* All the names would be too many with their masks, so those are for a search. */
static void list_libpfm_event(void *context, const struct libpfm_entry *entry)
{
	struct listing *listing = context;
	char name[2 * EVENT_NAME_SIZE];

	if (!matches(listing, entry->name) || !is_new(listing, entry->name))
		return;
	count_match(listing);
	printf("  %s\n", entry->name);
	if (!listing->pattern)
		return;
	prose_print(4, "", "%s", entry->description ? entry->description : "");
	snprintf(name, sizeof name, "%s::%s", entry->table, entry->name);
	libpfm_each_attribute(name, list_mask, NULL);
}

int report_list(struct host *host, const struct machine *machine, const struct options *options,
		struct pcmtop_error *error)
{
	char pattern[EVENT_NAME_SIZE];
	struct listing listing = { .host = host, .machine = machine };
	struct request request = { 0 };
	struct plan *plan;
	int result = STATUS_OK;

	request_want_all(&request, WANT_YES);
	plan = plan_on_paper(host, machine, &request, error);
	if (!plan)
		return -1;
	TEXT_COPY(pattern, options->list_pattern ? options->list_pattern : "");
	listing.pattern = *text_trim(pattern) ? text_trim(pattern) : NULL;
	list_metrics(&listing, plan);
	list_aliases(&listing);
	start_section(&listing, "The events of pcmtop's metrics, for -e");
	for (int kind = 0; kind < machine->count[SCOPE_KIND]; kind++) {
		if (!machine->kinds[kind].pmu[0])
			break;
		listing.pmu = machine->kinds[kind].pmu;
		core_table_each_event(processor_core_table(machine, kind), list_table_event, &listing);
	}
	start_section(&listing, listing.pattern ?
					"libpfm4's events, for -e" :
					"libpfm4's events, for -e (-list=NAME shows an event's unit masks)");
	/* libpfm looks at the processor that it runs on, so it knows nothing of a saved tree. */
	if (!options->sysroot)
		result = libpfm_load(error);
	if (!options->sysroot && result == 0)
		libpfm_each_event(list_libpfm_event, &listing);
	if (!listing.matches && result == 0)
		result = error_set(error, ERROR_USAGE, "-list: no metric or event matches '%s'",
				   listing.pattern);
	buffer_free(&listing.seen);
	plan_free(plan);
	return result;
}
