#include "app/wants.h"

#include <errno.h>

#include "base/array.h"
#include "discover/named.h"
#include "output/csv.h"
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
		csv_want(request, session->machine, options->memory);
	if (options->screen || (options->text && !options->memory))
		request_want(request, metric_grid, WANT_YES);
	if (options->memory && (options->text || options->json || options->listen))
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
	request->cpus = options->has_cpus ? &options->cpus : NULL;
	request->chosen = options->show[0] || selection_wants_all(options);
	request->may_multiplex = request->chosen || options->n_events || (options->csv && !options->memory);
	if (options->show[0])
		request_want(request, options->show, WANT_YES);
	else if (request->chosen)
		request_want_all(request, WANT_YES);
	else
		want_for_outputs(session, request);
	if (options->screen)
		request_want_all(request, WANT_STANDBY);
	if (options->tasks)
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
	const struct options *options = session->options;
	const enum metric_id *named = options->show[0] || !options->memory ? options->show : traffic;
	const struct plan *plan = session->plan;
	bool any = !*named || plan->n_metrics > METRIC_NAMED;

	for (const enum metric_id *id = named; *id; id++)
		any |= plan_has(plan, *id);
	if (!any) {
		error_set(error, ENODEV, "cannot measure %s: %s", metrics[*named].key,
			  reason_text(plan->absent[*named]));
		return error_remedy(error, session->live ? "pcmtop -doctor says what can be measured here" :
							   "it is not in this recording");
	}
	for (const enum metric_id *id = named; *id; id++)
		if (!plan_has(plan, *id))
			session_note(session, "%s is missing: %s", metrics[*id].key,
				     reason_text(plan->absent[*id]));
	return 0;
}

static void note_stranded(const struct session *session)
{
	const struct plan *plan = session->plan;

	FOR_EACH_IN(shape, plan->shapes, plan->n_shapes)
		if (shape->stranded) {
			session_note(session,
				     "some figures are missing: another program holds their counters");
			return;
		}
}

static void note_gaps(const struct session *session)
{
	const struct plan *plan = session->plan;
	char label[TARGET_LABEL_SIZE];

	if (plan->notice.code && plan->want[METRIC_IPC] && !session->options->show[0])
		session_note(session, "IPC is missing: %s%s%s", plan->notice.cause,
			     plan->notice.remedy[0] ? "; " : "", plan->notice.remedy);
	if (!plan->notice.code && !session->options->show[0]) {
		static const enum metric_id main_figures[] = { METRIC_L3_LOSS, METRIC_TOTAL_BYTES,
							       METRIC_NONE };

		for (const enum metric_id *id = main_figures; *id; id++)
			if (plan->want[*id] == WANT_YES && !plan_has(plan, *id))
				session_note(session, "%s is missing: %s",
					     *id == METRIC_L3_LOSS ? "cycle loss" : "memory bandwidth",
					     reason_text(plan->absent[*id]));
	}
	if (plan->absent[METRIC_L2_LOSS] == REASON_IN_L3_LOSS && !session->options->show[0])
		session_note(session, "%s", reason_text(REASON_IN_L3_LOSS));
	if (session->machine->other_memory && plan_has(plan, METRIC_TOTAL_BYTES))
		session_note(
			session,
			"bandwidth is DRAM's; this machine also has CXL, HBM or persistent memory, which is not counted");
	if (target_label(session->machine, plan, label))
		session_note(session, "counting %s", label);
}

int wants_check(const struct session *session, struct pcmtop_error *error)
{
	if (session->options->delay_follows)
		session_note(session,
			     "the number after -%s's list is taken as the delay; CPUs are listed like 0,1",
			     session->options->delay_follows);
	if (check_cpus(session->machine, &session->options->shown_cpus, "-yc", error))
		return -1;
	FOR_EACH_ID(id, &session->options->shown_cpus)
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
	struct cell busy = frame_cell(session->frame, SCOPE_SYSTEM, 0, METRIC_UTIL);

	if (session->plan->target.kind == TARGET_MACHINE &&
	    (busy.marks & MARK_ESTIMATED || busy.missing == REASON_TOO_SHORT))
		session_note(
			session,
			"at this delay the busy share is an estimate: the scheduler counts in steps of 10 ms");
}

void wants_note_unseen(struct session *session)
{
	if (session->told_of_unseen_work || frame_unseen_share(session->frame) == 0)
		return;
	session->told_of_unseen_work = true;
	session_note(session, "figures are partial or missing: %s", reason_text(REASON_UNSEEN));
}
