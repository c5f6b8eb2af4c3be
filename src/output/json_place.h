/* One place's members of a JSON object. */
#ifndef PCMTOP_OUTPUT_JSON_PLACE_H
#define PCMTOP_OUTPUT_JSON_PLACE_H

#include "base/json.h"
#include "model/sheet.h"

/* null for what is unknown. */
void json_label(struct buffer *out, const struct label *label);

/* Each metric's value or null, then `estimated`, `partial`, `coverage` and `missing` where they apply. */
void json_figures(struct buffer *out, const struct sheet *sheet, const struct place *place,
		  const enum metric_id *ids, int count);

#endif
