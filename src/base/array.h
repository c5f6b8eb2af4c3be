/* Arrays that grow one element at a time. */
#ifndef PCMTOP_BASE_ARRAY_H
#define PCMTOP_BASE_ARRAY_H

#include <stddef.h>

#define ARRAY_SIZE(array) ((int)(sizeof(array) / sizeof((array)[0])))
#define BIT(n) (1ULL << (n))

/* Appends a zeroed element and returns it, or NULL without memory. The array starts as NULL, and may move. */
#define ARRAY_APPEND(array, count) ((__typeof__(array))array_append(&(array), &(count), sizeof *(array)))

/* An empty array may still be NULL, to which C allows nothing to be added, not even 0. */
#define FOR_EACH_IN(element, array, count)                                                          \
	for (__typeof__(*(array)) *(element) = (array); (element) && (element) < (array) + (count); \
	     (element)++)

void *array_append(void *array_address, int *count, size_t element_size);

#endif
