/* Errors that carry a cause and a remedy. */
#ifndef PCMTOP_BASE_ERROR_H
#define PCMTOP_BASE_ERROR_H

#include "pcmtop.h"

/* An error with this code is the user's, and ends in status 2. It is no errno value. */
#define ERROR_USAGE 0x10000

/* For what runs for every group or cell of every sample: its calls within the file are inlined. */
#define HOT __attribute__((hot, flatten))

#define PRINTF_LIKE(format_at) __attribute__((format(printf, format_at, (format_at) + 1)))

/* Both return -1, so that a failing function can end on them. Outside text is made safe to print. */
int error_set(struct pcmtop_error *error, int code, const char *cause, ...) PRINTF_LIKE(3);
int error_remedy(struct pcmtop_error *error, const char *remedy, ...) PRINTF_LIKE(2);

int error_no_memory(struct pcmtop_error *error);

#endif
