/* What goes where at a terminal size. These functions are pure. */
#ifndef PCMTOP_UI_LAYOUT_H
#define PCMTOP_UI_LAYOUT_H

#include "ui/canvas.h"

/* From top to bottom. */
enum band {
	BAND_TITLE,
	BAND_HEADLINE,
	BAND_SCOPE, /* whose work is counted */
	BAND_TABS,
	BAND_BODY,
	BAND_NOTE, /* why a value is missing */
	BAND_TIMELINE,
	BAND_KEYS,
	BAND_COUNT,
};

/* `wanted` is each band's rows; the body gets what the others leave. A band without room has no height. */
void layout_bands(int height, const int wanted[BAND_COUNT], struct area bands[BAND_COUNT]);

struct span {
	int least, most; /* columns; they differ for what can stretch */
	int priority; /* the highest is dropped first, and of equals the rightmost */
	int x, width; /* the result; a width of 0 if it was dropped */
};

/*
 * Places the spans from left to right, with at least one column between them. The first is always kept, if
 * need be cut. Those with a `least` of 0 are left out. Returns the number dropped.
 */
int layout_spans(struct span *spans, int count, int width);

#endif
