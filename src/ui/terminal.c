#include "ui/terminal.h"

#include <curses.h>
#include <errno.h>
#include <fcntl.h>
#include <langinfo.h>
#include <locale.h>
#include <poll.h>
#include <stdlib.h>
#include <string.h>
#include <sys/ioctl.h>
#include <sys/mman.h>
#include <term.h>
#include <termios.h>
#include <unistd.h>

#include "base/array.h"
#include "io/stream.h"
#include "ui/keys.h"

#define ESCAPE_WAIT_MS 50
#define SIZE_LIMIT 2000 /* columns or rows; a pty can claim 65,535 of each */
#define OWN (-1) /* the terminal's own colour */

struct terminal {
	SCREEN *screen;
	int descriptor; /* stdout may be replaced when it stalls */
	/* ncurses retries a write until all of it is taken. With a stream, its stdout is therefore a file in
	 * memory. */
	struct stream *stream;
	int spool;
	struct termios modes;
	bool entered;
	struct canvas shown;
	attr_t attributes[STYLE_COUNT];
	short pairs[STYLE_COUNT];
};

/*
 * Text keeps the terminal's background, in colours that can be read on black and on white. The eight basic
 * ones follow the user's theme and take the fewest bytes.
 */
static const struct {
	short ink, paper;
	short rich; /* with 256 colours: the paper if it has one, else the ink; 0 for the same */
	attr_t coloured, plain;
} looks[STYLE_COUNT] = {
	[STYLE_PLAIN] = { OWN, OWN, 0, A_NORMAL, A_NORMAL },
	[STYLE_DIM] = { OWN, OWN, 244, A_DIM, A_DIM },
	[STYLE_BOLD] = { OWN, OWN, 0, A_BOLD, A_BOLD },
	[STYLE_LABEL] = { COLOR_CYAN, OWN, 0, A_NORMAL, A_NORMAL },
	[STYLE_HEADING] = { COLOR_BLACK, COLOR_GREEN, 0, A_NORMAL, A_REVERSE },
	[STYLE_SORTED] = { COLOR_BLACK, COLOR_CYAN, 0, A_NORMAL, A_REVERSE | A_BOLD },
	[STYLE_CURSOR] = { COLOR_BLACK, COLOR_CYAN, 0, A_NORMAL, A_REVERSE },
	[STYLE_REVERSE] = { OWN, OWN, 0, A_REVERSE | A_BOLD, A_REVERSE | A_UNDERLINE },
	[STYLE_HINT] = { COLOR_BLACK, COLOR_CYAN, 0, A_NORMAL, A_REVERSE },
	[STYLE_BADGE] = { COLOR_BLACK, COLOR_YELLOW, 0, A_NORMAL, A_REVERSE },
	[STYLE_GOOD] = { COLOR_GREEN, OWN, 0, A_NORMAL, A_NORMAL },
	[STYLE_WARN] = { COLOR_YELLOW, OWN, 172, A_NORMAL, A_NORMAL },
	[STYLE_BAD] = { COLOR_RED, OWN, 0, A_NORMAL, A_NORMAL },
	[STYLE_ALERT] = { COLOR_RED, OWN, 0, A_BOLD, A_BOLD },
	[STYLE_READ] = { COLOR_CYAN, OWN, 0, A_NORMAL, A_NORMAL },
	[STYLE_WRITE] = { COLOR_MAGENTA, OWN, 0, A_NORMAL, A_NORMAL },
	[STYLE_HEAT] = { COLOR_CYAN, OWN, 0, A_NORMAL, A_NORMAL },
	[STYLE_HEAT + 1] = { COLOR_GREEN, OWN, 0, A_NORMAL, A_NORMAL },
	[STYLE_HEAT + 2] = { COLOR_YELLOW, OWN, 178, A_NORMAL, A_NORMAL },
	[STYLE_HEAT + 3] = { COLOR_MAGENTA, OWN, 208, A_NORMAL, A_NORMAL },
	[STYLE_HEAT + 4] = { COLOR_RED, OWN, 0, A_NORMAL, A_NORMAL },
	[STYLE_TILE] = { COLOR_BLACK, COLOR_CYAN, 110, A_NORMAL, A_NORMAL },
	[STYLE_TILE + 1] = { COLOR_BLACK, COLOR_GREEN, 114, A_NORMAL, A_NORMAL },
	[STYLE_TILE + 2] = { COLOR_BLACK, COLOR_YELLOW, 221, A_NORMAL, A_NORMAL },
	[STYLE_TILE + 3] = { COLOR_BLACK, COLOR_MAGENTA, 208, A_NORMAL, A_BOLD },
	[STYLE_TILE + 4] = { COLOR_BLACK, COLOR_RED, 203, A_NORMAL, A_REVERSE },
};

static int refuse(struct pcmtop_error *error, const char *fault)
{
	const char *name = getenv("TERM");

	error_set(error, ENOTTY, "the terminal type TERM=%s %s", name ? name : "", fault);
	return error_remedy(error, "try TERM=xterm-256color, or -b for plain text");
}

static int check_type(struct pcmtop_error *error)
{
	bool addressable;
	int found;

	if (setupterm(NULL, STDOUT_FILENO, &found) != OK)
		return refuse(error, found > 0 ? "has no screen" : "is unknown here");
	addressable = tigetstr("cup") != NULL;
	del_curterm(cur_term);
	return addressable ? 0 : refuse(error, "cannot move its cursor");
}

struct terminal *terminal_open(struct pcmtop_error *error)
{
	struct terminal *terminal;

	setlocale(LC_CTYPE, "");
	if (check_type(error))
		return NULL;
	terminal = calloc(1, sizeof *terminal);
	if (terminal)
		terminal->descriptor = fcntl(STDOUT_FILENO, F_DUPFD_CLOEXEC, 0);
	if (terminal && terminal->descriptor >= 0)
		return terminal;
	error_set(error, errno, "cannot open the terminal: %s", strerror(errno));
	free(terminal);
	return NULL;
}

int terminal_use_stream(struct terminal *terminal, struct stream *stream, struct pcmtop_error *error)
{
	terminal->spool = memfd_create("screen", MFD_CLOEXEC);
	if (terminal->spool < 0)
		return error_set(error, errno, "cannot open the terminal: %s", strerror(errno));
	terminal->stream = stream;
	return 0;
}

bool terminal_is_behind(const struct terminal *terminal)
{
	return terminal->stream && stream_is_behind(terminal->stream);
}

static void send_spool(struct terminal *terminal)
{
	off_t length = lseek(terminal->spool, 0, SEEK_CUR);
	char bytes[16384];

	for (off_t at = 0; at < length; at += (off_t)sizeof bytes) {
		ssize_t count =
			pread(terminal->spool, bytes, (size_t)smaller((int)(length - at), sizeof bytes), at);

		if (count > 0)
			stream_put(terminal->stream, bytes, (size_t)count, false);
	}
	lseek(terminal->spool, 0, SEEK_SET);
}

static void start_spooling(struct terminal *terminal)
{
	if (!terminal->stream)
		return;
	/* The first refresh after endwin asks the terminal itself for its size. */
	if (isendwin()) {
		erase();
		refresh();
	}
	dup2(terminal->spool, STDOUT_FILENO);
}

/* ncurses sets the terminal's modes through stdout. */
static void stop_spooling(const struct terminal *terminal)
{
	if (terminal->stream)
		dup2(terminal->descriptor, STDOUT_FILENO);
}

static void choose_looks(struct terminal *terminal)
{
	const char *no_colour = getenv("NO_COLOR");
	bool coloured = !(no_colour && *no_colour) && has_colors() && start_color() == OK &&
			use_default_colors() == OK;

	for (int style = 0; style < STYLE_COUNT; style++) {
		bool rich = coloured && COLORS == 256 && looks[style].rich;
		short ink = looks[style].ink, paper = looks[style].paper;

		if (rich && paper == OWN)
			ink = looks[style].rich;
		else if (rich)
			paper = looks[style].rich;
		terminal->attributes[style] = coloured ? looks[style].coloured : looks[style].plain;
		if (rich)
			terminal->attributes[style] = A_NORMAL;
		/* Plain text has a pair too: going back to pair 0 resets every attribute, at twice the bytes.
		 */
		if (coloured && init_pair((short)(style + 1), ink, paper) == OK)
			terminal->pairs[style] = (short)(style + 1);
	}
}

int terminal_enter(struct terminal *terminal, struct pcmtop_error *error)
{
	if (terminal->screen) {
		terminal->entered = true;
		stop_spooling(terminal);
		reset_prog_mode();
		start_spooling(terminal);
		return 0;
	}
	tcgetattr(terminal->descriptor, &terminal->modes);
	terminal->screen = newterm(NULL, stdout, stdin);
	if (!terminal->screen)
		return refuse(error, "cannot be set up");
	terminal->entered = true;
	choose_looks(terminal);
	cbreak();
	noecho();
	curs_set(0);
	keypad(stdscr, TRUE);
	nodelay(stdscr, TRUE);
	leaveok(stdscr, TRUE);
	idcok(stdscr, FALSE);
	typeahead(-1);
	set_escdelay(ESCAPE_WAIT_MS);
	def_prog_mode();
	start_spooling(terminal);
	return 0;
}

void terminal_leave(struct terminal *terminal)
{
	if (!terminal->entered)
		return;
	terminal->entered = false;
	if (terminal->stream) {
		send_spool(terminal);
		stream_drain(terminal->stream);
	}
	stop_spooling(terminal);
	endwin();
	tcsetattr(terminal->descriptor, TCSANOW, &terminal->modes);
}

void terminal_close(struct terminal *terminal)
{
	if (!terminal)
		return;
	terminal_leave(terminal);
	if (terminal->screen)
		delscreen(terminal->screen);
	close(terminal->descriptor);
	if (terminal->stream)
		close(terminal->spool);
	canvas_free(&terminal->shown);
	free(terminal);
}

bool terminal_is_entered(const struct terminal *terminal)
{
	return terminal->entered;
}

bool terminal_has_hung_up(const struct terminal *terminal)
{
	return !isatty(terminal->descriptor);
}

bool terminal_is_ours(const struct terminal *terminal)
{
	pid_t owner = tcgetpgrp(terminal->descriptor);

	return owner < 0 || owner == getpgrp();
}

int terminal_fit(struct terminal *terminal, struct canvas *canvas, struct pcmtop_error *error)
{
	struct winsize size;
	cchar_t blank;

	if (ioctl(terminal->descriptor, TIOCGWINSZ, &size) == 0 && size.ws_row && size.ws_col)
		resize_term(smaller(size.ws_row, SIZE_LIMIT), smaller(size.ws_col, SIZE_LIMIT));
	/* The console's fonts have no eighths of a block. */
	canvas->unicode = strcmp(nl_langinfo(CODESET), "UTF-8") == 0 && strcmp(termname(), "linux") != 0;
	if (!canvas_resize(&terminal->shown, COLS, LINES) || !canvas_resize(canvas, COLS, LINES))
		return error_no_memory(error);
	setcchar(&blank, L" ", A_NORMAL, terminal->pairs[STYLE_PLAIN], NULL);
	bkgrndset(&blank);
	erase();
	clearok(curscr, TRUE);
	return 0;
}

static bool same_glyph(struct glyph a, struct glyph b)
{
	return a.code == b.code && a.style == b.style;
}

void terminal_show(struct terminal *terminal, const struct canvas *canvas)
{
	for (int i = 0, count = canvas->width * canvas->height; i < count; i++) {
		struct glyph glyph = canvas->glyphs[i];
		cchar_t cell;

		if (same_glyph(glyph, terminal->shown.glyphs[i]))
			continue;
		terminal->shown.glyphs[i] = glyph;
		if (!glyph.code)
			continue;
		setcchar(&cell, (wchar_t[]){ (wchar_t)glyph.code, 0 }, terminal->attributes[glyph.style],
			 terminal->pairs[glyph.style], NULL);
		mvadd_wch(i / canvas->width, i % canvas->width, &cell);
	}
	refresh();
	if (terminal->stream)
		send_spool(terminal);
}

int terminal_key(void)
{
	static const int presses[][2] = {
		{ ERR, PRESS_NONE },
		{ '\r', PRESS_ENTER },
		{ '\b', PRESS_BACKSPACE },
		{ KEY_ENTER, PRESS_ENTER },
		{ KEY_BACKSPACE, PRESS_BACKSPACE },
		{ KEY_UP, PRESS_UP },
		{ KEY_DOWN, PRESS_DOWN },
		{ KEY_LEFT, PRESS_LEFT },
		{ KEY_RIGHT, PRESS_RIGHT },
		{ KEY_SLEFT, PRESS_SHIFT_LEFT },
		{ KEY_SRIGHT, PRESS_SHIFT_RIGHT },
		{ KEY_PPAGE, PRESS_PAGE_UP },
		{ KEY_NPAGE, PRESS_PAGE_DOWN },
		{ KEY_HOME, PRESS_HOME },
		{ KEY_END, PRESS_END },
		{ KEY_BTAB, PRESS_BACK_TAB },
		{ KEY_F(1), PRESS_HELP },
		{ KEY_F(3), PRESS_FIND },
		{ KEY_F(4), PRESS_FIND },
		{ KEY_F(6), PRESS_SORT },
		{ KEY_F(10), PRESS_QUIT },
	};
	int key = getch();

	for (int i = 0; i < ARRAY_SIZE(presses); i++)
		if (presses[i][0] == key)
			return presses[i][1];
	return key < KEY_CODE_YES ? key : PRESS_OTHER;
}

/* getch gives ERR both for "nothing yet" and for the end. */
bool terminal_input_ended(void)
{
	struct pollfd input = { .fd = STDIN_FILENO, .events = POLLIN };
	int waiting = 0;

	return poll(&input, 1, 0) > 0 && (ioctl(STDIN_FILENO, FIONREAD, &waiting) != 0 || waiting == 0);
}
