/* What surrounds the view: title, headline, tabs and keys. */
#include <stdio.h>
#include <string.h>

#include "base/array.h"
#include "present/stamp.h"
#include "ui/layout.h"
#include "ui/ui.h"

#define PIECE_LIMIT 16
#define TEXT_ROWS_LIMIT 2

/* Words on one line, which are dropped by priority as it narrows. */
struct piece {
	const char *text, *label; /* the label may be NULL */
	enum style style;
	int priority;
};

static void place_pieces(const struct canvas *canvas, const struct piece *pieces, struct span *spans,
			 int count, int gap, int width)
{
	int padding = gap - 1; /* the layout leaves one column itself */

	for (int i = 0; i < count; i++) {
		int columns = canvas_measure(canvas, pieces[i].text) +
			      (pieces[i].label ? canvas_measure(canvas, pieces[i].label) + 1 : 0);

		spans[i] = (struct span){ .least = columns ? columns + padding : 0,
					  .priority = pieces[i].priority };
	}
	layout_spans(spans, count, width + padding);
}

static void draw_title(struct ui *ui, int y)
{
	char summary[96], pace[32];
	struct stamp stamp = { 0 };
	const struct piece pieces[] = {
		{ "pcmtop", NULL, STYLE_BOLD, 0 },
		ui->machine->modelled ? (struct piece){ "modelled", NULL, STYLE_WARN, 0 } :
					(struct piece){ ui->machine->hostname, NULL, STYLE_LABEL, 3 },
		{ ui->brand, NULL, STYLE_PLAIN, 5 },
		{ summary, NULL, STYLE_PLAIN, 4 },
		{ pace, NULL, STYLE_PLAIN, 2 },
		{ stamp.time, NULL, STYLE_PLAIN, 1 },
	};
	struct span spans[ARRAY_SIZE(pieces)];
	int x = 0, end = ui->canvas.width;

	machine_summary(ui->machine, summary, sizeof summary);
	if (!ui->now.is_live)
		snprintf(pace, sizeof pace, "%gx", ui->now.speed);
	else
		snprintf(pace, sizeof pace, "%gs", (double)ui->now.delay_ns / NS_PER_S);
	stamp_set(&stamp, ui->sheet ? &ui->sheet->clocks : &ui->layout->clocks);
	stamp.time[strlen("16:49:35")] = '\0';
	place_pieces(&ui->canvas, pieces, spans, ARRAY_SIZE(pieces), 2, ui->canvas.width);
	for (int i = 0; i < ARRAY_SIZE(pieces) - 2; i++)
		if (spans[i].width)
			x = canvas_text(&ui->canvas, x, y, pieces[i].style, pieces[i].text) + 2;
	for (int i = ARRAY_SIZE(pieces) - 1; i >= ARRAY_SIZE(pieces) - 2; i--)
		if (spans[i].width)
			end = canvas_right(&ui->canvas, end, y, pieces[i].style, pieces[i].text) - 2;
}

/* The marks that are on the screen, and what pcmtop itself costs, as far as they fit after `x`. */
static void draw_legend(struct ui *ui, int x, int y)
{
	char cost[NUMBER_SIZE + 32] = "";
	const char *const parts[] = { ui->marks & MARK_ESTIMATED ? "~ estimated" : "",
				      ui->marks & MARK_SCALED ? "* scaled" : "",
				      ui->marks & MARK_PARTIAL ? "! partial" : "", cost };
	int end = ui->canvas.width;

	if (ui->own_share >= 0 && ui->now.is_live)
		*number_fixed(stpcpy(cost, "own CPU "), ui->own_share * 100, ui->own_share < 0.01 ? 2 : 1) =
			'%';
	for (int i = 0; i < ARRAY_SIZE(parts); i++)
		if (*parts[i] && end - canvas_measure(&ui->canvas, parts[i]) > x)
			end = canvas_right(&ui->canvas, end, y, parts[i] == cost ? STYLE_DIM : STYLE_WARN,
					   parts[i]) -
			      2;
}

static void draw_tabs(struct ui *ui, int y)
{
	bool named = ui->canvas.width >= 46;
	int x = 0;

	for (int id = 0; id < VIEW_COUNT; id++) {
		bool active = ui->views[id] == ui->view;
		const char number[] = { ' ', (char)('1' + id), ' ', '\0' };

		x = canvas_text(&ui->canvas, x, y, active ? STYLE_HEADING : STYLE_BOLD, number);
		if (named || active) {
			x = canvas_text(&ui->canvas, x, y, active ? STYLE_HEADING : STYLE_PLAIN,
					ui->views[id]->type->name);
			x = canvas_text(&ui->canvas, x, y, active ? STYLE_HEADING : STYLE_PLAIN, " ");
		}
	}
	draw_legend(ui, x, y);
}

static int list_hints(const struct ui *ui, struct piece pieces[PIECE_LIMIT])
{
	bool playback = !ui->now.is_live;
	int count = 0;

	if (ui->helping) {
		pieces[count++] = (struct piece){ "Esc", "Back", STYLE_BOLD, 0 };
		pieces[count++] = (struct piece){ "↑↓", "Scroll", STYLE_BOLD, 1 };
		pieces[count++] = (struct piece){ "Space", "Next page", STYLE_BOLD, 2 };
		pieces[count++] = (struct piece){ "1-5", "Help on another view", STYLE_BOLD, 3 };
		return count;
	}
	pieces[count++] = (struct piece){ "?", "Help", STYLE_BOLD, 0 };
	for (const struct hint *hint = ui->view->type->hints; hint->key; hint++)
		if (hint->label && count < PIECE_LIMIT - 5) {
			pieces[count] = (struct piece){ hint->key, hint->label, STYLE_BOLD, 2 * count };
			count++;
		}
	pieces[count++] = (struct piece){ "Space", ui_pace(ui) > 0 ? "Pause" : "Play", STYLE_BOLD, 3 };
	pieces[count++] = (struct piece){ ui->canvas.unicode ? "←→" : "Left/Right",
					  playback ? "Step" : "History", STYLE_BOLD, 5 };
	if (playback)
		pieces[count++] = (struct piece){ "{}", "Seek", STYLE_BOLD, 5 };
	pieces[count++] = (struct piece){ "+-", playback ? "Speed" : "Delay", STYLE_BOLD, 7 };
	pieces[count++] = (struct piece){ "q", "Quit", STYLE_BOLD, 1 };
	return count;
}

static void draw_hints(struct ui *ui, int y)
{
	struct piece pieces[PIECE_LIMIT];
	struct span spans[PIECE_LIMIT];
	int count = list_hints(ui, pieces), x = 0;

	place_pieces(&ui->canvas, pieces, spans, count, 2, ui->canvas.width - 1);
	canvas_restyle(&ui->canvas, y, STYLE_HINT);
	for (int i = 0; i < count; i++) {
		if (!spans[i].width)
			continue;
		x = canvas_text(&ui->canvas, x, y, STYLE_PLAIN, i ? " " : "");
		x = canvas_text(&ui->canvas, x, y, pieces[i].style, pieces[i].text);
		x = canvas_text(&ui->canvas, x, y, STYLE_PLAIN, " ");
		x = canvas_text(&ui->canvas, x, y, STYLE_HINT, pieces[i].label) + 1;
	}
}

static void draw_prompt(struct ui *ui, int y)
{
	static const char *const questions[] = { [PROMPT_FIND] = "Find: ",
						 [PROMPT_DELAY] = "Delay in seconds: ",
						 [PROMPT_TIME] = "Go to HH:MM[:SS]: " };
	struct canvas *canvas = &ui->canvas;
	int x = smaller(0, canvas->width - 1 - canvas_measure(canvas, questions[ui->prompt]) -
				   canvas_measure(canvas, ui->typed));

	x = canvas_text(canvas, x, y, STYLE_BOLD, questions[ui->prompt]);
	x = canvas_text(canvas, canvas_text(canvas, x, y, STYLE_PLAIN, ui->typed), y, STYLE_REVERSE, " ");
	if (x + 26 < canvas->width)
		canvas_right(canvas, canvas->width, y, STYLE_DIM, "Enter accepts, Esc cancels");
}

static int rows_for(struct ui *ui, const char *text)
{
	return smaller(canvas_wrap(&ui->canvas, (struct area){ 0 }, 0, 0, STYLE_PLAIN, text),
		       TEXT_ROWS_LIMIT);
}

static void draw_text(struct ui *ui, struct area area, enum style style, const char *text)
{
	if (area.height == 1)
		canvas_fit(&ui->canvas, 0, area.top, ui->canvas.width, style, text);
	else
		canvas_wrap(&ui->canvas, area, 0, area.top, style, text);
}

static void draw_body(struct ui *ui, struct area area)
{
	ui->marks = 0;
	ui->note[0] = '\0';
	if (ui->now.damage)
		ui_note(ui, "%s", ui->now.damage);
	if (ui->helping)
		ui_draw_help(ui, area);
	else
		ui->view->type->draw(ui->view, area);
}

/* A headline that changes must not move the rows under it. */
static int headline_rows(struct ui *ui)
{
	if (ui->plan->notice.code)
		return rows_for(ui, ui->headline.text);
	return ui->canvas.width < 80 ? 2 : 1;
}

static void draw_headline(struct ui *ui, struct area area)
{
	if (ui->sheet)
		draw_text(ui, area, ui->headline.alarming ? STYLE_ALERT : STYLE_BOLD, ui->headline.text);
	else
		draw_text(ui, area, STYLE_DIM, "Measuring");
}

static void lay_out(struct ui *ui, struct area bands[BAND_COUNT])
{
	const int wanted[BAND_COUNT] = {
		[BAND_TITLE] = 1,
		[BAND_HEADLINE] = headline_rows(ui),
		[BAND_SCOPE] = ui->canvas.height < 12 ? ui->scope[0] != '\0' : rows_for(ui, ui->scope),
		[BAND_TABS] = 1,
		[BAND_NOTE] = ui->note_rows,
		[BAND_TIMELINE] = ui->sheet && (ui->now.paused || !ui->now.is_live),
		[BAND_KEYS] = 1,
	};

	layout_bands(ui->canvas.height, wanted, bands);
	canvas_clear(&ui->canvas);
	draw_body(ui, bands[BAND_BODY]);
}

void ui_draw(struct ui *ui)
{
	struct area bands[BAND_COUNT];
	int y;

	ui->now = ui->feed->state(ui->feed);
	lay_out(ui, bands);
	/* Only the drawing tells whether it needs a note. */
	if (rows_for(ui, ui->note) != ui->note_rows) {
		ui->note_rows = rows_for(ui, ui->note);
		lay_out(ui, bands);
	}
	if (bands[BAND_TITLE].height)
		draw_title(ui, bands[BAND_TITLE].top);
	draw_headline(ui, bands[BAND_HEADLINE]);
	draw_text(ui, bands[BAND_SCOPE], STYLE_WARN, ui->scope);
	if (bands[BAND_TABS].height)
		draw_tabs(ui, bands[BAND_TABS].top);
	draw_text(ui, bands[BAND_NOTE], STYLE_WARN, ui->note);
	if (bands[BAND_TIMELINE].height)
		ui_draw_timeline(ui, bands[BAND_TIMELINE].top);
	y = bands[BAND_KEYS].top;
	if (ui->prompt)
		draw_prompt(ui, y);
	else if (ui->message[0])
		draw_text(ui, bands[BAND_KEYS], STYLE_ALERT, ui->message);
	else
		draw_hints(ui, y);
}
