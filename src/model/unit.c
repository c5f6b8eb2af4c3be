#include "model/unit.h"

/* clang-format off */
const struct unit_type unit_types[UNIT_COUNT] = {
	[UNIT_RATIO] = {
		.key = "ratio", .decimals = 2, .width = 5,
		.key_suffix = "", .nouns = { "numerator", "denominator" },
	},
	[UNIT_SHARE] = {
		.key = "share", .at_most_one = true, .as_percent = true, .width = 4,
		.key_suffix = "_share", .nouns = { "numerator", "denominator" },
	},
	[UNIT_CPUS] = {
		.key = "cpus", .as_percent = true, .width = 5, .grows = true,
		.key_suffix = "_share", .nouns = { "seconds", "denominator" },
	},
	[UNIT_GHZ] = {
		.key = "ghz", .decimals = 2, .width = 4,
		.key_suffix = "_ghz", .nouns = { "cycles", "seconds" }, .series_scale = 1e9,
	},
	[UNIT_PER_S] = {
		.key = "per_s", .heading = "/s", .with_prefix = true, .width = 5,
		.key_suffix = "_per_s", .nouns = { [SIDE_DENOMINATOR] = "denominator" },
	},
	[UNIT_BYTES_PER_S] = {
		.key = "bytes_per_s", .heading = "GB/s", .divisor = 1e9, .decimals = 1, .small_total = 0.995e9,
		.width = 5, .grows = true,
		.key_suffix = "_bytes_per_s", .nouns = { "bytes", "denominator" },
	},
	[UNIT_WATTS] = {
		.key = "watts", .heading = "W", .decimals = 1, .width = 5, .grows = true,
		.key_suffix = "_watts", .nouns = { "joules", "denominator" },
	},
	[UNIT_NS] = {
		.key = "ns", .heading = "ns", .width = 4,
		.key_suffix = "_ns", .nouns = { "seconds", "events" }, .series_scale = 1e-9,
	},
	[UNIT_CELSIUS] = {
		.key = "celsius", .may_be_negative = true, .heading = "C", .screen_heading = "°C", .width = 3,
		.key_suffix = "_celsius", .nouns = { "celsius", "denominator" },
	},
};
/* clang-format on */
