#include "present/headline.h"

#include <stdarg.h>
#include <stdio.h>
#include <string.h>

#include "base/array.h"
#include "present/display.h"

#define REWORD_NS (900 * NS_PER_MS)
#define DWELL_NS (3 * NS_PER_S)
#define SLACK 0.8 /* a subject stays while it is within this of its threshold, and of its rivals */
#define HOT_CPU_BUSY 0.25
#define MOSTLY 0.5
#define IMBALANCE 1.5
#define NOTABLE_BYTES_PER_S 1e9
#define L2_PART_OF_DRAM_WAIT 0.25 /* some 55 cycles, for every 220 or more that count as L3 loss */
#define FITTED_SHARE 0.001 /* of the busiest channel's traffic; one with less has no memory in it */

/* For each topic: the places that it can be about, and the metrics, ending in METRIC_NONE. */
static const struct {
	enum scope scope;
	enum metric_id ids[3];
} subjects[] = {
	[TOPIC_NO_IPC] = { .scope = SCOPE_SYSTEM, .ids = { METRIC_IPC } },
	[TOPIC_UNSEEN] = { .scope = SCOPE_SYSTEM, .ids = { METRIC_IPC } },
	[TOPIC_LOSS] = { .scope = SCOPE_SOCKET, .ids = { METRIC_L3_LOSS, METRIC_L2_LOSS } },
	[TOPIC_NEAR_PEAK] = { .scope = SCOPE_SOCKET, .ids = { METRIC_PEAK_SHARE } },
	[TOPIC_HOT_CPU] = { .scope = SCOPE_CPU, .ids = { METRIC_L3_LOSS, METRIC_L2_LOSS } },
	[TOPIC_REMOTE] = { .scope = SCOPE_SOCKET, .ids = { METRIC_IPC } },
	[TOPIC_IMBALANCE] = { .scope = SCOPE_SOCKET, .ids = { METRIC_IPC } },
	[TOPIC_IDLE] = { .scope = SCOPE_SYSTEM, .ids = { METRIC_IPC } },
	[TOPIC_CALM] = { .scope = SCOPE_SYSTEM, .ids = { METRIC_IPC } },
};

/* A loss that only multiplies misses by a latency can be several times too high. One that rests on stalls
 * cannot. */
static bool is_good_estimate(const struct plan *plan, enum metric_id id)
{
	const struct formula *formula;
	const struct shape *shape = plan_find(plan, id, NULL, &formula);

	if (!shape)
		return false;
	for (; shape; shape = plan_find(plan, id, shape + 1, &formula))
		if (formula->flags & RECIPE_ESTIMATE && !(formula->flags & RECIPE_FROM_STALLS))
			return false;
	return true;
}

/* A rough estimate is as good as missing here. */
static struct cell measured(const struct sheet *sheet, const struct place *place, enum metric_id id)
{
	struct cell cell = sheet_cell(sheet, place, id);

	if (cell.marks & MARK_ESTIMATED && !is_good_estimate(sheet->plan, id))
		return (struct cell){ .missing = REASON_NO_EVENT };
	return cell;
}

static struct cell figure(const struct sheet *sheet, const struct finding *finding, enum metric_id id)
{
	return measured(sheet, finding->place, id);
}

struct imbalance {
	double times; /* the mean of its socket's parts that the busiest carries; 0 if that cannot be said */
	const struct place *busiest;
};

static double traffic_in(const struct sheet *sheet, const struct place *part, const struct place *socket)
{
	return part->parent == socket ? measured(sheet, part, METRIC_TOTAL_BYTES).value : 0;
}

static struct imbalance imbalance_of(const struct sheet *sheet, const struct place *socket)
{
	struct cell total = measured(sheet, socket, METRIC_TOTAL_BYTES);
	struct imbalance imbalance = { 0 };
	double highest = 0;
	enum scope memory;
	int fitted = 0;

	if (socket->scope != SCOPE_SOCKET || total.value < NOTABLE_BYTES_PER_S || total.marks & MARK_PARTIAL)
		return imbalance;
	memory = sheet->columns[sheet->column_of[METRIC_TOTAL_BYTES]].leaf;
	if (!sheet->plan->scopes[memory].is_memory)
		return imbalance;
	FOR_EACH_PLACE(part, sheet->plan, memory)
		if (traffic_in(sheet, part, socket) > highest) {
			highest = traffic_in(sheet, part, socket);
			imbalance.busiest = part;
		}
	FOR_EACH_PLACE(part, sheet->plan, memory)
		fitted += traffic_in(sheet, part, socket) > highest * FITTED_SHARE;
	imbalance.times = highest * fitted / total.value;
	return imbalance;
}

/* The share of a socket's memory requests that come from other sockets. */
static double foreign_share(const struct sheet *sheet, const struct finding *finding)
{
	struct cell local = figure(sheet, finding, METRIC_LOCAL_SHARE);

	return local.missing ? 0 : 1 - local.value;
}

static double remoteness(const struct sheet *sheet, const struct finding *finding)
{
	double loads = figure(sheet, finding, METRIC_REMOTE_SHARE).value,
	       requests = foreign_share(sheet, finding);

	if (figure(sheet, finding, METRIC_TOTAL_BYTES).value < NOTABLE_BYTES_PER_S)
		return 0;
	return loads > requests && !display_is_quiet(sheet, finding->place) ? loads : requests;
}

/* A load counts as stalled on L2 until it is known to have missed L3 too. L2 is not to blame for that. */
static struct cell own_loss(const struct sheet *sheet, const struct finding *finding)
{
	struct cell cell = figure(sheet, finding, finding->id);

	if (finding->id == METRIC_L2_LOSS && !(cell.marks & MARK_ESTIMATED)) {
		cell.value -= L2_PART_OF_DRAM_WAIT * figure(sheet, finding, METRIC_L3_LOSS).value;
		cell.numerator = cell.value * cell.denominator;
	}
	return cell;
}

static double weigh_loss(const struct sheet *sheet, const struct finding *finding, double slack)
{
	struct cell loss = own_loss(sheet, finding);
	bool holds;

	if (finding->topic == TOPIC_LOSS)
		holds = loss.value >= HIGH_LOSS * slack && !display_is_quiet(sheet, finding->place);
	else
		holds = loss.value >= SEVERE_LOSS * slack &&
			figure(sheet, finding, METRIC_UTIL).value >= HOT_CPU_BUSY * slack;
	return holds ? loss.numerator : 0;
}

static double if_at_least(double value, double threshold)
{
	return value >= threshold ? value : 0;
}

/* 0 if the finding does not hold with its threshold times `slack`; else how it ranks within its topic. */
static double weigh(const struct sheet *sheet, const struct finding *finding, double slack)
{
	enum reason reason;
	double share;

	switch (finding->topic) {
	case TOPIC_NO_IPC:
		reason = figure(sheet, finding, METRIC_IPC).missing;
		return reason && reason != REASON_IDLE && reason != REASON_STANDBY &&
		       reason != REASON_NOT_ASKED;
	case TOPIC_UNSEEN:
		return sheet_unseen_share(sheet);
	case TOPIC_LOSS:
	case TOPIC_HOT_CPU:
		return weigh_loss(sheet, finding, slack);
	case TOPIC_NEAR_PEAK:
		return if_at_least(figure(sheet, finding, METRIC_PEAK_SHARE).value, NEAR_PEAK * slack);
	case TOPIC_REMOTE:
		share = remoteness(sheet, finding);
		return share > MOSTLY ? share : 0;
	case TOPIC_IMBALANCE:
		return if_at_least(imbalance_of(sheet, finding->place).times, IMBALANCE * slack);
	case TOPIC_IDLE:
		return display_is_quiet(sheet, finding->place);
	default:
		return finding->topic == TOPIC_CALM;
	}
}

static enum scope scope_of(const struct plan *plan, enum topic topic)
{
	if (topic == TOPIC_LOSS && target_is_tasks(&plan->target))
		return SCOPE_SYSTEM;
	return subjects[topic].scope;
}

static struct finding best_of(const struct sheet *sheet, enum topic topic)
{
	enum scope scope = scope_of(sheet->plan, topic);
	struct finding best = { 0 };
	double heaviest = 0;

	FOR_EACH_PLACE(place, sheet->plan, scope)
		for (const enum metric_id *id = subjects[topic].ids; *id; id++) {
			const struct finding next = { .topic = topic, .place = place, .id = *id };
			double weight = weigh(sheet, &next, 1);

			if (weight > heaviest) {
				best = next;
				heaviest = weight;
			}
		}
	return best;
}

/* A CPU that loses most of what its socket does is the better subject. */
static struct finding narrow(const struct sheet *sheet, struct finding finding)
{
	double most = figure(sheet, &finding, finding.id).numerator * MOSTLY;

	if (finding.topic != TOPIC_LOSS || finding.place->scope != SCOPE_SOCKET)
		return finding;
	FOR_EACH_IN(index, finding.place->cpus, finding.place->n_cpus) {
		const struct place *cpu = sheet_place(sheet, SCOPE_CPU, *index);

		if (measured(sheet, cpu, finding.id).numerator > most && !display_is_quiet(sheet, cpu))
			return (struct finding){ .topic = TOPIC_LOSS, .place = cpu, .id = finding.id };
	}
	return finding;
}

static void choose(struct headline *headline, const struct sheet *sheet, int64_t now_ns, double pace)
{
	struct finding *current = &headline->finding, best = { 0 };
	double weight = weigh(sheet, current, SLACK);
	/* "All is well" is only ever said of the present sample. */
	bool may_stay = weight > 0 && current->topic < TOPIC_IDLE;

	if (may_stay && (double)(now_ns - headline->chosen_ns) < DWELL_NS * pace)
		return;
	for (enum topic topic = TOPIC_NO_IPC; !best.topic; topic++)
		best = best_of(sheet, topic);
	if (may_stay && (best.topic > current->topic ||
			 (best.topic == current->topic && weigh(sheet, &best, 1) * SLACK <= weight)))
		return;
	*current = best;
	headline->chosen_ns = now_ns;
}

static void say(struct headline *headline, const char *format, ...) PRINTF_LIKE(2);
static void say(struct headline *headline, const char *format, ...)
{
	size_t length = strlen(headline->text);
	va_list arguments;

	va_start(arguments, format);
	vsnprintf(headline->text + length, sizeof headline->text - length, format, arguments);
	va_end(arguments);
}

/* Says nothing, and returns false, if the cell is missing. */
static bool say_figure(struct headline *headline, const char *before, enum unit unit, struct cell cell,
		       const char *after)
{
	char digits[DISPLAY_SIZE], mark = display_suffix(&cell);

	if (cell.missing)
		return false;
	display_value(digits, unit, &cell);
	say(headline, "%s%s%.*s%s", before, digits, mark != ' ', &mark, after);
	return true;
}

static const char *target_noun(enum target_kind target)
{
	if (target == TARGET_MACHINE)
		return "machine";
	return target == TARGET_CGROUP ? "cgroup" : "process";
}

static void say_subject(struct headline *headline, const struct sheet *sheet, const struct finding *finding)
{
	enum target_kind target = sheet->plan->target.kind;
	const struct place *place = finding->place;

	if (place->scope == SCOPE_SYSTEM) {
		say(headline, "The %s", target_noun(target));
		return;
	}
	say(headline, "%s %d", scope_types[place->scope].title, place->number);
	if (target == TARGET_CGROUP && (finding->topic == TOPIC_LOSS || finding->topic == TOPIC_HOT_CPU))
		say(headline, ", in this cgroup,");
}

static void say_remote(struct headline *headline, const struct sheet *sheet, const struct finding *socket)
{
	struct cell share = figure(sheet, socket, METRIC_REMOTE_SHARE);

	if (share.value == remoteness(sheet, socket)) {
		say_figure(headline, "", UNIT_SHARE, share, " of its loads are remote");
		return;
	}
	share = figure(sheet, socket, METRIC_LOCAL_SHARE);
	say_figure(headline, "its memory is only ", UNIT_SHARE, share, " local");
}

/* What is most worth knowing of a socket's memory, or of the machine's. */
static void say_memory(struct headline *headline, const struct sheet *sheet, struct finding finding)
{
	bool is_own = finding.place->scope == SCOPE_SOCKET;
	const char *subject = finding.place->scope == SCOPE_SYSTEM ? "memory" : "its memory";
	struct imbalance imbalance = { 0 };
	struct cell peak, traffic;

	if (finding.place->scope == SCOPE_CPU) {
		if (finding.place->socket < 0)
			return;
		finding.place = finding.place->parent;
	}
	peak = figure(sheet, &finding, METRIC_PEAK_SHARE);
	traffic = figure(sheet, &finding, METRIC_TOTAL_BYTES);
	if (is_own && peak.value < NEAR_PEAK)
		imbalance = imbalance_of(sheet, finding.place);
	if (is_own && peak.value < NEAR_PEAK && remoteness(sheet, &finding) > MOSTLY) {
		say(headline, "; ");
		say_remote(headline, sheet, &finding);
	} else if (imbalance.busiest && imbalance.times >= IMBALANCE) {
		say(headline, "; its %s are unbalanced",
		    sheet->plan->scopes[imbalance.busiest->scope].plural);
	} else if (!peak.missing) {
		say(headline, "; %s", subject);
		say_figure(headline, " runs at ", UNIT_SHARE, peak, " of peak");
	} else if (!traffic.missing) {
		say(headline, "; %s", subject);
		say_figure(headline, " moves ", UNIT_BYTES_PER_S, traffic, " GB/s");
	}
}

static const char *misses_of(const struct sheet *sheet, enum metric_id loss)
{
	if (loss == METRIC_L2_LOSS)
		return "L2";
	return sheet->plan->absent[METRIC_L2_LOSS] == REASON_IN_L3_LOSS ? "cache" : "L3";
}

static void say_calm(struct headline *headline, const struct sheet *sheet, const struct finding *system)
{
	bool said;

	say_subject(headline, sheet, system);
	said = say_figure(headline, " loses only ", UNIT_SHARE, figure(sheet, system, METRIC_L3_LOSS),
			  " of cycles to ");
	if (said) {
		say(headline, "%s misses", misses_of(sheet, METRIC_L3_LOSS));
	} else {
		said = target_is_tasks(&sheet->plan->target) ?
			       say_figure(headline, " uses ", UNIT_CPUS,
					  figure(sheet, system, METRIC_CPU_SHARE), " of a CPU") :
			       say_figure(headline, " is ", UNIT_SHARE, figure(sheet, system, METRIC_UTIL),
					  " busy");
		said |= say_figure(headline, said ? " at an IPC of " : " runs at an IPC of ", UNIT_RATIO,
				   figure(sheet, system, METRIC_IPC), "");
	}
	if (!said)
		say(headline, "'s cycles are not being counted");
	say_memory(headline, sheet, *system);
}

static void say_imbalance(struct headline *headline, const struct sheet *sheet, const struct finding *socket)
{
	struct imbalance imbalance = imbalance_of(sheet, socket->place);
	struct cell times = figure(sheet, socket, METRIC_TOTAL_BYTES);
	const struct scope_type *type;

	if (!imbalance.busiest)
		return;
	type = &sheet->plan->scopes[imbalance.busiest->scope];
	times.value = imbalance.times;
	say(headline, "'s %s are unbalanced: %s %d", type->plural, type->noun, imbalance.busiest->number);
	say_figure(headline, " carries ", UNIT_RATIO, times, " times the mean");
}

static void word(struct headline *headline, const struct sheet *sheet)
{
	const struct finding finding = narrow(sheet, headline->finding);
	const struct pcmtop_error *notice = &sheet->plan->notice;
	struct cell cell = figure(sheet, &finding, finding.id);

	headline->text[0] = '\0';
	headline->alarming =
		finding.topic == TOPIC_NEAR_PEAK || (finding.id != METRIC_IPC && cell.value >= SEVERE_LOSS);
	if (finding.topic != TOPIC_NO_IPC && finding.topic != TOPIC_CALM)
		say_subject(headline, sheet, &finding);
	switch (finding.topic) {
	case TOPIC_NO_IPC:
		say(headline, "%s: %s", sheet->plan->denied ? "No IPC" : "IPC is missing",
		    notice->code ? notice->cause : reason_text(cell.missing));
		break;
	case TOPIC_UNSEEN:
		say(headline, " is counted only in part: the counters miss %.0f%% of its CPU time",
		    100 * sheet_unseen_share(sheet));
		break;
	case TOPIC_LOSS:
	case TOPIC_HOT_CPU:
		say_figure(headline, " loses ", UNIT_SHARE, cell, " of its cycles to ");
		say(headline, "%s misses", misses_of(sheet, finding.id));
		if (finding.id == METRIC_L3_LOSS)
			say_memory(headline, sheet, finding);
		break;
	case TOPIC_NEAR_PEAK:
		say_figure(headline, "'s memory runs at ", UNIT_SHARE, cell, " of peak");
		say_figure(headline, ", moving ", UNIT_BYTES_PER_S,
			   figure(sheet, &finding, METRIC_TOTAL_BYTES), " GB/s");
		break;
	case TOPIC_REMOTE:
		say(headline, "'s memory traffic is mostly remote: ");
		say_remote(headline, sheet, &finding);
		break;
	case TOPIC_IMBALANCE:
		say_imbalance(headline, sheet, &finding);
		break;
	case TOPIC_IDLE:
		say(headline, " is idle%s",
		    target_is_tasks(&sheet->plan->target) ? "" : ": no CPU counted is 2% busy");
		break;
	default:
		say_calm(headline, sheet, &finding);
	}
}

void headline_update(struct headline *headline, const struct sheet *sheet, double pace)
{
	int64_t now_ns = sheet->clocks.monotonic_ns;

	if (now_ns < headline->worded_ns)
		*headline = (struct headline){ 0 };
	if (headline->text[0] && (double)(now_ns - headline->worded_ns) < REWORD_NS * pace)
		return;
	choose(headline, sheet, now_ns, pace);
	word(headline, sheet);
	headline->worded_ns = now_ns;
}
