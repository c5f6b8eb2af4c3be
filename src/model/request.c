#include "model/request.h"

const char *const target_keys[TARGET_KINDS] = {
	[TARGET_MACHINE] = "machine", [TARGET_PROCESS] = "pid",	  [TARGET_COMMAND] = "command",
	[TARGET_THREAD] = "thread",   [TARGET_CGROUP] = "cgroup",
};

static void raise_want(struct request *request, enum metric_id id, enum want want)
{
	if (request->want[id] < want)
		request->want[id] = (uint8_t)want;
}

void request_want(struct request *request, const enum metric_id *list, enum want want)
{
	for (; *list; list++)
		raise_want(request, *list, want);
}

void request_want_all(struct request *request, enum want want)
{
	FOR_EACH_BUILT_IN(id)
		raise_want(request, id, want);
}

void request_want_defaults(struct request *request)
{
	static const enum metric_id power[] = { METRIC_PACKAGE_WATTS, METRIC_DRAM_WATTS, METRIC_NONE };

	request_want_all(request, WANT_IF_FREE);
	request_want(request, metric_grid, WANT_YES);
	request_want(request, power, WANT_YES);
}
