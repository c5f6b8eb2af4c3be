/* Memory traffic over time. */
#ifndef PCMTOP_UI_CHART_H
#define PCMTOP_UI_CHART_H

#include "ui/canvas.h"
#include "ui/history.h"

/* A caption, and under it a column for each sample up to `last`: writes at the foot, reads above them. */
void chart_draw(struct canvas *canvas, struct area area, const struct history *history, int64_t last);

#endif
