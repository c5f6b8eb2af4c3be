/* The time between samples, as users type it. */
#ifndef PCMTOP_BASE_DELAY_H
#define PCMTOP_BASE_DELAY_H

#include "base/clock.h"
#include "base/error.h"

#define SHORTEST_DELAY_NS NS_PER_MS
#define LONGEST_DELAY_NS (366LL * 24 * 3600 * NS_PER_S)

/* Takes "2", ".5" or "500ms". "0" gives 0, which stands for the default. */
int delay_parse(const char *word, int64_t *delay_ns, struct pcmtop_error *error);

#endif
