/* The kinds of place that a figure can describe. A place is a scope and a dense index. */
#ifndef PCMTOP_MODEL_SCOPE_H
#define PCMTOP_MODEL_SCOPE_H

enum scope {
	/* Sets of CPUs */
	SCOPE_SYSTEM,
	SCOPE_SOCKET,
	SCOPE_NODE,
	SCOPE_L3,
	SCOPE_KIND, /* a core type */
	SCOPE_CORE,
	SCOPE_CPU,
	/* Parts of a socket */
	SCOPE_CHANNEL,
	SCOPE_LINK,
	SCOPE_COUNT,
};

#define CPU_SCOPES (SCOPE_CPU + 1)

#endif
