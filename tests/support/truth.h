/* The right figures of a scripted Skylake server, from its description and not from any recipe. */
#ifndef PCMTOP_TESTS_TRUTH_H
#define PCMTOP_TESTS_TRUTH_H

#include "support/rig.h"

/*
 * NULL if every cell of the rig's frame is right, marked as partial, or missing, and the totals add up.
 * Otherwise it describes the first that is not, until the next call. `whole`: none may be partial or missing
 * for a fault. It takes all CPUs to have been online at the start.
 */
const char *truth_find_fault(const struct rig *rig, bool whole);

#endif
