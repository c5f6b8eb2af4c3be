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

static const struct recipe *find_in(const struct recipe *const *lists, int n_lists, enum metric_id id)
{
	for (int list = 0; list < n_lists; list++)
		for (const struct recipe *recipe = lists[list]; recipe && recipe->metric; recipe++)
			if (recipe->metric == id && !(recipe->flags & RECIPE_WITHOUT_L3))
				return recipe;
	return NULL;
}

static void print_cell(const struct processor *row, const struct core_table *core, enum metric_id id)
{
	const struct recipe *recipe = find_in(core->recipes, RECIPE_LISTS, id);

	if (!recipe && row->vendor == VENDOR_AMD)
		recipe = find_in((const struct recipe *const[]){ msr_recipes }, 1, id);
	for (int i = 0; !recipe && i < PLATFORM_UNITS && row->platform->units[i]; i++)
		recipe = find_in(row->platform->units[i]->recipes, UNIT_RECIPE_LISTS, id);
	if (!recipe && id == METRIC_ACTIVE_GHZ) /* cycles over busy time */
		printf(" E |");
	else if (!recipe)
		printf(" - |");
	else if (recipe->flags & RECIPE_BOTH_LOSSES)
		printf(" S |");
	else
		printf(" %s%s%s |", recipe->flags & RECIPE_ESTIMATE ? "E" : "M",
		       recipe->flags & RECIPE_WITHOUT_SMT ? "*" : "",
		       (row->vendor == VENDOR_ARM || !row->models) &&
				       recipe->terms[0].event->kind != EVENT_RAW && id != METRIC_IPC ?
			       "?" :
			       "");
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
