#include "store/header.h"

#include <string.h>

#include "config.h"
#include "store/format.h"
#include "store/version1.h"

_Static_assert(REASON_COUNT <= STATUS_LIMIT && METRIC_LIMIT <= STATUS_LIMIT, "the format has no room");

void header_describe(struct header *header, const struct machine *machine, const struct plan *plan,
		     const enum metric_id *show)
{
	*header = (struct header){ .version = FORMAT_VERSION,
				   .machine = (struct machine *)machine,
				   .plan = (struct plan *)plan };
	if (show)
		for (int i = 0; show[i]; i++)
			header->show[i] = show[i];
	for (enum reason reason = REASON_NONE; reason < REASON_COUNT; reason++)
		header->reasons[header->n_reasons++] = reason;
	FOR_EACH_METRIC(id, plan)
		header->metrics[header->n_metrics++] = id;
}

static void move_reasons(struct node node, struct header *header)
{
	struct node list = node_list(node, &header->n_reasons, 1, STATUS_LIMIT);
	const char *keys[REASON_COUNT];

	for (enum reason reason = REASON_NONE; reason < REASON_COUNT; reason++)
		keys[reason] = reason_key(reason);
	for (int i = 0; i < header->n_reasons; i++)
		header->reasons[i] =
			node_choice(node_item(list, i), header->reasons[i], NAMES(keys), REASON_UNREADABLE);
}

static void move_show(struct node node, struct header *header)
{
	const char *keys[METRIC_LIMIT] = { 0 };
	int count = 0, known = 0;
	struct node list;

	FOR_EACH_METRIC(id, header->plan)
		keys[id] = plan_metric(header->plan, id)->key;
	while (header->show[count])
		count++;
	list = node_list(node, &count, 0, METRIC_LIMIT - 1);
	for (int i = 0; i < count; i++) {
		header->show[known] =
			node_choice(node_item(list, i), header->show[known], NAMES(keys), METRIC_NONE);
		known += header->show[known] != METRIC_NONE;
	}
}

static void move_header(struct node top, struct header *header)
{
	char program[] = PACKAGE_STRING;

	if (!top.document->reading)
		NODE_TEXT(node_at(top, "program"), program);
	move_reasons(node_at(top, "reasons"), header);
	header_machine(node_at(top, "machine"), header);
	if (!top.document->failed)
		header_plan(node_at(top, "plan"), header);
	if (!top.document->failed)
		move_show(node_at(top, "show"), header);
}

int header_write(const struct header *header, struct buffer *out, struct pcmtop_error *error)
{
	struct header copy = *header;
	size_t start = out->length;
	struct document document;
	int result;

	move_header(document_start(&document, error), &copy);
	if (document_finish(&document, out))
		return -1;
	result = header_read(&copy, FORMAT_VERSION, out->bytes + start, out->length - start, error);
	header_free(&copy);
	return result;
}

int header_read(struct header *header, int version, const char *text, size_t length,
		struct pcmtop_error *error)
{
	struct document document;
	struct node top = document_parse(&document, text, length, error);

	*header = (struct header){ .version = version };
	if (version == 1)
		version1_upgrade_header(top);
	move_header(top, header);
	return document_finish(&document, NULL);
}

void header_free(struct header *header)
{
	plan_free(header->plan);
	machine_free(header->machine);
}
