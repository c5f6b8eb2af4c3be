/*
 * Adds to a scripted host what a text describes, so that tests in Python can make any processor. Each line
 * has fields separated by tabs:
 *
 *   pmu NAME cpu|socket COUNTERS
 *   file PATH TEXT                   a | in the text ends a line
 *   rate PMU CONFIG COUNTS           a second, on every CPU. An event of these PMUs without a rate stays at
 * zero.
 */
#ifndef PCMTOP_TESTS_DESCRIBED_H
#define PCMTOP_TESTS_DESCRIBED_H

#include "support/scripted_host.h"

/* For one host in a process. Aborts on a bad line. */
void scripted_describe(struct scripted *scripted, const char *description);

#endif
