/* One-off reports on stdout. Each returns an exit status, or -1 with an error. */
#ifndef PCMTOP_APP_REPORT_H
#define PCMTOP_APP_REPORT_H

#include "app/options.h"
#include "host/host.h"

int report_list(struct host *host, const struct machine *machine, const struct options *options,
		struct pcmtop_error *error);
int report_doctor(struct host *host, const struct machine *machine, const struct options *options,
		  struct pcmtop_error *error);
int report_selftest(struct host *host, const struct machine *machine, struct pcmtop_error *error);

#endif
