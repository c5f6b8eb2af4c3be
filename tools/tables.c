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

/* How each row was checked beyond reading the vendor's list: testbed machines, and tables of libpfm4 in test_tables.c. */
static const struct evidence {
	const char *row, *machines;
	bool libpfm;
} evidence[] = {
	{ "Core 2", "core2", true }, { "Nehalem, Westmere", "westmere", true }, { "Nehalem-EX, Westmere-EX", NULL, true },
	{ "Sandy Bridge", NULL, true }, { "Sandy Bridge-EP", "sandybridge", true }, { "Ivy Bridge", NULL, true },
	{ "Ivy Bridge-EP", "ivybridge", true }, { "Haswell, Broadwell", NULL, true },
	{ "Haswell-EP, Broadwell-EP", "haswell, broadwell", true }, { "Skylake to Comet Lake", "skylake-client", true },
	{ "Skylake-SP, Cascade Lake", "skylake", true }, { "Ice, Tiger, Rocket Lake", "tigerlake", true },
	{ "Ice Lake-SP, -D", "icelake", true }, { "Sapphire, Emerald Rapids", "sapphire", true },
	{ "Granite Rapids", "granite", false }, { "Sierra Forest, Grand Ridge", "sierra", false },
	{ "Alder, Raptor Lake", "alderlake", false }, { "Alder Lake-N", "alderlake-n", false },
	{ "Meteor Lake, Arrow Lake-U", "meteorlake", false }, { "Lunar Lake", "lunarlake", false },
	{ "Arrow Lake", "arrowlake", false }, { "Other Intel", "unknown", false },
	{ "Zen 1", "zen1", true }, { "Zen 2", "zen2", true }, { "Zen 3", "zen3", true }, { "Zen 4", "zen4", true },
	{ "Zen 5", "zen5", false }, { "Neoverse N1", "QEMU's PMU, for IPC only", false },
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
	if (!recipe)
		printf(" - |");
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

static void print_evidence(void)
{
	printf("### Models, and how each row was verified\n\n");
	printf("| Processor | Family: models, in hex | Codes compared with libpfm4 | Modelled hardware |\n|---|---|:-:|---|\n");
	for (const struct processor *row = processors; row < processors + n_processors; row++) {
		struct evidence found = { NULL, NULL, false };

		for (int i = 0; i < ARRAY_SIZE(evidence); i++)
			if (strcmp(evidence[i].row, row->name) == 0)
				found = evidence[i];
		printf("| %s | ", row->name);
		if (row->models)
			printf("%X: %s", (unsigned)row->family, row->models);
		printf(" | %s | %s |\n", found.libpfm ? "yes" : "-", found.machines ? found.machines : "-");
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
