/* What -doctor has found out about a machine. */
#ifndef PCMTOP_APP_DOCTOR_H
#define PCMTOP_APP_DOCTOR_H

#include "host/host.h"
#include "model/plan.h"

struct diagnosis {
	struct host *host;
	const struct machine *machine;
	const struct plan *plan;
	bool on_paper; /* of a saved tree, where nothing can be tried */
	enum reason missing[METRIC_LIMIT]; /* REASON_NONE if a run would give it */
	bool estimated[METRIC_LIMIT];
};

/* `with_keys` adds each metric's state to that of each capability. */
void doctor_print_text(const struct diagnosis *diagnosis, bool with_keys);

#endif
