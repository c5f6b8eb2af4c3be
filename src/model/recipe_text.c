#include "model/recipe_text.h"

static int count_terms(const struct recipe *recipe, enum part part)
{
	int count = 0;

	for (int i = 0; i < RECIPE_TERMS; i++)
		count += recipe->terms[i].event && recipe->terms[i].factor != 0 &&
			 recipe->terms[i].part == part;
	return count;
}

static void add_term(struct buffer *text, const struct event *event, double factor)
{
	if (factor != 1 && factor != 1e-9) {
		buffer_precise(text, (double)(int64_t)(factor * 100 + 0.5) / 100);
		buffer_text(text, " x ");
	}
	buffer_text(text, event->name);
	if (event->in_ticks)
		buffer_text(text, " in seconds");
	if (factor == 1e-9)
		buffer_text(text, " / 10^9");
}

static void add_sum(struct buffer *text, const char *before, const struct recipe *recipe, enum part part,
		    int width)
{
	int count = count_terms(recipe, part), done = 0;
	bool brackets = count > 1;

	for (const struct term *term = recipe->terms; term < recipe->terms + RECIPE_TERMS; term++) {
		double factor = term->factor * (term->per_slot ? width : 1);

		if (!term->event || term->factor == 0 || term->part != part)
			continue;
		brackets |= factor != 1 && (part == PART_BOTTOM || part == PART_OVER);
		if (done++ == 0) {
			buffer_text(text, before);
			buffer_text(text, brackets ? "(" : "");
		}
		if (done > 1 || factor < 0)
			buffer_text(text, factor < 0 ? " - " : " + ");
		if (term->per_miss)
			buffer_printf(text, "the cycles of a miss x %s", term->event->name);
		else
			add_term(text, term->event, factor < 0 ? -factor : factor);
	}
	buffer_text(text, brackets ? ")" : "");
}

void recipe_text(struct buffer *text, const struct recipe *recipe, int width)
{
	bool has_plus = count_terms(recipe, PART_PLUS) > 0, capped = recipe->flags & RECIPE_CAPPED;

	add_sum(text, has_plus ? "(" : "", recipe, PART_TOP, width);
	add_sum(text, capped ? " x min(1, " : " x ", recipe, PART_TIMES, width);
	add_sum(text, " / ", recipe, PART_OVER, width);
	buffer_text(text, capped ? ")" : "");
	add_sum(text, " + ", recipe, PART_PLUS, width);
	buffer_text(text, has_plus ? ")" : "");
	add_sum(text, " / ", recipe, PART_BOTTOM, width);
	if (metrics[recipe->metric].combine == COMBINE_RATE)
		buffer_text(text, " / seconds");
	if (recipe->flags & RECIPE_UNCORE_CLOCKS)
		buffer_text(text, " / uncore_ghz");
	if (recipe->flags & RECIPE_CORE_CLOCKS)
		buffer_text(text, " / active_ghz");
}
