/*
 * Usage: snapshots COUNT SOCKETSxCORESxTHREADSxCHANNELS
 * Takes so many of the library's snapshots on a scripted host, and asks for the IPC after each.
 */
#include <stdio.h>

#include "api/handle.h"
#include "support/scripted_host.h"

int main(int argc, char **argv)
{
	struct pcmtop_error error = { .cause = "usage: snapshots COUNT 2x16x2x6" };
	struct scripted *scripted = argc == 3 ? scripted_new(script_from_text(argv[2])) : NULL;
	struct pcmtop *handle =
		scripted ? handle_open(&scripted->host, PCMTOP_MACHINE, 0, NULL, &error) : NULL;
	struct pcmtop_snapshot *before = handle ? pcmtop_take(handle, &error) : NULL;
	bool failed = !before;

	for (long left = failed ? 0 : strtol(argv[1], NULL, 10); left > 0 && !failed; left--) {
		struct pcmtop_snapshot *after;
		struct pcmtop_result ipc;

		scripted_advance(scripted, NS_PER_MS);
		after = pcmtop_take(handle, &error);
		failed = !after || pcmtop_get(handle, before, after, "ipc", PCMTOP_SYSTEM, 0, &ipc, &error);
		pcmtop_release(before);
		before = after;
	}
	if (failed)
		fprintf(stderr, "%s\n", error.cause);
	pcmtop_release(before);
	pcmtop_close(handle);
	return failed;
}
