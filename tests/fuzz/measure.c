/* A live run without the waiting. */
#include "app/wants.h"
#include "fuzz/fuzz.h"
#include "store/header.h"

#define SAMPLES 2

static void take_samples(struct session *session)
{
	struct buffer text = { 0 };
	struct header header;

	header_describe(&header, session->machine, session->plan, session->choices.show);
	if (header_write(&header, &text, &session->error))
		fuzz_check_error(&session->error);
	buffer_free(&text);
	sampler_take(session->sampler, session->before);
	REQUIRE(session_begin(session, &session->error) == 0);
	for (int i = 0; i < SAMPLES; i++) {
		session->host->sleep(session->host, NS_PER_S);
		sampler_take(session->sampler, session->after);
		session_compute(session);
		session_deliver(session);
	}
	REQUIRE(!session->failed);
}

void fuzz_measure(struct host *host, const struct options *options)
{
	struct session session;
	struct request request = { 0 };
	struct machine *machine;

	session_init(&session, options, host);
	machine = machine_discover(host, &session.error);
	session.machine = machine;
	if (machine && wants_request(&session, &request, &session.error) == 0)
		session.sampler = sampler_open(host, machine, &request, &session.error);
	if (session.sampler) {
		session.plan = sampler_plan(session.sampler);
		if (fuzz_open_log(&session))
			take_samples(&session);
		fuzz_finish(&session);
	} else {
		fuzz_check_error(&session.error);
	}
	free(request.named);
	sampler_close(session.sampler);
	machine_free(machine);
}
