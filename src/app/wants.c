#include "app/wants.h"

#include <errno.h>

#include "base/array.h"
#include "discover/named.h"
#include "output/logs.h"
#include "present/selection.h"
#include "present/target_label.h"

static const enum metric_id headline[] = { METRIC_IPC, METRIC_L3_LOSS, METRIC_L2_LOSS, METRIC_NONE };

static int check_cpus(const struct machine *machine, const struct idlist *cpus, const char *option,
		      struct pcmtop_error *error)
{
	FOR_EACH_ID(id, cpus)
		if (machine_cpu_index(machine, id) < 0)
			return error_set(error, ERROR_USAGE, "%s: there is no CPU %d; the highest is %d",
					 option, id, machine->ids[SCOPE_CPU][machine->count[SCOPE_CPU] - 1]);
	return 0;
}

static void want_for_outputs(const struct session *session, struct request *request)
{
	const struct options *options = session->options;

	if (options->csv)
		csv_want(request, session->machine, options->choices.memory);
	if (options->screen || (options->text && !options->choices.memory))
		request_want(request, metric_grid, WANT_YES);
	if (options->choices.memory && (options->text || options->json || options->listen))
		request_want(request, selection_memory, WANT_YES);
	if (options->json || options->listen || (options->record && !options->csv))
		request_want_defaults(request);
}

int wants_request(const struct session *session, struct request *request, struct pcmtop_error *error)
{
	const struct options *options = session->options;

	request->target = options->target;
	if (request->target.kind == TARGET_COMMAND)
		request->target.pid = session->command.pid;
	request->for_tasks = options->choices.tasks;
	request->cpus = options->has_cpus ? &options->cpus : NULL;
	request->chosen = options->choices.show[0] || options->choices.all;
	request->may_multiplex =
		request->chosen || options->n_events || (options->csv && !options->choices.memory);
	if (options->choices.show[0])
		request_want(request, options->choices.show, WANT_YES);
	else if (request->chosen)
		request_want_all(request, WANT_YES);
	else
		want_for_outputs(session, request);
	if (options->screen)
		request_want_all(request, WANT_STANDBY);
	if (options->choices.tasks)
		request_want(request, headline, WANT_YES);
	if (check_cpus(session->machine, &options->cpus, "-cpus", error))
		return -1;
	for (int i = 0; i < options->n_events; i++)
		if (named_add(session->host, session->machine, options->events[i], request, error)) {
			error->code = error->code == EINVAL ? ERROR_USAGE : error->code;
			return -1;
		}
	return 0;
}

static int check_named_metrics(const struct session *session, struct pcmtop_error *error)
{
	static const enum metric_id traffic[] = { METRIC_TOTAL_BYTES, METRIC_NONE };
	const struct choices *choices = &session->choices;
	const enum metric_id *named = choices->show[0] || !choices->memory ? choices->show : traffic;
	const struct plan *plan = session->plan;
	bool any = !*named;

	FOR_EACH_METRIC(id, plan)
		any |= plan_metric(plan, id)->is_event;
	for (const enum metric_id *id = named; *id; id++)
		any |= plan_has(plan, *id);
	if (!any) {
		error_set(error, ENODEV, "cannot measure %s: %s", plan_metric(plan, *named)->key,
			  reason_text(plan->absent[*named]));
		return error_remedy(error, session->live ? "pcmtop -doctor says what can be measured here" :
							   "it is not in this recording");
	}
	for (const enum metric_id *id = named; *id; id++)
		if (!plan_has(plan, *id))
			outlets_note(&session->outlets, "%s is missing: %s", plan_metric(plan, *id)->key,
				     reason_text(plan->absent[*id]));
	return 0;
}

static void note_stranded(const struct session *session)
{
	const struct plan *plan = session->plan;

	FOR_EACH_IN(shape, plan->shapes, plan->n_shapes)
		if (shape->stranded) {
			outlets_note(&session->outlets,
				     "some figures are missing: another program holds their counters");
			return;
		}
}

static void note_gaps(const struct session *session)
{
	const struct plan *plan = session->plan;
	char label[TARGET_LABEL_SIZE];

	if (plan->notice.code && plan->want[METRIC_IPC] && !session->choices.show[0])
		outlets_note(&session->outlets, "IPC is missing: %s%s%s", plan->notice.cause,
			     plan->notice.remedy[0] ? "; " : "", plan->notice.remedy);
	if (!plan->notice.code && !session->choices.show[0]) {
		static const enum metric_id main_figures[] = { METRIC_L3_LOSS, METRIC_TOTAL_BYTES,
							       METRIC_NONE };

		for (const enum metric_id *id = main_figures; *id; id++)
			if (plan->want[*id] == WANT_YES && !plan_has(plan, *id))
				outlets_note(&session->outlets, "%s is missing: %s",
					     *id == METRIC_L3_LOSS ? "cycle loss" : "memory bandwidth",
					     reason_text(plan->absent[*id]));
	}
	if (plan->absent[METRIC_L2_LOSS] == REASON_IN_L3_LOSS && !session->choices.show[0])
		outlets_note(&session->outlets, "%s", reason_text(REASON_IN_L3_LOSS));
	if (session->machine->other_memory && plan_has(plan, METRIC_TOTAL_BYTES))
		outlets_note(
			&session->outlets,
			"bandwidth is DRAM's; this machine also has CXL, HBM or persistent memory, which is not counted");
	if (target_label(session->machine, plan, label))
		outlets_note(&session->outlets, "counting %s", label);
}

int wants_check(const struct session *session, struct pcmtop_error *error)
{
	if (session->options->delay_follows)
		outlets_note(&session->outlets,
			     "the number after -%s's list is taken as the delay; CPUs are listed like 0,1",
			     session->options->delay_follows);
	if (check_cpus(session->machine, &session->choices.shown_cpus, "-yc", error))
		return -1;
	FOR_EACH_ID(id, &session->choices.shown_cpus)
		if (!session->plan->measured[machine_cpu_index(session->machine, id)])
			return error_set(error, ERROR_USAGE, "-yc: CPU %d is not among those of -cpus", id);
	if (session->options->screen)
		return 0;
	if (session->plan->denied && session->live) {
		*error = session->plan->notice;
		return -1;
	}
	if (check_named_metrics(session, error))
		return -1;
	note_gaps(session);
	note_stranded(session);
	return 0;
}

void wants_note_pace(const struct session *session)
{
	struct cell busy = sheet_total(session->sheet, METRIC_UTIL);

	if (session->plan->target.kind == TARGET_MACHINE &&
	    (busy.marks & MARK_ESTIMATED || busy.missing == REASON_TOO_SHORT))
		outlets_note(
			&session->outlets,
			"at this delay the busy share is an estimate: the scheduler counts in steps of 10 ms");
}

void wants_note_unseen(struct session *session)
{
	if (session->told_of_unseen_work || sheet_unseen_share(session->sheet) == 0)
		return;
	session->told_of_unseen_work = true;
	outlets_note(&session->outlets, "figures are partial or missing: %s", reason_text(REASON_UNSEEN));
}
