#include "store/reader.h"

#include <errno.h>
#include <inttypes.h>

#include "store/blocks.h"
#include "store/format.h"
#include "store/readings.h"
#include "store/tasks.h"

/* Some 146 years, which leaves room to add and subtract. */
#define LATEST_NS (INT64_C(1) << 62)
#define LAST_NUMBER (UINT64_C(1) << 62)

/* How much a seek puts up with. Past these it lands early, never wrongly. */
#define FALSE_KEY_LIMIT 8
#define RETREAT_LIMIT 4
#define SEEK_SAMPLE_LIMIT (16 * KEY_SPAN_BLOCKS)

struct reader {
	const char *name;
	struct unpacker unpacker;
	int version;
	struct header header;
	struct readings readings;
	struct snapshot *before;
	struct task_table tables[2];
	struct recorded sample;
	int64_t first_key; /* the offset of the baseline's block */
	bool in_step; /* `sample` came from the block before the next one */
};

static enum reader_result fail_to_read(const struct reader *reader, struct pcmtop_error *error)
{
	error_set(error, errno, "cannot read %s: %s", reader->name, strerror(errno));
	return READER_FAULT;
}

static enum reader_result fail(const struct reader *reader, enum block_result fault, int64_t offset,
			       struct pcmtop_error *error)
{
	char place[48] = "before its first sample";

	if (fault == BLOCK_UNREADABLE)
		return fail_to_read(reader, error);
	if (reader->sample.number)
		snprintf(place, sizeof place, "after sample %" PRIu64, reader->sample.number);
	error_set(error, EBADMSG, "%s is %s %s, at byte %" PRId64, reader->name,
		  fault == BLOCK_DAMAGED ? "damaged" : "cut short", place, offset);
	return READER_FAULT;
}

static bool is_used_up(const struct coder *coder)
{
	return !coder->failed && coder->at == coder->end;
}

static bool take_snapshot(struct reader *reader, struct coder *coder)
{
	const struct snapshot *after = reader->readings.latest;
	struct task_table *tasks = &reader->tables[reader->sample.tasks == &reader->tables[0]];
	uint64_t number = coder_number(coder, 0);

	memcpy(reader->before, after, snapshot_size(reader->header.plan));
	if (reader->unpacker.is_key)
		readings_forget(&reader->readings);
	readings_move(&reader->readings, coder, NULL);
	if (!is_used_up(coder) || number > LAST_NUMBER || after->clocks.monotonic_ns < 0 ||
	    after->clocks.monotonic_ns > LATEST_NS)
		return false;
	if (reader->in_step ? number != reader->sample.number + 1 ||
				      after->clocks.monotonic_ns < reader->before->clocks.monotonic_ns :
			      !reader->unpacker.is_key)
		return false;
	if (unpacker_record(&reader->unpacker, RECORD_TASKS, coder)) {
		tasks_read(coder, &reader->header, tasks);
		if (!is_used_up(coder))
			return false;
	} else {
		tasks = NULL;
	}
	reader->sample = (struct recorded){ number, reader->before, after, tasks };
	reader->in_step = true;
	return true;
}

enum reader_result reader_next(struct reader *reader, struct pcmtop_error *error)
{
	struct unpacker *unpacker = &reader->unpacker;
	bool ended = false;

	for (int passed = 0;; passed++) {
		int64_t offset = unpacker->offset;
		enum block_result result = unpacker_next(unpacker);
		struct coder coder;

		if (result == BLOCK_NONE)
			return ended ? READER_END : READER_UNFINISHED;
		if (ended || passed == KEY_SPAN_BLOCKS)
			result = BLOCK_DAMAGED;
		if (result != BLOCK_READ)
			return fail(reader, result, offset, error);
		if (unpacker_record(unpacker, RECORD_SNAPSHOT, &coder))
			return take_snapshot(reader, &coder) ? READER_SAMPLE :
							       fail(reader, BLOCK_DAMAGED, offset, error);
		ended = unpacker_record(unpacker, RECORD_END, &coder);
	}
}

static enum reader_result restart(struct reader *reader, int64_t offset, struct pcmtop_error *error)
{
	reader->in_step = false;
	return unpacker_move(&reader->unpacker, offset) ? reader_next(reader, error) :
							  fail_to_read(reader, error);
}

static bool has_reached(const struct reader *reader, struct goal goal)
{
	return reader->sample.number >= goal.number ||
	       reader->sample.after->clocks.monotonic_ns >= goal.monotonic_ns;
}

/* Reads the first sound key block that starts in [from, to), and returns its offset or -1. */
static int64_t read_key(struct reader *reader, int64_t from, int64_t to)
{
	struct pcmtop_error ignored;

	if (to - from > KEY_SPAN_BYTES + BLOCK_LIMIT)
		to = from + KEY_SPAN_BYTES + BLOCK_LIMIT;
	for (int tries = 0; tries < FALSE_KEY_LIMIT; tries++, from++) {
		from = unpacker_find_key(&reader->unpacker, from, to);
		if (from < 0 || restart(reader, from, &ignored) == READER_SAMPLE)
			return from;
	}
	return -1;
}

/* The file is its own index: bisection needs no trailer, which a killed recorder could not write. */
static int64_t last_key_before(struct reader *reader, struct goal goal)
{
	FILE *file = reader->unpacker.file;
	int64_t best = reader->first_key, end = fseeko(file, 0, SEEK_END) == 0 ? ftello(file) : 0;

	while (best + 1 < end) {
		int64_t middle = best + (end - best) / 2, key = read_key(reader, middle, end);

		if (key >= 0 && !has_reached(reader, goal))
			best = key;
		else
			end = middle;
	}
	return best;
}

enum reader_result reader_seek(struct reader *reader, struct goal goal, struct pcmtop_error *error)
{
	for (int retreats = 0;; retreats++) {
		enum reader_result result = restart(reader, last_key_before(reader, goal), error);

		for (int read = 0; result == READER_SAMPLE; read++) {
			if (read && (has_reached(reader, goal) || read == SEEK_SAMPLE_LIMIT))
				return result;
			result = reader_next(reader, error);
		}
		if (!reader->sample.number || retreats == RETREAT_LIMIT)
			return result;
		goal = (struct goal){ reader->sample.number, INT64_MAX };
	}
}

/* What people are likely to have mistaken for a recording. */
static const char *other_kind(const char *start)
{
	static const struct {
		const char *start, *kind;
	} kinds[] = {
		{ "PERFILE2", "a recording by perf" },
		{ "{\"format\"", "a JSON log" },
		{ "System,", "a CSV log" },
		{ ",,SKT", "a CSV log" },
		{ "pcmtop  ", "a text log" },
		{ "\037\213", "compressed with gzip" },
		{ "\050\265\057\375", "compressed with zstd" },
		{ "\3757zXZ", "compressed with xz" },
	};

	for (size_t i = 0; i < sizeof kinds / sizeof *kinds; i++)
		if (strncmp(start, kinds[i].start, strlen(kinds[i].start)) == 0)
			return kinds[i].kind;
	return *start ? NULL : "empty, or starts with zeros";
}

static int read_start(struct reader *reader, struct pcmtop_error *error)
{
	char start[FORMAT_MAGIC_SIZE + sizeof(uint32_t)] = "";
	size_t length = fread(start, 1, sizeof start, reader->unpacker.file);
	uint32_t version = format_get_u32(start + FORMAT_MAGIC_SIZE);
	bool is_ours = length &&
		       !memcmp(start, FORMAT_MAGIC, length < FORMAT_MAGIC_SIZE ? length : FORMAT_MAGIC_SIZE);

	reader->unpacker.offset = sizeof start;
	if (ferror(reader->unpacker.file) || (is_ours && length < sizeof start)) {
		fail(reader, ferror(reader->unpacker.file) ? BLOCK_UNREADABLE : BLOCK_TORN, 0, error);
		return -1;
	}
	if (!is_ours) {
		error_set(error, EBADMSG, "%s is not a pcmtop recording%s%s", reader->name,
			  other_kind(start) ? ": it is " : "", other_kind(start) ? other_kind(start) : "");
		return error_remedy(error, "-replay takes a file as -record wrote it");
	}
	reader->version = (int)version;
	if (version >= FORMAT_OLDEST_VERSION && version <= FORMAT_VERSION)
		return 0;
	error_set(error, ENOTSUP,
		  "%s is a recording of format version %" PRIu32 "; this release reads versions %d to %d",
		  reader->name, version, FORMAT_OLDEST_VERSION, FORMAT_VERSION);
	return error_remedy(error, "replay it with the release that made it, or a later one");
}

static int read_header(struct reader *reader, struct pcmtop_error *error)
{
	int64_t offset = reader->unpacker.offset;
	enum block_result result = unpacker_next(&reader->unpacker);
	struct pcmtop_error inner;
	struct coder coder;

	if (result != BLOCK_READ || !unpacker_record(&reader->unpacker, RECORD_HEADER, &coder)) {
		fail(reader, result == BLOCK_READ ? BLOCK_DAMAGED : result, offset, error);
		return -1;
	}
	if (header_read(&reader->header, reader->version, coder.at, (size_t)(coder.end - coder.at), &inner))
		return error_set(error, inner.code, "cannot use the header of %s: %s", reader->name,
				 inner.cause);
	reader->before = snapshot_new(reader->header.plan);
	return readings_init(&reader->readings, &reader->header) && reader->before ? 0 :
										     error_no_memory(error);
}

static int read_baseline(struct reader *reader, struct pcmtop_error *error)
{
	enum reader_result result;

	reader->first_key = reader->unpacker.offset;
	result = reader_next(reader, error);
	if (result == READER_SAMPLE && reader->sample.number == 0)
		return 0;
	reader->sample.number = 0;
	if (result != READER_FAULT)
		fail(reader, result == READER_SAMPLE ? BLOCK_DAMAGED : BLOCK_TORN, reader->first_key, error);
	return -1;
}

struct reader *reader_open(FILE *file, const char *name, struct pcmtop_error *error)
{
	struct reader *reader = calloc(1, sizeof *reader);

	if (!reader) {
		fclose(file);
		error_no_memory(error);
		return NULL;
	}
	reader->name = name;
	reader->unpacker.file = file;
	if (read_start(reader, error) || read_header(reader, error) || read_baseline(reader, error)) {
		reader_close(reader);
		return NULL;
	}
	return reader;
}

void reader_close(struct reader *reader)
{
	if (!reader)
		return;
	fclose(reader->unpacker.file);
	unpacker_free(&reader->unpacker);
	readings_free(&reader->readings);
	header_free(&reader->header);
	task_table_free(&reader->tables[0]);
	task_table_free(&reader->tables[1]);
	free(reader->before);
	free(reader);
}

const struct header *reader_header(const struct reader *reader)
{
	return &reader->header;
}

const struct recorded *reader_sample(const struct reader *reader)
{
	return &reader->sample;
}
