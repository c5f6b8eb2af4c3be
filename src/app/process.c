#include "app/process.h"

#include <fcntl.h>
#include <sys/resource.h>
#include <unistd.h>

void process_fill_standard_descriptors(void)
{
	int descriptor;

	/* Read-only, so that writing to a closed stdout still fails. */
	do
		descriptor = open("/dev/null", O_RDONLY | O_CLOEXEC);
	while (descriptor >= 0 && descriptor <= STDERR_FILENO);
	if (descriptor >= 0)
		close(descriptor);
}

void process_raise_descriptor_limit(void)
{
	struct rlimit limit;

	if (getrlimit(RLIMIT_NOFILE, &limit) == 0) {
		limit.rlim_cur = limit.rlim_max;
		setrlimit(RLIMIT_NOFILE, &limit);
	}
}
