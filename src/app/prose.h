/* Wrapped text for reports. */
#ifndef PCMTOP_APP_PROSE_H
#define PCMTOP_APP_PROSE_H

#include "base/error.h"

/* Prints `lead` in a column `indent` wide, and beside it the text, broken at spaces to fit 80 columns. */
void prose_print(int indent, const char *lead, const char *format, ...) PRINTF_LIKE(3);

#endif
