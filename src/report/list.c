#pragma GCC diagnostic ignored "-Wunused-parameter"
#include "report/report.h"
#include <errno.h>
int report_list(struct host *host, const struct machine *machine, const struct options *options,
		struct pcmtop_error *error)
{
	return error_set(error, ENOSYS, "this part is not built yet");
}
int report_doctor(struct host *host, const struct machine *machine, const struct options *options,
		  struct pcmtop_error *error)
{
	return error_set(error, ENOSYS, "this part is not built yet");
}
int report_selftest(struct host *host, const struct machine *machine, struct pcmtop_error *error)
{
	return error_set(error, ENOSYS, "this part is not built yet");
}
