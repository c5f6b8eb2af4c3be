/* A recipe as people read it, in -list and the help. */
#ifndef PCMTOP_DISCOVER_FORMULA_TEXT_H
#define PCMTOP_DISCOVER_FORMULA_TEXT_H

#include "base/buffer.h"
#include "model/recipe.h"

/* One formula in the vendor's event names, with definitions written out, for a core of that issue width. */
void formula_text(struct buffer *text, const struct recipe *recipe,
		  const struct event *const lists[EVENT_LISTS], int width);

#endif
