/* Recipes that many memory controllers share. Each one's table says what the names in them stand for. */
#include "uncore/uncore.h"

/* clang-format off */
const struct event cas_definitions[] = {
	DEFINE("read_bytes", "64 * cas_reads"),
	DEFINE("written_bytes", "64 * cas_writes"),
	DEFINE("accesses", "cas_reads + cas_writes"),
	END_OF_EVENTS,
};

const struct recipe traffic_recipes[] = { TRAFFIC_RECIPES(0, NULL), END_OF_RECIPES };

/* For a PMU that is one 64-bit channel. */
const struct recipe peak_recipes[] = {
	{ .metric = "peak_share", .numerator = "read_bytes + written_bytes", .denominator = "peak_bytes",
	  .flags = RECIPE_IF_USED, .caveat = PEAK_CAVEAT },
	END_OF_RECIPES,
};

/* Every access that did not find its row open needs an activate; those that found another one open, a precharge too. */
const struct recipe page_hit_recipes[] = {
	{ .metric = "page_hit", .numerator = "accesses - activates", .denominator = "accesses" },
	END_OF_RECIPES,
};
const struct recipe page_miss_recipes[] = {
	{ .metric = "page_empty", .numerator = "activates - conflicts", .denominator = "accesses" },
	{ .metric = "page_miss", .numerator = "conflicts", .denominator = "accesses" },
	END_OF_RECIPES,
};
/* clang-format on */
