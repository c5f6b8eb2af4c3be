#include "base/workloads.h"

#define LINES_IN_L2 2048 /* too many for any L1, and few enough for any L2 */

uint64_t workload_spin(uint64_t instructions)
{
	uint64_t turns = instructions / 2, left = turns;

#if defined __x86_64__
	__asm__ volatile("1: dec %0\n\tjnz 1b" : "+r"(left) : : "cc");
#elif defined __aarch64__
	__asm__ volatile("1: subs %0, %0, #1\n\tb.ne 1b" : "+r"(left) : : "cc");
#endif
	return 2 * (turns - left);
}

/* A permutation of the numbers below `lines`: odd multipliers and shifts to the right can each be undone. */
static size_t shuffled(size_t index, size_t lines)
{
	int half = __builtin_ctzll(lines) / 2 + 1;

	for (int round = 0; round < 3; round++) {
		index = index * 0x9e3779b1U & (lines - 1);
		index ^= index >> half;
	}
	return index;
}

void workload_link(void *memory, size_t lines)
{
	char *base = memory;

	for (size_t i = 0; i < lines; i++)
		*(void **)(base + shuffled(i, lines) * WORKLOAD_LINE) =
			base + shuffled((i + 1) % lines, lines) * WORKLOAD_LINE;
}

void workload_chase(void *memory, size_t steps)
{
	for (; steps; steps--)
		memory = *(void *volatile *)memory;
}

static void flush_line(void *line)
{
#if defined __x86_64__ || defined __i386__
	__asm__ volatile("clflush (%0)" : : "r"(line) : "memory");
#elif defined __aarch64__
	__asm__ volatile("dc civac, %0" : : "r"(line) : "memory");
#else
	(void)line;
#endif
}

void workload_miss_each_cache(void *memory, size_t lines)
{
	char *base = memory;

	/* A sweep pushes the start of the chain out of L2, so the first chase hits L3 and the second L2. */
	for (size_t line = 0; line < lines; line++)
		(void)*(volatile char *)(base + line * WORKLOAD_LINE);
	workload_chase(memory, LINES_IN_L2);
	workload_chase(memory, LINES_IN_L2);
	/* No buffer of a tolerable size overflows a server's L3, so the lines are flushed from it. */
	for (size_t step = 0; step < LINES_IN_L2; step++)
		flush_line(base + shuffled(step, lines) * WORKLOAD_LINE);
	__atomic_thread_fence(__ATOMIC_SEQ_CST);
	workload_chase(memory, LINES_IN_L2);
}

void workload_copy(void *to, const void *from, size_t bytes)
{
	/* Volatile, or the compiler would call memcpy, whose large copies bypass the caches on some machines.
	 */
	volatile uint64_t *target = to;
	const uint64_t *source = from;

	for (size_t i = 0; i < bytes / sizeof *source; i++)
		target[i] = source[i];
}
