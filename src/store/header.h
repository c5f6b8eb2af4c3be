/* What a recording says once: the machine and the plan, under names that never change. */
#ifndef PCMTOP_STORE_HEADER_H
#define PCMTOP_STORE_HEADER_H

#include "model/plan.h"
#include "store/document.h"

#define STATUS_LIMIT 256

struct header {
	int version; /* of the file that it was read from */
	struct machine *machine;
	struct plan *plan;
	enum metric_id show[METRIC_LIMIT]; /* as in the options */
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
int header_read(struct header *header, int version, const char *text, size_t length,
		struct pcmtop_error *error);
void header_free(struct header *header);

/* The parts, in both directions. When reading they allocate what they fill. */
void header_machine(struct node node, struct header *header);
void header_plan(struct node node, struct header *header);
void header_shapes(struct node object, struct header *header);
void header_parts(struct node node, struct header *header);

/* One entry of the list of metrics. It returns the id that is written or has been read. */
enum metric_id header_metric(struct node object, struct plan *plan, enum metric_id id);

/* The keys of a plan's scopes. They are put into `keys`. */
struct names header_scope_names(const struct plan *plan, const char *keys[SCOPE_LIMIT]);

/* The number that the records of a file that is being written hold for a metric. */
static inline int header_position_of(enum metric_id id)
{
	return (int)id - METRIC_FIRST;
}

#endif
