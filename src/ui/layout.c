#include "ui/layout.h"

#include "base/array.h"

#define LEAST_GAP 1

void layout_bands(int height, const int wanted[BAND_COUNT], struct area bands[BAND_COUNT])
{
	/* In order of their claim. Each band has its rows only if the body keeps so many. */
	static const struct {
		enum band band;
		int body_keeps;
	} claims[] = {
		{ BAND_KEYS, 2 },     { BAND_SCOPE, 2 }, { BAND_TITLE, 3 }, { BAND_HEADLINE, 4 },
		{ BAND_TIMELINE, 4 }, { BAND_TABS, 5 },	 { BAND_NOTE, 6 },
	};
	int top = 0;

	for (int i = 0; i < ARRAY_SIZE(claims); i++) {
		int rows = clamp(height - claims[i].body_keeps, 0, wanted[claims[i].band]);

		bands[claims[i].band].height = rows;
		height -= rows;
	}
	bands[BAND_BODY].height = height;
	for (int band = 0; band < BAND_COUNT; top += bands[band++].height)
		bands[band].top = top;
}

static int drop_until_fit(struct span *spans, int count, int *spare)
{
	int dropped = 0;

	for (; *spare < 0; dropped++) {
		int worst = 0;

		for (int i = 1; i < count; i++)
			if (spans[i].width && (!worst || spans[i].priority >= spans[worst].priority))
				worst = i;
		if (!worst) {
			spans[0].width += *spare;
			*spare = 0;
			break;
		}
		*spare += spans[worst].width + LEAST_GAP;
		spans[worst].width = 0;
	}
	return dropped;
}

static bool can_grow(const struct span *span)
{
	return span->width > 0 && span->width < span->most;
}

/* A column at a time to each, so that bars which are compared stay equal. Returns what is left. */
static int stretch(struct span *spans, int count, int spare)
{
	for (;;) {
		int takers = 0;

		for (int i = 0; i < count; i++)
			if (can_grow(&spans[i]))
				takers++;
		if (takers == 0 || takers > spare)
			break;
		for (int i = 0; i < count; i++)
			if (can_grow(&spans[i]))
				spans[i].width++;
		spare -= takers;
	}
	return spare;
}

int layout_spans(struct span *spans, int count, int width)
{
	int spare = width, kept = 0, dropped, gap = LEAST_GAP, x = 0;

	for (int i = 0; i < count; i++) {
		spans[i].width = spans[i].least;
		spare -= spans[i].width;
		if (i && spans[i].width)
			spare -= LEAST_GAP;
	}
	dropped = drop_until_fit(spans, count, &spare);
	for (int i = 1; i < count; i++)
		kept += spans[i].width > 0;
	/* Room goes to what can stretch, then to a wider gap. */
	spare = stretch(spans, count, spare);
	gap += spare >= kept;
	for (int i = 0; i < count; i++) {
		spans[i].x = x;
		x += spans[i].width ? spans[i].width + gap : 0;
	}
	return dropped;
}
