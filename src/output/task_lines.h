/* A sample's tasks in the logs. */
#ifndef PCMTOP_OUTPUT_TASK_LINES_H
#define PCMTOP_OUTPUT_TASK_LINES_H

#include "base/buffer.h"
#include "output/output.h"

/* Whole lines, each led by the time. */
void task_lines_text(struct buffer *out, const struct sample *sample, const char *time);

/* Members of the sample's open object, each after a comma. */
void task_lines_json(struct buffer *out, const struct sample *sample);

#endif
