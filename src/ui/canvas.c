#include "ui/canvas.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <wchar.h>

bool canvas_resize(struct canvas *canvas, int width, int height)
{
	struct glyph *glyphs =
		reallocarray(canvas->glyphs, (size_t)width * (size_t)height + 1, sizeof *glyphs);

	if (!glyphs)
		return false;
	*canvas = (struct canvas){ width, height, canvas->unicode, glyphs };
	canvas_clear(canvas);
	return true;
}

void canvas_free(struct canvas *canvas)
{
	free(canvas->glyphs);
}

void canvas_clear(struct canvas *canvas)
{
	struct glyph *glyphs = canvas->glyphs;

	for (int i = 0, count = canvas->width * canvas->height; i < count; i++)
		glyphs[i] = (struct glyph){ ' ', STYLE_PLAIN };
}

static uint32_t to_ascii(uint32_t code)
{
	static const wchar_t ours[] = L"─│━█▒▁▂▃▄▅▆▇←→↑↓▲▼…°·▏■▪", *const plain = L"-|=#=___ooo#<>^v^v> .]|:";
	const wchar_t *found = wcschr(ours, (wchar_t)code);

	return found ? (uint32_t)plain[found - ours] : '?';
}

/* Makes a character fit for the canvas, and returns its width. */
static int adapt(const struct canvas *canvas, uint32_t *code)
{
	int width;

	if (*code >= ' ' && *code <= '~')
		return 1;
	width = canvas->unicode && *code ? wcwidth((wchar_t)*code) : 0;
	if (width > 0)
		return width;
	*code = *code ? to_ascii(*code) : '?';
	return 1;
}

/* mbrtowc cannot do this: our own text is UTF-8 in every locale. */
static uint32_t next_code(const char **text)
{
	uint32_t code = (unsigned char)*(*text)++;
	int more = (code >= 0xc0) + (code >= 0xe0) + (code >= 0xf0); /* bytes follow */

	if (code < 0x80)
		return code;
	if (!more)
		return '?';
	for (code &= 0x3fU >> more; more > 0; more--) {
		if ((**text & 0xc0) != 0x80)
			return '?';
		code = code << 6 | (*(*text)++ & 0x3f);
	}
	return code;
}

static void put(struct canvas *canvas, int x, int y, enum style style, uint32_t code, int width)
{
	struct glyph *glyph;

	if (y < 0 || y >= canvas->height || x < 0 || x + width > canvas->width)
		return;
	glyph = &canvas->glyphs[y * canvas->width + x];
	/* Half of a wide character cannot stay. */
	if (!glyph->code)
		glyph[-1].code = ' ';
	if (x + width < canvas->width && !glyph[width].code)
		glyph[width].code = ' ';
	glyph[width - 1] = (struct glyph){ 0, style };
	glyph[0] = (struct glyph){ code, style };
}

/* The end of as much of the text as fits in `*width` columns, which becomes what it takes. */
static const char *take(const struct canvas *canvas, const char *text, int *width)
{
	int used = 0;

	for (const char *next = text; *text; text = next) {
		uint32_t code = next_code(&next);
		int columns = adapt(canvas, &code);

		if (used + columns > *width)
			break;
		used += columns;
	}
	*width = used;
	return text;
}

static int put_text(struct canvas *canvas, int x, int y, enum style style, const char *text, const char *end)
{
	while (*text && text != end) {
		uint32_t code = next_code(&text);
		int width = adapt(canvas, &code);

		put(canvas, x, y, style, code, width);
		x += width;
	}
	return x;
}

int canvas_measure(const struct canvas *canvas, const char *text)
{
	int width = INT16_MAX;

	take(canvas, text, &width);
	return width;
}

int canvas_text(struct canvas *canvas, int x, int y, enum style style, const char *text)
{
	return put_text(canvas, x, y, style, text, NULL);
}

int canvas_repeat(struct canvas *canvas, int x, int y, enum style style, uint32_t code, int count)
{
	for (int width = adapt(canvas, &code); count > 0; count--, x += width)
		put(canvas, x, y, style, code, width);
	return x;
}

int canvas_fit(struct canvas *canvas, int x, int y, int width, enum style style, const char *text)
{
	int used = width;

	if (width <= 0)
		return x;
	if (!*take(canvas, text, &used))
		return canvas_text(canvas, x, y, style, text);
	used = width - 1;
	x = put_text(canvas, x, y, style, text, take(canvas, text, &used));
	return canvas_text(canvas, x, y, style, "…");
}

int canvas_right(struct canvas *canvas, int end, int y, enum style style, const char *text)
{
	int x = end - canvas_measure(canvas, text);

	canvas_text(canvas, x, y, style, text);
	return x;
}

int canvas_wrap(struct canvas *canvas, struct area area, int x, int y, enum style style, const char *text)
{
	for (; *text; y++) {
		int width = larger(canvas->width - x, 2);
		const char *end = take(canvas, text, &width);
		const char *space = *end ? memrchr(text, ' ', (size_t)(end - text) + 1) : NULL;

		end = space && space > text ? space : end;
		if (y >= area.top && y < area.top + area.height)
			put_text(canvas, x, y, style, text, end);
		text = end + strspn(end, " ");
	}
	return y;
}

/* Full blocks would run together from row to row. */
void canvas_bar(struct canvas *canvas, int x, int y, int width, enum style style, double share)
{
	int halves = share > 0 ? (int)lround(fmin(share, 1) * width * 2) : 0;

	/* In one style throughout, which saves the terminal some changes of colour. */
	canvas_text(canvas, canvas_repeat(canvas, x, y, style, ' ', width), y, style, "▏");
	x = canvas_repeat(canvas, x, y, style, L'■', halves / 2);
	canvas_repeat(canvas, x, y, style, L'▪', halves % 2);
}

void canvas_restyle(struct canvas *canvas, int y, enum style style)
{
	if (y < 0 || y >= canvas->height)
		return;
	for (int x = 0; x < canvas->width; x++)
		canvas->glyphs[y * canvas->width + x].style = style;
}
