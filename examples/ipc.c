/* Prints the machine's IPC over one second: cc ipc.c $(pkg-config --cflags --libs pcmtop) */
#include <pcmtop.h>
#include <stdio.h>
#include <unistd.h>

int main(void)
{
	struct pcmtop_error error;
	struct pcmtop_result ipc;
	struct pcmtop_snapshot *before = NULL, *after = NULL;
	struct pcmtop *machine = pcmtop_open(PCMTOP_MACHINE, 0, "ipc", &error);
	int status = 1;

	if (machine)
		before = pcmtop_take(machine, &error);
	if (before) {
		sleep(1); /* your work goes here */
		after = pcmtop_take(machine, &error);
	}
	if (!after || pcmtop_get(machine, before, after, "ipc", PCMTOP_SYSTEM, 0, &ipc, &error)) {
		fprintf(stderr, "%s\n%s\n", error.cause, error.remedy);
	} else if (ipc.state == PCMTOP_MISSING) {
		fprintf(stderr, "IPC is missing: %s\n", ipc.reason);
	} else {
		printf("IPC %.3f%s\n", ipc.value, ipc.state == PCMTOP_MEASURED ? "" : " (approximate)");
		status = 0;
	}
	pcmtop_release(before);
	pcmtop_release(after);
	pcmtop_close(machine);
	return status;
}
