/* The inside of a scripted host. */
#ifndef PCMTOP_TESTS_SCRIPTED_STATE_H
#define PCMTOP_TESTS_SCRIPTED_STATE_H

#include "support/scripted_host.h"

#define SCRIPTED_NOMINAL_HZ 2e9
#define SCRIPTED_EVENT_LIMIT 17
#define SCRIPTED_PMU_LIMIT 256

struct scripted_file {
	char *path, *text; /* text is NULL once removed */
	size_t length;
	int cpu; /* that reading it interrupts, or -1 */
	int life; /* a handle works only in the life that it was opened in */
};

struct scripted_pmu {
	char name[32];
	enum scripted_domain domain;
	int counters; /* 0 for no limit */
	int box;
};

struct scripted_group {
	int type, cpu, n_events, members;
	uint64_t configs[SCRIPTED_EVENT_LIMIT];
	int types[SCRIPTED_EVENT_LIMIT]; /* software and msr events may join another PMU's group */
	double values[SCRIPTED_EVENT_LIMIT];
	int64_t enabled_ns, running_ns, synced_ns;
	bool on, dead;
	struct scripted_group *next_on_cpu;
};

struct scripted_handle {
	struct scripted_file *file;
	struct scripted_group *group;
	int life;
};

struct scripted_state {
	int64_t now_ns;
	int n_cpus, n_files, n_handles, lowest_free;
	void *tree;
	struct scripted_file **files;
	struct scripted_handle *handles;
	struct scripted_pmu pmus[SCRIPTED_PMU_LIMIT]; /* by type */
	struct scripted_group *groups[ID_LIMIT]; /* a list for each CPU */
	struct idlist offline;
};

/* scripted_machine.c */
void scripted_build_machine(struct scripted *scripted);
void scripted_write_online(struct scripted *scripted);
void scripted_update_sensors(struct scripted *scripted, int cpu);
void scripted_write_stat(struct scripted *scripted);
void scripted_list_sensors(struct host *host, host_sensor_visitor *visit, void *context);
double scripted_usual_rate(const struct scripted_pmu *pmu, uint64_t config, int cpu);

/* scripted_host.c */
struct scripted_file *scripted_find(struct scripted *scripted, const char *path);
int scripted_new_handle(struct scripted *scripted, struct scripted_handle handle);
bool scripted_faults(struct scripted *scripted, enum scripted_call call);
int64_t scripted_now_ns(const struct scripted *scripted);

/* scripted_counters.c */
int scripted_open_counter(struct host *host, struct perf_event_attr *attr, int pid, int cpu, int leader,
			  unsigned long flags);
ssize_t scripted_read_counter(struct host *host, int handle, void *bytes, size_t size);
int scripted_switch_counter(struct host *host, int handle, bool on);
void scripted_leave_group(struct scripted *scripted, struct scripted_group *group);
void scripted_sync_cpu(struct scripted *scripted, int cpu);

#endif
