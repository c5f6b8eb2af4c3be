#ifndef PCMTOP_METRIC_RECIPE_TEXT_H
#define PCMTOP_METRIC_RECIPE_TEXT_H

#include "base/buffer.h"
#include "metric/recipe.h"

/* Writes a recipe as a formula in event names, for a core of the given issue width. */
void recipe_text(struct buffer *text, const struct recipe *recipe, int width);

#endif
