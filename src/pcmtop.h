/* libpcmtop: hardware counter metrics for a machine, a process or a thread. */
#ifndef PCMTOP_H
#define PCMTOP_H

struct pcmtop_error {
	int code; /* an errno value */
	char cause[512];
	char remedy[512]; /* empty when there is nothing to suggest */
};

#endif
