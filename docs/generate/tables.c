/* Prints the parts of the docs that follow from the tables: `tables hardware` or `tables metrics`. */
#include <stdio.h>
#include <string.h>

#include "base/array.h"
#include "pmu/processor.h"

struct heading {
	const char *title;
	enum metric_id id;
};

/* clang-format off */
static const struct heading core_headings[] = {
	{ "IPC", METRIC_IPC }, { "GHz", METRIC_ACTIVE_GHZ }, { "L2 loss", METRIC_L2_LOSS }, { "L3 loss", METRIC_L3_LOSS },
	{ "L2 hit", METRIC_L2_HIT }, { "L3 hit", METRIC_L3_HIT }, { "Remote", METRIC_REMOTE_SHARE }, { "Top-down", METRIC_RETIRING },
	{ NULL, METRIC_NONE },
};
static const struct heading socket_headings[] = {
	{ "Traffic", METRIC_TOTAL_BYTES }, { "Read, write", METRIC_WRITE_BYTES }, { "Peak", METRIC_PEAK_SHARE },
	{ "Page hit", METRIC_PAGE_HIT }, { "Page miss", METRIC_PAGE_MISS }, { "Local", METRIC_LOCAL_SHARE },
	{ "Latency", METRIC_MISS_LATENCY }, { "Links", METRIC_LINK_OUT_BYTES }, { NULL, METRIC_NONE },
};

/*
 * How each row was checked beyond reading the vendor's list: on published counts in test_silicon.py, on testbed machines,
 * and against tables of libpfm4 in test_tables.c.
 */
static const struct evidence {
	const char *row, *published, *machines;
	bool libpfm;
} evidence[] = {
	{ .row = "Core 2", .machines = "core2", .libpfm = true },
	{ .row = "Nehalem, Westmere", .machines = "westmere", .libpfm = true },
	{ .row = "Nehalem-EX, Westmere-EX", .libpfm = true },
	{ .row = "Sandy Bridge", .libpfm = true },
	{ .row = "Sandy Bridge-EP", .machines = "sandybridge", .libpfm = true },
	{ .row = "Ivy Bridge", .libpfm = true },
	{ .row = "Ivy Bridge-EP", .machines = "ivybridge", .libpfm = true },
	{ .row = "Haswell, Broadwell", .libpfm = true },
	{ .row = "Haswell-EP, Broadwell-EP", .machines = "haswell, broadwell", .libpfm = true },
	{ .row = "Skylake to Comet Lake", .machines = "skylake-client", .libpfm = true },
	{ .row = "Skylake-SP, Cascade Lake", .published = "bandwidth, peak, page hits", .machines = "skylake", .libpfm = true },
	{ .row = "Ice, Tiger, Rocket Lake", .machines = "tigerlake", .libpfm = true },
	{ .row = "Ice Lake-SP, -D", .published = "bandwidth, loss", .machines = "icelake", .libpfm = true },
	{ .row = "Sapphire, Emerald Rapids", .published = "bandwidth, peak, loss, a guest", .machines = "sapphire", .libpfm = true },
	{ .row = "Granite Rapids", .machines = "granite" },
	{ .row = "Sierra Forest, Grand Ridge", .machines = "sierra" },
	{ .row = "Alder, Raptor, Bartlett Lake", .machines = "alderlake" },
	{ .row = "Alder Lake-N", .machines = "alderlake-n" },
	{ .row = "Meteor Lake, Arrow Lake-U", .machines = "meteorlake" },
	{ .row = "Lunar Lake", .machines = "lunarlake" },
	{ .row = "Arrow Lake", .machines = "arrowlake" },
	{ .row = "Other Intel", .published = "L3 misses", .machines = "unknown" },
	{ .row = "Zen 1 EPYC", .machines = "zen1" },
	{ .row = "Zen 2 EPYC", .published = "bandwidth, peak", .machines = "zen2", .libpfm = true },
	{ .row = "Zen 2", .libpfm = true },
	{ .row = "Zen 3 EPYC", .machines = "zen3", .libpfm = true },
	{ .row = "Zen 3", .published = "that the fabric must not be used", .libpfm = true },
	{ .row = "Zen 4 EPYC", .published = "bandwidth, peak", .machines = "zen4", .libpfm = true },
	{ .row = "Zen 4", .libpfm = true },
	{ .row = "Zen 5 EPYC", .published = "a bound on loss, a guest", .machines = "zen5" },
	{ .row = "Zen 5", .published = "bandwidth, latency, frontend, backend" },
	{ .row = "Neoverse N1", .published = "a guest", .machines = "QEMU's PMU, for IPC only" },
	{ .row = "Neoverse V1", .published = "a guest" },
	{ .row = "Neoverse N2 before r0p3", .published = "top-down" },
	{ .row = "Neoverse V2", .published = "loss, Grace's bandwidth" },
};
/* clang-format on */

struct found {
	const struct recipe *recipe;
	const struct event *const *events;
};

static void find_in(struct found *found, const struct recipe *const *lists, const struct event *const *events,
		    enum metric_id id)
{
	for (int list = 0; list < RECIPE_LISTS; list++)
		FOR_EACH_RECIPE(recipe, lists[list])
			if (!found->recipe && recipe_metric(recipe) == id &&
			    !(recipe->flags & RECIPE_WITHOUT_L3))
				*found = (struct found){ .recipe = recipe, .events = events };
}

static void note_alias(void *context, const struct event *event)
{
	*(bool *)context |= event->kind != EVENT_RAW;
}

/* Whether it is there only if the kernel has a name for its events. */
static bool needs_alias(const struct found *found)
{
	const struct recipe alone[] = { *found->recipe, END_OF_RECIPES };
	const struct recipe *const lists[RECIPE_LISTS] = { alone };
	bool any = false;

	recipes_each_event(lists, found->events, note_alias, &any);
	return any;
}

static void print_cell(const struct processor *row, const struct core_table *core, enum metric_id id)
{
	bool may_lack = (row->vendor == VENDOR_ARM || !row->models) && id != METRIC_IPC;
	struct found found = { 0 };

	find_in(&found, core->recipes, core->events, id);
	if (row->vendor == VENDOR_AMD)
		find_in(&found, msr_table.recipes, msr_table.events, id);
	for (int i = 0; i < PLATFORM_UNITS && row->platform->units[i]; i++)
		find_in(&found, row->platform->units[i]->recipes, row->platform->units[i]->events, id);
	if (!found.recipe && id == METRIC_ACTIVE_GHZ) /* cycles over busy time */
		printf(" E |");
	else if (!found.recipe)
		printf(" - |");
	else if (found.recipe->flags & RECIPE_BOTH_LOSSES)
		printf(" S |");
	else
		printf(" %s%s%s |", found.recipe->flags & RECIPE_ESTIMATE ? "E" : "M",
		       found.recipe->flags & RECIPE_WITHOUT_SMT ? "*" : "",
		       may_lack && needs_alias(&found) ? "?" : "");
}

static void print_row(const struct processor *row, const char *part, const struct core_table *core,
		      const struct heading *headings)
{
	if (!core)
		return;
	printf("| %s%s |", row->name, part);
	for (; headings->title; headings++)
		print_cell(row, core, headings->id);
	putchar('\n');
}

static void print_grid(const char *title, const struct heading *headings)
{
	bool by_core_type = headings == core_headings;

	printf("### %s\n\n| Processor |", title);
	for (const struct heading *heading = headings; heading->title; heading++)
		printf(" %s |", heading->title);
	printf("\n|---|");
	for (const struct heading *heading = headings; heading->title; heading++)
		printf(":-:|");
	putchar('\n');
	for (const struct processor *row = processors; row < processors + n_processors; row++) {
		print_row(row, by_core_type && row->small_core ? ": P-cores" : "", row->core, headings);
		print_row(row, ": E-cores", by_core_type ? row->small_core : NULL, headings);
	}
	putchar('\n');
}

static const char *or_dash(const char *text)
{
	return text ? text : "-";
}

static void print_evidence(void)
{
	printf("### Models, and how each row was verified\n\n");
	printf("| Processor | Family: models, in hex | On published counts | On modelled hardware | Codes compared with libpfm4 |\n");
	printf("|---|---|---|---|:-:|\n");
	for (const struct processor *row = processors; row < processors + n_processors; row++) {
		struct evidence found = { 0 };

		for (int i = 0; i < ARRAY_SIZE(evidence); i++)
			if (strcmp(evidence[i].row, row->name) == 0)
				found = evidence[i];
		printf("| %s | ", row->name);
		if (row->models)
			printf("%X: %s", (unsigned)row->family, row->models);
		printf(" | %s | %s | %s |\n", or_dash(found.published), or_dash(found.machines),
		       found.libpfm ? "yes" : "-");
	}
}

static void print_metrics(void)
{
	FOR_EACH_BUILT_IN(id)
		printf(".TP\n.BR %s \" (%s)\"\n%s.\n", metrics[id].key, metrics[id].heading,
		       metrics[id].help);
}

int main(int argc, char **argv)
{
	if (argc == 2 && strcmp(argv[1], "metrics") == 0) {
		print_metrics();
	} else if (argc == 2 && strcmp(argv[1], "hardware") == 0) {
		printf("\n");
		print_grid("For each CPU", core_headings);
		print_grid("For each socket", socket_headings);
		print_evidence();
		printf("\n");
	} else {
		fputs("usage: tables hardware|metrics\n", stderr);
		return 2;
	}
	return 0;
}
