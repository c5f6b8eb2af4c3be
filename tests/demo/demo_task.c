/* A busy task for the demo. Usage: demo_task NAME CPU... It has one thread on each of those CPUs. */
#include <pthread.h>
#include <sched.h>
#include <stdlib.h>
#include <sys/prctl.h>

/* The emulator runs all CPUs in one thread, and turns to the next at each PAUSE. */
static void *spin(void *cpu)
{
	cpu_set_t set;

	CPU_ZERO(&set);
	CPU_SET(strtoul(cpu, NULL, 10), &set);
	if (sched_setaffinity(0, sizeof set, &set) != 0)
		exit(1);
	for (;;)
		__builtin_ia32_pause();
}

int main(int argc, char **argv)
{
	pthread_t thread;

	if (argc < 3 || prctl(PR_SET_NAME, argv[1]) != 0)
		return 2;
	for (int i = 3; i < argc; i++)
		if (pthread_create(&thread, NULL, spin, argv[i]) != 0)
			return 1;
	spin(argv[2]);
}
