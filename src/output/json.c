/* One JSON object for each sample, one a line. */
#include "output/json.h"

#include "base/text.h"
#include "io/sink.h"
#include "output/task_lines.h"
#include "present/selection.h"
#include "present/stamp.h"
#include "present/target_label.h"

struct json {
	struct output output;
	struct sink sink;
	const struct session *session;
	struct stamp stamp;
	struct buffer constants; /* the members that are the same on every line */
	int counts[SCOPE_COUNT];
	enum metric_id ids[SCOPE_COUNT][METRIC_LIMIT];
};

static void put_number(struct buffer *out, const char *key, int number)
{
	json_key(out, key);
	if (number < 0)
		buffer_text(out, "null");
	else
		buffer_fixed(out, number, 0);
}

static void put_cells(struct json *json, const struct frame *frame, enum scope scope, int index)
{
	struct cell cells[METRIC_LIMIT];

	for (int i = 0; i < json->counts[scope]; i++)
		cells[i] = frame_cell(frame, scope, index, json->ids[scope][i]);
	json_cells(&json->sink.buffer, frame_plan(frame), json->ids[scope], cells, json->counts[scope]);
}

static void put_identity(struct json *json, const struct frame *frame, enum scope scope, int index)
{
	const struct machine *machine = frame_machine(frame);
	struct buffer *out = &json->sink.buffer;
	int first = scope < CPU_SCOPES ? frame_first_cpu(frame, scope, index) : -1;
	const int *in = first < 0 ? NULL : machine->cpus[first].in;

	if (scope == SCOPE_CHANNEL)
		put_number(out, "channel", frame_plan(frame)->channels[index].number);
	else if (scope == SCOPE_LINK)
		put_number(out, "link", frame_plan(frame)->links[index].number);
	else if (scope == SCOPE_SOCKET)
		put_number(out, "socket", index);
	else if (scope == SCOPE_CPU)
		put_number(out, "cpu", machine_number(machine, scope, index));
	if (in && scope >= SCOPE_CORE) {
		put_number(out, "socket", in[SCOPE_SOCKET]);
		put_number(out, "core", machine_number(machine, SCOPE_CORE, in[SCOPE_CORE]));
	}
	if (in && scope >= SCOPE_KIND && machine->count[SCOPE_KIND] > 1 && in[SCOPE_KIND] >= 0) {
		json_key(out, "type");
		json_string(out, machine->kinds[in[SCOPE_KIND]].label);
	}
}

static bool open_item(struct json *json, const struct frame *frame, enum scope scope, int index)
{
	struct buffer *out = &json->sink.buffer;

	if (!selection_shows(json->session->options, frame_machine(frame), frame_plan(frame), scope, index))
		return false;
	if (!out->length || out->bytes[out->length - 1] != '[')
		buffer_char(out, ',');
	buffer_char(out, '{');
	put_identity(json, frame, scope, index);
	put_cells(json, frame, scope, index);
	return true;
}

static void put_ports(struct json *json, const struct frame *frame, const char *key, enum scope scope,
		      int socket)
{
	const struct plan *plan = frame_plan(frame);
	const struct port *ports = scope == SCOPE_CHANNEL ? plan->channels : plan->links;
	int count = plan_places(plan, frame_machine(frame), scope);

	if (!count || !json->counts[scope])
		return;
	json_key(&json->sink.buffer, key);
	buffer_char(&json->sink.buffer, '[');
	for (int index = 0; index < count; index++)
		if (ports[index].socket == socket && open_item(json, frame, scope, index))
			buffer_char(&json->sink.buffer, '}');
	buffer_char(&json->sink.buffer, ']');
}

static void put_list(struct json *json, const struct frame *frame, const char *key, enum scope scope)
{
	json_key(&json->sink.buffer, key);
	buffer_char(&json->sink.buffer, '[');
	for (int index = 0; index < frame_machine(frame)->count[scope]; index++) {
		if (!open_item(json, frame, scope, index))
			continue;
		if (scope == SCOPE_SOCKET) {
			put_ports(json, frame, "channels", SCOPE_CHANNEL, index);
			put_ports(json, frame, "links", SCOPE_LINK, index);
		}
		buffer_char(&json->sink.buffer, '}');
	}
	buffer_char(&json->sink.buffer, ']');
}

HOT static int write_sample(struct output *output, const struct sample *sample, struct pcmtop_error *error)
{
	struct json *json = (struct json *)output;
	const struct frame *frame = sample->frame;
	struct buffer *out = &json->sink.buffer;

	stamp_set(&json->stamp, frame_clocks(frame));
	buffer_text(out, "{\"format\":1,\"time\":\"");
	buffer_text(out, json->stamp.date);
	buffer_char(out, 'T');
	buffer_text(out, json->stamp.time);
	buffer_text(out, json->stamp.zone);
	buffer_text(out, "\",\"interval_s\":");
	buffer_precise(out, frame_seconds(frame));
	buffer_bytes(out, json->constants.bytes, json->constants.length);
	if (!json->session->options->hide_system) {
		buffer_text(out, ",\"system\":{");
		put_cells(json, frame, SCOPE_SYSTEM, 0);
		buffer_char(out, '}');
	}
	put_list(json, frame, "sockets", SCOPE_SOCKET);
	if (frame_machine(frame)->count[SCOPE_KIND] > 1)
		put_list(json, frame, "core_types", SCOPE_KIND);
	if (json->counts[SCOPE_CORE])
		put_list(json, frame, "cores", SCOPE_CORE);
	put_list(json, frame, "cpus", SCOPE_CPU);
	if (sample->tasks && json->session->options->tasks)
		task_lines_json(out, sample);
	buffer_text(out, "}\n");
	return sink_flush(&json->sink, error);
}

static void put_scope(struct buffer *out, const struct session *session, const struct selection *selection)
{
	static const char *const targets[] = { "machine", "pid", "command", "thread", "cgroup" };
	const struct plan *plan = session->plan;
	char text[TARGET_LABEL_SIZE];
	int listed = 0;

	if (!target_label(session->machine, plan, text))
		return;
	buffer_printf(out, ",\"scope\":{\"target\":\"%s\"", targets[plan->target.kind]);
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
	buffer_printf(out, ",\"user_only\":%s,\"host_only\":%s,\"machine_wide\":[",
		      plan->user_only ? "true" : "false", plan->host_only ? "true" : "false");
	for (int i = 0; i < selection->count; i++)
		if (plan_has(plan, selection->ids[i]) && !plan_follows_target(plan, selection->ids[i])) {
			buffer_text(out, listed++ ? "," : "");
			json_string(out, plan_metric(plan, selection->ids[i])->key);
		}
	buffer_text(out, "]}");
}

static void put_absent(struct buffer *out, const struct plan *plan, const struct selection *selection)
{
	bool any = false;

	for (int i = 0; i < selection->count; i++)
		if (!plan_has(plan, selection->ids[i])) {
			buffer_text(out, any ? "" : ",\"absent\":{");
			json_key(out, plan_metric(plan, selection->ids[i])->key);
			json_string(out, reason_key(plan->absent[selection->ids[i]]));
			any = true;
		}
	buffer_text(out, any ? "}" : "");
}

/* Cores get an entry only for what their CPUs cannot have. */
static bool belongs(const struct plan *plan, enum metric_id id, enum scope scope)
{
	const struct formula *formula;

	if (scope == SCOPE_CORE)
		return plan_find(plan, id, NULL, &formula) && formula->flags & RECIPE_CORE_ONLY;
	if (scope == SCOPE_SOCKET && target_is_tasks(&plan->target) && plan_follows_target(plan, id))
		return false;
	return plan_metric(plan, id)->scopes >> scope & 1;
}

static int begin(struct output *output, const struct snapshot *first, struct pcmtop_error *error)
{
	(void)first;
	return sink_begin(&((struct json *)output)->sink, error);
}

static int close_json(struct output *output, struct pcmtop_error *error)
{
	struct json *json = (struct json *)output;
	int result = sink_close(&json->sink, error);

	buffer_free(&json->constants);
	free(json);
	return result;
}

struct output *json_open(struct session *session, struct pcmtop_error *error)
{
	struct json *json = calloc(1, sizeof *json);
	const struct sink_needs needs = { .private = session->options->tasks };
	struct selection selection;

	if (!json) {
		error_no_memory(error);
		return NULL;
	}
	json->output = (struct output){ begin, write_sample, close_json };
	json->session = session;
	selection_make(&selection, session->options, session->plan, NULL);
	for (int scope = 0; scope < SCOPE_COUNT; scope++)
		for (int i = 0; i < selection.count; i++)
			if (belongs(session->plan, selection.ids[i], scope))
				json->ids[scope][json->counts[scope]++] = selection.ids[i];
	buffer_text(&json->constants, session->machine->modelled ? ",\"modelled\":true" : "");
	put_scope(&json->constants, session, &selection);
	put_absent(&json->constants, session->plan, &selection);
	if (json->constants.failed)
		error_no_memory(error);
	else if (sink_open_with(&json->sink, session, session->options->json_path, needs, error) == 0)
		return &json->output;
	close_json(&json->output, error);
	return NULL;
}
