/* What the measured machine is. It is discovered once and never changes. */
#ifndef PCMTOP_MODEL_MACHINE_H
#define PCMTOP_MODEL_MACHINE_H

#include <stddef.h>
#include <stdint.h>

#include "base/clock.h"
#include "base/error.h"
#include "base/idlist.h"
#include "model/scope.h"

#define KIND_LIMIT 8
#define PMU_NAME_SIZE 48
#define CONFIG_WORDS 3 /* perf's config, config1 and config2 */

enum vendor {
	VENDOR_OTHER,
	VENDOR_INTEL,
	VENDOR_AMD,
	VENDOR_ARM
};

struct cpu {
	/* The index of its socket, core and so on; -1 where unknown, as for a CPU that was offline at the
	 * start. */
	int in[CPU_SCOPES];
	int die; /* numbered across sockets, as coretemp does; -1 if unknown */
	bool online; /* at the start */
	bool lacks_l3;
};

/* A core type. There is always one, even without counters. */
struct core_kind {
	char pmu[PMU_NAME_SIZE]; /* empty without counters */
	char label[24]; /* P-core, Neoverse N1; empty where all cores are alike */
	uint32_t midr; /* Arm's model register */
	bool has_slots; /* top-down comes from Intel's metrics register */
	bool generic_driver; /* the kernel predates this processor */
};

struct pmu_name {
	char name[PMU_NAME_SIZE];
};

struct machine {
	char hostname[65], kernel[65], brand[64];
	enum vendor vendor;
	int family, model, stepping;
	double nominal_hz; /* 0 if unknown */
	double reference_hz; /* the rate of reference cycles; 0 if unknown */
	int memory_mts; /* 0 if unknown */
	int threads_per_core;
	bool is_virtual;
	bool modelled; /* a recording of an emulated machine: the demo */
	bool watchdog; /* the NMI watchdog holds a counter */
	bool lends_pmu; /* KVM can hand the core PMU to a guest */
	bool other_memory; /* a node without CPUs: CXL, HBM or persistent memory */

	/*
	 * How many places each scope has, and the kernel's id of each. CPUs are all the present ones, in
	 * order of id. Users see the ids of CPUs, cores and nodes, but the indexes of the rest: package ids
	 * can be any numbers.
	 */
	int count[CPU_SCOPES];
	int *ids[CPU_SCOPES];
	struct cpu *cpus;
	struct core_kind kinds[KIND_LIMIT];

	/* Every PMU in sysfs, in natural order. Recordings do without. */
	int n_pmus;
	struct pmu_name *pmus;
};

/* An empty machine with room for `n_cpus` places in every scope. */
struct machine *machine_new(int n_cpus);
void machine_free(struct machine *machine);

/* -1 if no such CPU is present. */
int machine_cpu_index(const struct machine *machine, int id);
int machine_online_cpus(const struct machine *machine);

/* The number that users know a place by. */
int machine_number(const struct machine *machine, enum scope scope, int index);

/* "2 sockets, 32 cores, 64 CPUs" */
void machine_summary(const struct machine *machine, char *text, size_t size);

#endif
