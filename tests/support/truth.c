#include "support/truth.h"

#include <math.h>
#include <stdio.h>

#define TOLERANCE 2e-3 /* counts are whole numbers, and some are small */
#define UNKNOWN ((struct fraction){ NAN, 0 })

/* A rate has no bottom. */
struct fraction {
	double top, bottom;
};

/* clang-format off */
static struct fraction cpu_truth(enum metric_id id, int cpu)
{
	double busy = (cpu % 4 + 1) / 4.0, cycles = 3e9 * busy, instructions = cycles * (cpu % 3 + 1) / 2;

	switch (id) {
	case METRIC_IPC: return (struct fraction){ instructions, cycles };
	case METRIC_L3_LOSS: return (struct fraction){ cycles * 0.05 * (cpu % 7 + 1), cycles };
	case METRIC_L2_LOSS: return (struct fraction){ cycles * 0.1, cycles };
	case METRIC_UTIL: return (struct fraction){ busy, 1 };
	case METRIC_C1: return (struct fraction){ 1 - busy, 1 };
	case METRIC_ACTIVE_GHZ: return (struct fraction){ 3 * busy, busy };
	case METRIC_EXEC: return (struct fraction){ instructions, 2e9 };
	case METRIC_FREQ: return (struct fraction){ cycles, 2e9 };
	case METRIC_INSTRUCTIONS: return (struct fraction){ instructions, 0 };
	case METRIC_CYCLES: return (struct fraction){ cycles, 0 };
	case METRIC_L3_MISSES: return (struct fraction){ instructions * 0.001, 0 };
	case METRIC_L2_MISSES: return (struct fraction){ instructions * 0.004, 0 };
	default: return UNKNOWN;
	}
}

static struct fraction channel_truth(enum metric_id id, int number)
{
	double reads = (number + 1) * 1e9;

	switch (id) {
	case METRIC_READ_BYTES: return (struct fraction){ reads, 0 };
	case METRIC_WRITE_BYTES: return (struct fraction){ reads / 2, 0 };
	case METRIC_TOTAL_BYTES: return (struct fraction){ reads * 1.5, 0 };
	case METRIC_PEAK_SHARE: return (struct fraction){ reads * 1.5, 20e9 };
	default: return UNKNOWN;
	}
}

static const double same_everywhere[METRIC_LIMIT] = {
	[METRIC_L3_HIT] = 0.75, [METRIC_L2_HIT] = 0.8, [METRIC_L3_MPI] = 0.001, [METRIC_L2_MPI] = 0.004,
	[METRIC_REMOTE_SHARE] = 0.25, [METRIC_RETIRING] = 0.3, [METRIC_FRONTEND] = 0.1, [METRIC_BAD_SPEC] = 0.1,
	[METRIC_BACKEND] = 0.5, [METRIC_READ_SHARE] = 2 / 3.0, [METRIC_PAGE_HIT] = 0.6, [METRIC_PAGE_EMPTY] = 0.25,
	[METRIC_PAGE_MISS] = 0.15, [METRIC_LOCAL_SHARE] = 0.8, [METRIC_MISS_LATENCY] = 100, [METRIC_UNCORE_GHZ] = 2,
	[METRIC_PACKAGE_C2] = 0.1, [METRIC_PACKAGE_C0] = 0.9,
};
/* clang-format on */

static void add(struct fraction *sum, struct fraction part)
{
	sum->top += part.top;
	sum->bottom += part.bottom;
}

static double temperature(const struct script *script, enum scope scope, int index)
{
	if (scope == SCOPE_SOCKET)
		return 50 + 10 * (index % 5);
	return scope == SCOPE_CPU ? (double)(40 + index / script->threads % script->cores % 20) : NAN;
}

/* NAN where this file does not know it. */
static double truth_of(const struct rig *rig, enum scope scope, int index, enum metric_id id)
{
	const struct plan *plan = rig->plan;
	struct fraction sum = { 0 };

	if (same_everywhere[id] != 0)
		return same_everywhere[id];
	if (id == METRIC_CELSIUS)
		return temperature(&rig->scripted->script, scope, index);
	if (id == METRIC_PACKAGE_WATTS || id == METRIC_DRAM_WATTS)
		return (id == METRIC_DRAM_WATTS ? 20 : 100) *
		       (scope == SCOPE_SYSTEM ? rig->scripted->script.sockets : 1);
	if (isnan(channel_truth(id, 0).top)) {
		for (int cpu = 0; scope < CPU_SCOPES && cpu < rig->machine->count[SCOPE_CPU]; cpu++)
			if (plan->measured[cpu] && rig->machine->cpus[cpu].in[scope] == index)
				add(&sum, cpu_truth(id, cpu));
		return scope >= CPU_SCOPES ? NAN : sum.bottom > 0 ? sum.top / sum.bottom : sum.top;
	}
	for (int i = 0; i < rig->scripted->script.sockets * rig->scripted->script.channels; i++) {
		int socket = i / rig->scripted->script.channels;

		if (scope == SCOPE_SYSTEM || index == (scope == SCOPE_SOCKET ? socket : i))
			add(&sum, channel_truth(id, i % rig->scripted->script.channels));
	}
	return sum.bottom > 0 ? sum.top / sum.bottom : sum.top;
}

/* Where the watchdog leaves too few counters for a group that the kernel accepts, it passes for a rival. */
static bool is_passing_fault(const struct rig *rig, enum metric_id id, enum reason reason)
{
	const struct shape *shape = plan_find(rig->plan, id, NULL, NULL);

	return reason >= REASON_OFFLINE && !(shape && shape->stranded);
}

static const char *judge_form(const struct metric *metric, struct cell cell)
{
	if (cell.missing)
		return cell.value != 0 || cell.marks ? "is missing, yet has a value" : NULL;
	if (!isfinite(cell.value) || cell.value < 0 || (metric->unit == UNIT_SHARE && cell.value > 1))
		return "is out of range";
	if (!(cell.coverage > 0 && cell.coverage <= 1))
		return "has a coverage out of range";
	return cell.coverage < 1 && !(cell.marks & (MARK_SCALED | MARK_PARTIAL)) ?
		       "is not whole, yet unmarked" :
		       NULL;
}

static const char *judge_value(const struct rig *rig, enum metric_id id, struct cell cell, double truth)
{
	/* With two counters the busy share may come from the scheduler, in steps of 10 ms. */
	const struct shape *busy = plan_find(rig->plan, METRIC_UTIL, NULL, NULL);
	bool in_ticks = (id == METRIC_UTIL || id == METRIC_C1) && busy && busy->source == SOURCE_SCHEDULER;
	double margin = in_ticks ? 0.02 / rig->sheet->seconds : TOLERANCE * truth + 1e-6;

	if (cell.missing || isnan(truth))
		return NULL;
	if (!(cell.marks & MARK_PARTIAL))
		return fabs(cell.value - truth) > margin ? "is wrong" : NULL;
	return metrics[id].combine == COMBINE_RATE && cell.value > truth + margin ? "is more than the whole" :
										    NULL;
}

/* Whatever is missing, a total's amounts are those of its parts. */
static bool adds_up(const struct rig *rig, enum metric_id id, enum scope parts)
{
	struct cell total = rig_cell(rig, SCOPE_SYSTEM, 0, id);
	double sum = 0;
	bool any = false;

	for (int index = 0; index < plan_count(rig->plan, parts); index++) {
		struct cell part = rig_cell(rig, parts, index, id);

		sum += part.numerator;
		any |= !part.missing;
	}
	return !any || total.missing == REASON_NOT_AT_SCOPE ||
	       fabs(sum - total.numerator) <= 1e-9 * fabs(sum);
}

static const char *judge(const struct rig *rig, enum scope scope, int index, enum metric_id id, bool whole)
{
	struct cell cell = rig_cell(rig, scope, index, id);
	const char *fault = judge_form(&metrics[id], cell);
	bool is_shared =
		scope == SCOPE_CPU && id >= METRIC_C3 && id <= METRIC_C7; /* siblings show their core's */

	if (!fault)
		fault = judge_value(rig, id, cell, truth_of(rig, scope, index, id));
	/* A metric that was not insisted on may run on only some boxes. */
	if (!fault && whole &&
	    (is_passing_fault(rig, id, cell.missing) ||
	     (cell.marks & MARK_PARTIAL && rig->plan->want[id] == WANT_YES)))
		fault = "has not recovered";
	if (!fault && index == 0 && !is_shared && !adds_up(rig, id, scope))
		fault = "and its like do not add up to the system's";
	return fault;
}

const char *truth_find_fault(const struct rig *rig, bool whole)
{
	static char text[256];

	FOR_EACH_BUILT_IN(id)
		for (enum scope scope = SCOPE_SYSTEM; (int)scope < n_scope_types && plan_has(rig->plan, id);
		     scope++)
			for (int index = 0; index < plan_count(rig->plan, scope); index++) {
				const char *fault = judge(rig, scope, index, id, whole);
				struct cell cell;

				if (!fault)
					continue;
				cell = rig_cell(rig, scope, index, id);
				snprintf(text, sizeof text,
					 "%s at place %d of scope %d %s: %g for %g, marks %d, missing %s",
					 metrics[id].key, index, scope, fault, cell.value,
					 truth_of(rig, scope, index, id), cell.marks,
					 reason_key(cell.missing));
				return text;
			}
	return NULL;
}
