#pragma GCC diagnostic ignored "-Wunused-parameter"
#include "output/task_lines.h"
#include <errno.h>
void task_lines_text(struct buffer *out, const struct sample *sample, const char *time)
{
}
void task_lines_json(struct buffer *out, const struct sample *sample)
{
}
