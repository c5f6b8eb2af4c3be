/* Says whose work the figures count. */
#ifndef PCMTOP_OUTPUT_SCOPE_LABEL_H
#define PCMTOP_OUTPUT_SCOPE_LABEL_H

#include "plan/plan.h"

#define SCOPE_LABEL_SIZE 1280
#define SCOPE_CELL_SIZE (3 * SCOPE_LABEL_SIZE)

/* Such as "process 812, user mode only; memory and power are machine-wide". False, and empty, for all of the
 * machine's. */
bool scope_label(const struct machine *machine, const struct plan *plan, char label[SCOPE_LABEL_SIZE]);

/* The same for a CSV cell. It has no comma or quote, and a semicolon only between its clauses. */
bool scope_cell(const struct machine *machine, const struct plan *plan, char cell[SCOPE_CELL_SIZE]);

#endif
