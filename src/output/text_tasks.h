/* A sample's processes as plain text. */
#ifndef PCMTOP_OUTPUT_TEXT_TASKS_H
#define PCMTOP_OUTPUT_TEXT_TASKS_H

#include "model/task_sheet.h"

/* Whole lines, each led by the time. `tasks` is only working memory. */
void text_put_tasks(struct buffer *out, struct task_sheet *tasks, const struct sheet *sheet,
		    const char *time);

#endif
