/* A grid of styled characters. Views draw on it, and only terminal.c knows ncurses. Nothing can be drawn
 * outside it. */
#ifndef PCMTOP_UI_CANVAS_H
#define PCMTOP_UI_CANVAS_H

#include <stdbool.h>
#include <stdint.h>

#define HEAT_LEVELS 5

enum style {
	STYLE_PLAIN,
	STYLE_DIM,
	STYLE_BOLD,
	STYLE_LABEL,
	STYLE_HEADING,
	STYLE_SORTED, /* the heading of the sort column */
	STYLE_CURSOR,
	STYLE_REVERSE,
	STYLE_HINT,
	STYLE_BADGE,
	STYLE_GOOD,
	STYLE_WARN,
	STYLE_BAD,
	STYLE_ALERT,
	STYLE_READ,
	STYLE_WRITE,
	STYLE_HEAT, /* the coolest of HEAT_LEVELS */
	STYLE_TILE = STYLE_HEAT + HEAT_LEVELS, /* the same as backgrounds */
	STYLE_COUNT = STYLE_TILE + HEAT_LEVELS,
};

struct glyph {
	uint32_t code : 24; /* 0 for the right half of a wide character */
	uint32_t style : 8;
};

struct canvas {
	int width, height;
	bool unicode; /* otherwise each character is replaced by one of ASCII */
	struct glyph *glyphs;
};

/* Whole rows of the canvas. */
struct area {
	int top, height;
};

static inline int smaller(int a, int b)
{
	return a < b ? a : b;
}

static inline int larger(int a, int b)
{
	return a > b ? a : b;
}

/* `low` wins over `high`. */
static inline int clamp(int value, int low, int high)
{
	return larger(low, smaller(value, high));
}

/* Start with zeros. False without memory, and the canvas is then as it was. */
bool canvas_resize(struct canvas *canvas, int width, int height);
void canvas_free(struct canvas *canvas);
void canvas_clear(struct canvas *canvas);

/* Text is UTF-8 from any source: what cannot be shown becomes '?'. Those that take `x` return the next one.
 */
int canvas_measure(const struct canvas *canvas, const char *text);
int canvas_text(struct canvas *canvas, int x, int y, enum style style, const char *text);
int canvas_repeat(struct canvas *canvas, int x, int y, enum style style, uint32_t code, int count);

/* At most `width` columns, with an ellipsis if it is cut. */
int canvas_fit(struct canvas *canvas, int x, int y, int width, enum style style, const char *text);

/* Ends just before `end`, and returns where it starts. */
int canvas_right(struct canvas *canvas, int end, int y, enum style style, const char *text);

/* Breaks at spaces, with each line starting at `x`. Draws the lines from `y` on that are in the area, and
 * returns the row after the last. */
int canvas_wrap(struct canvas *canvas, struct area area, int x, int y, enum style style, const char *text);

/* `share` of `width` columns, to half of one, and after them a line that shows where it would end. */
void canvas_bar(struct canvas *canvas, int x, int y, int width, enum style style, double share);

void canvas_restyle(struct canvas *canvas, int y, enum style style);

#endif
