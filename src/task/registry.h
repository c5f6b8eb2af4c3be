/*
 * Who a thread id stood for at a given moment. Forks and execs make new identities, so a reused id or a new
 * program never shares a row with the old one; a task that only changes its name stays the same task.
 */
#ifndef PCMTOP_TASK_REGISTRY_H
#define PCMTOP_TASK_REGISTRY_H

#include "host/host.h"
#include "model/task_table.h"
#include "task/record.h"

/* Where living tasks are looked up. The first two fail, and change nothing, for a task that is gone. */
struct task_directory {
	bool (*find_name)(struct host *host, struct task_id id, char name[TASK_NAME_SIZE]);
	bool (*find_owner)(struct host *host, int pid, uid_t *uid, char cgroup[TASK_CGROUP_SIZE]);
	void (*find_user)(struct host *host, uid_t uid, char name[TASK_NAME_SIZE]);
};

struct task_registry;
struct task_identity;

struct task_registry *task_registry_new(struct host *host, const struct task_directory *directory);
void task_registry_free(struct task_registry *registry);

/* Looks up the processes that exist, since one that wakes and exits within an interval leaves no trace. */
void task_registry_survey(struct task_registry *registry);

/* Takes in a fork, exec, rename or exit. They must come in order of time, whatever their CPUs. */
void task_registry_note(struct task_registry *registry, const struct task_record *record);

/* Some such records have been missed, so what is known is checked now and forgotten after this interval. */
void task_registry_doubt(struct task_registry *registry);

/* NULL if there is no room for one more. It is valid until task_registry_sweep. */
struct task_identity *task_registry_find(struct task_registry *registry, struct task_id id, int64_t time_ns);

/* Fills in who a row is about. */
void task_registry_describe(struct task_registry *registry, struct task_identity *thread,
			    struct task_identity *process, int64_t now_ns, struct task_table *table,
			    struct task_row *row);

/* Ends an interval, and with it the table that rows were described in. */
void task_registry_sweep(struct task_registry *registry, int64_t now_ns);

/* The container's or service's path in the text of /proc/PID/cgroup, which is cut up. */
const char *task_cgroup_in(char *text);

#endif
