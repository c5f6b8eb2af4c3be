/*
 * Recordings, replayed. The first byte chooses a log or the screen. The rest is a file as
 * it stands; or, to get past checksums and compression, bare records that are packed here. Each of those is
 * SEPARATOR, then 'K' or 'A' to start a block or else any byte, then its tag and its bytes.
 */
#include <ctype.h>
#include <event2/event.h>
#include <sys/mman.h>
#include <unistd.h>

#include "app/feed.h"
#include "app/playback.h"
#include "base/array.h"
#include "fuzz/fuzz.h"
#include "store/blocks.h"
#include "store/format.h"
#include "ui/keys.h"
#include "ui/ui.h"

#define SEPARATOR "\n@@"
#define SEPARATOR_SIZE 3
#define RECORD_LEAD (SEPARATOR_SIZE + 1 + TAG_SIZE)
#define ON_SCREEN 64

size_t LLVMFuzzerMutate(uint8_t *data, size_t size, size_t most);
size_t LLVMFuzzerCustomMutator(uint8_t *data, size_t size, size_t most, unsigned seed);

static void pack(const char *at, const char *end, struct buffer *file)
{
	static struct packer packer;
	struct pcmtop_error error;
	bool is_key = true;
	/* Only the header of version 1 has these lists. */
	bool is_old = memmem(at, (size_t)(end - at), "\"links\":", strlen("\"links\":"));

	buffer_bytes(file, is_old ? FORMAT_MAGIC "\1\0\0\0" : FORMAT_MAGIC "\2\0\0\0",
		     FORMAT_MAGIC_SIZE + sizeof(uint32_t));
	while (end - at >= RECORD_LEAD) {
		const char *bytes = at + RECORD_LEAD,
			   *next = memmem(bytes, (size_t)(end - bytes), SEPARATOR, SEPARATOR_SIZE);

		if (packer.content.length && (at[SEPARATOR_SIZE] == 'K' || at[SEPARATOR_SIZE] == 'A')) {
			REQUIRE(packer_finish(&packer, is_key, file, &error) == 0);
			is_key = at[SEPARATOR_SIZE] == 'K';
		}
		at = next ? next : end;
		buffer_bytes(packer_record(&packer, bytes - TAG_SIZE), bytes, (size_t)(at - bytes));
	}
	REQUIRE(packer_finish(&packer, is_key, file, &error) == 0);
}

static int save(const char *bytes, size_t size)
{
	int descriptor = memfd_create("recording", 0);
	struct buffer file = { 0 };

	if (size >= SEPARATOR_SIZE && memcmp(bytes, SEPARATOR, SEPARATOR_SIZE) == 0)
		pack(bytes, bytes + size, &file);
	else
		buffer_bytes(&file, bytes, size);
	REQUIRE(write(descriptor, file.bytes, file.length) == (ssize_t)file.length);
	buffer_free(&file);
	return descriptor;
}

static struct session_feed feed;
static struct ui *ui;

static int begin_screen(struct output *output, const struct sheet *sheet, struct pcmtop_error *error)
{
	(void)output, (void)sheet, (void)error;
	ui_begin(ui);
	return 0;
}

static int write_screen(struct output *output, const struct sheet *sheet, struct pcmtop_error *error)
{
	(void)output, (void)sheet, (void)error;
	if (feed_take(&feed))
		ui_sample(ui);
	return 0;
}

/* Seeks about, and draws each view, with its groupings and its help. */
static void browse(struct playback *playback)
{
	static const char keys[] = "1gggggg?2?2\n34gg\n5";
	struct playback_state state = playback_state(playback);

	playback_seek(playback, INT64_MAX);
	playback_step(playback, -1);
	playback_seek(playback, state.first_ns + (state.last_ns - state.first_ns) / 2);
	for (const char *key = keys; *key; key++) {
		ui_key(ui, *key);
		ui_draw(ui);
	}
	ui_key(ui, PRESS_RIGHT);
	ui_draw(ui);
	state = playback_state(playback);
	REQUIRE(state.position_ns >= 0 && state.position_ns <= state.last_ns);
}

static void replay_on_screen(struct session *session)
{
	struct output screen = { begin_screen, write_screen, NULL };

	if (session_prepare(session, &session->error)) {
		fuzz_check_error(&session->error);
		return;
	}
	REQUIRE(feed_open(&feed, session));
	ui = ui_new(&session->selection, &feed.feed);
	REQUIRE(ui && canvas_resize(&ui->canvas, session->choices.hide_cpus ? 40 : 120, 30));
	session->outputs[session->n_outputs++] = &screen;
	if (playback_start(session->playback, &session->error))
		fuzz_check_error(&session->error);
	else
		browse(session->playback);
	session->n_outputs = 0;
	ui_free(ui);
	feed_close(&feed);
}

static void replay_into_log(struct session *session)
{
	if (!fuzz_open_log(session))
		return;
	/* A session that has failed already does not print its errors again. */
	session->failed = true;
	if (playback_start(session->playback, &session->error))
		fuzz_check_error(&session->error);
	else if (!session_has_stopped(session))
		event_base_dispatch(session->outlets.loop);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
	static struct event_base *loop;
	struct options options = fuzz_options(size ? data[0] : 0);
	struct session session;
	int descriptor = save((const char *)data + (size > 0), size - (size > 0));
	char path[32];

	snprintf(path, sizeof path, "/proc/self/fd/%d", descriptor);
	options.replay_path = path;
	options.screen = size && data[0] & ON_SCREEN;
	if (!loop)
		loop = event_base_new();
	session_init(&session, &options, NULL);
	session.outlets.loop = loop;
	if (playback_open(&session, &session.error))
		fuzz_check_error(&session.error);
	else if (options.screen)
		replay_on_screen(&session);
	else
		replay_into_log(&session);
	fuzz_finish(&session);
	playback_close(session.playback);
	close(descriptor);
	return 0;
}

/* Random bytes mostly break the header's JSON. Half of the time, change one of its values for another. */
size_t LLVMFuzzerCustomMutator(uint8_t *data, size_t size, size_t most, unsigned seed)
{
	static const char *const numbers[] = { "-1", "0",   "1",    "2",	  "3",	  "4",	   "7",
					       "16", "255", "8191", "2147483647", "1e24", "-1e24", "1e-24" };
	static const char *const words[] = { "system",
					     "socket",
					     "cpu",
					     "channel",
					     "link",
					     "core",
					     "sensor",
					     "scheduler",
					     "counters",
					     "pid",
					     "cgroup",
					     "command",
					     "times",
					     "over",
					     "plus",
					     "bottom",
					     "c1",
					     "package_c0",
					     "miss_latency_ns",
					     "peak_share",
					     "celsius",
					     "yes",
					     "no",
					     "core_only",
					     "uncore_clocks",
					     "" };
	size_t at = size ? (size_t)rand_r(&seed) % size : 0, end, length;
	char value[32];

	while (at < size && data[at] != ':' && data[at] != '[' &&
	       !(data[at] == ',' && at + 1 < size && data[at + 1] != '"'))
		at++;
	if (rand_r(&seed) % 2 || ++at >= size)
		return LLVMFuzzerMutate(data, size, most);
	if (data[at] == '"')
		snprintf(value, sizeof value, "\"%s\"", words[rand_r(&seed) % ARRAY_SIZE(words)]);
	else if (isalpha(data[at]))
		snprintf(value, sizeof value, "%s", data[at] == 't' ? "false" : "true");
	else
		snprintf(value, sizeof value, "%s", numbers[rand_r(&seed) % ARRAY_SIZE(numbers)]);
	for (end = at; end < size && !strchr(",]}", data[end]);)
		end++;
	length = strlen(value);
	if (data[at] == '{' || data[at] == '[' || size - (end - at) + length > most)
		return LLVMFuzzerMutate(data, size, most);
	memmove(data + at + length, data + end, size - end);
	memcpy(data + at, value, length);
	return size - (end - at) + length;
}
