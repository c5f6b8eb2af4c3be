/* The controls that the screen has over a replay. */
#include <event2/event.h>
#include <unistd.h>

#include "app/playback.h"
#include "support/tape.h"
#include "support/testing.h"

#define SAMPLES 100
#define EACH_NS (3600 * NS_PER_S)

static struct tape tape;
static struct session session;
static struct options options;
static char path[64];
static int shown; /* the number of the latest sample */
static struct playback_state seen; /* from inside its write */

static int begin(struct output *output, const struct sheet *sheet, struct pcmtop_error *error)
{
	(void)output, (void)sheet, (void)error;
	assert_memory_equal(session.before, tape.snapshots[0], snapshot_size(session.plan));
	return 0;
}

static int show(struct output *output, const struct sheet *sheet, struct pcmtop_error *error)
{
	(void)output, (void)sheet, (void)error;
	seen = playback_state(session.playback);
	shown = (int)((seen.position_ns - seen.first_ns) / EACH_NS);
	assert_memory_equal(session.before, tape.snapshots[shown - 1], snapshot_size(session.plan));
	assert_memory_equal(session.after, tape.snapshots[shown], snapshot_size(session.plan));
	return 0;
}

static void record(void)
{
	tape_start(&tape, small_server, rig_grid());
	tape_run(&tape, SAMPLES, EACH_NS);
	tape_end(&tape);
}

/* Plays so many bytes of the tape, as far as the first sample. */
static void play(size_t length)
{
	static struct output screen = { begin, show, NULL };
	int file = mkstemp(strcpy(path, "/tmp/pcmtop-test-XXXXXX"));

	assert_int_equal(write(file, tape.file.bytes, length), length);
	close(file);
	options = (struct options){ .screen = true, .replay_path = path };
	session_init(&session, &options, NULL);
	session.outlets.loop = event_base_new();
	session.outputs[session.n_outputs++] = &screen;
	assert_int_equal(playback_open(&session, &session.error), 0);
	unlink(path);
	assert_int_equal(session_prepare(&session, &session.error), 0);
	assert_int_equal(playback_start(session.playback, &session.error), 0);
	event_base_loop(session.outlets.loop, EVLOOP_ONCE);
	assert_int_equal(shown, 1);
}

static int stop(void **state)
{
	(void)state;
	session_free_sheet(&session);
	playback_close(session.playback);
	event_base_free(session.outlets.loop);
	tape_free(&tape);
	return 0;
}

TEST(it_keeps_the_recording_s_pace_until_sped_up_and_waits_at_the_end)
{
	record();
	play(tape.file.length);
	assert_int_equal(seen.last_ns - seen.first_ns, SAMPLES * EACH_NS);
	assert_false(seen.at_end);
	event_base_loop(session.outlets.loop, EVLOOP_NONBLOCK);
	assert_int_equal(session.samples, 1);
	playback_set_speed(session.playback, 1e9);
	event_base_dispatch(session.outlets.loop);
	assert_int_equal(session.samples, SAMPLES);
	assert_true(seen.at_end);
	assert_null(seen.damage);
	assert_false(session_has_stopped(&session));
}

TEST(seeks_and_steps_deliver_while_paused_and_stop_at_the_ends)
{
	record();
	play(tape.file.length);
	playback_set_speed(session.playback, 1e9);
	playback_pause(session.playback, true);
	playback_seek(session.playback, seen.first_ns + 70 * EACH_NS - 5);
	assert_int_equal(shown, 70);
	playback_step(session.playback, -6);
	assert_int_equal(shown, 64);
	playback_step(session.playback, 1);
	event_base_dispatch(session.outlets.loop);
	assert_int_equal(shown, 65);
	playback_step(session.playback, -1000);
	assert_int_equal(shown, 1);
	playback_step(session.playback, 1000);
	assert_int_equal(shown, SAMPLES);
	assert_true(seen.at_end);
	playback_seek(session.playback, INT64_MIN);
	assert_int_equal(shown, 1);
	assert_false(seen.at_end);
	playback_pause(session.playback, false);
	event_base_dispatch(session.outlets.loop);
	assert_int_equal(shown, SAMPLES);
}

TEST(a_torn_end_is_known_from_the_start)
{
	record();
	play(tape.ends[90] - 1);
	assert_int_equal(seen.last_ns - seen.first_ns, 89 * EACH_NS);
	assert_contains(seen.damage, "is cut short after sample 89");
}

TEST(playing_stops_at_damage_and_a_seek_gets_past_it)
{
	record();
	tape.file.bytes[tape.ends[10] - 1] ^= 1;
	play(tape.file.length);
	playback_set_speed(session.playback, 1e9);
	event_base_dispatch(session.outlets.loop);
	assert_int_equal(shown, 9);
	assert_true(seen.at_end);
	assert_contains(seen.damage, "is damaged after sample 9");
	playback_seek(session.playback, seen.last_ns);
	assert_int_equal(shown, SAMPLES);
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test_teardown(it_keeps_the_recording_s_pace_until_sped_up_and_waits_at_the_end,
					  stop),
		cmocka_unit_test_teardown(seeks_and_steps_deliver_while_paused_and_stop_at_the_ends, stop),
		cmocka_unit_test_teardown(a_torn_end_is_known_from_the_start, stop),
		cmocka_unit_test_teardown(playing_stops_at_damage_and_a_seek_gets_past_it, stop),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
