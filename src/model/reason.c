#include "model/reason.h"

static const struct {
	const char *key, *text;
} reasons[REASON_COUNT] = {
	[REASON_NONE] = { "none", "" },
	[REASON_NOT_ASKED] = { "not_asked", "it was not counted in this run; -show or -all asks for it" },
	[REASON_NO_CORE_PMU] = { "no_core_pmu", "the kernel offers no core counters" },
	[REASON_HYPERVISOR] = { "hypervisor", "the hypervisor hides the counters for it" },
	[REASON_NO_DRIVER] = { "no_driver",
			       "the kernel had no PMU for it at the start; load its driver, and restart pcmtop" },
	[REASON_DENIED] = { "denied", "access to the counters is denied" },
	[REASON_NO_EVENT] = { "no_event", "pcmtop knows no event for it on this processor" },
	[REASON_UNKNOWN_MODEL] = { "unknown_model", "pcmtop has no event table for this processor" },
	[REASON_OLD_KERNEL] = { "old_kernel", "the kernel is older than this processor" },
	[REASON_REFUSED] = { "refused", "the kernel refused its events" },
	[REASON_TOO_FEW_COUNTERS] = { "too_few_counters", "the processor offers too few counters for it" },
	[REASON_NO_SENSOR] = { "no_sensor", "there is no sensor for it" },
	[REASON_NO_MEMORY_SPEED] = { "no_memory_speed",
				     "the firmware's memory speed is unknown or readable only by root" },
	[REASON_NO_NOMINAL_CLOCK] = { "no_nominal_clock", "the nominal clock rate is unknown" },
	[REASON_TASKS_ONLY] = { "tasks_only", "it is measured only for a process or cgroup" },
	[REASON_NOT_PER_TASK] = { "not_per_task", "it cannot be counted for a process" },
	[REASON_NOT_MEASURED] = { "not_measured", "the CPU that counts it is not among those measured" },
	[REASON_NOT_AT_SCOPE] = { "not_at_scope", "it has no value at this scope" },
	[REASON_CORE_ONLY] = { "core_only", "with SMT this processor gives it only for a whole core" },
	[REASON_NO_L3] = { "no_l3", "this core has no L3 cache" },
	[REASON_STANDBY] = { "standby", "it was not being counted; it needs further counters" },
	[REASON_OFFLINE] = { "offline", "the CPU is offline" },
	[REASON_UNREADABLE] = { "unreadable", "its counter could not be read" },
	[REASON_TAKEN] = { "taken", "another program holds the counters" },
	[REASON_RESTARTED] = { "restarted", "its counter was reopened in this interval" },
	[REASON_SUSPENDED] = { "suspended", "the machine was suspended in this interval" },
	[REASON_IMPLAUSIBLE] = { "implausible", "its counter went backwards or jumped" },
	[REASON_SILENT] = { "silent", "its counter runs but counts nothing" },
	[REASON_PAST_PEAK] = { "past_peak",
			       "traffic exceeded the peak that the firmware's memory speed implies" },
	[REASON_IDLE] = { "idle", "nothing happened to take a ratio of" },
	[REASON_TOO_SHORT] = { "too_short", "the interval is shorter than the scheduler's tick" },
	[REASON_HIDDEN] = { "hidden",
			    "an event that it needs opens but counts nothing, as when a hypervisor hides it" },
	[REASON_IN_L3_LOSS] = { "in_l3_loss",
				"only the sum of both losses can be had here, and l3_loss is that sum" },
	[REASON_NEW_CPU] = { "new_cpu",
			     "the CPU was offline at the start; restart pcmtop to have this figure for it" },
	[REASON_SMT_CHANGED] = { "smt_changed", "SMT has been switched since the start; restart pcmtop" },
	[REASON_DEFERRED] = { "deferred",
			      "its counter could not be read just now; the next sample has the counts" },
	[REASON_UNSEEN] = { "unseen",
			    "the counters missed much of the CPU time that the kernel charged to the target; they cannot see a set-uid or set-gid program, or the ends of fork and exit" },
	[REASON_TOO_LONG] = { "too_long", "the interval is so long that its counter may have wrapped twice" },
	[REASON_NOT_AT_SWITCH] = { "not_at_switch",
				   "tasks get only the events that fit into one group with IPC, in a run started with -tasks" },
};

const char *reason_text(enum reason reason)
{
	return reasons[reason].text;
}

const char *reason_key(enum reason reason)
{
	return reasons[reason].key;
}
