/* Who gets a key: a prompt, the help, the view, its table, and then the screen. */
#include <string.h>

#include "base/text.h"
#include "ui/ui.h"

static void set_find(struct table *table, const char *text)
{
	TEXT_COPY(table->find, text);
	table_rewind(table);
}

static void edit(char *typed, int key)
{
	size_t length = strlen(typed);

	if (key == PRESS_BACKSPACE) {
		/* The bytes that continue a character, and then its first. */
		while (length && (typed[length - 1] & 0xc0) == 0x80)
			length--;
		if (length)
			length--;
	} else if (key == PRESS_KILL_LINE || key == PRESS_ESCAPE) {
		length = 0;
	} else if (key >= ' ' && key < PRESS_UP && length < FIND_SIZE - 1) {
		typed[length++] = (char)key;
	}
	typed[length] = '\0';
}

static void prompt_key(struct ui *ui, int key)
{
	enum prompt prompt = ui->prompt;

	if (prompt == PROMPT_FIND && key >= PRESS_UP && table_key(ui->view->table, key))
		return;
	edit(ui->typed, key);
	if (prompt == PROMPT_FIND && strcmp(ui->typed, ui->view->table->find) != 0)
		set_find(ui->view->table, ui->typed);
	if (key != PRESS_ENTER && key != PRESS_ESCAPE)
		return;
	ui->prompt = PROMPT_NONE;
	if (prompt != PROMPT_FIND && *text_trim(ui->typed))
		(prompt == PROMPT_DELAY ? ui_set_delay : ui_go_to_time)(ui, text_trim(ui->typed));
	ui->typed[0] = '\0';
}

static bool switch_key(struct ui *ui, int key)
{
	int id = ui_view_id(ui);

	if (key >= '1' && key < '1' + VIEW_COUNT)
		id = key - '1';
	else if (key == PRESS_TAB || key == PRESS_BACK_TAB)
		id = (id + (key == PRESS_TAB ? 1 : VIEW_COUNT - 1)) % VIEW_COUNT;
	else
		return false;
	ui_switch(ui, (enum view_id)id, plan_system(ui->plan));
	return true;
}

/* The drawing keeps the top within the text. */
static void help_key(struct ui *ui, int key)
{
	if (key == PRESS_DOWN || key == 'j' || key == PRESS_UP || key == 'k')
		ui->help_top += key == PRESS_DOWN || key == 'j' ? 1 : -1;
	else if (key == PRESS_PAGE_DOWN || key == ' ' || key == PRESS_PAGE_UP)
		ui->help_top += key == PRESS_PAGE_UP ? -ui->help_page : ui->help_page;
	else if (key == PRESS_HOME || key == PRESS_END)
		ui->help_top = key == PRESS_HOME ? 0 : INT16_MAX;
	else if (!switch_key(ui, key))
		ui->helping = false;
}

static void screen_key(struct ui *ui, int key)
{
	struct table *table = ui->view->table;

	if (key == 'q' || key == 'Q') {
		ui->quit = true;
	} else if (key == '?' || key == 'h' || key == PRESS_HELP) {
		ui->helping = true;
		ui->help_top = 0;
	} else if (table && (key == '/' || key == '\\' || key == PRESS_FIND)) {
		ui->prompt = PROMPT_FIND;
		set_find(table, "");
	} else if (table && key == PRESS_ESCAPE) {
		set_find(table, "");
	} else if (!switch_key(ui, key)) {
		ui_time_key(ui, key);
	}
}

void ui_key(struct ui *ui, int key)
{
	struct view *view = ui->view;

	ui->message[0] = '\0';
	if (key == PRESS_QUIT)
		ui->quit = true;
	else if (ui->prompt)
		prompt_key(ui, key);
	else if (ui->helping)
		help_key(ui, key);
	else if (!(view->type->key && view->type->key(view, key)) &&
		 !(view->table && table_key(view->table, key)))
		screen_key(ui, key);
}
