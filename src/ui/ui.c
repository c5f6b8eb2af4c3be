/* Which view and which sample are on the screen. */
#include "ui/ui.h"

#include <stdarg.h>
#include <stdio.h>
#include <string.h>

#include "base/array.h"
#include "base/text.h"
#include "present/target_label.h"

static const struct view_type *const view_types[VIEW_COUNT] = {
	[VIEW_CORES] = &view_cores, [VIEW_MEMORY] = &view_memory, [VIEW_MAP] = &view_map,
	[VIEW_TASKS] = &view_tasks, [VIEW_POWER] = &view_power,
};

static bool open_views(struct ui *ui)
{
	for (int id = 0; id < VIEW_COUNT; id++) {
		struct view *view = calloc(1, view_types[id]->size);

		ui->views[id] = view;
		if (!view)
			return false;
		view->type = view_types[id];
		view->ui = ui;
		if (view->type->open && !view->type->open(view))
			return false;
	}
	return true;
}

/* "Intel(R) Xeon(R) Gold 6142 CPU @ 2.60GHz" is "Xeon Gold 6142". */
static void shorten_brand(char *brand)
{
	static const char *const noise[] = { "(R)", "(TM)", " CPU", " Processor", "Intel ", "INTEL " };

	*strchrnul(brand, '@') = '\0';
	for (int i = 0; i < ARRAY_SIZE(noise); i++)
		for (char *found = strstr(brand, noise[i]); found; found = strstr(brand, noise[i]))
			memmove(found, found + strlen(noise[i]), strlen(found + strlen(noise[i])) + 1);
	if (strstr(brand, "-Core") && strrchr(brand, ' '))
		*strrchr(brand, ' ') = '\0';
	text_trim(brand);
}

struct ui *ui_new(const struct selection *selection, struct feed *feed)
{
	struct ui *ui = calloc(1, sizeof *ui);
	struct machine unlabelled = *selection->machine;
	char label[TARGET_LABEL_SIZE];

	if (!ui)
		return NULL;
	ui->selection = selection;
	ui->feed = feed;
	ui->now = feed->state(feed);
	ui->machine = selection->machine;
	ui->plan = selection->plan;
	ui->layout = selection->sheet;
	ui->focus = plan_system(ui->plan);
	ui->own_share = -1;
	TEXT_COPY(ui->brand, ui->machine->brand);
	shorten_brand(ui->brand);
	/* The title and the timeline say that it is modelled. */
	unlabelled.modelled = false;
	if (target_label(&unlabelled, ui->plan, label))
		snprintf(ui->scope, sizeof ui->scope, "Counting %s", label);
	if (open_views(ui))
		return ui;
	ui_free(ui);
	return NULL;
}

void ui_free(struct ui *ui)
{
	if (!ui)
		return;
	if (ui->view && ui->view->type->leave)
		ui->view->type->leave(ui->view);
	for (int id = 0; id < VIEW_COUNT; id++) {
		if (!ui->views[id])
			continue;
		if (ui->views[id]->type->close)
			ui->views[id]->type->close(ui->views[id]);
		free(ui->views[id]);
	}
	canvas_free(&ui->canvas);
	free(ui);
}

void ui_begin(struct ui *ui)
{
	const struct choices *choices = ui->selection->choices;
	enum view_id first = VIEW_CORES;

	if (choices->tasks)
		first = VIEW_TASKS;
	else if (choices->memory)
		first = VIEW_MEMORY;
	ui_switch(ui, first, plan_system(ui->plan));
}

void ui_recount(struct ui *ui)
{
	if (ui->feed->count)
		ui->feed->count(ui->feed, ui->view->counts_nothing_more ? NULL : &ui->view->metrics);
}

enum view_id ui_view_id(const struct ui *ui)
{
	enum view_id id = VIEW_CORES;

	while (ui->views[id] != ui->view)
		id++;
	return id;
}

void ui_switch(struct ui *ui, enum view_id id, const struct place *focus)
{
	struct view *view = ui->views[id];

	if (view == ui->view)
		return;
	if (ui->view && ui->view->type->leave)
		ui->view->type->leave(ui->view);
	ui->origin = ui->view ? ui_view_id(ui) : id;
	ui->view = view;
	ui->focus = focus;
	ui->help_top = 0;
	ui_recount(ui);
	if (view->table)
		table_invalidate(view->table);
	if (view->type->enter)
		view->type->enter(view);
}

void ui_follow_feed(struct ui *ui)
{
	ui->now = ui->feed->state(ui->feed);
	if (ui->now.number != ui->shown && ui->now.number != ui->shown + 1)
		ui->headline = (struct headline){ 0 };
	ui->sheet = ui->now.sheet;
	ui->shown = ui->now.number;
	headline_update(&ui->headline, ui->sheet, ui_pace(ui));
	if (ui->view->table)
		table_invalidate(ui->view->table);
}

void ui_sample(struct ui *ui)
{
	ui_follow_feed(ui);
	if (ui->view->type->sample)
		ui->view->type->sample(ui->view, ui->sheet);
}

void ui_say(struct ui *ui, const char *format, ...)
{
	va_list arguments;

	va_start(arguments, format);
	vsnprintf(ui->message, sizeof ui->message, format, arguments);
	va_end(arguments);
}

void ui_note(struct ui *ui, const char *format, ...)
{
	va_list arguments;

	if (ui->note[0])
		return;
	va_start(arguments, format);
	vsnprintf(ui->note, sizeof ui->note, format, arguments);
	va_end(arguments);
}

void ui_note_missing(struct ui *ui, const char *what, enum reason reason)
{
	bool starting = reason == REASON_STANDBY && !ui->now.paused && ui->now.is_live &&
			!ui->view->counts_nothing_more;

	if (reason && reason != REASON_IDLE && reason != REASON_NOT_AT_SCOPE && !starting)
		ui_note(ui, "%s is missing: %s", what, reason_text(reason));
}

void ui_format(struct ui *ui, const struct display_format *format, const struct cell *value,
	       struct table_cell *cell)
{
	display_cell(cell->digits, format, value);
	cell->text = cell->digits;
	cell->suffix = display_suffix(value);
	cell->style = value->missing ? STYLE_DIM : cell->style;
	ui->marks |= value->marks & MARK_PARTIAL ? value->marks & ~MARK_SCALED : value->marks;
}

int ui_explain(struct ui *ui, struct area area, const char *cause, const char *remedy)
{
	struct canvas *canvas = &ui->canvas;
	int margin = area.height > 6 && canvas->width >= 40;
	int y = canvas_wrap(canvas, area, margin, area.top + margin, STYLE_BOLD, cause);

	if (*remedy) {
		canvas_wrap(canvas, area, margin, y, STYLE_BOLD, "Fix:");
		y = canvas_wrap(canvas, area, margin + 5, y, STYLE_PLAIN, remedy);
	}
	if (ui->now.is_live) {
		canvas_wrap(canvas, area, margin, y, STYLE_BOLD, "See:");
		y = canvas_wrap(canvas, area, margin + 5, y, STYLE_PLAIN,
				"pcmtop -doctor for details, pcmtop -demo for a tour on modelled hardware");
	}
	return y == area.top + margin ? 0 : smaller(y + margin - area.top, area.height);
}

void ui_explain_absence(struct ui *ui, struct area area, const char *what, enum metric_id id)
{
	const struct plan *plan = ui->plan;
	enum reason reason = plan->absent[id];
	const char *remedy = "";
	char cause[256];

	snprintf(cause, sizeof cause, "%s is missing: %s", what,
		 reason == REASON_NOT_ASKED && !ui->now.is_live ? "it is not in this recording" :
								  reason_text(reason));
	if (reason == REASON_HYPERVISOR)
		remedy = "use a bare-metal instance, or run pcmtop on the host";
	else if (reason == plan->absent[METRIC_IPC])
		remedy = plan->notice.remedy;
	ui_explain(ui, area, cause, remedy);
}
