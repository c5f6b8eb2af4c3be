/* Random machines and random faults, the same for a seed everywhere. */
#ifndef PCMTOP_TESTS_CHAOS_H
#define PCMTOP_TESTS_CHAOS_H

#include "source/sampler.h"
#include "support/scripted_host.h"

struct script chaos_script(uint64_t *seed);

/* Lets half a second or more pass. Faults begin and end meanwhile, and one may await the next snapshot. */
void chaos_interval(struct scripted *scripted, struct sampler *sampler, uint64_t *seed);

/* Ends every fault. */
void chaos_calm(struct scripted *scripted);

#endif
