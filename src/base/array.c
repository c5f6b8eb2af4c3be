#include "base/array.h"

#include <stdlib.h>
#include <string.h>

void *array_append(void *array_address, int *count, size_t element_size)
{
	size_t used = (size_t)*count;
	char *elements;

	memcpy(&elements, array_address, sizeof elements);
	/* The capacity is the next power of two, so it need not be stored. */
	if ((used & (used - 1)) == 0) {
		elements = reallocarray(elements, used ? 2 * used : 1, element_size);
		if (!elements)
			return NULL;
		memcpy(array_address, &elements, sizeof elements);
	}
	++*count;
	return memset(elements + used * element_size, 0, element_size);
}
