#ifndef PCMTOP_MODEL_RECIPE_TEXT_H
#define PCMTOP_MODEL_RECIPE_TEXT_H

#include "base/buffer.h"
#include "model/recipe.h"

/* Writes a recipe as a formula in event names, for a core of the given issue width. */
void recipe_text(struct buffer *text, const struct recipe *recipe, int width);

#endif
