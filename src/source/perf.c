/* Groups of perf events as a source. groups.c has the life of one group, and sampler.c reads those that run.
 */
#include "source/sampler_state.h"

static bool prepare(struct sampler *sampler)
{
	recovery_open(sampler);
	return true;
}

static int open_group(struct sampler *sampler, int group)
{
	int cpu = sampler->plan->groups[group].cpu;
	int code;

	if (cpu >= 0 && !sampler->machine->cpus[cpu].online) {
		group_close(sampler, group, REASON_OFFLINE);
		return 0;
	}
	code = -group_open(sampler, group, cpu);
	if (is_shortage(code))
		return code;
	if (code)
		group_close(sampler, group, REASON_UNREADABLE);
	return 0;
}

static void close_perf(struct sampler *sampler)
{
	sampler->host->close(sampler->host, sampler->online_file);
}

const struct source_calls perf_source = {
	.prepare = prepare,
	.open_group = open_group,
	.switch_group = group_switch,
	.fill = group_copy_held,
	.close = close_perf,
};
