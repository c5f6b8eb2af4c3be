/* CSV. One list of columns, fixed at the start, makes both the header and the rows. */
#ifndef PCMTOP_OUTPUT_CSV_H
#define PCMTOP_OUTPUT_CSV_H

#include "base/buffer.h"
#include "output/logs.h"

enum csv_kind {
	CSV_VALUE,
	CSV_AMOUNT, /* a rate, times the interval */
	CSV_WHOLE, /* without decimals */
	CSV_PERCENT, /* with the sign */
	CSV_UNLESS_IDLE, /* empty for a channel without traffic */
	CSV_PER_MEMORY, /* as a share of DRAM traffic */
	CSV_DATE,
	CSV_TIME,
	CSV_SECONDS,
	CSV_COVERAGE,
	CSV_PARTIAL,
	CSV_SCOPE,
};

struct csv_column {
	enum csv_kind kind;
	enum metric_id id;
	const struct place *place; /* NULL for a column that is no figure */
	double factor;
	bool per_core; /* the factor has the threads of a core in it */
	bool is_estimate; /* its name says so */
	int width; /* it is right-aligned to this */
	int block; /* the position of the place whose COVERAGE and PARTIAL it counts for */
};

struct csv_layout {
	const struct selection *selection;
	struct metric_list selected;
	struct buffer groups, names; /* the two header rows; every cell ends in a comma */
	char group[64]; /* of the columns being added */
	bool trailing_comma, failed;
	bool parts_have_blocks; /* for the columns being added */
	bool *filled; /* for each block: it has a metric */
	struct metric_set placed; /* the metrics that have a column */
	int n_columns;
	struct csv_column *columns;
};

void csv_lay_out_pcm(struct csv_layout *layout);
void csv_lay_out_memory(struct csv_layout *layout);
void csv_want_pcm(struct request *request, const struct machine *machine);

void csv_group(struct csv_layout *layout, const char *format, ...) PRINTF_LIKE(2);

/*
 * Adds the column, unless its metric is not selected or its place can never have it. One that the user named
 * and the machine lacks stays, empty. Returns whether the column can have values.
 */
bool csv_add(struct csv_layout *layout, const char *name, struct csv_column column);

/* The selected metrics that have no column in `named`, under their keys; then COVERAGE and PARTIAL. */
void csv_add_rest(struct csv_layout *layout, const struct metric_set *named, const struct place *place);

/* Adds a block of columns, under their keys, for each place that -by asks for and the layout has none for. */
void csv_add_grouping(struct csv_layout *layout);

#endif
