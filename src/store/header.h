/* What a recording says once: the machine and the plan, under names that never change. */
#ifndef PCMTOP_STORE_HEADER_H
#define PCMTOP_STORE_HEADER_H

#include "model/plan.h"
#include "store/document.h"

#define STATUS_LIMIT 256

struct header {
	struct machine *machine;
	struct plan *plan;
	enum metric_id show[METRIC_NAMED]; /* as in the options */
	/* What the numbers that records hold for reasons and metrics mean here. */
	int n_reasons, n_metrics;
	enum reason reasons[STATUS_LIMIT];
	enum metric_id metrics[STATUS_LIMIT]; /* METRIC_NONE for one that this release lacks */
};

/* It borrows the machine and the plan, and does not change them. `show` may be NULL. */
void header_describe(struct header *header, const struct machine *machine, const struct plan *plan,
		     const enum metric_id *show);

/* Fails for what header_read would refuse, so that no recording is made that cannot be opened. */
int header_write(const struct header *header, struct buffer *out, struct pcmtop_error *error);

/* Whatever it accepts is safe for frames and outputs. Call header_free whatever the result. */
int header_read(struct header *header, const char *text, size_t length, struct pcmtop_error *error);
void header_free(struct header *header);

/* The parts, in both directions. When reading they allocate what they fill. */
void header_machine(struct node node, struct header *header);
void header_plan(struct node node, struct header *header);
void header_shapes(struct node object, struct header *header);

extern const char *const header_scopes[SCOPE_COUNT];

#endif
