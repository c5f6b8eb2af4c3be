/* What the fuzzers share. Each is one file here, and tests/fuzz/run builds and runs them. */
#ifndef PCMTOP_TESTS_FUZZ_H
#define PCMTOP_TESTS_FUZZ_H

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "app/session.h"
#include "discover/discover.h"
#include "discover/sysfs_pmu.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

#define REQUIRE(condition)                                                                      \
	do {                                                                                    \
		if (!(condition)) {                                                             \
			fprintf(stderr, "%s:%d: not so: %s\n", __FILE__, __LINE__, #condition); \
			abort();                                                                \
		}                                                                               \
	} while (0)

/* The input up to its first NUL, in memory of just that size. Release it with free. */
static inline char *fuzz_text(const uint8_t *data, size_t size)
{
	return strndup((const char *)data, size);
}

/* An error must have a cause, and be safe to print. */
void fuzz_check_error(const struct pcmtop_error *error);

/* One log on stdout, and what it shows, from the bits of a byte. */
struct options fuzz_options(uint8_t choice);

/* The same, and opens that log. False if it is refused. */
bool fuzz_open_log(struct session *session);

/* Undoes either, whatever it returned, and requires any log to be well formed. */
void fuzz_finish(struct session *session);

/* Discovers the host's machine, and logs a few samples of it, unless that is refused. */
void fuzz_measure(struct host *host, const struct options *options);

/*
 * A host whose files are the lines of a text, which it cuts up: a path, a space, and the content, with '|'
 * for a newline. Paths leave out /sys/devices/system/, and have pmu/ for the PMUs' folder. A line
 * "sensor/CHIP/ADDRESS/LABEL" is a sensor. Every counter opens and counts.
 */
struct host *fuzz_tree(char *text);

#endif
