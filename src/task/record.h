/* The records that the kernel writes to a task ring, as perf_event_open(2) lays them out. */
#ifndef PCMTOP_TASK_RECORD_H
#define PCMTOP_TASK_RECORD_H

#include <linux/perf_event.h>

#include "model/plan.h"

#define TASK_COMM_SIZE 16

/* No record that means anything to us is longer. */
#define TASK_RECORD_LIMIT 256

enum task_record_kind {
	RECORD_OTHER,
	RECORD_COUNTS, /* `task` is about to leave the CPU, and the group stands at `reading` */
	RECORD_SWITCH, /* `task` leaves, and `other` comes in */
	RECORD_PRESENT, /* `task` is on the CPU */
	RECORD_LOST,
	/* The life of a task: */
	RECORD_FORK, /* `other` has started `task` */
	RECORD_EXEC,
	RECORD_RENAME,
	RECORD_EXIT,
};

/* Both are 0 for the idle task, and -1 for one that has been reaped. */
struct task_id {
	int32_t pid, tid;
};

struct task_reading {
	uint64_t enabled_ns, running_ns;
	uint64_t values[GROUP_EVENT_LIMIT];
};

struct task_record {
	enum task_record_kind kind;
	int64_t time_ns; /* CLOCK_MONOTONIC */
	struct task_id task, other;
	union {
		struct {
			int n_values; /* without the sampling event's own */
			struct task_reading reading;
		};
		uint64_t lost;
		char name[TASK_COMM_SIZE];
	};
};

/*
 * Decodes the record that the bytes start with, and returns its size: at most `length`, or 0 if it is torn.
 * One that is unknown, or too short for its type, is RECORD_OTHER.
 */
size_t task_record_parse(const void *bytes, size_t length, struct task_record *record);

#endif
