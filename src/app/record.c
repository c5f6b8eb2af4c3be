/* -record: an output that saves each sample with one write. */
#include <errno.h>
#include <unistd.h>

#include "app/session.h"
#include "io/sink.h"
#include "store/writer.h"

struct record {
	struct output output;
	struct sink sink;
	const struct session *session;
	struct writer *writer;
	bool failed;
	bool skipped; /* the sample before this one */
};

/* Leaves the start of a new recording in the sink's buffer. */
static int start_writer(struct record *record, struct pcmtop_error *error)
{
	const struct session *session = record->session;
	struct header header;

	header_describe(&header, session->machine, session->plan, session->choices.show);
	writer_free(record->writer);
	record->writer = writer_new(&header, &record->sink.buffer, error);
	return record->writer ? 0 : -1;
}

static int begin(struct output *output, const struct sheet *sheet, struct pcmtop_error *error)
{
	struct record *record = (struct record *)output;

	(void)sheet;
	record->failed =
		writer_add(record->writer, record->session->before, NULL, &record->sink.buffer, error) ||
		sink_begin(&record->sink, error);
	return record->failed ? -1 : 0;
}

/* The counts of a sample that a slow reader misses arrive with the next, which is longer. */
static int save(struct record *record, const struct sheet *sheet, struct pcmtop_error *error)
{
	/* The screen follows tasks unasked. After a gap, their table would cover only a part of the sample.
	 */
	bool with_tasks = record->session->choices.tasks && !record->skipped;
	struct sink *sink = &record->sink;

	record->skipped = !sink_admit_sample(sink);
	if (record->skipped)
		return 0;
	if (sink_was_emptied(sink) && (start_writer(record, error) || begin(&record->output, sheet, error)))
		return -1;
	if (writer_add(record->writer, record->session->after, with_tasks ? sheet->tasks : NULL,
		       &sink->buffer, error))
		return -1;
	return sink_flush(sink, error);
}

static int write_sample(struct output *output, const struct sheet *sheet, struct pcmtop_error *error)
{
	struct record *record = (struct record *)output;

	record->failed = save(record, sheet, error) != 0;
	return record->failed ? -1 : 0;
}

static int close_record(struct output *output, struct pcmtop_error *error)
{
	struct record *record = (struct record *)output;
	struct sink *sink = &record->sink;
	int result = 0;

	/* An output that begins after this one may yet have kept the run from starting. */
	if (sink->begun && record->session->failed && !record->session->samples)
		sink->begun = ftruncate(sink->descriptor, 0) != 0;
	else if (sink->begun && !record->failed && !sink_was_emptied(sink))
		result = writer_end(record->writer, &sink->buffer, error) ? -1 : sink_flush(sink, error);
	result |= sink_close(sink, error);
	writer_free(record->writer);
	free(record);
	return result;
}

/* The sink's lock keeps two runs that start together from both finding the file empty. */
static int check_unused(struct sink *sink, struct pcmtop_error *error)
{
	struct stat file;

	if (isatty(sink->descriptor))
		return error_set(error, ERROR_USAGE, "-record: %s is a terminal", sink_name(sink));
	if (sink->stream || fstat(sink->descriptor, &file) != 0 || S_ISCHR(file.st_mode))
		return 0;
	if (S_ISREG(file.st_mode) && file.st_size == 0)
		return 0;
	sink->created = false;
	error_set(error, EEXIST, "%s exists, and -record overwrites nothing", sink_name(sink));
	return error_remedy(error, "give another name, or remove the file first");
}

struct output *record_open(struct session *session, struct pcmtop_error *error)
{
	struct record *record = calloc(1, sizeof *record);
	const struct sink_needs needs = { .alone = true,
					  .private = session->choices.tasks,
					  .own_header = true };
	struct pcmtop_error ignored;

	if (!record) {
		error_no_memory(error);
		return NULL;
	}
	record->output = (struct output){ .begin = begin, .write = write_sample, .close = close_record };
	record->session = session;
	if (sink_open_with(&record->sink, &session->outlets, session->options->record_path, needs, error) ==
		    0 &&
	    check_unused(&record->sink, error) == 0 && start_writer(record, error) == 0)
		return &record->output;
	close_record(&record->output, &ignored);
	return NULL;
}
