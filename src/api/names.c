/* Metrics and events, as callers name them. */
#include <errno.h>
#include <string.h>
#include <strings.h>

#include "api/handle.h"
#include "base/suggest.h"
#include "base/text.h"
#include "discover/named.h"

#define SEPARATORS ", \t\r\n"
#define SLIP_DISTANCE 2 /* a word so near to a key was meant as one */

static struct suggestions nearest_keys(const char *name)
{
	struct suggestions suggestions = { .wrong = name };

	FOR_EACH_BUILT_IN(id)
		suggestions_offer(&suggestions, metrics[id].key);
	return suggestions;
}

static int refuse(const struct suggestions *suggestions, struct pcmtop_error *error)
{
	error_set(error, EINVAL, "there is no metric '%s'", suggestions->wrong);
	return suggestions_remedy(suggestions, error, "see pcmtop -list");
}

/* Around a region of code, reading other CPUs' counters and sensors would cost more than it tells. */
static void want_defaults(struct request *request)
{
	static const enum metric_id of_tasks[] = { METRIC_IPC, METRIC_L3_LOSS, METRIC_L2_LOSS,
						   METRIC_CPU_SHARE, METRIC_NONE };

	if (!target_is_tasks(&request->target)) {
		request_want_defaults(request);
		return;
	}
	FOR_EACH_BUILT_IN(id)
		if (!metrics[id].from_sensor) /* even the search for sensors interrupts CPUs */
			request_want(request, (const enum metric_id[]){ id, METRIC_NONE }, WANT_IF_FREE);
	request_want(request, of_tasks, WANT_YES);
}

static int want_word(struct host *host, const struct machine *machine, const char *word,
		     struct request *request, struct pcmtop_error *error)
{
	const enum metric_id one[] = { metric_find(word), METRIC_NONE };
	struct suggestions suggestions;

	if (strcasecmp(word, "default") == 0) {
		want_defaults(request);
		return 0;
	}
	request->may_multiplex = true;
	if (strcasecmp(word, "all") == 0) {
		request_want_all(request, WANT_YES);
	} else if (one[0]) {
		request_want(request, one, WANT_YES);
	} else if (named_add(host, machine, word, request, error)) {
		suggestions = nearest_keys(word);
		return suggestions.distances[0] <= SLIP_DISTANCE ? refuse(&suggestions, error) : -1;
	}
	return 0;
}

/* The commas in pmu/term=1,term=2/ are the event's own. */
static size_t word_length(const char *text)
{
	bool inside = false;
	size_t length = 0;

	for (; text[length]; length++) {
		if (!inside && strchr(SEPARATORS, text[length]))
			break;
		if (text[length] == '/')
			inside = !inside;
	}
	return length;
}

int names_request(struct host *host, const struct machine *machine, const char *list, struct request *request,
		  struct pcmtop_error *error)
{
	if (!list || !list[strspn(list, SEPARATORS)])
		list = "default";
	list += strspn(list, SEPARATORS);
	while (*list) {
		size_t length = word_length(list);
		char word[EVENT_NAME_SIZE];

		if (length >= sizeof word)
			return error_set(error, EINVAL, "the name '%.40s...' is longer than %zu bytes", list,
					 sizeof word - 1);
		text_copy(word, length + 1, list);
		if (want_word(host, machine, word, request, error))
			return -1;
		list += length;
		list += strspn(list, SEPARATORS);
	}
	return 0;
}

enum metric_id names_find(const struct plan *plan, const char *name, struct pcmtop_error *error)
{
	char copy[EVENT_NAME_SIZE];
	struct suggestions suggestions;
	enum metric_id found;

	TEXT_COPY(copy, name);
	name = text_trim(copy);
	found = metric_find(name);
	if (found)
		return found;
	for (int id = n_built_in_metrics; id < plan->n_metrics; id++)
		if (strcasecmp(name, plan_metric(plan, id)->key) == 0)
			return id;
	suggestions = nearest_keys(name);
	for (int id = n_built_in_metrics; id < plan->n_metrics; id++)
		suggestions_offer(&suggestions, plan_metric(plan, id)->key);
	refuse(&suggestions, error);
	return METRIC_NONE;
}

const char *pcmtop_metric(const struct pcmtop *handle, int index)
{
	if (!handle)
		return NULL;
	FOR_EACH_METRIC(id, handle->plan) {
		if (!plan_has(handle->plan, id))
			continue;
		if (index == 0)
			return plan_metric(handle->plan, id)->key;
		index--;
	}
	return NULL;
}
