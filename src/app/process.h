/* The settings of the process itself, which the library leaves alone. */
#ifndef PCMTOP_APP_PROCESS_H
#define PCMTOP_APP_PROCESS_H

/* Started with stdout or stderr closed, we would otherwise print into whichever file got that number. */
void process_fill_standard_descriptors(void);

/* Every event is a descriptor, and the usual soft limit is 1,024. */
void process_raise_descriptor_limit(void);

#endif
