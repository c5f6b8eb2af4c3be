/* Finding out what the machine is, from sysfs and procfs. */
#ifndef PCMTOP_DISCOVER_DISCOVER_H
#define PCMTOP_DISCOVER_DISCOVER_H

#include "host/host.h"
#include "model/machine.h"

#define CPU_FOLDER "/sys/devices/system/cpu"

struct machine *machine_discover(struct host *host, struct pcmtop_error *error);

/* Its steps, in their order. */
void discover_identity(struct host *host, struct machine *machine);
bool discover_arm_guest(struct host *host);
bool discover_topology(struct host *host, struct machine *machine);
bool discover_pmus(struct host *host, struct machine *machine);

#endif
