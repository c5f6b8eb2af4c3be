/* Recipes that many cores share. Each core's table says what the names in them stand for. */
#include "pmu/core.h"

/* clang-format off */
const struct recipe instruction_recipes[] = {
	{ .metric = "ipc", .numerator = "instructions", .denominator = "cycles" },
	{ .metric = "instructions_per_s", .numerator = "instructions" },
	{ .metric = "cycles_per_s", .numerator = "cycles" },
	{ .metric = "exec", .numerator = "instructions", .denominator = "nominal_cycles" },
	{ .metric = "freq", .numerator = "cycles", .denominator = "nominal_cycles" },
	END_OF_RECIPES,
};

/* `unhalted` is the time for which the CPU ran. */
const struct recipe busy_recipes[] = {
	{ .metric = "util", .numerator = "unhalted", .denominator = "seconds" },
	END_OF_RECIPES,
};
const struct recipe clock_recipes[] = {
	{ .metric = "active_ghz", .numerator = "cycles / 1e9", .denominator = "unhalted" },
	END_OF_RECIPES,
};

/* From the loads that each cache answered, or did not. */
const struct recipe l3_load_recipes[] = {
	{ .metric = "l3_hit", .numerator = "l3_hit", .denominator = "l3_hit + l3_miss", .caveat = LOADS_CAVEAT },
	{ .metric = "l3_misses_per_s", .numerator = "l3_miss", .caveat = LOADS_CAVEAT },
	{ .metric = "l3_mpi", .numerator = "l3_miss", .denominator = "instructions", .caveat = LOADS_CAVEAT },
	END_OF_RECIPES,
};
const struct recipe l2_load_recipes[] = {
	{ .metric = "l2_hit", .numerator = "l2_hit", .denominator = "l2_hit + l2_miss", .caveat = LOADS_CAVEAT },
	{ .metric = "l2_misses_per_s", .numerator = "l2_miss", .caveat = LOADS_CAVEAT },
	{ .metric = "l2_mpi", .numerator = "l2_miss", .denominator = "instructions", .caveat = LOADS_CAVEAT },
	END_OF_RECIPES,
};
const struct recipe remote_recipes[] = {
	{ .metric = "remote_share", .numerator = "remote_dram", .denominator = "local_dram + remote_dram",
	  .caveat = "Demand loads only. Those that another cache answers are left out." },
	END_OF_RECIPES,
};

/* From all of L2's requests. */
const struct recipe l2_lookup_recipes[] = {
	{ .metric = "l2_hit", .numerator = "l2_requests - l2_request_misses", .denominator = "l2_requests",
	  .caveat = REQUESTS_CAVEAT },
	END_OF_RECIPES,
};
const struct recipe l2_request_recipes[] = {
	{ .metric = "l2_misses_per_s", .numerator = "l2_request_misses", .caveat = REQUESTS_CAVEAT },
	{ .metric = "l2_mpi", .numerator = "l2_request_misses", .denominator = "instructions", .caveat = REQUESTS_CAVEAT },
	END_OF_RECIPES,
};

/* Stalls on an L2 miss contain those on an L3 miss. */
const struct recipe nested_stall_recipes[] = {
	{ .metric = "l3_loss", .numerator = "stalls_l3_miss", .denominator = "cycles" },
	{ .metric = "l2_loss", .numerator = "stalls_l2_miss - stalls_l3_miss", .denominator = "cycles" },
	END_OF_RECIPES,
};
const struct recipe separate_stall_recipes[] = {
	{ .metric = "l3_loss", .numerator = "stalls_l3_miss", .denominator = "cycles" },
	{ .metric = "l2_loss", .numerator = "stalls_l3_hit", .denominator = "cycles" },
	END_OF_RECIPES,
};

/* For stalls on loads past L2, where nothing tells how far each load went. */
const struct recipe both_losses_recipes[] = {
	{ .metric = "l3_loss", .numerator = "stalls_l2_miss", .denominator = "cycles",
	  .flags = FROM_STALLS | RECIPE_BOTH_LOSSES, .caveat = BOTH_LOSSES_CAVEAT },
	END_OF_RECIPES,
};

/* The first level of top-down, where each share has an event that counts its slots. */
const struct recipe slot_recipes[] = {
	{ .metric = "retiring", .numerator = "retiring", .denominator = "all_slots" },
	{ .metric = "frontend", .numerator = "frontend", .denominator = "all_slots" },
	{ .metric = "bad_spec", .numerator = "bad_spec", .denominator = "all_slots" },
	{ .metric = "backend", .numerator = "backend", .denominator = "all_slots" },
	END_OF_RECIPES,
};
/* clang-format on */
