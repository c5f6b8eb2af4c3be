/* Targets that change while their counters are opened. Usage: hard_target spin|parent|forks|relay SECONDS
 * [THREADS] */
#include <pthread.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

#define LEG_S 0.02
#define STACK_SIZE 32768

static double seconds_on(clockid_t clock)
{
	struct timespec time;

	clock_gettime(clock, &time);
	return (double)time.tv_sec + (double)time.tv_nsec / 1e9;
}

static void spin(double seconds)
{
	double end = seconds_on(CLOCK_MONOTONIC) + seconds;

	while (seconds_on(CLOCK_MONOTONIC) < end)
		continue;
}

static void start_thread(void *(*body)(void *))
{
	pthread_attr_t small;
	pthread_t thread;

	pthread_attr_init(&small);
	pthread_attr_setstacksize(&small, STACK_SIZE);
	if (pthread_create(&thread, &small, body, NULL))
		abort();
	pthread_detach(thread);
}

static void *sleep_for_ever(void *nothing)
{
	pause();
	return nothing;
}

/* One CPU is always busy, but no thread for long. */
static void *run_a_leg(void *nothing)
{
	spin(LEG_S);
	start_thread(run_a_leg);
	return nothing;
}

static void fork_often(double seconds)
{
	double end = seconds_on(CLOCK_MONOTONIC) + seconds;

	signal(SIGCHLD, SIG_IGN);
	while (seconds_on(CLOCK_MONOTONIC) < end) {
		if (fork() == 0) {
			sleep(1);
			_exit(0);
		}
		usleep(2000);
	}
}

int main(int argc, char **argv)
{
	double seconds = argc > 2 ? strtod(argv[2], NULL) : 0;
	long sleepers = argc > 3 ? strtol(argv[3], NULL, 10) : 0;

	if (seconds <= 0)
		return 2;
	for (long i = 0; i < sleepers; i++)
		start_thread(sleep_for_ever);
	if (strcmp(argv[1], "forks") == 0) {
		fork_often(seconds);
	} else if (strcmp(argv[1], "relay") == 0) {
		start_thread(run_a_leg);
		sleep((unsigned)seconds);
	} else if (strcmp(argv[1], "parent") == 0 && fork() != 0) {
		wait(NULL);
	} else {
		spin(seconds);
	}
	return 0;
}
