/* Says whose work the figures count. */
#ifndef PCMTOP_PRESENT_TARGET_LABEL_H
#define PCMTOP_PRESENT_TARGET_LABEL_H

#include "model/plan.h"

#define TARGET_LABEL_SIZE 1280
#define TARGET_CELL_SIZE (3 * TARGET_LABEL_SIZE)

/* Such as "process 812, user mode only; memory and power are machine-wide". False, and empty, for all of the
 * machine's. */
bool target_label(const struct machine *machine, const struct plan *plan, char label[TARGET_LABEL_SIZE]);

/* The same for a CSV cell. It has no comma or quote, and a semicolon only between its clauses. */
bool target_cell(const struct machine *machine, const struct plan *plan, char cell[TARGET_CELL_SIZE]);

#endif
