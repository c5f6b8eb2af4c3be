/*
 * Prints the nanoseconds that one context switch takes, between two processes that pass a byte on one CPU.
 * They switch in short bursts, to stay below the rate at which pcmtop stops sampling.
 */
#include <sched.h>
#include <stdio.h>
#include <time.h>
#include <unistd.h>

#define BURSTS 200
#define ROUND_TRIPS 100
#define PAUSE_US 10000

static double now_ns(void)
{
	struct timespec now;

	clock_gettime(CLOCK_MONOTONIC, &now);
	return (double)now.tv_sec * 1e9 + (double)now.tv_nsec;
}

int main(void)
{
	int there[2], back[2];
	double least_ns = 0;
	cpu_set_t first;
	char byte = 0;

	CPU_ZERO(&first);
	CPU_SET(0, &first);
	if (sched_setaffinity(0, sizeof first, &first) || pipe(there) || pipe(back))
		return 1;
	if (fork() == 0) {
		close(there[1]);
		while (read(there[0], &byte, 1) == 1 && write(back[1], &byte, 1) == 1)
			continue;
		return 0;
	}
	close(back[1]);
	for (int burst = 0; burst < BURSTS; burst++) {
		double spent_ns = -now_ns();

		for (int trip = 0; trip < ROUND_TRIPS; trip++)
			if (write(there[1], &byte, 1) != 1 || read(back[0], &byte, 1) != 1)
				return 1;
		spent_ns += now_ns();
		least_ns = !burst || spent_ns < least_ns ? spent_ns : least_ns;
		usleep(PAUSE_US);
	}
	printf("%.0f\n", least_ns / (2 * ROUND_TRIPS));
	return 0;
}
