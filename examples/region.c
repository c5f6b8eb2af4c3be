/* Prints every default metric of this thread around a region of code. */
#include <pcmtop.h>
#include <stdio.h>

static void work(void)
{
	for (volatile int i = 0; i < 20000000; i = i + 1) {
	}
}

int main(void)
{
	struct pcmtop_error error;
	struct pcmtop_result result;
	struct pcmtop_snapshot *before = NULL, *after = NULL;
	struct pcmtop *thread = pcmtop_open(PCMTOP_THREAD, 0, NULL, &error);
	const char *key;
	int failed;

	if (thread)
		before = pcmtop_take(thread, &error);
	if (before) {
		work();
		after = pcmtop_take(thread, &error);
	}
	failed = !after;
	for (int i = 0; !failed && (key = pcmtop_metric(thread, i)); i++) {
		failed = pcmtop_get(thread, before, after, key, PCMTOP_SYSTEM, 0, &result, &error) != 0;
		if (result.state == PCMTOP_MISSING)
			printf("%-20s - (%s)\n", key, result.reason);
		else
			printf("%-20s %.4g%s%s\n", key, result.value, result.state ? " (approximate)" : "",
			       result.extent & PCMTOP_USER_ONLY ? " (user mode only)" : "");
	}
	if (failed)
		fprintf(stderr, "%s\n%s\n", error.cause, error.remedy);
	pcmtop_release(before);
	pcmtop_release(after);
	pcmtop_close(thread);
	return failed;
}
