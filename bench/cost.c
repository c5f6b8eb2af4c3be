/*
 * Usage: cost FILE COMMAND...
 * Runs the command, and writes to FILE its CPU seconds, elapsed seconds, peak kilobytes, and the machine's
 * interrupts. It is a small program because a child's peak memory starts from its parent's.
 */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

static double now(void)
{
	struct timespec time;

	clock_gettime(CLOCK_MONOTONIC, &time);
	return (double)time.tv_sec + (double)time.tv_nsec / 1e9;
}

/* Timer, function-call and rescheduling interrupts, on all CPUs */
static long interrupts(void)
{
	FILE *file = fopen("/proc/interrupts", "re");
	char *line = NULL;
	size_t size = 0;
	long total = 0;

	while (file && getline(&line, &size, file) > 0) {
		char *at = strchr(line, ':'), *end;

		if (!at || !(strstr(line, "LOC:") || strstr(line, "CAL:") || strstr(line, "RES:")))
			continue;
		for (at++; total += strtol(at, &end, 10), end != at; at = end)
			continue;
	}
	free(line);
	if (file)
		fclose(file);
	return total;
}

int main(int argc, char **argv)
{
	long interrupts_before = interrupts();
	double start = now(), elapsed;
	struct rusage usage;
	FILE *result;
	int status;
	pid_t child = argc > 2 ? fork() : -1;

	if (child == 0) {
		execvp(argv[2], argv + 2);
		perror(argv[2]);
		_exit(127);
	}
	if (child < 0 || wait4(child, &status, 0, &usage) < 0)
		return 2;
	elapsed = now() - start;
	result = fopen(argv[1], "we");
	if (!result)
		return 2;
	fprintf(result, "%.6f %.6f %ld %ld\n",
		(double)(usage.ru_utime.tv_sec + usage.ru_stime.tv_sec) +
			(double)(usage.ru_utime.tv_usec + usage.ru_stime.tv_usec) / 1e6,
		elapsed, usage.ru_maxrss, interrupts() - interrupts_before);
	return fclose(result) != 0 || status != 0;
}
