#pragma GCC diagnostic ignored "-Wunused-parameter"
#include "output/output.h"
#include <errno.h>

struct output *exporter_open(struct session *session, struct pcmtop_error *error)
{
	error_set(error, ENOSYS, "this part is not built yet");
	return NULL;
}
