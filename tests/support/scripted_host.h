/*
 * A host whose machine is a script: a Skylake-SP server of any size, with counters that advance at known
 * rates.
 *
 * The nominal clock is 2 GHz. CPU c is busy (c % 4 + 1) / 4 of the time, at 3 GHz, with an IPC of (c % 3 + 1)
 * / 2. It loses 5% x (c % 7 + 1) of its cycles to L3 misses and 10% to L2 misses. Of every 1,000
 * instructions, 16 hit L2, 3 hit L3 and 1 misses it. Channel n of each socket reads (n + 1) GB/s and writes
 * half as much; memory runs at 2,500 MT/s. A socket draws 100 W and its DRAM 20 W. Socket s is at 50 + 10 s
 * degrees and its core k at 40 + k % 20.
 */
#ifndef PCMTOP_TESTS_SCRIPTED_HOST_H
#define PCMTOP_TESTS_SCRIPTED_HOST_H

#include "host/host.h"

/* Which events have counters of their own. */
enum fixed_counters {
	FIXED_AS_INTEL, /* instructions, cycles and reference cycles */
	FIXED_AS_AMD, /* none */
	FIXED_AS_ARM, /* cycles */
};

struct script {
	int sockets, cores, threads; /* cores a socket, threads a core; siblings have adjacent numbers */
	int channels; /* a socket */
	int model; /* 0 for Skylake-SP */
	int counters; /* general ones that the kernel accepts; 0 for four */
	enum fixed_counters fixed;
	bool watchdog;
	bool is_virtual; /* it has core counters only */
	bool no_counters;
	bool sensors_follow_cpus; /* a sensor's file goes with the last of its CPUs, and returns as a new one
				   */
	bool real_time; /* otherwise time moves only when told to, or slept */
};

enum scripted_call {
	CALL_OPEN_FILE,
	CALL_READ_FILE,
	CALL_OPEN_COUNTER,
	CALL_READ_COUNTER,
	CALL_SWITCH,
	CALL_KINDS
};

struct scripted;

/* Counts a second. `pmu` is the box's name; `usual` is the rate described above. */
typedef double scripted_rate(const struct scripted *scripted, const char *pmu, uint64_t config, int cpu,
			     double usual);

struct scripted {
	struct host host; /* host.destroy frees it */
	struct script script;

	/* Tests may change these at any time. Call scripted_advance first if the past should keep the old
	 * setting. */
	scripted_rate *rate;
	int open_errno; /* every counter is refused with it */
	int (*refuse)(const char *pmu, uint64_t config, int cpu); /* an errno for that counter, or 0 */
	int held_counters; /* another program has pinned so many general counters */
	const struct idlist *held_cpus; /* on these; NULL for all */
	int descriptor_limit; /* 0 for none */
	int64_t suspended_ns, clock_step_ns;
	/* Call number `fault_at` of this kind, counting from 1, fails with `fault_errno`; with 0 a read is
	 * cut short. */
	enum scripted_call fault_call;
	long fault_at;
	int fault_errno;
	int64_t fault_stall_ns; /* unless 0, that call succeeds, but only after so long */

	/* And may read these. */
	long calls[CALL_KINDS];
	long reads_on[ID_LIMIT]; /* of counters and sensors, by CPU */
	int open_handles, open_counters;
	bool multiplexed; /* a core group has had to share its time */

	struct scripted_state *state;
};

/* Sockets x cores x threads x channels, then any of watchdog, virtual, bare, unknown, nehalem, amd and arm:
 * "2x16x2x6,watchdog"
 */
struct script script_from_text(const char *text);

struct scripted *scripted_new(struct script script);

/* Sets a file's text, or with NULL removes it. */
void scripted_file(struct scripted *scripted, const char *text, const char *path, ...) PRINTF_LIKE(3);

enum scripted_domain {
	ON_CPU,
	ON_CORE,
	ON_SOCKET
};

/*
 * Adds a PMU with so many counters, or 0 for no limit. `files` are pairs of a name and a text, ending in
 * NULL. Its events count what `rate` says. Where the script has `no_counters`, the first PMU added is the
 * core's.
 */
void scripted_add_pmu(struct scripted *scripted, const char *name, enum scripted_domain domain, int counters,
		      const char *const *files);

void scripted_advance(struct scripted *scripted, int64_t duration_ns);

/* As the kernel does it: the CPU's groups dissolve for good, and shared ones move to another CPU if there is
 * one. */
void scripted_set_online(struct scripted *scripted, int cpu, bool online);

/* Adds to the first value of every open group of that PMU on that CPU, as a counter that jumps. */
void scripted_jump(struct scripted *scripted, const char *pmu, int cpu, int64_t counts);

#endif
