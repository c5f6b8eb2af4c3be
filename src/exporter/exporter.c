#include "exporter/exporter.h"

#include "exporter/server.h"

/* A client that comes at once waits for the first sample, unless the delay is longer than this. */
#define FIRST_SAMPLE_MS 2000

struct exporter {
	struct output output;
	struct outlets *outlets;
	struct address address;
	struct series_set set;
	struct server *server;
	bool has_sample;
};

static int begin(struct output *output, const struct sheet *sheet, struct pcmtop_error *error)
{
	struct exporter *exporter = (struct exporter *)output;

	(void)sheet, (void)error;
	server_start(exporter->server, FIRST_SAMPLE_MS);
	outlets_note(exporter->outlets, "serving http://%s/metrics", exporter->address.text);
	return 0;
}

static int write_sample(struct output *output, const struct sheet *sheet, struct pcmtop_error *error)
{
	struct exporter *exporter = (struct exporter *)output;

	(void)error;
	series_add(&exporter->set, sheet);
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
	series_free(&exporter->set);
	free(exporter);
	return 0;
}

struct output *exporter_open(const struct selection *selection, struct outlets *outlets, const char *address,
			     struct pcmtop_error *error)
{
	struct exporter *exporter = malloc(sizeof *exporter);

	if (!exporter) {
		error_no_memory(error);
		return NULL;
	}
	*exporter = (struct exporter){
		.output = { .begin = begin, .write = write_sample, .close = close_exporter },
		.outlets = outlets
	};
	if (address_parse(&exporter->address, address, error) == 0 &&
	    series_open(&exporter->set, selection, error) == 0)
		exporter->server = server_open(outlets, &exporter->address, &exporter->set, error);
	if (exporter->server)
		return &exporter->output;
	close_exporter(&exporter->output, error);
	return NULL;
}
