/* -doctor: counts everything for a moment, to learn what a run on this machine would give. */
#include "app/doctor.h"

#include <stdio.h>

#include "app/program.h"
#include "app/report.h"
#include "base/json.h"
#include "frame/frame.h"
#include "pmu/processor.h"
#include "source/sampler.h"

#define SAMPLE_NS (300 * NS_PER_MS) /* long enough for every group to have had its turn */

static bool is_estimate(const struct plan *plan, enum metric_id id)
{
	const struct formula *formula;
	const struct shape *shape = plan_find(plan, id, NULL, &formula);

	/* Without a recipe, the clock rate is cycles over busy time. */
	if (!shape)
		return id == METRIC_ACTIVE_GHZ;
	for (; shape; shape = plan_find(plan, id, shape + 1, &formula))
		if (formula->flags & RECIPE_ESTIMATE)
			return true;
	return false;
}

static void diagnose_plan(struct diagnosis *diagnosis)
{
	FOR_EACH_BUILT_IN(id) {
		diagnosis->missing[id] = diagnosis->plan->absent[id];
		diagnosis->estimated[id] = is_estimate(diagnosis->plan, id);
	}
}

/* The system's cell; for a temperature, that of the first CPU or socket that has one. */
static struct cell widest_cell(const struct sheet *sheet, enum metric_id id)
{
	struct cell cell = sheet_total(sheet, id);

	if (cell.missing != REASON_NOT_AT_SCOPE)
		return cell;
	for (enum scope scope = SCOPE_CPU; scope > SCOPE_SYSTEM; scope--)
		FOR_EACH_PLACE(place, sheet->plan, scope) {
			cell = sheet_cell(sheet, place, id);
			if (!cell.missing)
				return cell;
		}
	return cell;
}

/* No running machine goes for so long without a cache miss or a memory access. */
static bool counts_nothing(const struct sheet *sheet, enum metric_id id, struct cell cell)
{
	struct cell reads = sheet_total(sheet, METRIC_READ_BYTES);
	struct cell traffic = reads.missing ? sheet_total(sheet, METRIC_TOTAL_BYTES) : reads;

	FOR_EACH_SCOPE(scope, sheet->plan)
		if (sheet->plan->scopes[scope].is_memory && metrics[id].scopes & SCOPE_BIT(scope))
			return !traffic.missing && traffic.value == 0;
	return metrics[id].never_zero && id != METRIC_UTIL && !cell.missing && cell.value == 0;
}

static enum reason lasting_fault(const struct sheet *sheet, enum metric_id id)
{
	struct cell cell = widest_cell(sheet, id);

	if (counts_nothing(sheet, id, cell))
		return REASON_SILENT;
	/* These say more about this one sample than about the machine. */
	if (cell.missing == REASON_IDLE || cell.missing == REASON_IMPLAUSIBLE)
		return REASON_NONE;
	return cell.missing;
}

static int diagnose_sample(struct diagnosis *diagnosis, struct sampler *sampler, struct pcmtop_error *error)
{
	struct snapshot *before = snapshot_new(diagnosis->plan);
	struct snapshot *after = snapshot_new(diagnosis->plan);
	struct frame *frame = frame_new(diagnosis->machine, diagnosis->plan);
	int result = 0;

	if (before && after && frame) {
		sampler_take(sampler, before);
		diagnosis->host->sleep(diagnosis->host, SAMPLE_NS);
		sampler_take(sampler, after);
		frame_compute(frame, before, after);
		FOR_EACH_BUILT_IN(id)
			if (!diagnosis->missing[id])
				diagnosis->missing[id] = lasting_fault(frame_sheet(frame), id);
	} else {
		result = error_no_memory(error);
	}
	frame_free(frame);
	free(before);
	free(after);
	return result;
}

static const char *state_of(const struct diagnosis *diagnosis, enum metric_id id)
{
	if (diagnosis->missing[id])
		return reason_key(diagnosis->missing[id]);
	return diagnosis->estimated[id] ? "estimated" : "measured";
}

static void put_member(struct buffer *out, const char *key, const char *text)
{
	json_key(out, key);
	json_string(out, text);
}

static int print_json(const struct diagnosis *diagnosis, struct pcmtop_error *error)
{
	const struct machine *machine = diagnosis->machine;
	struct buffer out = { 0 };
	int result = 0;

	buffer_char(&out, '{');
	put_member(&out, "hostname", machine->hostname);
	put_member(&out, "kernel", machine->kernel);
	put_member(&out, "processor", machine->brand);
	put_member(&out, "table", processor_find(machine, 0)->name);
	json_key(&out, "virtual");
	buffer_text(&out, machine->is_virtual ? "true" : "false");
	json_key(&out, "metrics");
	buffer_char(&out, '{');
	FOR_EACH_BUILT_IN(id)
		put_member(&out, metrics[id].key, state_of(diagnosis, id));
	buffer_text(&out, "}}");
	if (out.failed)
		result = error_no_memory(error);
	else
		puts(buffer_string(&out));
	buffer_free(&out);
	return result;
}

int report_doctor(struct host *host, const struct machine *machine, const struct options *options,
		  struct pcmtop_error *error)
{
	struct request request = { .cpus = options->has_cpus ? &options->cpus : NULL, .may_multiplex = true };
	struct diagnosis diagnosis = { .host = host, .machine = machine, .on_paper = options->sysroot };
	struct sampler *sampler = NULL;
	struct plan *paper = NULL;
	int result = 0;

	request_want_all(&request, WANT_YES);
	if (diagnosis.on_paper)
		paper = plan_on_paper(host, machine, &request, error);
	else
		sampler = sampler_open(host, machine, &request, error);
	if (!paper && !sampler)
		return -1;
	diagnosis.plan = paper ? paper : sampler_plan(sampler);
	diagnose_plan(&diagnosis);
	if (sampler)
		result = diagnose_sample(&diagnosis, sampler, error);
	if (result == 0 && options->json)
		result = print_json(&diagnosis, error);
	else if (result == 0)
		doctor_print_text(&diagnosis, options->choices.all);
	plan_free(paper);
	sampler_close(sampler);
	return result ? -1 : STATUS_OK;
}
