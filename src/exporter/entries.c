/*
 * Lists the series of a run, once.
 *
 * A family never holds both a total and its parts, so sum() over one is always right. The main families have
 * a series for each socket, or else one for the system; finer places have families of their own.
 */
#include <math.h>
#include <stdio.h>
#include <string.h>

#include "base/array.h"
#include "base/text.h"
#include "config.h"
#include "exporter/ledger.h"
#include "exporter/naming.h"
#include "output/json.h"
#include "present/selection.h"
#include "present/target_label.h"

#define LABEL_SIZE TARGET_LABEL_SIZE

static const enum metric_id defaults[] = {
	METRIC_IPC,	      METRIC_L3_LOSS,	  METRIC_L2_LOSS,      METRIC_UTIL,
	METRIC_ACTIVE_GHZ,    METRIC_CPU_SHARE,	  METRIC_INSTRUCTIONS, METRIC_CYCLES,
	METRIC_READ_BYTES,    METRIC_WRITE_BYTES, METRIC_TOTAL_BYTES,  METRIC_PEAK_SHARE,
	METRIC_PACKAGE_WATTS, METRIC_DRAM_WATTS,  METRIC_CELSIUS,      METRIC_NONE,
};

static const struct level {
	enum scope scope;
	const char *prefix;
} levels[] = {
	{ SCOPE_SOCKET, "pcmtop_" },
	{ SCOPE_KIND, "pcmtop_per_type_" },
	{ SCOPE_CORE, "pcmtop_per_core_" },
	{ SCOPE_CPU, "pcmtop_per_cpu_" },
	{ SCOPE_CHANNEL, "pcmtop_per_channel_" },
	{ SCOPE_LINK, "pcmtop_per_link_" },
};

struct lister {
	struct ledger *ledger;
	const struct options *options;
	const struct frame *frame;
	const struct machine *machine;
	const struct plan *plan;
	struct metric_set chosen;
	struct buffer family, next_family, help;
	struct span heading;
	bool failed;
};

static struct span span_since(const struct buffer *text, size_t start)
{
	return (struct span){ (uint32_t)start, (uint32_t)(text->length - start) };
}

/* Naming the present family again continues it. */
static void begin_family(struct lister *lister, const char *name, bool is_gauge, const char *help)
{
	struct buffer *text = &lister->ledger->text;
	size_t start = text->length;

	if (strcmp(buffer_string(&lister->family), name) == 0)
		return;
	lister->family.length = 0;
	buffer_text(&lister->family, name);
	buffer_printf(text, "# HELP %s %s\n# TYPE %s %s\n", name, help, name, is_gauge ? "gauge" : "counter");
	lister->heading = span_since(text, start);
}

static size_t begin_series(struct lister *lister)
{
	size_t start = lister->ledger->text.length;

	buffer_printf(&lister->ledger->text, "%s{", buffer_string(&lister->family));
	return start;
}

/* Once control characters are gone, Prometheus quotes as JSON does. */
static void put_label(struct lister *lister, const char *name, const char *value)
{
	struct buffer *text = &lister->ledger->text;
	char printable[LABEL_SIZE];

	if (!*value || text->failed)
		return;
	TEXT_COPY(printable, value);
	text_make_printable(printable);
	buffer_printf(text, "%s%s=", text->bytes[text->length - 1] == '{' ? "" : ",", name);
	json_string(text, printable);
}

static void put_number(struct lister *lister, const char *name, int number)
{
	char digits[NUMBER_SIZE];

	*number_fixed(digits, number, 0) = '\0';
	put_label(lister, name, number < 0 ? "" : digits);
}

static void end_series(struct lister *lister, size_t start, struct entry entry)
{
	struct ledger *ledger = lister->ledger;
	struct entry *added = ledger->text.failed ? NULL : ARRAY_APPEND(ledger->entries, ledger->count);

	if (!added) {
		lister->failed = true;
		return;
	}
	if (ledger->text.bytes[ledger->text.length - 1] == '{')
		ledger->text.length--;
	else
		buffer_char(&ledger->text, '}');
	buffer_char(&ledger->text, ' ');
	entry.heading = lister->heading;
	entry.name = span_since(&ledger->text, start);
	*added = entry;
}

static void put_place(struct lister *lister, enum scope scope, int index)
{
	const struct machine *machine = lister->machine;
	int first = scope < CPU_SCOPES ? frame_first_cpu(lister->frame, scope, index) : -1;
	const int *in = first < 0 ? NULL : machine->cpus[first].in;

	if (scope == SCOPE_SOCKET)
		put_number(lister, "socket", index);
	if (scope >= CPU_SCOPES) {
		const struct port *ports = scope == SCOPE_LINK ? lister->plan->links : lister->plan->channels;

		put_number(lister, "socket", ports[index].socket);
		put_number(lister, scope == SCOPE_LINK ? "link" : "channel", ports[index].number);
	}
	if (in && scope >= SCOPE_CORE) {
		put_number(lister, "socket", in[SCOPE_SOCKET]);
		put_number(lister, "core", machine_number(machine, SCOPE_CORE, in[SCOPE_CORE]));
	}
	if (scope == SCOPE_CPU)
		put_number(lister, "cpu", machine_number(machine, scope, index));
	if (in && scope >= SCOPE_KIND && machine->count[SCOPE_KIND] > 1 && in[SCOPE_KIND] >= 0)
		put_label(lister, "type", machine->kinds[in[SCOPE_KIND]].label);
}

/* Only what is the target's own carries its name; bandwidth stays the machine's. */
static void put_target(struct lister *lister, enum metric_id id)
{
	const struct target *target = &lister->plan->target;

	if (target->kind == TARGET_MACHINE || !plan_follows_target(lister->plan, id))
		return;
	if (target->kind == TARGET_CGROUP)
		put_label(lister, "cgroup", target->cgroup);
	else
		put_number(lister, "pid", target->pid);
}

static bool shows(const struct lister *lister, enum scope scope, int index)
{
	const struct options *options = lister->options;
	bool wants_cpus =
		options->all || options->has_shown_cpus || (options->hide_sockets && options->hide_system);

	if ((scope == SCOPE_CPU && !wants_cpus) || (scope == SCOPE_LINK && !options->all) ||
	    (scope == SCOPE_CHANNEL && !options->all && !options->memory))
		return false;
	return selection_shows(options, lister->machine, lister->plan, scope, index);
}

/* A core stands in for its CPUs where the processor cannot tell them apart. */
static bool stands_in(const struct lister *lister, int core, enum metric_id id)
{
	for (int cpu = frame_first_cpu(lister->frame, SCOPE_CORE, core); cpu >= 0;
	     cpu = frame_next_cpu(lister->frame, SCOPE_CORE, cpu))
		if (shows(lister, SCOPE_CPU, cpu) && !frame_offers(lister->frame, SCOPE_CPU, cpu, id))
			return true;
	return false;
}

static unsigned exported(const struct lister *lister, enum scope scope, int index, enum metric_id id)
{
	bool shown = scope == SCOPE_CORE ? stands_in(lister, index, id) : shows(lister, scope, index);

	return shown ? frame_offers(lister->frame, scope, index, id) : 0;
}

static enum scope scope_at(const struct lister *lister, const struct level *level, enum metric_id id)
{
	for (int socket = 0; socket < lister->machine->count[SCOPE_SOCKET]; socket++)
		if (level->scope == SCOPE_SOCKET && exported(lister, SCOPE_SOCKET, socket, id))
			return SCOPE_SOCKET;
	return level->scope == SCOPE_SOCKET ? SCOPE_SYSTEM : level->scope;
}

/* A raw code given to -e has no unit, so its PMU tells: power, or AMD's power_core. */
static bool is_energy(const struct plan *plan, enum metric_id id)
{
	const struct shape *shape = plan_find(plan, id, NULL, NULL);

	return plan_metric(plan, id)->unit == UNIT_WATTS || (shape && text_starts_with(shape->pmu, "power"));
}

/* `key_label` names the label that tells the metrics of a shared family apart, or is NULL. */
static void list_places(struct lister *lister, const struct level *level, enum metric_id id, enum side side,
			const char *key_label)
{
	const struct metric *metric = plan_metric(lister->plan, id);
	struct entry entry = {
		.kind = side == SIDE_DENOMINATOR ? ENTRY_DENOMINATOR :
			naming_is_gauge(metric)	 ? ENTRY_GAUGE :
						   ENTRY_NUMERATOR,
		.scope = scope_at(lister, level, id),
		.id = id,
		.scale = naming_scale(lister->plan, id, side),
		.is_energy = is_energy(lister->plan, id),
		.counts_as_figure = side == SIDE_NUMERATOR,
	};

	for (; entry.index < plan_places(lister->plan, lister->machine, entry.scope); entry.index++) {
		unsigned marks = exported(lister, entry.scope, entry.index, id);
		size_t start;

		if (!marks)
			continue;
		start = begin_series(lister);
		if (key_label)
			put_label(lister, key_label, metric->key);
		put_place(lister, entry.scope, entry.index);
		put_target(lister, id);
		put_label(lister, "estimated", marks & MARK_ESTIMATED ? "true" : "");
		end_series(lister, start, entry);
	}
}

static struct buffer *start_name(struct lister *lister, const struct level *level)
{
	lister->next_family.length = 0;
	buffer_text(&lister->next_family, level->prefix);
	return &lister->next_family;
}

static void list_side(struct lister *lister, const struct level *level, enum metric_id id, enum side side)
{
	struct buffer *name = start_name(lister, level);

	lister->help.length = 0;
	naming_name(name, lister->plan, id, side);
	naming_help(&lister->help, lister->plan, id, side);
	begin_family(lister, buffer_string(name), naming_is_gauge(plan_metric(lister->plan, id)),
		     buffer_string(&lister->help));
	list_places(lister, level, id, side, id >= METRIC_NAMED ? "event" : NULL);
}

static void list_level(struct lister *lister, const struct level *level)
{
	const struct plan *plan = lister->plan;
	struct buffer *name;

	FOR_EACH_BUILT_IN(id) {
		if (lister->chosen.has[id])
			list_side(lister, level, id, SIDE_NUMERATOR);
		if (lister->chosen.has[id] && metrics[id].combine == COMBINE_RATIO)
			list_side(lister, level, id, SIDE_DENOMINATOR);
	}
	for (enum unit unit = 0; unit <= UNIT_CELSIUS; unit++)
		for (int id = METRIC_NAMED; id < plan->n_metrics; id++)
			if (lister->chosen.has[id] && plan_metric(plan, id)->unit == unit)
				list_side(lister, level, id, SIDE_NUMERATOR);
	name = start_name(lister, level);
	buffer_text(name, "measured_seconds_total");
	begin_family(lister, buffer_string(name), false,
		     "Denominator of each rate: the time for which its amount is known");
	FOR_EACH_METRIC(id, plan)
		if (lister->chosen.has[id] && plan_metric(plan, id)->combine == COMBINE_RATE)
			list_places(lister, level, id, SIDE_DENOMINATOR, "metric");
}

static void list_shortfalls(struct lister *lister)
{
	begin_family(lister, "pcmtop_uncounted_seconds_total", false,
		     "Its rate is the share of the host's figure that was scaled up, or is left out");
	FOR_EACH_METRIC(id, lister->plan)
		for (enum entry_kind kind = ENTRY_SCALED; kind <= ENTRY_PARTIAL; kind++) {
			size_t start;

			if (!lister->chosen.has[id] || !frame_offers(lister->frame, SCOPE_SYSTEM, 0, id))
				continue;
			start = begin_series(lister);
			put_label(lister, "metric", plan_metric(lister->plan, id)->key);
			put_label(lister, "state", kind == ENTRY_SCALED ? "scaled" : "partial");
			end_series(lister, start,
				   (struct entry){ .kind = kind, .scope = SCOPE_SYSTEM, .id = id });
		}
	begin_family(lister, "pcmtop_missing_figures", true, "Figures that have no series now, by reason");
	for (enum reason reason = REASON_NONE + 1; reason < REASON_COUNT; reason++) {
		size_t start;

		if (reason == REASON_IDLE)
			continue;
		start = begin_series(lister);
		put_label(lister, "reason", reason_key(reason));
		end_series(lister, start, (struct entry){ .kind = ENTRY_MISSING, .index = (int)reason });
	}
}

static void list_own(struct lister *lister)
{
	char scope[TARGET_LABEL_SIZE];
	size_t start;

	begin_family(lister, "pcmtop_samples_total", false, "Samples taken");
	end_series(lister, begin_series(lister), (struct entry){ .kind = ENTRY_SAMPLES });
	begin_family(lister, "pcmtop_last_sample_timestamp_seconds", true, "When the last sample was taken");
	end_series(lister, begin_series(lister), (struct entry){ .kind = ENTRY_TIME });
	begin_family(lister, "pcmtop_info", true, "The program, the processor, and whose work is counted");
	start = begin_series(lister);
	put_label(lister, "version", PACKAGE_VERSION);
	put_label(lister, "processor", lister->machine->brand);
	put_label(lister, "scope", target_label(lister->machine, lister->plan, scope) ? scope : "machine");
	put_label(lister, "modelled", lister->machine->modelled ? "true" : "");
	end_series(lister, start, (struct entry){ .kind = ENTRY_INFO });
}

/* Prometheus refuses a series that comes twice. */
static bool repeats_a_key(const struct plan *plan, enum metric_id id)
{
	for (enum metric_id earlier = METRIC_NONE + 1; earlier < id; earlier++)
		if (strcmp(plan_metric(plan, earlier)->key, plan_metric(plan, id)->key) == 0)
			return true;
	return false;
}

static void choose_metrics(struct lister *lister)
{
	const struct plan *plan = lister->plan;
	struct selection selection;

	selection_make(&selection, lister->options, plan, defaults);
	lister->chosen = selection.set;
	if (lister->options->memory && !selection.chosen)
		metric_set_add(&lister->chosen, selection_memory);
	FOR_EACH_METRIC(id, plan) {
		lister->chosen.has[id] &= !repeats_a_key(plan, id);
		if (lister->chosen.has[id] && !plan_has(plan, id) && plan->want[id] == WANT_YES)
			lister->ledger->never_measured[plan->absent[id]]++;
	}
}

int ledger_open(struct ledger *ledger, const struct options *options, const struct frame *frame,
		struct pcmtop_error *error)
{
	struct lister lister = { .ledger = ledger,
				 .options = options,
				 .frame = frame,
				 .machine = frame_machine(frame),
				 .plan = frame_plan(frame) };

	*ledger = (struct ledger){ 0 };
	choose_metrics(&lister);
	for (int i = 0; i < ARRAY_SIZE(levels); i++)
		list_level(&lister, &levels[i]);
	list_shortfalls(&lister);
	list_own(&lister);
	lister.failed |= lister.family.failed || lister.next_family.failed || lister.help.failed;
	buffer_free(&lister.family);
	buffer_free(&lister.next_family);
	buffer_free(&lister.help);
	ledger->values = malloc((size_t)ledger->count * sizeof *ledger->values);
	if (!ledger->values || lister.failed || ledger->text.failed)
		return error_no_memory(error);
	/* Until the first sample nothing is known of the figures. */
	for (int i = 0; i < ledger->count; i++) {
		enum entry_kind kind = ledger->entries[i].kind;

		ledger->values[i] = kind == ENTRY_INFO ? 1.0 : kind == ENTRY_SAMPLES ? 0.0 : NAN;
	}
	return 0;
}

void ledger_free(struct ledger *ledger)
{
	buffer_free(&ledger->text);
	free(ledger->entries);
	free(ledger->values);
}
