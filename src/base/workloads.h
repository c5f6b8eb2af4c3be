/* Work of known size, for -selftest and for trying events. */
#ifndef PCMTOP_BASE_WORKLOADS_H
#define PCMTOP_BASE_WORKLOADS_H

#include <stddef.h>
#include <stdint.h>

#define WORKLOAD_LINE 64

/* Runs about so many instructions, and returns exactly how many; 0 on an architecture without such a loop. */
uint64_t workload_spin(uint64_t instructions);

/* Links every line of the memory into one cycle, in an order that no prefetcher can follow. `lines` is a
 * power of two. */
void workload_link(void *memory, size_t lines);

/* Follows the links. Each step is one load, of a line that it has not visited before. */
void workload_chase(void *memory, size_t steps);

/* Has loads served by L2, by L3 and by memory, in about half a millisecond. The memory must have been linked.
 */
void workload_miss_each_cache(void *memory, size_t lines);

/* Copies with ordinary stores, so that each line written is read first and written back later. */
void workload_copy(void *to, const void *from, size_t bytes);

#endif
