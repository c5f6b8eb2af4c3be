/*
 * libpcmtop: hardware counter metrics for a machine, a process or a thread. See pcmtop(3).
 *
 * Open a handle, take snapshots, ask for any metric between any two of them, close. Any thread may make any
 * call at any time, except that nothing may overlap the close or release of its argument. A handle belongs
 * to the process that opened it: in a forked child, pcmtop_take and pcmtop_get fail with EBADF.
 */
#ifndef PCMTOP_H
#define PCMTOP_H

#ifdef __cplusplus
extern "C" {
#endif

#pragma GCC visibility push(default)

struct pcmtop;
struct pcmtop_snapshot;

/* A call that fails returns NULL or -1 and fills this in, unless it is NULL. */
struct pcmtop_error {
	int code; /* an errno value */
	char cause[512];
	char remedy[512]; /* empty when there is nothing to suggest */
};

enum pcmtop_target {
	PCMTOP_MACHINE = 0,
	PCMTOP_PROCESS = 1, /* with all its threads and descendants */
	PCMTOP_THREAD = 2 /* the one that calls pcmtop_open */
};

enum pcmtop_scope {
	PCMTOP_SYSTEM = 0, /* everything that the handle measures */
	PCMTOP_SOCKET = 1,
	PCMTOP_NODE = 2,
	PCMTOP_L3 = 3,
	PCMTOP_CORE_TYPE = 4,
	PCMTOP_CORE = 5,
	PCMTOP_CPU = 6,
	PCMTOP_CHANNEL = 7,
	PCMTOP_LINK = 8
};

enum pcmtop_state {
	PCMTOP_MEASURED = 0,
	PCMTOP_SCALED = 1, /* counted for part of the time */
	PCMTOP_ESTIMATED = 2, /* from a model, for want of an event */
	PCMTOP_PARTIAL = 4, /* a total that lacks a CPU or a channel */
	PCMTOP_MISSING = 8 /* never with another bit */
};

enum pcmtop_extent {
	PCMTOP_USER_ONLY = 1, /* without the kernel's work, for want of privilege */
	PCMTOP_HOST_ONLY = 2, /* without the work of KVM guests */
	PCMTOP_MACHINE_WIDE = 4 /* not the process's or thread's alone */
};

struct pcmtop_result {
	double value; /* as in pcmtop -json; NaN if missing */
	double amount; /* the value's numerator: for a rate, its events, bytes or joules */
	double seconds; /* between the snapshots */
	double coverage; /* the share of the time and of the parts that was counted */
	int state; /* bits of enum pcmtop_state */
	int extent; /* bits of enum pcmtop_extent */
	const char *reason; /* why it is missing, else ""; a constant */
};

struct pcmtop_place {
	int number; /* as pcmtop shows it: for a CPU, the kernel's id */
	int socket; /* -1 if it is not within one */
};

/*
 * `pid` goes with PCMTOP_PROCESS, where 0 means this one; otherwise it is 0. `metrics` lists metric keys,
 * event names, "default" or "all", with commas or spaces between. NULL means "default".
 */
struct pcmtop *pcmtop_open(enum pcmtop_target target, int pid, const char *metrics,
			   struct pcmtop_error *error);
void pcmtop_close(struct pcmtop *handle);

/* A snapshot never changes. It may be released before or after its handle is closed. */
struct pcmtop_snapshot *pcmtop_take(struct pcmtop *handle, struct pcmtop_error *error);
void pcmtop_release(struct pcmtop_snapshot *snapshot);

/* `index` runs from 0 to pcmtop_count - 1. A missing value is a result, not a failure. */
int pcmtop_get(struct pcmtop *handle, const struct pcmtop_snapshot *before,
	       const struct pcmtop_snapshot *after, const char *metric, enum pcmtop_scope scope, int index,
	       struct pcmtop_result *result, struct pcmtop_error *error);

int pcmtop_count(const struct pcmtop *handle, enum pcmtop_scope scope);
int pcmtop_locate(const struct pcmtop *handle, enum pcmtop_scope scope, int index, struct pcmtop_place *place,
		  struct pcmtop_error *error);

/* The keys that the handle counts, from index 0 until NULL. They last until it is closed. */
const char *pcmtop_metric(const struct pcmtop *handle, int index);

const char *pcmtop_version(void);

#pragma GCC visibility pop

#ifdef __cplusplus
}
#endif

#endif
