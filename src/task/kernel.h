/* What following tasks asks of the kernel, through the host: sampling events with their rings, and facts from
 * /proc. */
#ifndef PCMTOP_TASK_KERNEL_H
#define PCMTOP_TASK_KERNEL_H

#include "task/registry.h"
#include "task/ring.h"

/* Room for about 1,400 switches. */
#define TASK_RING_SIZE (256UL * 1024)

/* The next size to try where so much memory cannot be locked, or 0 if there is none. */
size_t task_ring_smaller(size_t size);

/* The sampling event of one CPU. */
struct task_tap {
	int handle, probe;
	struct task_ring ring;
};

/*
 * Starts recording a CPU's switches, and the lives of its tasks. With a `leader` the event joins that group,
 * and each switch brings its counts; with NO_HANDLE it stands alone. Returns 0, or -1 with an error, whose
 * code is ENODEV if the CPU is offline, and EPERM if the ring cannot be locked.
 */
int task_tap_open(struct task_tap *tap, struct host *host, int cpu_id, int leader, size_t ring_size,
		  struct pcmtop_error *error);

/* It must have been opened, and may be closed again. */
void task_tap_close(struct task_tap *tap, struct host *host);

/* Asks for one RECORD_PRESENT, since a task may stay on its CPU for good. It interrupts the CPU once. */
void task_tap_probe(struct task_tap *tap, struct host *host, int cpu_id);
void task_tap_end_probe(struct task_tap *tap, struct host *host);

/* False in a PID namespace, from which other tasks look like the idle one. */
bool task_kernel_shows_all(struct host *host);

extern const struct task_directory task_proc_directory;

#endif
