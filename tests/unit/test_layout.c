/* Properties of the screen's layout at every size, and of its canvas and history. */
#include <locale.h>

#include "app/history.h"
#include "support/rig.h"
#include "support/testing.h"
#include "ui/layout.h"
#include "ui/map_layout.h"

TEST(bands_tile_every_height)
{
	uint64_t seed = 1;

	for (int round = 0; round < 5000; round++) {
		int height = (int)random_below(&seed, 40), wanted[BAND_COUNT], next = 0;
		struct area bands[BAND_COUNT];

		for (int band = 0; band < BAND_COUNT; band++)
			wanted[band] = (int)random_below(&seed, 3);
		layout_bands(height, wanted, bands);
		for (int band = 0; band < BAND_COUNT; next += bands[band++].height) {
			assert_int_equal(bands[band].top, next);
			if (band != BAND_BODY)
				assert_in_range(bands[band].height, height >= 20 ? wanted[band] : 0,
						wanted[band]);
		}
		assert_int_equal(next, height);
		assert_true(bands[BAND_BODY].height >= smaller(height, 2));
	}
}

static void check_spans(const struct span *spans, int count, int width, int dropped)
{
	int end = 0, worst_kept = -1, best_dropped = INT32_MAX;

	for (int i = 0; i < count; i++) {
		if (!spans[i].width) {
			best_dropped = smaller(best_dropped, spans[i].priority);
			dropped--;
			continue;
		}
		assert_true(i == 0 || spans[i].x > end);
		assert_in_range(spans[i].width, smaller(spans[i].least, width),
				larger(spans[i].least, spans[i].most));
		end = spans[i].x + spans[i].width;
		worst_kept = i ? larger(worst_kept, spans[i].priority) : worst_kept;
	}
	assert_true(spans[0].width && end <= width && worst_kept <= best_dropped);
	assert_int_equal(dropped, 0);
}

TEST(columns_never_overlap_and_drop_by_priority)
{
	uint64_t seed = 2;

	for (int round = 0; round < 200; round++) {
		int count = 1 + (int)random_below(&seed, 20), before = count;
		struct span spans[20];

		for (int i = 0; i < count; i++)
			spans[i] = (struct span){ .least = 1 + (int)random_below(&seed, 10),
						  .most = (int)random_below(&seed, 30),
						  .priority = (int)random_below(&seed, 8) };
		for (int width = 1; width <= 220; width++) {
			int dropped = layout_spans(spans, count, width);

			check_spans(spans, count, width, dropped);
			assert_true(dropped <= before);
			before = dropped;
		}
		assert_int_equal(before, 0);
	}
}

static void check_map(const struct machine *machine, struct map_cell *cells, int width, int height)
{
	int count = machine->count[SCOPE_CPU];
	struct map_layout layout = map_lay_out(machine, cells, count, 4, width, height);

	for (int i = 0; i < count; i++) {
		assert_in_range(cells[i].x, layout.margin, width - layout.cell_width);
		assert_in_range(cells[i].y, layout.headed, layout.height - layout.cell_height);
		if (i && cells[i].y < cells[i - 1].y + layout.cell_height)
			assert_true(cells[i].y == cells[i - 1].y &&
				    cells[i].x >= cells[i - 1].x + layout.cell_width);
	}
	/* What is left of 80x24 under the title, headline, tabs, legend, detail, note and keys. */
	if (width >= 80 && height >= 17)
		assert_in_range(layout.height, 1, height);
}

TEST(map_gives_each_cpu_its_own_place_and_fits_1024)
{
	static const int shapes[][3] = { { 1, 2, 2 },  { 2, 16, 2 },  { 2, 256, 2 },
					 { 8, 64, 2 }, { 16, 32, 2 }, { 1, 256, 4 } };
	static struct map_cell cells[1024];
	uint64_t seed = 3;

	for (size_t i = 0; i < sizeof shapes / sizeof *shapes; i++) {
		struct scripted *scripted = scripted_new((struct script){ .sockets = shapes[i][0],
									  .cores = shapes[i][1],
									  .threads = shapes[i][2],
									  .no_counters = true });
		struct pcmtop_error error;
		struct machine *machine = machine_discover(&scripted->host, &error);

		for (int cpu = 0; cpu < machine->count[SCOPE_CPU]; cpu++)
			cells[cpu].cpu = machine->count[SCOPE_CPU] - 1 - cpu;
		map_order(machine, cells, machine->count[SCOPE_CPU]);
		assert_int_equal(cells[0].cpu, 0);
		check_map(machine, cells, 80, 17);
		for (int round = 0; round < 200; round++)
			check_map(machine, cells, 1 + (int)random_below(&seed, 250),
				  (int)random_below(&seed, 70));
		machine_free(machine);
		scripted->host.destroy(&scripted->host);
	}
}

static void assert_row(const struct canvas *canvas, const wchar_t *wanted)
{
	for (int x = 0; x < canvas->width; x++)
		assert_int_equal(canvas->glyphs[x].code, wanted[x]);
}

TEST(outside_text_stays_text)
{
	struct canvas canvas = { .unicode = true };

	if (!setlocale(LC_CTYPE, "C.UTF-8"))
		skip();
	assert_true(canvas_resize(&canvas, 8, 1));
	canvas_text(&canvas, 0, 0, STYLE_PLAIN,
		    /* NOLINTNEXTLINE(misc-misleading-bidirectional): it is the input under test */
		    "\033[\xc2\x9b\xff\xe2\x80\xae\xe4"
		    "aé");
	assert_row(&canvas, L"?[????aé");
	canvas_fit(&canvas, 0, 0, 8, STYLE_PLAIN, "日本語の名前");
	assert_row(&canvas, L"日\0本\0語\0…é");
	canvas_text(&canvas, 1, 0, STYLE_PLAIN, "xy");
	assert_row(&canvas, L" xy 語\0…é");
	canvas.unicode = false;
	canvas_text(&canvas, 0, 0, STYLE_PLAIN, "日é─■←°C and more");
	assert_row(&canvas, L"?\?-|< C ");
	canvas_free(&canvas);
}

static void add_sample(struct history *history, struct rig *rig, int ms)
{
	rig_step(rig, ms * NS_PER_MS);
	history_add(history, rig->sheet, rig->before, rig->after);
}

TEST(history_keeps_the_newest_within_its_limit)
{
	struct request request = rig_grid();
	struct history *history;
	struct rig rig;

	assert_true(rig_start(&rig, scripted_new(small_server), &request));
	history = history_new(snapshot_size(rig.plan), 5 * (snapshot_size(rig.plan) + sizeof(struct moment)));
	assert_true(history_oldest(history) > history_newest(history));
	for (int n = 0; n < 12; n++)
		add_sample(history, &rig, 100 + n);
	assert_int_equal(history_oldest(history), 8);
	assert_int_equal(history_newest(history), 11);
	for (int n = 8; n <= 11; n++) {
		history_compute(history, n, rig.frame);
		assert_near(rig.sheet->seconds, 0.1 + n / 1000.0);
		assert_within(rig_cell(&rig, SCOPE_CPU, 2, METRIC_IPC).value, 1.5, 1e-4);
		assert_within(history_moment(history, n)->total_bytes_per_s, 9e9, 1e6);
	}
	rig_step(&rig, NS_PER_S); /* a gap, as after a seek */
	add_sample(history, &rig, 500);
	assert_int_equal(history_oldest(history), history_newest(history));
	history_compute(history, history_newest(history), rig.frame);
	assert_near(rig.sheet->seconds, 0.5);
	history_free(history);
	rig_stop(&rig);
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(bands_tile_every_height),
		cmocka_unit_test(columns_never_overlap_and_drop_by_priority),
		cmocka_unit_test(map_gives_each_cpu_its_own_place_and_fits_1024),
		cmocka_unit_test(outside_text_stays_text),
		cmocka_unit_test(history_keeps_the_newest_within_its_limit),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
