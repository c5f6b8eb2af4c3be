/*
 * pcmtop-chaos SEED OPTION... logs a random scripted machine through random faults, in scripted time and so
 * as fast as it can. Ten times in the run it reports on stderr what it holds. -i=N is needed.
 */
#include <dirent.h>
#include <malloc.h>
#include <stdio.h>

#include "app/program.h"
#include "app/session.h"
#include "app/wants.h"
#include "discover/discover.h"
#include "support/chaos.h"

static int count_descriptors(void)
{
	DIR *folder = opendir("/proc/self/fd");
	int count = 0;

	while (folder && readdir(folder))
		count++;
	if (folder)
		closedir(folder);
	return count;
}

static void take(struct session *session)
{
	sampler_take(session->sampler, session->after);
	session_compute(session);
	session_deliver(session);
}

/* Faults are ended first, so that everything is open. */
static void report(struct session *session, struct scripted *scripted)
{
	struct mallinfo2 heap;

	chaos_calm(scripted);
	for (int i = 0; i < 2 && !session_has_stopped(session); i++) {
		scripted_advance(scripted, NS_PER_S);
		take(session);
	}
	heap = mallinfo2();
	fprintf(stderr, "samples %llu heap %zu handles %d descriptors %d\n",
		(unsigned long long)session->samples, heap.uordblks + heap.hblkhd, scripted->open_handles,
		count_descriptors());
}

static int start(struct session *session, struct pcmtop_error *error)
{
	struct request request = { 0 };

	session->machine = machine_discover(session->host, error);
	if (!session->machine || wants_request(session, &request, error))
		return -1;
	session->sampler = sampler_open(session->host, session->machine, &request, error);
	if (!session->sampler)
		return -1;
	session->plan = sampler_plan(session->sampler);
	if (session_prepare(session, error) || session_open_outputs(session, error))
		return -1;
	sampler_take(session->sampler, session->before);
	return session_begin(session, error);
}

static void release(struct session *session)
{
	for (int i = 0; i < session->n_outputs; i++)
		session->failed |= session->outputs[i]->close(session->outputs[i], &session->error) != 0;
	session_free_sheet(session);
	sampler_close(session->sampler);
	machine_free((struct machine *)session->machine);
}

int main(int argc, char **argv)
{
	static struct options options;
	static struct session session;
	uint64_t seed = argc > 1 ? strtoull(argv[1], NULL, 10) : 0;
	struct scripted *scripted = scripted_new(chaos_script(&seed));

	if (options_parse(&options, argc - 1, argv + 1, false, &session.error))
		return program_complain(&session.error);
	session_init(&session, &options, &scripted->host);
	if (start(&session, &session.error))
		return program_complain(&session.error);
	for (uint64_t tenth = 1; tenth <= 10 && !session_has_stopped(&session); tenth++) {
		while (session.samples + 2 < options.samples * tenth / 10 && !session_has_stopped(&session)) {
			chaos_interval(scripted, session.sampler, &seed);
			take(&session);
		}
		report(&session, scripted);
	}
	release(&session);
	session.failed |= scripted->open_handles != 0;
	scripted->host.destroy(&scripted->host);
	return session.failed;
}
