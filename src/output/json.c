/* One JSON object for each sample, one a line. */
#include "base/text.h"
#include "io/sink.h"
#include "model/task_sheet.h"
#include "output/json_place.h"
#include "output/logs.h"
#include "present/stamp.h"
#include "present/target_label.h"

struct json {
	struct output output;
	struct sink sink;
	const struct selection *selection;
	struct stamp stamp;
	struct buffer constants; /* the members that are the same on every line */
	int counts[SCOPE_LIMIT];
	enum metric_id ids[SCOPE_LIMIT][METRIC_LIMIT];
	struct task_sheet tasks;
};

/* With -by, these scopes get lists, and each CPU says which of their places it is in. */
static const enum scope grouping_scopes[] = { SCOPE_NODE, SCOPE_L3 };

static void put_number(struct buffer *out, const char *key, double value)
{
	json_key(out, key);
	buffer_precise(out, value);
}

/* Leaves the object open. A part is listed inside its socket, so it does not name that. */
static void open_place(struct buffer *out, const struct sheet *sheet, const struct place *place)
{
	bool is_nested = plan_is_of_parts(sheet->plan, place->scope);

	buffer_char(out, '{');
	for (int i = 0; i < place->n_labels; i++)
		if (!is_nested || place->labels[i].scope != SCOPE_SOCKET)
			json_label(out, &place->labels[i]);
}

static void open_item(struct json *json, const struct sheet *sheet, const struct place *place)
{
	struct buffer *out = &json->sink.buffer;

	json_separate(out);
	open_place(out, sheet, place);
	if (place->scope == SCOPE_CPU && json->selection->choices->by)
		for (int i = 0; i < ARRAY_SIZE(grouping_scopes); i++) {
			struct label label = place_label_in(place, sheet->machine, grouping_scopes[i]);

			json_label(out, &label);
		}
	json_figures(out, sheet, place, json->ids[place->scope], json->counts[place->scope]);
}

static void put_parts(struct json *json, const struct sheet *sheet, const struct place *socket,
		      enum scope scope)
{
	struct buffer *out = &json->sink.buffer;

	json_key(out, sheet->plan->scopes[scope].list);
	buffer_char(out, '[');
	FOR_EACH_PLACE(part, sheet->plan, scope) {
		if (part->parent != socket || !selection_shows(json->selection, part))
			continue;
		open_item(json, sheet, part);
		buffer_char(out, '}');
	}
	buffer_char(out, ']');
}

static void put_all_parts(struct json *json, const struct sheet *sheet, const struct place *socket)
{
	FOR_EACH_SCOPE(scope, sheet->plan)
		if (plan_is_of_parts(sheet->plan, scope) && plan_count(sheet->plan, scope) &&
		    json->counts[scope])
			put_parts(json, sheet, socket, scope);
}

static void put_list(struct json *json, const struct sheet *sheet, enum scope scope)
{
	struct buffer *out = &json->sink.buffer;

	json_key(out, sheet->plan->scopes[scope].list);
	buffer_char(out, '[');
	FOR_EACH_PLACE(place, sheet->plan, scope) {
		if (!selection_shows(json->selection, place))
			continue;
		open_item(json, sheet, place);
		if (scope == SCOPE_SOCKET)
			put_all_parts(json, sheet, place);
		buffer_char(out, '}');
	}
	buffer_char(out, ']');
}

static void put_task(struct buffer *out, const struct sheet *sheet, const struct place *place)
{
	enum metric_id ids[METRIC_LIMIT];

	for (int i = 0; i < sheet->n_columns; i++)
		ids[i] = sheet->columns[i].id;
	open_place(out, sheet, place);
	json_figures(out, sheet, place, ids, sheet->n_columns);
	buffer_char(out, '}');
}

static void put_tasks(struct json *json, const struct sheet *sheet)
{
	const struct task_query query = { .scope = SCOPE_PROCESS };
	const struct task_table *table = sheet->tasks;
	struct buffer *out = &json->sink.buffer;
	struct task_sheet *tasks = &json->tasks;
	const struct place *idle = NULL;

	out->failed |= !task_sheet_make(tasks, table, sheet, &query);
	json_key(out, scope_types[SCOPE_PROCESS].list);
	buffer_char(out, '[');
	FOR_EACH_IN(process, tasks->places, tasks->n_places) {
		if (process->row->kind == TASK_IDLE) {
			idle = &process->place;
			continue;
		}
		json_separate(out);
		put_task(out, &tasks->sheet, &process->place);
	}
	buffer_text(out, "],\"task_sampling\":{");
	put_number(out, "interval_s", table->seconds);
	put_number(out, "switches", (double)table->switches);
	put_number(out, "lost_records", (double)table->lost_records);
	put_number(out, "stopped_cpus", table->stopped_cpus);
	if (table->note[0]) {
		json_key(out, "note");
		json_string(out, table->note);
	}
	if (idle) {
		json_key(out, "idle");
		put_task(out, &tasks->sheet, idle);
	}
	buffer_char(out, '}');
}

static void put_time(struct json *json, const struct sheet *sheet)
{
	struct buffer *out = &json->sink.buffer;

	stamp_set(&json->stamp, &sheet->clocks);
	buffer_text(out, ",\"time\":\"");
	buffer_text(out, json->stamp.date);
	buffer_char(out, 'T');
	buffer_text(out, json->stamp.time);
	buffer_text(out, json->stamp.zone);
	buffer_text(out, "\",\"interval_s\":");
	buffer_precise(out, sheet->seconds);
}

HOT static int write_sample(struct output *output, const struct sheet *sheet, struct pcmtop_error *error)
{
	struct json *json = (struct json *)output;
	const struct choices *choices = json->selection->choices;
	struct buffer *out = &json->sink.buffer;

	buffer_text(out, "{\"format\":1");
	put_time(json, sheet);
	buffer_bytes(out, json->constants.bytes, json->constants.length);
	if (!choices->hide_system) {
		buffer_text(out, ",\"system\":{");
		json_figures(out, sheet, plan_system(sheet->plan), json->ids[SCOPE_SYSTEM],
			     json->counts[SCOPE_SYSTEM]);
		buffer_char(out, '}');
	}
	put_list(json, sheet, SCOPE_SOCKET);
	if (choices->by)
		for (int i = 0; i < ARRAY_SIZE(grouping_scopes); i++)
			put_list(json, sheet, grouping_scopes[i]);
	if (plan_count(sheet->plan, SCOPE_KIND) > 1 || selection_groups_by(json->selection, SCOPE_KIND))
		put_list(json, sheet, SCOPE_KIND);
	if (json->counts[SCOPE_CORE])
		put_list(json, sheet, SCOPE_CORE);
	put_list(json, sheet, SCOPE_CPU);
	if (sheet->tasks && choices->tasks)
		put_tasks(json, sheet);
	buffer_text(out, "}\n");
	return sink_flush(&json->sink, error);
}

static void put_target(struct buffer *out, const struct selection *selection,
		       const struct metric_list *columns)
{
	const struct plan *plan = selection->plan;
	char text[TARGET_LABEL_SIZE];

	if (!target_label(selection->machine, plan, text))
		return;
	buffer_printf(out, ",\"scope\":{\"target\":\"%s\"", target_keys[plan->target.kind]);
	json_key(out, "label");
	json_string(out, text);
	if (target_is_tasks(&plan->target))
		put_number(out, "pid", plan->target.pid);
	if (plan->target.kind == TARGET_CGROUP) {
		TEXT_COPY(text, plan->target.cgroup);
		text_make_printable(text);
		json_key(out, "cgroup");
		json_string(out, text);
	}
	buffer_printf(out, ",\"user_only\":%s", plan->user_only ? "true" : "false");
	buffer_printf(out, ",\"host_only\":%s", plan->host_only ? "true" : "false");
	buffer_text(out, ",\"machine_wide\":[");
	for (int i = 0; i < columns->count; i++)
		if (plan_has(plan, columns->ids[i]) && !plan_follows_target(plan, columns->ids[i])) {
			json_separate(out);
			json_string(out, plan_metric(plan, columns->ids[i])->key);
		}
	buffer_text(out, "]}");
}

static void put_absent(struct buffer *out, const struct plan *plan, const struct metric_list *columns)
{
	bool any = false;

	for (int i = 0; i < columns->count; i++) {
		if (plan_has(plan, columns->ids[i]))
			continue;
		if (!any)
			buffer_text(out, ",\"absent\":{");
		any = true;
		json_key(out, plan_metric(plan, columns->ids[i])->key);
		json_string(out, reason_key(plan->absent[columns->ids[i]]));
	}
	if (any)
		buffer_char(out, '}');
}

static bool belongs(const struct selection *selection, enum metric_id id, enum scope scope)
{
	const struct plan *plan = selection->plan;

	if (!selection_has_column_at(selection, scope, id))
		return false;
	if (scope == SCOPE_SOCKET && target_is_tasks(&plan->target) && plan_follows_target(plan, id))
		return false;
	return plan_metric(plan, id)->scopes & SCOPE_BIT(scope);
}

static void lay_out(struct json *json, const struct selection *selection)
{
	struct metric_list columns;

	selection_columns(selection, NULL, &columns);
	FOR_EACH_SCOPE(scope, selection->plan)
		for (int i = 0; i < columns.count; i++)
			if (belongs(selection, columns.ids[i], scope))
				json->ids[scope][json->counts[scope]++] = columns.ids[i];
	if (selection->machine->modelled)
		buffer_text(&json->constants, ",\"modelled\":true");
	put_target(&json->constants, selection, &columns);
	put_absent(&json->constants, selection->plan, &columns);
}

static int begin(struct output *output, const struct sheet *sheet, struct pcmtop_error *error)
{
	(void)sheet;
	return sink_begin(&((struct json *)output)->sink, error);
}

static int close_json(struct output *output, struct pcmtop_error *error)
{
	struct json *json = (struct json *)output;
	int result = sink_close(&json->sink, error);

	task_sheet_free(&json->tasks);
	buffer_free(&json->constants);
	free(json);
	return result;
}

struct output *json_open(const struct selection *selection, struct outlets *outlets, const char *path,
			 struct pcmtop_error *error)
{
	const struct sink_needs needs = { .private = selection->choices->tasks };
	struct json *json = calloc(1, sizeof *json);

	if (!json) {
		error_no_memory(error);
		return NULL;
	}
	json->output = (struct output){ .begin = begin, .write = write_sample, .close = close_json };
	json->selection = selection;
	lay_out(json, selection);
	if (json->constants.failed)
		error_no_memory(error);
	else if (sink_open_with(&json->sink, outlets, path, needs, error) == 0)
		return &json->output;
	close_json(&json->output, error);
	return NULL;
}
