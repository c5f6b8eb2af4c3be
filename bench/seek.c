/*
 * Usage: seek FILE [SAMPLES]
 * Records a day (or SAMPLES seconds) of 256 scripted CPUs with all metrics into a new FILE, tears its end,
 * and times seeks in it, each with the file dropped from the page cache. It removes the file.
 */
#include <fcntl.h>
#include <time.h>
#include <unistd.h>

#include "store/reader.h"
#include "store/writer.h"
#include "support/rig.h"

#define SEEKS 100

static double now_ms(void)
{
	struct timespec now;

	clock_gettime(CLOCK_MONOTONIC, &now);
	return (double)now.tv_sec * 1e3 + (double)now.tv_nsec / 1e6;
}

/* Real counts are noisy, and so larger than scripted ones: each grows by its usual step, give or take 10%. */
static void advance(const struct plan *plan, struct snapshot *snapshot, const uint64_t *usual)
{
	static unsigned seed;

	snapshot->clocks.monotonic_ns += NS_PER_S + rand_r(&seed) % 100000;
	for (const struct group *group = plan->groups; group < plan->groups + plan->n_groups; group++) {
		uint64_t jitter_ns = (uint64_t)rand_r(&seed) % 10000;

		for (int i = WORD_ENABLED_NS; i < WORD_VALUES + plan->shapes[group->shape].n_events; i++) {
			uint64_t step = usual[group->offset + i];

			snapshot->words[group->offset + i] +=
				i < WORD_VALUES ? step + jitter_ns :
						  step / 1000 * (900 + (uint64_t)rand_r(&seed) % 200) +
							  jitter_ns % (step + 1);
		}
	}
}

static int record(struct rig *rig, FILE *file, long samples)
{
	struct buffer out = { 0 };
	struct writer *writer;
	struct header header;
	double spent_ms = 0;
	int result;

	rig_step(rig, NS_PER_S);
	for (int word = 0; word < rig->plan->n_words; word++)
		rig->before->words[word] = rig->after->words[word] - rig->before->words[word];
	header_describe(&header, rig->machine, rig->plan, NULL);
	writer = writer_new(&header, &out, &rig->error);
	result = writer ? 0 : -1;
	for (long sample = 0; !result && sample <= samples; sample++, out.length = 0) {
		advance(rig->plan, rig->after, rig->before->words);
		spent_ms -= now_ms();
		result = writer_add(writer, rig->after, NULL, &out, &rig->error);
		spent_ms += now_ms();
		fwrite(out.bytes, 1, out.length - (sample == samples), file);
	}
	printf("%ld samples of %d groups: %.0f MB, %.0f bytes and %.0f us a sample\n", samples,
	       rig->plan->n_groups, (double)ftello(file) / 1e6, (double)ftello(file) / (double)samples,
	       spent_ms * 1e3 / (double)samples);
	writer_free(writer);
	buffer_free(&out);
	return result;
}

static int time_seeks(FILE *file, long samples, struct pcmtop_error *error)
{
	struct reader *reader = reader_open(file, "the recording", error);
	double total_ms = 0, worst_ms = 0;
	int done = 0;

	for (; reader && done < SEEKS; done++) {
		double spent_ms;

		posix_fadvise(fileno(file), 0, 0, POSIX_FADV_DONTNEED);
		spent_ms = -now_ms();
		if (reader_seek(reader,
				(struct goal){ (uint64_t)(samples - samples * done / SEEKS), INT64_MAX },
				error) != READER_SAMPLE)
			break;
		spent_ms += now_ms();
		total_ms += spent_ms;
		worst_ms = spent_ms > worst_ms ? spent_ms : worst_ms;
	}
	printf("%d seeks: mean %.0f ms, worst %.0f ms\n", done, total_ms / SEEKS, worst_ms);
	reader_close(reader);
	return done == SEEKS ? 0 : -1;
}

int main(int argc, char **argv)
{
	const struct script script = { .sockets = 2, .cores = 64, .threads = 2, .channels = 12 };
	long samples = argc > 2 ? strtol(argv[2], NULL, 10) : 86400;
	FILE *file = argc > 1 && samples > 1 ? fopen(argv[1], "w+x") : NULL;
	struct request request = rig_everything();
	struct rig rig;
	bool failed;

	if (!file) {
		fputs("usage: seek FILE [SAMPLES], where FILE does not exist\n", stderr);
		return 2;
	}
	unlink(argv[1]);
	failed = !rig_start(&rig, scripted_new(script), &request) || record(&rig, file, samples) ||
		 fflush(file) || fsync(fileno(file)) || fseek(file, 0, SEEK_SET) ||
		 time_seeks(file, samples, &rig.error);
	if (failed)
		fprintf(stderr, "seek: %s\n", rig.error.cause[0] ? rig.error.cause : "cannot write the file");
	rig_stop(&rig);
	return failed;
}
