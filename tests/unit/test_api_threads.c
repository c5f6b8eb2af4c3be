/* Threads that share one handle while each opens and closes its own. test_library.py runs it under TSan. */
#include <stdio.h>

#include "api/handle.h"
#include "support/scripted_host.h"

#define THREADS 4
#define ROUNDS 40

static struct pcmtop *shared;
static struct pcmtop_snapshot *shared_first;

/* Its host has one socket of two CPUs, whose IPCs are 0.5 and 1. */
static struct pcmtop *open_scripted(const char *list)
{
	const struct script script = {
		.sockets = 1, .cores = 2, .threads = 1, .channels = 1, .real_time = true
	};

	return handle_open(&scripted_new(script)->host, PCMTOP_MACHINE, 0, list, &(struct pcmtop_error){ 0 });
}

static bool ipc_since_is_right(struct pcmtop *handle, const struct pcmtop_snapshot *before, int cpu)
{
	struct pcmtop_snapshot *after;
	struct pcmtop_result result;
	double miss;

	nanosleep(&(struct timespec){ .tv_nsec = NS_PER_MS }, NULL);
	after = pcmtop_take(handle, NULL);
	pcmtop_get(handle, before, after, "ipc", PCMTOP_CPU, cpu, &result, NULL);
	pcmtop_release(after);
	miss = result.value - (cpu + 1) / 2.0;
	return miss > -0.01 && miss < 0.01;
}

static void *work(void *wrong_answers)
{
	struct pcmtop *own = open_scripted("ipc INST_RETIRED:ANY_P");
	struct pcmtop *real = pcmtop_open(PCMTOP_MACHINE, 0, NULL, NULL); /* may be denied */
	struct pcmtop_snapshot *own_first;
	int *wrong = wrong_answers;

	/* Without libpfm4 that name is unknown. */
	own = own ? own : open_scripted("ipc");
	own_first = pcmtop_take(own, NULL);
	for (int round = 0; round < ROUNDS; round++) {
		*wrong += !ipc_since_is_right(shared, shared_first, round % 2);
		*wrong += !ipc_since_is_right(own, own_first, round % 2);
		pcmtop_release(pcmtop_take(real, NULL));
	}
	pcmtop_release(own_first);
	pcmtop_close(own);
	pcmtop_close(real);
	return NULL;
}

int main(void)
{
	int wrong[THREADS] = { 0 }, total = 0;
	pthread_t threads[THREADS];

	shared = open_scripted(NULL);
	shared_first = pcmtop_take(shared, NULL);
	for (int i = 0; i < THREADS; i++)
		if (pthread_create(&threads[i], NULL, work, &wrong[i]))
			abort();
	for (int i = 0; i < THREADS; i++) {
		pthread_join(threads[i], NULL);
		total += wrong[i];
	}
	pcmtop_release(shared_first);
	pcmtop_close(shared);
	printf("%d wrong answers\n", total);
	return total != 0;
}
