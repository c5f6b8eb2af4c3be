#include "present/headline.h"

#include <stdarg.h>
#include <stdio.h>
#include <string.h>

#include "base/array.h"
#include "present/display.h"
#include "ui/scale.h"

#define REWORD_NS (900 * NS_PER_MS)
#define DWELL_NS (3 * NS_PER_S)
#define SLACK 0.8 /* a subject stays while it is within this of its threshold, and of its rivals */
#define HOT_CPU_BUSY 0.25
#define MOSTLY 0.5
#define IMBALANCE 1.5
#define NOTABLE_BYTES_PER_S 1e9
#define L2_PART_OF_DRAM_WAIT 0.25 /* some 55 cycles, for every 220 or more that count as L3 loss */
#define FITTED_SHARE 0.001 /* of the busiest channel's traffic; one with less has no memory in it */

static const enum metric_id losses[] = { METRIC_L3_LOSS, METRIC_L2_LOSS };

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
static struct cell measured(const struct frame *frame, enum scope scope, int index, enum metric_id id)
{
	struct cell cell = frame_cell(frame, scope, index, id);

	if (cell.marks & MARK_ESTIMATED && !is_good_estimate(frame_plan(frame), id))
		return (struct cell){ .missing = REASON_NO_EVENT };
	return cell;
}

static struct cell figure(const struct frame *frame, const struct finding *finding, enum metric_id id)
{
	return measured(frame, finding->scope, finding->index, id);
}

/* How many times the mean of its socket's channels the busiest carries. 0 if that cannot be said. */
static double imbalance(const struct frame *frame, const struct finding *socket, int *busiest)
{
	const struct plan *plan = frame_plan(frame);
	struct cell total = figure(frame, socket, METRIC_TOTAL_BYTES);
	double highest = 0;
	int fitted = 0;

	if (socket->scope != SCOPE_SOCKET || total.value < NOTABLE_BYTES_PER_S || total.marks & MARK_PARTIAL)
		return 0;
	for (int pass = 0; pass < 2; pass++) {
		for (int i = 0; i < plan->n_channels; i++) {
			double traffic = plan->channels[i].socket == socket->index ?
						 measured(frame, SCOPE_CHANNEL, i, METRIC_TOTAL_BYTES).value :
						 0;

			*busiest = traffic > highest ? i : *busiest;
			highest = traffic > highest ? traffic : highest;
			fitted += pass && traffic > highest * FITTED_SHARE;
		}
	}
	return highest * fitted / total.value;
}

/* The share of a socket's memory requests that come from other sockets. */
static double foreign_share(const struct frame *frame, const struct finding *finding)
{
	struct cell local = figure(frame, finding, METRIC_LOCAL_SHARE);

	return local.missing ? 0 : 1 - local.value;
}

static double remoteness(const struct frame *frame, const struct finding *finding)
{
	double loads = figure(frame, finding, METRIC_REMOTE_SHARE).value,
	       requests = foreign_share(frame, finding);

	if (figure(frame, finding, METRIC_TOTAL_BYTES).value < NOTABLE_BYTES_PER_S)
		return 0;
	return loads > requests && !display_is_quiet(frame, finding->scope, finding->index) ? loads :
											      requests;
}

/* 0 if the finding does not hold with its threshold times `slack`; else how it ranks within its topic. */
static double weigh(const struct frame *frame, const struct finding *finding, double slack)
{
	struct cell cell = figure(frame, finding, finding->id);
	int busiest = 0;

	/* A load counts as stalled on L2 until it is known to have missed L3 too. L2 is not to blame for
	 * that. */
	if (finding->id == METRIC_L2_LOSS && !(cell.marks & MARK_ESTIMATED)) {
		cell.value -= L2_PART_OF_DRAM_WAIT * figure(frame, finding, METRIC_L3_LOSS).value;
		cell.numerator = cell.value * cell.denominator;
	}
	switch (finding->topic) {
	case TOPIC_NO_IPC:
		return cell.missing && cell.missing != REASON_IDLE && cell.missing != REASON_STANDBY &&
		       cell.missing != REASON_NOT_ASKED;
	case TOPIC_UNSEEN:
		return frame_unseen_share(frame);
	case TOPIC_LOSS:
		return cell.value >= HIGH_LOSS * slack &&
				       !display_is_quiet(frame, finding->scope, finding->index) ?
			       cell.numerator :
			       0;
	case TOPIC_HOT_CPU:
		return cell.value >= SEVERE_LOSS * slack &&
				       figure(frame, finding, METRIC_UTIL).value >= HOT_CPU_BUSY * slack ?
			       cell.numerator :
			       0;
	case TOPIC_NEAR_PEAK:
		return cell.value >= NEAR_PEAK * slack ? cell.value : 0;
	case TOPIC_REMOTE:
		cell.value = remoteness(frame, finding);
		return cell.value > MOSTLY ? cell.value : 0;
	case TOPIC_IMBALANCE:
		cell.value = imbalance(frame, finding, &busiest);
		return cell.value >= IMBALANCE * slack ? cell.value : 0;
	case TOPIC_IDLE:
		return display_is_quiet(frame, SCOPE_SYSTEM, 0);
	default:
		return finding->topic == TOPIC_CALM;
	}
}

static struct finding best_of(const struct frame *frame, enum topic topic)
{
	const struct machine *machine = frame_machine(frame);
	bool whole = topic <= TOPIC_UNSEEN || topic >= TOPIC_IDLE ||
		     (topic == TOPIC_LOSS && target_is_tasks(&frame_plan(frame)->target));
	bool of_loss = topic == TOPIC_LOSS || topic == TOPIC_HOT_CPU;
	struct finding best = { 0 }, next = { .topic = topic };
	double heaviest = 0;

	next.scope = whole ? SCOPE_SYSTEM : topic == TOPIC_HOT_CPU ? SCOPE_CPU : SCOPE_SOCKET;
	for (next.index = 0; next.index < machine->count[next.scope]; next.index++) {
		for (int i = 0; i < (of_loss ? ARRAY_SIZE(losses) : 1); i++) {
			double weight;

			next.id = of_loss		   ? losses[i] :
				  topic == TOPIC_NEAR_PEAK ? METRIC_PEAK_SHARE :
							     METRIC_IPC;
			weight = weigh(frame, &next, 1);
			best = weight > heaviest ? next : best;
			heaviest = weight > heaviest ? weight : heaviest;
		}
	}
	return best;
}

/* A CPU that loses most of what its socket does is the better subject. */
static struct finding narrow(const struct frame *frame, struct finding finding)
{
	double most = figure(frame, &finding, finding.id).numerator * MOSTLY;

	if (finding.topic != TOPIC_LOSS || finding.scope != SCOPE_SOCKET)
		return finding;
	for (int cpu = frame_first_cpu(frame, SCOPE_SOCKET, finding.index); cpu >= 0;
	     cpu = frame_next_cpu(frame, SCOPE_SOCKET, cpu))
		if (measured(frame, SCOPE_CPU, cpu, finding.id).numerator > most &&
		    !display_is_quiet(frame, SCOPE_CPU, cpu))
			return (struct finding){ TOPIC_LOSS, SCOPE_CPU, cpu, finding.id };
	return finding;
}

static void choose(struct headline *headline, const struct frame *frame, int64_t now_ns, double pace)
{
	struct finding *current = &headline->finding, best = { 0 };
	double weight = weigh(frame, current, SLACK);
	/* "All is well" is only ever said of the present sample. */
	bool may_stay = weight > 0 && current->topic < TOPIC_IDLE;

	if (may_stay && (double)(now_ns - headline->chosen_ns) < DWELL_NS * pace)
		return;
	for (enum topic topic = TOPIC_NO_IPC; !best.topic; topic++)
		best = best_of(frame, topic);
	if (may_stay && (best.topic > current->topic ||
			 (best.topic == current->topic && weigh(frame, &best, 1) * SLACK <= weight)))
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

static void say_subject(struct headline *headline, const struct frame *frame, const struct finding *finding)
{
	const struct machine *machine = frame_machine(frame);
	enum target_kind target = frame_plan(frame)->target.kind;
	int number = machine_number(machine, finding->scope, finding->index);

	if (finding->scope == SCOPE_SYSTEM)
		say(headline, "The %s",
		    target == TARGET_MACHINE ? "machine" :
		    target == TARGET_CGROUP  ? "cgroup" :
					       "process");
	else
		say(headline, "%s %d", finding->scope == SCOPE_CPU ? "CPU" : "Socket", number);
	if (finding->scope != SCOPE_SYSTEM && target == TARGET_CGROUP && finding->topic <= TOPIC_HOT_CPU &&
	    finding->topic != TOPIC_NEAR_PEAK)
		say(headline, ", in this cgroup,");
}

static void say_remote(struct headline *headline, const struct frame *frame, const struct finding *socket)
{
	struct cell share = figure(frame, socket, METRIC_REMOTE_SHARE);

	if (share.value == remoteness(frame, socket)) {
		say_figure(headline, "", UNIT_SHARE, share, " of its loads are remote");
		return;
	}
	share = figure(frame, socket, METRIC_LOCAL_SHARE);
	say_figure(headline, "its memory is only ", UNIT_SHARE, share, " local");
}

/* What is most worth knowing of a socket's memory, or of the machine's. */
static void say_memory(struct headline *headline, const struct frame *frame, struct finding place)
{
	bool own = place.scope == SCOPE_SOCKET;
	struct cell peak;
	int busiest = 0;

	if (place.scope == SCOPE_CPU) {
		place.index = frame_machine(frame)->cpus[place.index].in[SCOPE_SOCKET];
		place.scope = SCOPE_SOCKET;
	}
	if (place.index < 0)
		return;
	peak = figure(frame, &place, METRIC_PEAK_SHARE);
	if (own && peak.value < NEAR_PEAK && remoteness(frame, &place) > MOSTLY) {
		say(headline, "; ");
		say_remote(headline, frame, &place);
	} else if (own && peak.value < NEAR_PEAK && imbalance(frame, &place, &busiest) >= IMBALANCE) {
		say(headline, "; its channels are unbalanced");
	} else if (!say_figure(headline,
			       place.scope == SCOPE_SOCKET ? "; its memory runs at " : "; memory runs at ",
			       UNIT_SHARE, peak, " of peak")) {
		say_figure(headline, place.scope == SCOPE_SOCKET ? "; its memory moves " : "; memory moves ",
			   UNIT_BYTES_PER_S, figure(frame, &place, METRIC_TOTAL_BYTES), " GB/s");
	}
}

static const char *misses_of(const struct frame *frame, enum metric_id loss)
{
	if (loss == METRIC_L2_LOSS)
		return "L2";
	return frame_plan(frame)->absent[METRIC_L2_LOSS] == REASON_IN_L3_LOSS ? "cache" : "L3";
}

static void say_calm(struct headline *headline, const struct frame *frame, const struct finding *system)
{
	bool said;

	say_subject(headline, frame, system);
	said = say_figure(headline, " loses only ", UNIT_SHARE, figure(frame, system, METRIC_L3_LOSS),
			  " of cycles to ");
	if (said) {
		say(headline, "%s misses", misses_of(frame, METRIC_L3_LOSS));
	} else {
		said = target_is_tasks(&frame_plan(frame)->target) ?
			       say_figure(headline, " uses ", UNIT_CPUS,
					  figure(frame, system, METRIC_CPU_SHARE), " of a CPU") :
			       say_figure(headline, " is ", UNIT_SHARE, figure(frame, system, METRIC_UTIL),
					  " busy");
		said |= say_figure(headline, said ? " at an IPC of " : " runs at an IPC of ", UNIT_RATIO,
				   figure(frame, system, METRIC_IPC), "");
	}
	if (!said)
		say(headline, "'s cycles are not being counted");
	say_memory(headline, frame, *system);
}

static void say_imbalance(struct headline *headline, const struct frame *frame, const struct finding *socket)
{
	int busiest = 0;
	struct cell times = figure(frame, socket, METRIC_TOTAL_BYTES);

	times.value = imbalance(frame, socket, &busiest);
	say(headline, "'s channels are unbalanced: channel %d", frame_plan(frame)->channels[busiest].number);
	say_figure(headline, " carries ", UNIT_RATIO, times, " times the mean");
}

static void word(struct headline *headline, const struct frame *frame)
{
	const struct finding finding = narrow(frame, headline->finding);
	const struct pcmtop_error *notice = &frame_plan(frame)->notice;
	struct cell cell = figure(frame, &finding, finding.id);

	headline->text[0] = '\0';
	headline->alarming =
		finding.topic == TOPIC_NEAR_PEAK || (finding.id != METRIC_IPC && cell.value >= SEVERE_LOSS);
	if (finding.topic != TOPIC_NO_IPC && finding.topic != TOPIC_CALM)
		say_subject(headline, frame, &finding);
	switch (finding.topic) {
	case TOPIC_NO_IPC:
		say(headline, "%s: %s", frame_plan(frame)->denied ? "No IPC" : "IPC is missing",
		    notice->code ? notice->cause : reason_text(cell.missing));
		break;
	case TOPIC_UNSEEN:
		say(headline, " is counted only in part: the counters miss %.0f%% of its CPU time",
		    100 * frame_unseen_share(frame));
		break;
	case TOPIC_LOSS:
	case TOPIC_HOT_CPU:
		say_figure(headline, " loses ", UNIT_SHARE, cell, " of its cycles to ");
		say(headline, "%s misses", misses_of(frame, finding.id));
		if (finding.id == METRIC_L3_LOSS)
			say_memory(headline, frame, finding);
		break;
	case TOPIC_NEAR_PEAK:
		say_figure(headline, "'s memory runs at ", UNIT_SHARE, cell, " of peak");
		say_figure(headline, ", moving ", UNIT_BYTES_PER_S,
			   figure(frame, &finding, METRIC_TOTAL_BYTES), " GB/s");
		break;
	case TOPIC_REMOTE:
		say(headline, "'s memory traffic is mostly remote: ");
		say_remote(headline, frame, &finding);
		break;
	case TOPIC_IMBALANCE:
		say_imbalance(headline, frame, &finding);
		break;
	case TOPIC_IDLE:
		say(headline, " is idle%s",
		    target_is_tasks(&frame_plan(frame)->target) ? "" : ": no CPU counted is 2% busy");
		break;
	default:
		say_calm(headline, frame, &finding);
	}
}

void headline_update(struct headline *headline, const struct frame *frame, double pace)
{
	int64_t now_ns = frame_clocks(frame)->monotonic_ns;

	if (now_ns < headline->worded_ns)
		*headline = (struct headline){ 0 };
	if (headline->text[0] && (double)(now_ns - headline->worded_ns) < REWORD_NS * pace)
		return;
	choose(headline, frame, now_ns, pace);
	word(headline, frame);
	headline->worded_ns = now_ns;
}
