/* What is written is what is read, whatever happens to the file. */
#include "model/task_table.h"
#include "store/format.h"
#include "support/tape.h"
#include "support/testing.h"

static struct tape tape;
static struct pcmtop_error error;
static size_t bytes_read, allocations;

/* The linker sends our own code's calls here. */
void *__real_malloc(size_t size), *__real_calloc(size_t count, size_t size);
void *__real_realloc(void *old, size_t size);
size_t __real_fread(void *to, size_t size, size_t count, FILE *file);

void *__wrap_malloc(size_t size)
{
	allocations++;
	return __real_malloc(size);
}

void *__wrap_calloc(size_t count, size_t size)
{
	allocations++;
	return __real_calloc(count, size);
}

void *__wrap_realloc(void *old, size_t size)
{
	allocations++;
	return __real_realloc(old, size);
}

size_t __wrap_fread(void *to, size_t size, size_t count, FILE *file)
{
	bytes_read += size * count;
	return __real_fread(to, size, count, file);
}

static struct reader *open_first(size_t length)
{
	return reader_open(fmemopen(tape.file.bytes, length, "rb"), "tape", &error);
}

static void assert_sample(const struct reader *reader, int number)
{
	const struct recorded *sample = reader_sample(reader);

	assert_int_equal(sample->number, number);
	assert_memory_equal(sample->after, tape.snapshots[number], snapshot_size(tape.rig.plan));
	if (number)
		assert_memory_equal(sample->before, tape.snapshots[number - 1], snapshot_size(tape.rig.plan));
}

/* Checks each sample, and returns how many there were; -1 if the file does not open. */
static int read_first(size_t length, enum reader_result *result)
{
	struct reader *reader = open_first(length);
	int samples = 0;

	*result = READER_FAULT;
	if (!reader)
		return -1;
	assert_sample(reader, 0);
	while ((*result = reader_next(reader, &error)) == READER_SAMPLE)
		assert_sample(reader, ++samples);
	reader_close(reader);
	return samples;
}

static int whole_before(size_t offset)
{
	int samples = -1;

	while (samples < tape.samples && tape.ends[samples + 1] <= offset)
		samples++;
	return samples;
}

static void assert_same_machine(struct machine read, struct machine made)
{
	size_t cpus = (size_t)made.count[SCOPE_CPU];

	assert_memory_equal(read.cpus, made.cpus, cpus * sizeof *made.cpus);
	for (int scope = 0; scope < CPU_SCOPES; scope++) {
		assert_memory_equal(read.ids[scope], made.ids[scope], cpus * sizeof(int));
		read.ids[scope] = made.ids[scope];
	}
	assert_string_equal(read.hostname, made.hostname);
	assert_string_equal(read.kernel, made.kernel);
	assert_string_equal(read.brand, made.brand);
	read.cpus = made.cpus;
	assert_memory_equal(&read.vendor, &made.vendor,
			    offsetof(struct machine, n_pmus) - offsetof(struct machine, vendor));
}

/* Whole structs are compared, so that this fails when one gains a field that the header lacks. */
TEST(the_header_brings_back_the_machine_and_the_plan)
{
	const struct plan *read, *made;
	struct reader *reader;

	tape_start(&tape, small_server, rig_everything());
	reader = open_first(tape.file.length);
	assert_same_machine(*reader_header(reader)->machine, *tape.rig.machine);
	read = reader_header(reader)->plan, made = tape.rig.plan;
	assert_memory_equal(read, made, offsetof(struct plan, texts));
	assert_memory_equal(read->want, made->want, sizeof made->want);
	assert_memory_equal(read->absent, made->absent, sizeof made->absent);
	assert_memory_equal(&read->n_shapes, &made->n_shapes, 3 * sizeof(int));
	assert_memory_equal(read->shapes, made->shapes, (size_t)made->n_shapes * sizeof *made->shapes);
	assert_memory_equal(read->formulas, made->formulas,
			    (size_t)made->n_formulas * sizeof *made->formulas);
	assert_int_equal(read->places.count, made->places.count);
	assert_memory_equal(read->places.names, made->places.names,
			    (size_t)made->places.count * PLACE_NAME_SIZE);
	for (int i = 0; i < made->n_groups; i++)
		assert_memory_equal(&read->groups[i], &made->groups[i], offsetof(struct group, box));
	reader_close(reader);
	tape_free(&tape);
}

static uint64_t random_word(uint64_t *seed)
{
	uint64_t word = random_below(seed, UINT64_MAX) >> random_below(seed, 64);

	return random_below(seed, 2) ? word : -word;
}

TEST(any_words_come_back_exactly)
{
	enum reader_result result;
	struct snapshot *next;
	uint64_t seed = 1;

	tape_start(&tape, small_server, rig_everything());
	next = tape.rig.after;
	for (int sample = 0; sample < 300; sample++) {
		next->clocks.monotonic_ns += (int64_t)random_below(&seed, 1ULL << random_below(&seed, 50));
		next->clocks.boottime_ns = (int64_t)random_word(&seed);
		next->clocks.realtime_ns = (int64_t)random_word(&seed);
		next->clocks.utc_offset_s = (int64_t)random_word(&seed);
		next->flags = random_below(&seed, 2) * SNAPSHOT_PAST_PEAK;
		for (int word = 0; word < tape.rig.plan->n_words; word++)
			next->words[word] += random_word(&seed);
		for (int group = 0; group < tape.rig.plan->n_groups; group++)
			next->words[tape.rig.plan->groups[group].offset] =
				header_of(random_below(&seed, REASON_COUNT), random_word(&seed));
		tape_add(&tape, next, NULL);
	}
	tape_end(&tape);
	assert_int_equal(read_first(tape.file.length, &result), 300);
	assert_int_equal(result, READER_END);
	tape_free(&tape);
}

TEST(steady_counters_take_a_tenth_of_their_size_and_no_allocation)
{
	size_t written = 0;

	tape_start(&tape, (struct script){ .sockets = 2, .cores = 16, .threads = 2, .channels = 6 },
		   rig_everything());
	tape_run(&tape, 2 * KEY_SPAN_BLOCKS, NS_PER_S);
	allocations = 0;
	for (int sample = 0; sample < 200; sample++) {
		rig_step(&tape.rig, NS_PER_S + sample * 1237);
		tape.file.length = 0;
		assert_int_equal(writer_add(tape.writer, tape.rig.after, NULL, &tape.file, &error), 0);
		written += tape.file.length;
	}
	assert_int_equal(allocations, 0);
	assert_in_range(written / 200, 1, snapshot_size(tape.rig.plan) / 10);
	tape_free(&tape);
}

TEST(a_file_cut_anywhere_gives_every_whole_sample)
{
	tape_start(&tape, small_server, rig_grid());
	tape_run(&tape, 4, NS_PER_S);
	tape_end(&tape);
	for (size_t length = 1; length < tape.file.length; length++) {
		enum reader_result result;
		int whole = whole_before(length);

		assert_int_equal(read_first(length, &result), whole);
		assert_int_equal(result,
				 whole >= 0 && tape.ends[whole] == length ? READER_UNFINISHED : READER_FAULT);
		if (result == READER_FAULT)
			assert_contains(error.cause, "tape is cut short");
	}
	tape_free(&tape);
}

/* Some bits of a zstd frame do not affect its content; flipping those does no harm. */
TEST(a_flipped_bit_never_gives_a_wrong_sample_or_a_silent_end)
{
	uint64_t seed = 2;

	tape_start(&tape, small_server, rig_grid());
	tape_run(&tape, 4, NS_PER_S);
	tape_end(&tape);
	for (size_t at = 0; at < tape.file.length; at++) {
		char bit = (char)(1 << random_below(&seed, 8));
		enum reader_result result;
		int samples;

		tape.file.bytes[at] ^= bit;
		samples = read_first(tape.file.length, &result);
		tape.file.bytes[at] ^= bit;
		assert_int_equal(samples, result == READER_END ? tape.samples : whole_before(at));
		assert_int_not_equal(result, READER_UNFINISHED);
	}
	tape_free(&tape);
}

TEST(a_missing_block_is_damage_even_before_a_key)
{
	const int lost = KEY_SPAN_BLOCKS - 1;
	enum reader_result result;

	tape_start(&tape, small_server, rig_grid());
	tape_run(&tape, KEY_SPAN_BLOCKS + 5, NS_PER_S);
	memmove(tape.file.bytes + tape.ends[lost - 1], tape.file.bytes + tape.ends[lost],
		tape.file.length - tape.ends[lost]);
	assert_int_equal(read_first(tape.file.length - (tape.ends[lost] - tape.ends[lost - 1]), &result),
			 lost - 1);
	assert_contains(error.cause, "tape is damaged after sample 62, at byte");
	tape_free(&tape);
}

static void assert_seeks(struct reader *reader, int wanted, int number)
{
	int64_t end_ns = tape.snapshots[wanted]->clocks.monotonic_ns;
	const struct goal goals[] = { { (uint64_t)wanted, INT64_MAX },
				      { UINT64_MAX, end_ns },
				      { UINT64_MAX, end_ns - NS_PER_S + 1 } };

	for (int i = 0; i < 3; i++) {
		assert_int_equal(reader_seek(reader, goals[i], &error), READER_SAMPLE);
		assert_sample(reader, number);
	}
}

TEST(a_seek_lands_on_its_sample_or_the_last_whole_one_before)
{
	static const int lengths[] = { 1, 63, 64, 65, 128, 200 };

	tape_start(&tape, small_server, rig_grid());
	tape_run(&tape, 201, NS_PER_S);
	for (size_t i = 0; i < sizeof lengths / sizeof *lengths; i++) {
		struct reader *reader = open_first(tape.ends[lengths[i]] + 11);

		for (int wanted = tape.samples; wanted >= 0; wanted--)
			assert_seeks(reader, wanted, wanted > lengths[i] ? lengths[i] : wanted ? wanted : 1);
		reader_close(reader);
	}
	tape_free(&tape);
}

TEST(a_seek_passes_damage_in_the_middle)
{
	struct reader *reader;

	tape_start(&tape, small_server, rig_grid());
	tape_run(&tape, 300, NS_PER_S);
	tape.file.bytes[tape.ends[70] - 1] ^= 1;
	tape.file.bytes[tape.ends[192] - 1] ^= 1; /* a key */
	reader = open_first(tape.file.length);
	assert_seeks(reader, 100, 69);
	assert_seeks(reader, 129, 129);
	assert_seeks(reader, 200, 191);
	assert_seeks(reader, 300, 300);
	reader_close(reader);
	tape_free(&tape);
}

TEST(a_seek_reads_little_of_a_long_file_and_reading_allocates_nothing)
{
	struct reader *reader;

	tape_start(&tape, small_server, rig_everything());
	for (int sample = 0; sample < 100000; sample++) {
		tape.rig.after->clocks.monotonic_ns += NS_PER_S;
		assert_int_equal(writer_add(tape.writer, tape.rig.after, NULL, &tape.file, &error), 0);
	}
	reader = open_first(tape.file.length - 3);
	bytes_read = 0;
	assert_int_equal(reader_seek(reader, (struct goal){ 77777, INT64_MAX }, &error), READER_SAMPLE);
	assert_int_equal(reader_sample(reader)->number, 77777);
	assert_in_range(bytes_read, 1, tape.file.length / 5);
	allocations = 0;
	while (reader_next(reader, &error) == READER_SAMPLE)
		;
	assert_int_equal(reader_sample(reader)->number, 99999);
	assert_int_equal(allocations, 0);
	reader_close(reader);
	tape_free(&tape);
}

static void fill_tasks(struct task_table *table, uint64_t *seed)
{
	task_table_clear(table);
	table->seconds = 0.75;
	table->switches = random_word(seed);
	table->lost_records = random_word(seed);
	table->stopped_cpus = 2;
	strcpy(table->note, "too many switches");
	for (; table->n_metrics < TASK_METRIC_LIMIT; table->n_metrics++)
		table->metrics[table->n_metrics] =
			METRIC_FIRST + random_below(seed, n_built_in_metrics - METRIC_FIRST);
	for (int rows = (int)random_below(seed, 20); rows > 0; rows--) {
		struct task_row *row = task_table_add_row(table);

		row->kind = (uint8_t)random_below(seed, TASK_KINDS);
		row->flags = (uint8_t)random_below(seed, 4);
		row->cpu = (int32_t)random_below(seed, 8);
		row->pid = (int32_t)random_word(seed), row->tid = (int32_t)random_word(seed);
		row->process_serial = (uint32_t)random_word(seed),
		row->thread_serial = (uint32_t)random_word(seed);
		row->name = task_table_add_text(table, "p\303\266stgres");
		row->thread_name = task_table_add_text(table, "wal writer");
		row->user = task_table_add_text(table, rows % 2 ? "" : "db");
		row->cgroup = task_table_add_text(table, "/system.slice");
		row->seconds = 1 / (double)rows, row->counted_seconds = row->seconds / 3;
		row->spanned_seconds = row->kind == TASK_UNATTRIBUTED ? 2 * row->seconds : row->seconds;
		for (int i = 0; i < table->n_metrics; i++) {
			row->pairs[i] = (struct pair){ (double)(int64_t)random_word(seed) / 7,
						       (double)random_word(seed) };
			row->marks[i] = (uint8_t)random_below(seed, 8);
			row->missing[i] = (uint8_t)random_below(seed, REASON_COUNT);
		}
	}
}

TEST(tasks_come_back_exactly_and_only_where_they_were)
{
	struct task_table table = { 0 };
	struct reader *reader;
	uint64_t seed = 3;

	tape_start(&tape, small_server, rig_grid());
	for (int sample = 1; sample <= 100; sample++) {
		fill_tasks(&table, &seed);
		tape_add(&tape, tape.rig.after, sample % 5 ? &table : NULL);
	}
	reader = open_first(tape.file.length);
	seed = 3;
	for (int sample = 1; sample <= 100; sample++) {
		const struct task_table *read;

		fill_tasks(&table, &seed);
		assert_int_equal(reader_next(reader, &error), READER_SAMPLE);
		read = reader_sample(reader)->tasks;
		assert_int_equal(read != NULL, sample % 5 != 0);
		if (!read)
			continue;
		assert_memory_equal(read, &table, offsetof(struct task_table, row_capacity));
		assert_memory_equal(read->rows, table.rows, (size_t)table.n_rows * sizeof *table.rows);
		assert_int_equal(read->text.length, table.text.length);
		assert_memory_equal(read->text.bytes, table.text.bytes, table.text.length);
	}
	task_table_free(&table);
	reader_close(reader);
	tape_free(&tape);
}

TEST(what_could_not_be_read_back_is_not_written)
{
	struct task_table table = { .seconds = NAN };
	struct header header;

	tape_start(&tape, small_server, rig_grid());
	assert_int_equal(writer_add(tape.writer, tape.rig.after, &table, &tape.file, &error), -1);
	assert_int_equal(tape.file.length, tape.ends[0]);
	tape.rig.plan->formulas[0].flags |= 1U << 30;
	header_describe(&header, tape.rig.machine, tape.rig.plan, NULL);
	assert_null(writer_new(&header, &tape.file, &error));
	assert_contains(error.cause, "cannot be recorded: 'flags'");
	tape_free(&tape);
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(the_header_brings_back_the_machine_and_the_plan),
		cmocka_unit_test(any_words_come_back_exactly),
		cmocka_unit_test(steady_counters_take_a_tenth_of_their_size_and_no_allocation),
		cmocka_unit_test(a_file_cut_anywhere_gives_every_whole_sample),
		cmocka_unit_test(a_flipped_bit_never_gives_a_wrong_sample_or_a_silent_end),
		cmocka_unit_test(a_missing_block_is_damage_even_before_a_key),
		cmocka_unit_test(a_seek_lands_on_its_sample_or_the_last_whole_one_before),
		cmocka_unit_test(a_seek_passes_damage_in_the_middle),
		cmocka_unit_test(a_seek_reads_little_of_a_long_file_and_reading_allocates_nothing),
		cmocka_unit_test(tasks_come_back_exactly_and_only_where_they_were),
		cmocka_unit_test(what_could_not_be_read_back_is_not_written),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
