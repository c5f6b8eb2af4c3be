/* The steps of machine_discover, in their order. */
#ifndef PCMTOP_DISCOVER_DISCOVER_H
#define PCMTOP_DISCOVER_DISCOVER_H

#include "model/machine.h"

#define CPU_FOLDER "/sys/devices/system/cpu"

void discover_identity(struct host *host, struct machine *machine);
bool discover_arm_guest(struct host *host);
bool discover_topology(struct host *host, struct machine *machine);
bool discover_pmus(struct host *host, struct machine *machine);

#endif
