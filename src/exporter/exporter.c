/* -listen: the output that Prometheus scrapes. */
#include "exporter/server.h"

/* A client that comes at once waits for the first sample, unless the delay is longer than this. */
#define FIRST_SAMPLE_MS 2000

struct exporter {
	struct output output;
	struct session *session;
	struct address address;
	struct ledger ledger;
	struct server *server;
	bool has_sample;
};

static int begin(struct output *output, const struct snapshot *first, struct pcmtop_error *error)
{
	struct exporter *exporter = (struct exporter *)output;

	(void)first, (void)error;
	server_start(exporter->server, FIRST_SAMPLE_MS);
	session_note(exporter->session, "serving http://%s/metrics", exporter->address.text);
	return 0;
}

static int write_sample(struct output *output, const struct sample *sample, struct pcmtop_error *error)
{
	struct exporter *exporter = (struct exporter *)output;

	(void)error;
	ledger_add(&exporter->ledger, sample->frame);
	if (!exporter->has_sample)
		server_start(exporter->server, 0);
	exporter->has_sample = true;
	return 0;
}

static int close_exporter(struct output *output, struct pcmtop_error *error)
{
	struct exporter *exporter = (struct exporter *)output;

	(void)error;
	server_close(exporter->server);
	ledger_free(&exporter->ledger);
	free(exporter);
	return 0;
}

struct output *exporter_open(struct session *session, struct pcmtop_error *error)
{
	struct exporter *exporter = malloc(sizeof *exporter);

	if (!exporter) {
		error_no_memory(error);
		return NULL;
	}
	*exporter =
		(struct exporter){ .output = { begin, write_sample, close_exporter }, .session = session };
	if (address_parse(&exporter->address, session->options->listen, error) == 0 &&
	    ledger_open(&exporter->ledger, session->options, session->frame, error) == 0)
		exporter->server = server_open(session, &exporter->address, &exporter->ledger, error);
	if (exporter->server)
		return &exporter->output;
	close_exporter(&exporter->output, error);
	return NULL;
}
