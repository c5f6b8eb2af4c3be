/* -record: an output that saves each sample with one write. */
#include <errno.h>
#include <sys/file.h>
#include <unistd.h>

#include "output/sink.h"
#include "store/writer.h"

struct record {
	struct output output;
	struct sink sink;
	const struct session *session;
	struct writer *writer;
	bool failed;
};

static int save(struct record *record, const struct snapshot *snapshot, const struct task_table *tasks,
		struct pcmtop_error *error)
{
	record->failed = writer_add(record->writer, snapshot, tasks, &record->sink.buffer, error) ||
			 sink_flush(&record->sink, error);
	return record->failed ? -1 : 0;
}

/* Not sink_begin, which would empty the file. */
static int begin(struct output *output, const struct snapshot *first, struct pcmtop_error *error)
{
	struct record *record = (struct record *)output;

	record->sink.begun = true;
	return save(record, first, NULL, error);
}

static int write_sample(struct output *output, const struct sample *sample, struct pcmtop_error *error)
{
	return save((struct record *)output, sample->after, sample->tasks, error);
}

static int close_record(struct output *output, struct pcmtop_error *error)
{
	struct record *record = (struct record *)output;
	struct sink *sink = &record->sink;
	int result = 0;

	/* An output that begins after this one may yet have kept the run from starting. */
	if (sink->begun && record->session->failed && !record->session->samples)
		sink->begun = ftruncate(sink->descriptor, 0) != 0;
	else if (sink->begun && !record->failed)
		result = writer_end(record->writer, &sink->buffer, error) ? -1 : sink_flush(sink, error);
	result |= sink_close(sink, error);
	writer_free(record->writer);
	free(record);
	return result;
}

/* The lock keeps two runs that start together from both finding the file empty. */
static int check_unused(struct sink *sink, struct pcmtop_error *error)
{
	struct stat file;

	if (isatty(sink->descriptor))
		return error_set(error, ERROR_USAGE, "-record: %s is a terminal", sink->path);
	if (fstat(sink->descriptor, &file) != 0 || S_ISFIFO(file.st_mode) || S_ISCHR(file.st_mode))
		return 0;
	if (S_ISREG(file.st_mode) &&
	    (flock(sink->descriptor, LOCK_EX | LOCK_NB) == 0 || errno != EWOULDBLOCK) &&
	    lseek(sink->descriptor, 0, SEEK_END) == 0)
		return 0;
	sink->created = false;
	error_set(error, EEXIST, "%s exists, and -record overwrites nothing", sink->path);
	return error_remedy(error, "give another name, or remove the file first");
}

struct output *record_open(struct session *session, struct pcmtop_error *error)
{
	struct record *record = calloc(1, sizeof *record);
	struct pcmtop_error ignored;
	struct header header;

	if (!record) {
		error_no_memory(error);
		return NULL;
	}
	record->output = (struct output){ begin, write_sample, close_record };
	record->session = session;
	header_describe(&header, session->machine, session->plan, session->options->show);
	if (sink_open(&record->sink, session, session->options->record_path, error) == 0 &&
	    check_unused(&record->sink, error) == 0)
		record->writer = writer_new(&header, &record->sink.buffer, error);
	if (record->writer)
		return &record->output;
	close_record(&record->output, &ignored);
	return NULL;
}
