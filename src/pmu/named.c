#pragma GCC diagnostic ignored "-Wunused-parameter"
#include "pmu/named.h"
#include <errno.h>
int named_add(struct host *host, const struct machine *machine, const char *text, struct request *request,
	      struct pcmtop_error *error)
{
	return error_set(error, ENOSYS, "this part is not built yet");
}
