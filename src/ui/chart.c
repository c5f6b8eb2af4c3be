#include "ui/chart.h"

#include <math.h>
#include <stdio.h>

#include "present/display.h"
#include "ui/scale.h"

#define AXIS_WIDTH 6
#define LEAST_TOP_BYTES_PER_S 1e9
#define LOWEST_EIGHTH L'▁' /* the seven codes after it are each an eighth higher */

static void draw_column(struct canvas *canvas, struct area area, int x, const struct moment *moment,
			double top)
{
	int bottom = area.top + area.height - 1, eighths, written;

	if (!isfinite(moment->total_bytes_per_s)) {
		canvas_text(canvas, x, bottom, STYLE_DIM, "-");
		return;
	}
	eighths = (int)lround(moment->total_bytes_per_s / top * area.height * 8);
	written = isfinite(moment->write_bytes_per_s) ?
			  (int)lround(fmin(moment->write_bytes_per_s / top, 1) * area.height) :
			  0;
	for (int row = 0; row * 8 < eighths; row++) {
		int filled = smaller(8, eighths - row * 8);

		canvas_repeat(canvas, x, bottom - row, row < written ? STYLE_WRITE : STYLE_READ,
			      row < written && filled == 8 ? L'▒' : (uint32_t)(LOWEST_EIGHTH + filled - 1),
			      1);
	}
}

static void draw_caption(struct canvas *canvas, int y, bool split, int64_t span_ns)
{
	char span[DISPLAY_SIZE];
	int x;

	canvas_repeat(canvas, 0, y, STYLE_DIM, L'─', canvas->width);
	display_duration(span, span_ns);
	x = canvas_text(canvas, 2, y, STYLE_DIM, " GB/s over ");
	x = canvas_text(canvas, x, y, STYLE_DIM, span);
	x = canvas_text(canvas, x, y, STYLE_READ, "  █ ");
	x = canvas_text(canvas, x, y, STYLE_DIM, split ? "read " : "total ");
	if (split)
		canvas_text(canvas, canvas_text(canvas, x, y, STYLE_WRITE, " ▒ "), y, STYLE_DIM, "write ");
}

static void draw_axis(struct canvas *canvas, struct area area, double top)
{
	char label[NUMBER_SIZE];

	for (int row = 0; row < area.height; row++)
		canvas_text(canvas, AXIS_WIDTH - 1, area.top + row, STYLE_DIM, "│");
	*number_fixed(label, top / 1e9, 0) = '\0';
	canvas_right(canvas, AXIS_WIDTH - 1, area.top, STYLE_DIM, label);
	canvas_right(canvas, AXIS_WIDTH - 1, area.top + area.height - 1, STYLE_DIM, "0");
}

void chart_draw(struct canvas *canvas, struct area area, const struct feed *feed)
{
	struct area plot = { .top = area.top + 1, .height = area.height - 1 };
	int64_t count = feed->state(feed).depth;
	double top = LEAST_TOP_BYTES_PER_S, step;
	bool split = false;

	if (count > canvas->width - AXIS_WIDTH)
		count = canvas->width - AXIS_WIDTH;
	if (count <= 0)
		return;
	for (int back = 0; back < count; back++) {
		const struct moment *moment = feed->moment(feed, back);

		if (isfinite(moment->total_bytes_per_s))
			top = fmax(top, moment->total_bytes_per_s);
		split |= isfinite(moment->write_bytes_per_s);
	}
	step = fmax(scale_round_up(top) / 10, LEAST_TOP_BYTES_PER_S);
	top = ceil(top / step) * step;
	draw_caption(canvas, area.top, split,
		     feed->moment(feed, 0)->clocks.monotonic_ns -
			     feed->moment(feed, count)->clocks.monotonic_ns);
	draw_axis(canvas, plot, top);
	for (int back = 0; back < count; back++)
		draw_column(canvas, plot, canvas->width - 1 - back, feed->moment(feed, back), top);
}
