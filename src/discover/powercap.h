/*
 * Energy from the powercap files, for kernels whose power PMU does not know the processor. Only root can read
 * them. Their layout is in Linux's Documentation/power/powercap/powercap.rst.
 */
#ifndef PCMTOP_DISCOVER_POWERCAP_H
#define PCMTOP_DISCOVER_POWERCAP_H

#define POWERCAP_PATH_SIZE 96

/* A file of the zone that a group's `box` stands for. Returns `path`. */
const char *powercap_path(int box, const char *file, char path[POWERCAP_PATH_SIZE]);

#endif
