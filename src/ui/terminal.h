/* The terminal on stdin and stdout, through ncurses. */
#ifndef PCMTOP_UI_TERMINAL_H
#define PCMTOP_UI_TERMINAL_H

#include "base/error.h"
#include "ui/canvas.h"

struct stream;
struct terminal;

/* Checks that the terminal can show a full screen, and changes nothing yet. */
struct terminal *terminal_open(struct pcmtop_error *error);

/* Before entering: what is shown then goes through the stream, and a stopped terminal holds nothing up. */
int terminal_use_stream(struct terminal *terminal, struct stream *stream, struct pcmtop_error *error);

/* True while that stream has not sent all of the last canvas. */
bool terminal_is_behind(const struct terminal *terminal);

/* Leaves the terminal as it was found, even if stdout has been abandoned. */
void terminal_close(struct terminal *terminal);

/* Takes the terminal over, or again after terminal_leave. Signals that ncurses should not handle must have
 * handlers by now. */
int terminal_enter(struct terminal *terminal, struct pcmtop_error *error);
void terminal_leave(struct terminal *terminal);
bool terminal_is_entered(const struct terminal *terminal);

bool terminal_has_hung_up(const struct terminal *terminal);

/* False while we are a background job. */
bool terminal_is_ours(const struct terminal *terminal);

/* Gives the canvas the terminal's size and character set. All of the next one shown is sent. */
int terminal_fit(struct terminal *terminal, struct canvas *canvas, struct pcmtop_error *error);

/* Sends what differs from the last one. */
void terminal_show(struct terminal *terminal, const struct canvas *canvas);

/* An enum press, without waiting. */
int terminal_key(void);
bool terminal_input_ended(void);

#endif
