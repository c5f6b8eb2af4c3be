/*
 * The least that a monitor can do: sleep, and read the same groups as pcmtop. It takes pcmtop's options.
 * With $FLOOR_DESCRIBE set it prints the number of groups, and perf's options for the same events, instead.
 */
#include <stdio.h>
#include <time.h>
#include <unistd.h>

#include "app/process.h"
#include "app/program.h"
#include "app/wants.h"
#include "discover/discover.h"

static void describe(const struct machine *machine, const struct plan *plan, int n_groups)
{
	printf("%d\n", n_groups);
	for (int index = 0; index < plan->n_groups; index++) {
		const struct group *group = &plan->groups[index];
		const struct shape *shape = &plan->shapes[group->shape];

		if (shape->source != SOURCE_COUNTERS ||
		    (index && group[-1].shape == group->shape && group[-1].box == group->box))
			continue;
		for (int i = 0; i < shape->n_events; i++)
			printf("%s%s/config=%#llx/", i ? "," : "-e {",
			       group->box < 0 ? shape->pmu : machine->pmus[group->box].name,
			       (unsigned long long)shape->events[i].config[0]);
		printf("} ");
	}
	printf("\n");
}

static int read_in_turn(const int *leaders, int n_groups, const struct options *options)
{
	uint64_t words[WORD_VALUES + GROUP_EVENT_LIMIT];
	struct timespec deadline;

	clock_gettime(CLOCK_MONOTONIC, &deadline);
	for (uint64_t sample = 0; sample < options->samples; sample++) {
		int64_t next_ns = deadline.tv_nsec + options->delay_ns;

		deadline = (struct timespec){ deadline.tv_sec + next_ns / NS_PER_S, next_ns % NS_PER_S };
		clock_nanosleep(CLOCK_MONOTONIC, TIMER_ABSTIME, &deadline, NULL);
		for (int i = 0; i < n_groups; i++)
			if (read(leaders[i], words, sizeof words) <= 0)
				return STATUS_FAILURE;
	}
	return STATUS_OK;
}

int main(int argc, char **argv)
{
	static struct options options;
	struct session session = { .options = &options };
	struct request request = { 0 };
	struct pcmtop_error error;
	int *leaders, n_groups = 0, status = STATUS_OK;

	process_raise_descriptor_limit();
	session.host = options_parse(&options, argc, argv, false, &error) ? NULL : host_open(NULL, &error);
	session.choices = options.choices;
	session.machine = session.host ? machine_discover(session.host, &error) : NULL;
	if (session.machine && wants_request(&session, &request, &error) == 0)
		session.sampler = sampler_open(session.host, session.machine, &request, &error);
	if (!session.sampler)
		return program_complain(&error);
	session.plan = sampler_plan(session.sampler);
	leaders = calloc((size_t)session.plan->n_groups + 1, sizeof *leaders);
	for (int group = 0; leaders && group < session.plan->n_groups; group++)
		if (session.plan->shapes[session.plan->groups[group].shape].source == SOURCE_COUNTERS)
			leaders[n_groups++] = sampler_leader(session.sampler, group);
	if (getenv("FLOOR_DESCRIBE"))
		describe(session.machine, session.plan, n_groups);
	else
		status = read_in_turn(leaders, n_groups, &options);
	free(leaders);
	return status;
}
