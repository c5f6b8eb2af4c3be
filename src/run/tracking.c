#pragma GCC diagnostic ignored "-Wunused-parameter"
#include "run/tracking.h"
#include <errno.h>
int tracking_start(struct session *session, struct pcmtop_error *error)
{
	return error_set(error, ENOSYS, "this part is not built yet");
}
const struct task_table *tracking_take(struct session *session)
{
	return NULL;
}
void tracking_stop(struct session *session)
{
}
