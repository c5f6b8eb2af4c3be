#include "model/recipe.h"

const struct event event_seconds = { .name = "seconds", .kind = EVENT_SECONDS };
const struct event event_nominal_cycles = { .name = "nominal cycles", .kind = EVENT_NOMINAL_CYCLES };
const struct event event_peak_bytes = { .name = "peak bytes", .kind = EVENT_PEAK_BYTES };
