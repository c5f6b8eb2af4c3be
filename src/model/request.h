/* What a caller wants measured. */
#ifndef PCMTOP_MODEL_REQUEST_H
#define PCMTOP_MODEL_REQUEST_H

#include "model/machine.h"
#include "model/metric.h"

#define EVENT_NAME_SIZE 256
#define TYPE_OF_PMU (-1)

enum target_kind {
	TARGET_MACHINE,
	TARGET_PROCESS, /* its threads, and whatever they start later */
	TARGET_COMMAND, /* a child that has yet to call exec; counting starts there */
	TARGET_THREAD, /* the calling one */
	TARGET_CGROUP,
	TARGET_KINDS
};

/* Their names in JSON and in recordings. */
extern const char *const target_keys[TARGET_KINDS];

struct target {
	enum target_kind kind;
	int pid;
	char cgroup[1024]; /* a folder, or a path below /sys/fs/cgroup */
};

enum want {
	WANT_NO,
	WANT_STANDBY, /* opened, but counted only while selected or if it needs no group of its own */
	WANT_IF_FREE, /* only if it needs no group of its own */
	WANT_YES,
};

/* An event as the kernel is asked for it. */
struct counted_event {
	char name[EVENT_NAME_SIZE];
	uint64_t config[CONFIG_WORDS];
	int type; /* TYPE_OF_PMU, or one of the kernel's generic types */
	bool exclude_user, exclude_kernel;
};

/* A user's event on one PMU family. With several core types a column has one for each. */
struct named_event {
	enum metric_id column;
	char pmu[PMU_NAME_SIZE];
	struct counted_event event;
	double scale;
	enum unit unit;
};

struct request {
	uint8_t want[METRIC_LIMIT];
	bool may_multiplex; /* core counters; other PMUs always may */
	bool chosen; /* the user picked the metrics, so outputs show all that are wanted */
	bool for_tasks; /* users' events join the group that is read at each context switch, if they fit */
	const struct idlist *cpus; /* NULL for all */
	struct target target;
	int n_named;
	struct named_event *named;
};

/* Raises the want for each metric of a list that ends in METRIC_NONE. */
void request_want(struct request *request, const enum metric_id *list, enum want want);
void request_want_all(struct request *request, enum want want);

/* The default grid, and whatever else fits in its groups. */
void request_want_defaults(struct request *request);

static inline bool target_is_tasks(const struct target *target)
{
	return target->kind != TARGET_MACHINE && target->kind != TARGET_CGROUP;
}

#endif
