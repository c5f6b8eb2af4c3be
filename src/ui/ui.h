/* What is on the screen, and what the keys do to it. It draws on a canvas, and knows no terminal. */
#ifndef PCMTOP_UI_UI_H
#define PCMTOP_UI_UI_H

#include "present/headline.h"
#include "present/selection.h"
#include "ui/feed.h"
#include "ui/view.h"

enum prompt {
	PROMPT_NONE,
	PROMPT_FIND,
	PROMPT_DELAY,
	PROMPT_TIME
};

struct ui {
	/* For views: */
	const struct selection *selection;
	struct feed *feed;
	struct feed_state now; /* the feed's, as of the last sample, key or drawing */
	const struct machine *machine;
	const struct plan *plan;
	struct canvas canvas;
	const struct sheet *sheet; /* the one to show; NULL until the first sample */
	const struct sheet *layout; /* for what each place can have, whether or not there is a sample yet */
	const struct place *focus; /* what the user pressed Enter on to come here; otherwise the system */
	enum view_id origin; /* the view that the user came from */

	/* The rest is the screen's own. */
	struct view *views[VIEW_COUNT], *view;
	int64_t shown; /* the feed's number for `sheet` */
	bool helping, quit;
	int help_top, help_page;
	struct headline headline;
	enum prompt prompt;
	char typed[FIND_SIZE];
	char message[256]; /* shown until the next key */
	char brand[64], scope[1400];
	double own_share; /* of a CPU, that pcmtop itself uses; negative until it is known */

	/* Gathered while drawing. */
	unsigned marks;
	char note[512];
	int note_rows;
};

/* NULL without memory. Size the canvas before drawing. */
struct ui *ui_new(const struct selection *selection, struct feed *feed);
void ui_free(struct ui *ui);

void ui_begin(struct ui *ui);

/* The feed has a new sample to show. */
void ui_sample(struct ui *ui);
void ui_key(struct ui *ui, int key);
void ui_draw(struct ui *ui);

/* Shows what the feed has moved to. */
void ui_follow_feed(struct ui *ui);

/* ui_time.c: the keys that pause, step, seek and set the pace; the answers to their prompts; and their line.
 */
void ui_time_key(struct ui *ui, int key);
double ui_pace(const struct ui *ui); /* how fast the time shown passes: 1 live, 0 while it stands */
void ui_set_delay(struct ui *ui, const char *word);
void ui_go_to_time(struct ui *ui, const char *word);
void ui_draw_timeline(struct ui *ui, int y);

/* help.c */
void ui_draw_help(struct ui *ui, struct area area);

/* For views: */
enum view_id ui_view_id(const struct ui *ui);
void ui_switch(struct ui *ui, enum view_id view, const struct place *focus);
void ui_recount(struct ui *ui);
void ui_say(struct ui *ui, const char *format, ...) PRINTF_LIKE(2);

/* While drawing: a figure as text, noted for the legend of marks. */
void ui_format(struct ui *ui, const struct display_format *format, const struct cell *value,
	       struct table_cell *cell);

/* While drawing: a line under the view. The first one given wins. */
void ui_note(struct ui *ui, const char *format, ...) PRINTF_LIKE(2);
void ui_note_missing(struct ui *ui, const char *what, enum reason reason);

/* For a view with nothing to show: the cause and the fix, either of which may be empty, and a pointer to
 * -demo. Returns the rows that it took. */
int ui_explain(struct ui *ui, struct area area, const char *cause, const char *remedy);

/* The same, for a metric that the plan lacks. */
void ui_explain_absence(struct ui *ui, struct area area, const char *what, enum metric_id id);

#endif
