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
#include "base/json.h"
#include "base/text.h"
#include "config.h"
#include "exporter/naming.h"
#include "exporter/series.h"
#include "present/selection.h"
#include "present/target_label.h"

#define LABEL_SIZE TARGET_LABEL_SIZE

static const enum metric_id defaults[] = {
	METRIC_IPC,	      METRIC_L3_LOSS,	  METRIC_L2_LOSS,      METRIC_UTIL,
	METRIC_ACTIVE_GHZ,    METRIC_CPU_SHARE,	  METRIC_INSTRUCTIONS, METRIC_CYCLES,
	METRIC_READ_BYTES,    METRIC_WRITE_BYTES, METRIC_TOTAL_BYTES,  METRIC_PEAK_SHARE,
	METRIC_PACKAGE_WATTS, METRIC_DRAM_WATTS,  METRIC_CELSIUS,      METRIC_NONE,
};

struct lister {
	struct series_set *set;
	const struct selection *selection;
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
	struct buffer *text = &lister->set->text;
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
	size_t start = lister->set->text.length;

	buffer_printf(&lister->set->text, "%s{", buffer_string(&lister->family));
	return start;
}

/* Once control characters are gone, Prometheus quotes as JSON does. */
static void put_label(struct lister *lister, const char *name, const char *value)
{
	struct buffer *text = &lister->set->text;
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
	struct series_set *set = lister->set;
	struct entry *added = set->text.failed ? NULL : ARRAY_APPEND(set->entries, set->count);

	if (!added) {
		lister->failed = true;
		return;
	}
	if (set->text.bytes[set->text.length - 1] == '{')
		set->text.length--;
	else
		buffer_char(&set->text, '}');
	buffer_char(&set->text, ' ');
	entry.heading = lister->heading;
	entry.name = span_since(&set->text, start);
	*added = entry;
}

/* From the outermost place inwards, and then what is not a number. */
static void put_place(struct lister *lister, const struct place *place)
{
	FOR_EACH_SCOPE(scope, lister->plan)
		FOR_EACH_IN(label, &place->labels[0], place->n_labels)
			if (label->scope == scope && label->kind == LABEL_NUMBER)
				put_number(lister, label->key, label->number);
	FOR_EACH_IN(label, &place->labels[0], place->n_labels)
		if (label->kind == LABEL_TEXT)
			put_label(lister, label->key, label->text);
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

/* Series cost their server dearly, so the finer places have them only on request. */
static bool is_requested(const struct selection *selection, enum scope scope)
{
	const struct choices *choices = selection->choices;
	const struct scope_type *type = &selection->plan->scopes[scope];

	if (scope == SCOPE_SYSTEM || scope == SCOPE_SOCKET || scope == SCOPE_KIND)
		return true;
	if (selection_groups_by(selection, scope))
		return true;
	if (scope == SCOPE_CPU || scope == SCOPE_CORE)
		return choices->all || choices->has_shown_cpus ||
		       (choices->hide_sockets && choices->hide_system);
	if (type->kind == PARTS_OF_A_SOCKET)
		return choices->all || (choices->memory && type->is_memory);
	return false;
}

/* As sheet_offers, but 0 for a figure that gets no series. */
static unsigned exported(const struct lister *lister, const struct place *place, enum metric_id id)
{
	const struct selection *selection = lister->selection;

	if (!selection_shows(selection, place) || !selection_has_column_at(selection, place->scope, id))
		return 0;
	return sheet_offers(selection->sheet, place, id);
}

/* The main families have a series for each socket, or else one for the system. */
static enum scope scope_at(const struct lister *lister, enum scope level, enum metric_id id)
{
	if (level != SCOPE_SOCKET)
		return level;
	FOR_EACH_PLACE(socket, lister->plan, SCOPE_SOCKET)
		if (exported(lister, socket, id))
			return SCOPE_SOCKET;
	return SCOPE_SYSTEM;
}

static enum entry_kind kind_of(const struct metric *metric, enum side side)
{
	if (side == SIDE_DENOMINATOR)
		return ENTRY_DENOMINATOR;
	return naming_is_gauge(metric) ? ENTRY_GAUGE : ENTRY_NUMERATOR;
}

/* A raw code given to -e has no unit, so its PMU tells: power, or AMD's power_core. */
static bool is_energy(const struct plan *plan, enum metric_id id)
{
	const struct shape *shape = plan_find(plan, id, NULL, NULL);

	return plan_metric(plan, id)->unit == UNIT_WATTS || (shape && text_starts_with(shape->pmu, "power"));
}

/* `key_label` names the label that tells the metrics of a shared family apart, or is NULL. */
static void list_places(struct lister *lister, enum scope level, enum metric_id id, enum side side,
			const char *key_label)
{
	const struct metric *metric = plan_metric(lister->plan, id);
	enum scope scope = scope_at(lister, level, id);
	struct entry entry = {
		.kind = kind_of(metric, side),
		.id = id,
		.scale = naming_scale(lister->plan, id, side),
		.is_energy = is_energy(lister->plan, id),
		.counts_as_figure = side == SIDE_NUMERATOR,
	};

	FOR_EACH_PLACE(place, lister->plan, scope) {
		unsigned marks = exported(lister, place, id);
		size_t start;

		if (!marks)
			continue;
		start = begin_series(lister);
		if (key_label)
			put_label(lister, key_label, metric->key);
		entry.place = place;
		put_place(lister, place);
		put_target(lister, id);
		put_label(lister, "estimated", marks & MARK_ESTIMATED ? "true" : "");
		end_series(lister, start, entry);
	}
}

static struct buffer *start_name(struct lister *lister, enum scope level)
{
	lister->next_family.length = 0;
	buffer_text(&lister->next_family, "pcmtop_");
	if (level != SCOPE_SOCKET)
		buffer_printf(&lister->next_family, "per_%s_", lister->plan->scopes[level].label);
	return &lister->next_family;
}

static void list_side(struct lister *lister, enum scope level, enum metric_id id, enum side side)
{
	struct buffer *name = start_name(lister, level);

	lister->help.length = 0;
	naming_name(name, lister->plan, id, side);
	naming_help(&lister->help, lister->plan, id, side);
	begin_family(lister, buffer_string(name), naming_is_gauge(plan_metric(lister->plan, id)),
		     buffer_string(&lister->help));
	list_places(lister, level, id, side, plan_metric(lister->plan, id)->is_event ? "event" : NULL);
}

static void list_level(struct lister *lister, enum scope level)
{
	const struct plan *plan = lister->plan;
	struct buffer *name;

	FOR_EACH_METRIC(id, plan) {
		if (!lister->chosen.has[id] || plan_metric(plan, id)->is_event)
			continue;
		list_side(lister, level, id, SIDE_NUMERATOR);
		if (plan_metric(plan, id)->combine == COMBINE_RATIO)
			list_side(lister, level, id, SIDE_DENOMINATOR);
	}
	/* The user's events of one unit share a family. */
	for (enum unit unit = 0; unit < UNIT_COUNT; unit++)
		FOR_EACH_METRIC(id, plan) {
			const struct metric *metric = plan_metric(plan, id);

			if (lister->chosen.has[id] && metric->is_event && metric->unit == unit)
				list_side(lister, level, id, SIDE_NUMERATOR);
		}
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
	const struct place *system = plan_system(lister->plan);

	begin_family(lister, "pcmtop_uncounted_seconds_total", false,
		     "Its rate is the share of the host's figure that was scaled up, or is left out");
	FOR_EACH_METRIC(id, lister->plan)
		for (enum entry_kind kind = ENTRY_SCALED; kind <= ENTRY_PARTIAL; kind++) {
			size_t start;

			if (!lister->chosen.has[id] || !sheet_offers(lister->selection->sheet, system, id))
				continue;
			start = begin_series(lister);
			put_label(lister, "metric", plan_metric(lister->plan, id)->key);
			put_label(lister, "state", kind == ENTRY_SCALED ? "scaled" : "partial");
			end_series(lister, start, (struct entry){ .kind = kind, .place = system, .id = id });
		}
	begin_family(lister, "pcmtop_missing_figures", true, "Figures that have no series now, by reason");
	for (enum reason reason = REASON_NONE + 1; reason < REASON_COUNT; reason++) {
		size_t start;

		if (reason == REASON_IDLE)
			continue;
		start = begin_series(lister);
		put_label(lister, "reason", reason_key(reason));
		end_series(lister, start, (struct entry){ .kind = ENTRY_MISSING, .reason = reason });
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
	for (enum metric_id earlier = METRIC_FIRST; earlier < id; earlier++)
		if (strcmp(plan_metric(plan, earlier)->key, plan_metric(plan, id)->key) == 0)
			return true;
	return false;
}

static void choose_metrics(struct lister *lister)
{
	const struct plan *plan = lister->plan;
	struct metric_list columns;

	selection_columns(lister->selection, defaults, &columns);
	lister->chosen = columns.set;
	if (lister->selection->choices->memory && !lister->selection->chosen)
		metric_set_add(&lister->chosen, selection_memory);
	FOR_EACH_METRIC(id, plan) {
		lister->chosen.has[id] &= !repeats_a_key(plan, id);
		if (lister->chosen.has[id] && !plan_has(plan, id) && plan->want[id] == WANT_YES)
			lister->set->never_measured[plan->absent[id]]++;
	}
}

int series_open(struct series_set *set, const struct selection *selection, struct pcmtop_error *error)
{
	struct lister lister = {
		.set = set, .selection = selection, .machine = selection->machine, .plan = selection->plan
	};

	*set = (struct series_set){ 0 };
	choose_metrics(&lister);
	FOR_EACH_SCOPE(scope, selection->plan)
		if (scope != SCOPE_SYSTEM && is_requested(selection, scope))
			list_level(&lister, scope);
	list_shortfalls(&lister);
	list_own(&lister);
	lister.failed |= lister.family.failed || lister.next_family.failed || lister.help.failed;
	buffer_free(&lister.family);
	buffer_free(&lister.next_family);
	buffer_free(&lister.help);
	set->values = malloc((size_t)set->count * sizeof *set->values);
	if (!set->values || lister.failed || set->text.failed)
		return error_no_memory(error);
	/* Until the first sample nothing is known of the figures. */
	for (int i = 0; i < set->count; i++) {
		enum entry_kind kind = set->entries[i].kind;

		set->values[i] = NAN;
		if (kind == ENTRY_INFO)
			set->values[i] = 1;
		if (kind == ENTRY_SAMPLES)
			set->values[i] = 0;
	}
	return 0;
}

void series_free(struct series_set *set)
{
	buffer_free(&set->text);
	free(set->entries);
	free(set->values);
}
