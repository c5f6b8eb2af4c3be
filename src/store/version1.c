#include "store/version1.h"

#include <json-c/json.h>
#include <math.h>

#include "base/array.h"

#define NANOSECOND 1e-9

/* NULL unless `holder` is an object with such a member of that type. */
static struct json_object *member(struct json_object *holder, const char *key, enum json_type type)
{
	struct json_object *found = NULL;

	if (!json_object_is_type(holder, json_type_object) || !json_object_object_get_ex(holder, key, &found))
		return NULL;
	return json_object_is_type(found, type) ? found : NULL;
}

/* It had two kinds of part, each with a list of its own. */
static void upgrade_parts(struct json_object *plan)
{
	static const enum scope scopes[] = { SCOPE_CHANNEL, SCOPE_LINK };
	struct json_object *parts = json_object_new_array();

	if (!parts || json_object_object_add(plan, "parts", parts))
		return;
	for (int i = 0; i < ARRAY_SIZE(scopes); i++) {
		const struct scope_type *type = &scope_types[scopes[i]];
		struct json_object *entry = json_object_new_object();

		if (!entry || json_object_array_add(parts, entry))
			return;
		json_object_object_add(entry, "key", json_object_new_string(type->key));
		json_object_object_add(entry, "places",
				       json_object_get(member(plan, type->list, json_type_array)));
	}
}

void version1_upgrade_header(struct node top)
{
	struct json_object *plan = member(top.holder, "plan", json_type_object);

	if (plan)
		upgrade_parts(plan);
}

/* An unattributed row with counts had a nanosecond added to its time, which then also gave their coverage. */
void version1_upgrade_task_row(struct task_row *row)
{
	row->spanned_seconds = row->seconds;
	if (row->kind == TASK_UNATTRIBUTED && (row->counted_seconds > 0 || row->seconds == NANOSECOND))
		row->seconds = fmax(row->seconds - NANOSECOND, 0);
}
