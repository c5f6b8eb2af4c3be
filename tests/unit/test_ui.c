/* The whole screen on a canvas, without a terminal: any keys, at any size, on odd machines. */
#include <event2/event.h>
#include <locale.h>

#include "app/feed.h"
#include "app/live.h"
#include "base/array.h"
#include "support/rig.h"
#include "support/testing.h"
#include "ui/ui.h"

static struct options options;
static struct session session;
static struct scripted *scripted;
static struct session_feed feed;
static struct ui *ui;

static void start_on(struct scripted *host, const char *option)
{
	char name[] = "pcmtop", word[64], *argv[] = { name, word, NULL };
	struct pcmtop_error error;

	snprintf(word, sizeof word, "%s", option);
	scripted = host;
	assert_int_equal(options_parse(&options, 2, argv, true, &error), 0);
	session_init(&session, &options, &scripted->host);
	session.outlets.loop = event_base_new();
	assert_int_equal(live_open(&session, &error), 0);
	assert_int_equal(session_prepare(&session, &error), 0);
	sampler_take(session.sampler, session.before);
	assert_true(feed_open(&feed, &session));
	ui = ui_new(&session.selection, &feed.feed);
	assert_true(canvas_resize(&ui->canvas, 80, 24));
	ui_begin(ui);
}

static void start(struct script script, const char *option)
{
	start_on(scripted_new(script), option);
}

static void stop(void)
{
	ui_free(ui);
	feed_close(&feed);
	session_free_sheet(&session);
	live_close(session.live);
	event_base_free(session.outlets.loop);
	assert_int_equal(scripted->open_handles, 0);
	scripted->host.destroy(&scripted->host);
}

static void sample(void)
{
	scripted_advance(scripted, NS_PER_S);
	sampler_take(session.sampler, session.after);
	session_compute(&session);
	if (feed_take(&feed))
		ui_sample(ui);
	session_deliver(&session);
}

static void type(const char *keys)
{
	for (; *keys; keys++)
		ui_key(ui, *keys);
}

/* In ASCII, with single spaces. */
static const char *drawn(void)
{
	static char text[260 * 80];
	const struct canvas *canvas = &ui->canvas;
	char *end = text;

	ui_draw(ui);
	for (int y = 0; y < canvas->height; y++) {
		*end++ = '\n';
		for (int x = 0; x < canvas->width; x++) {
			uint32_t code = canvas->glyphs[y * canvas->width + x].code;

			assert_true(code >= ' ' && (code < 127 || canvas->unicode));
			if (code != ' ' || end[-1] != ' ')
				*end++ = (char)(code < 127 ? code : '?');
		}
	}
	*end = '\0';
	return text;
}

TEST(any_keys_at_any_size)
{
	static const char letters[] = "1235\t\n\033\177 ?/sSrgGcmMPN[]{},.jk+-dt0:7\xc3\xa9";
	static const char *const words[] = { "1",   "-all",  "-memory",	  "-nc",
					     "-ns", "-nsys", "-cpus=1-2", "-show=c6,read" };
	const struct script scripts[] = {
		small_server,
		{ .sockets = 1, .cores = 1, .threads = 1, .no_counters = true },
		{ .sockets = 4, .cores = 8, .threads = 2, .is_virtual = true },
	};
	uint64_t seed = 4;

	setlocale(LC_CTYPE, "C.UTF-8");
	for (int run = 0; run < ARRAY_SIZE(words) + 2; run++) {
		start(scripts[larger(0, run - ARRAY_SIZE(words) + 1)], words[run % ARRAY_SIZE(words)]);
		for (int round = 0; round < 1500; round++) {
			int action = (int)random_below(&seed, 20), limit = action ? 12 : 79;

			if (action < 2)
				assert_true(canvas_resize(&ui->canvas,
							  1 + (int)random_below(&seed, 3 * (uint64_t)limit),
							  1 + (int)random_below(&seed, (uint64_t)limit)));
			else if (action < 4)
				sample();
			else if (action < 8)
				ui_key(ui, PRESS_UP + (int)random_below(&seed, PRESS_QUIT - PRESS_UP));
			else
				ui_key(ui, (unsigned char)letters[random_below(&seed, sizeof letters - 1)]);
			if (round % 100 == 99 && run != 8)
				scripted_set_online(scripted, 3, round % 200 == 199);
			ui->canvas.unicode = round / 300 % 2;
			assert_null(strstr(drawn(), "nan"));
			assert_false(ui->quit);
		}
		stop();
	}
}

TEST(system_row_and_its_loss_survive_every_size)
{
	start(small_server, "1");
	sample();
	for (int width = 20; width <= 250; width += 1 + width / 20) {
		for (int height = 3; height <= 70; height += 1 + height / 10) {
			const char *text, *row;

			assert_true(canvas_resize(&ui->canvas, width, height));
			text = drawn();
			row = strstr(text, "\nSystem ");
			assert_non_null(row);
			assert_non_null(memmem(row, strcspn(row + 1, "\n") + 1, " 18%", 4));
			assert_true(height < 5 || strstr(text, "\nCPU 6 s1"));
			assert_true(height < 14 || strstr(text, "\nSocket 1 "));
		}
	}
	stop();
}

TEST(scrolling_sideways_reaches_every_column)
{
	start(small_server, "-all");
	sample();
	for (int i = 1; i < ui->view->table->n_columns; i++) {
		const char *heading = ui->view->table->columns[i].heading;

		for (int presses = 0; heading && !strstr(drawn(), heading); presses++) {
			assert_in_range(presses, 0, 10);
			type("]");
		}
	}
	assert_true(ui->view->table->n_columns > 40);
	stop();
}

TEST(further_counters_run_only_while_their_columns_are_shown)
{
	start(small_server, "1");
	sample();
	type("31");
	sample();
	assert_false(scripted->multiplexed);
	type("c");
	sample();
	assert_true(scripted->multiplexed);
	assert_contains(drawn(), "* scaled");
	type("cc");
	sample();
	scripted->multiplexed = false;
	sample();
	assert_false(scripted->multiplexed);
	assert_null(strstr(drawn(), "scaled"));
	stop();
}

static double cpu_6_dozes(const struct scripted *host, const char *pmu, uint64_t config, int cpu,
			  double usual)
{
	(void)host, (void)config;
	return cpu == 6 && strcmp(pmu, "cpu") == 0 ? usual / 75 : usual;
}

TEST(nearly_idle_cpu_sorts_last_in_both_directions_and_history_keeps_its_past)
{
	start(small_server, "1");
	sample();
	assert_contains(drawn(), "-\nCPU 6 s1 75% 3.00 0.50 10% 35% ||");
	scripted->rate = cpu_6_dozes;
	sample();
	assert_contains(drawn(), "\nCPU 6 s1 1% 3.00 0.50 10% 35% 41 \n \n");
	type("r");
	assert_contains(drawn(), "\nCPU 6 s1 1% 3.00 0.50 10% 35% 41 \n \n");
	ui_key(ui, PRESS_LEFT);
	sample();
	assert_contains(drawn(), "\nCPU 6 s1 75% ");
	assert_contains(drawn(), "0:02 back; history holds 0:02");
	type(" ");
	assert_contains(drawn(), "\nCPU 6 s1 1% ");
	stop();
}

TEST(offline_cpu_has_dashes_and_a_reason)
{
	start(small_server, "1");
	sample();
	scripted_set_online(scripted, 3, false);
	sample();
	sample();
	assert_contains(drawn(), "\nCPU 3 s0 - - - - - ");
	assert_contains(drawn(), "the CPU is offline");
	stop();
}

/* A mark, a sort arrow and the end of a bar each close a cell, so a space must follow. */
static void assert_cells_apart(const char *text)
{
	const char *body = strstr(text, "5 Power"), *keys = strrchr(text, '\n');

	assert_non_null(body);
	for (const char *at = body; at < keys; at++)
		if (strchr("*!]%^", *at) && !strchr(" \n*!+", at[1]))
			fail_msg("cells touch at '%.12s' in%s", at, text);
}

TEST(cells_never_touch_in_any_view_at_any_width)
{
	static const char *const steps[] = { "1", "]]]]]]]]]", "c", "c", "2", "5", "3",
					     "m", "m",	       "m", "m", "m", "m" };

	start((struct script){ .sockets = 2, .cores = 16, .threads = 2, .channels = 2, .watchdog = true },
	      "-all");
	sample();
	for (int step = 0; step < ARRAY_SIZE(steps); step++) {
		for (const char *key = steps[step]; *key; key++) {
			drawn();
			ui_key(ui, *key);
		}
		sample();
		for (int width = 46; width <= 200; width++) {
			assert_true(canvas_resize(&ui->canvas, width, 16 + width % 9));
			assert_cells_apart(drawn());
		}
	}
	stop();
}

static double cpu_1_misses_more(const struct scripted *host, const char *pmu, uint64_t config, int cpu,
				double usual)
{
	const uint64_t l3_miss = 0x20d1;

	(void)host;
	return cpu == 1 && strcmp(pmu, "cpu") == 0 && config == l3_miss ? usual * 14.9 : usual;
}

TEST(misses_per_instruction_have_the_same_digits_down_the_column)
{
	start(small_server, "-show=l3_mpi");
	scripted->rate = cpu_1_misses_more;
	sample();
	assert_contains(drawn(), "\nCPU 0 s0 0.0010 \nCPU 1 s0 0.0149 ");
	stop();
}

static double traffic_share;

static double scale_traffic(const struct scripted *host, const char *pmu, uint64_t config, int cpu,
			    double usual)
{
	(void)host, (void)config, (void)cpu;
	return strstr(pmu, "imc") ? usual * traffic_share : usual;
}

TEST(bandwidth_has_the_digits_of_its_total_and_is_never_cut)
{
	start(small_server, "-show=read");
	scripted->rate = scale_traffic;
	traffic_share = 0.3;
	sample();
	assert_contains(drawn(), "\nSystem 1.8 \nSocket 0 0.9 ");
	traffic_share = 0.02;
	sample();
	assert_contains(drawn(), "\nSystem 0.12 \nSocket 0 0.06 ");
	traffic_share = 200;
	sample();
	assert_contains(drawn(), "\nSystem 1200.0 \nSocket 0 600.0 ");
	stop();
}

TEST(cores_are_in_the_order_of_their_ids_when_the_place_is_marked)
{
	struct scripted *host = scripted_new(small_server);

	scripted_file(host, "7", "/sys/devices/system/cpu/cpu0/topology/core_id");
	start_on(host, "-show=ipc");
	sample();
	type("g");
	assert_contains(drawn(), "\nPLACE^ ");
	assert_contains(drawn(), "-\nCore 1 s0 0.93 \nCore 7 s0 0.83 \nCore 0 s1 ");
	stop();
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(any_keys_at_any_size),
		cmocka_unit_test(system_row_and_its_loss_survive_every_size),
		cmocka_unit_test(scrolling_sideways_reaches_every_column),
		cmocka_unit_test(further_counters_run_only_while_their_columns_are_shown),
		cmocka_unit_test(nearly_idle_cpu_sorts_last_in_both_directions_and_history_keeps_its_past),
		cmocka_unit_test(cores_are_in_the_order_of_their_ids_when_the_place_is_marked),
		cmocka_unit_test(offline_cpu_has_dashes_and_a_reason),
		cmocka_unit_test(cells_never_touch_in_any_view_at_any_width),
		cmocka_unit_test(misses_per_instruction_have_the_same_digits_down_the_column),
		cmocka_unit_test(bandwidth_has_the_digits_of_its_total_and_is_never_cut),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
