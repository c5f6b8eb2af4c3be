/* Memory traffic over time. */
#ifndef PCMTOP_UI_CHART_H
#define PCMTOP_UI_CHART_H

#include "ui/canvas.h"
#include "ui/feed.h"

/* A caption, and under it a column for each sample up to the one shown: writes at the foot, reads above them.
 */
void chart_draw(struct canvas *canvas, struct area area, const struct feed *feed);

#endif
