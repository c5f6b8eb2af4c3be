/*
 * A sheet is places by metrics, for one interval. It is all that an output sees. The frame fills one with the
 * machine's places, and task_sheet.h makes one of threads, processes or cgroups.
 */
#ifndef PCMTOP_MODEL_SHEET_H
#define PCMTOP_MODEL_SHEET_H

#include "model/cell.h"
#include "model/snapshot.h"

#define NO_COLUMN (-1)

struct task_table;

struct column {
	enum metric_id id;
	const struct metric *metric;
	enum scope leaf; /* the finest scope that it is counted at */
	unsigned scopes; /* a bit for each scope at which it can have a value */
	bool per_core; /* SMT siblings show the same value, and totals take it once */
	bool follows_target;
	bool is_derived; /* no group counts it: it is worked out from other columns */
	unsigned flags; /* enum recipe_flag, of all its formulas */
	enum reason uncounted; /* why a place lacks it, if its tally does not say */
	enum reason withheld; /* a check has found it wrong in this interval */
};

struct sheet {
	const struct machine *machine;
	const struct plan *plan;
	struct clocks clocks; /* at the interval's end; before the first sample, at the baseline */
	double seconds;
	uint64_t flags; /* enum snapshot_flag, of the later snapshot */
	const struct task_table *tasks; /* what ran meanwhile; NULL unless tasks are followed */

	int n_columns;
	struct column columns[METRIC_LIMIT];
	int column_of[METRIC_LIMIT]; /* NO_COLUMN for a metric that is not planned */
	struct tally *tallies; /* a row of n_columns for each place that has one */
	uint8_t *offered; /* for each tally, what sheet_offers says */
	double *miss_cycles; /* for each socket, and then for the system; 0 where misses are not timed */
};

/* Any metric at any place. */
struct cell sheet_cell(const struct sheet *sheet, const struct place *place, enum metric_id id);

/* Whatever the interval: MARK_OFFERED if the place can ever have the metric, with MARK_ESTIMATED if as an
 * estimate. */
unsigned sheet_offers(const struct sheet *sheet, const struct place *place, enum metric_id id);

/* Whether the metric is counted only for whole cores, and not for their threads. */
bool sheet_is_core_only(const struct sheet *sheet, enum metric_id id);

/* The measured cycles of an L3 miss on a CPU; or with -1, on any. 0 if they are not known. */
double sheet_miss_cycles(const struct sheet *sheet, int cpu);

static inline const struct place *sheet_place(const struct sheet *sheet, enum scope scope, int index)
{
	return plan_place(sheet->plan, scope, index);
}

/* The system's figure. */
static inline struct cell sheet_total(const struct sheet *sheet, enum metric_id id)
{
	return sheet_cell(sheet, plan_system(sheet->plan), id);
}

/* Whether SMT has been switched since the machine was discovered, so that its threads_per_core is wrong. */
static inline bool sheet_smt_changed(const struct sheet *sheet)
{
	return sheet->flags & SNAPSHOT_SMT_CHANGED;
}

/* The share of the target's CPU time that its counters missed, for REASON_UNSEEN; 0 if they missed little. */
static inline double sheet_unseen_share(const struct sheet *sheet)
{
	return snapshot_unseen_share(sheet->flags);
}

/* For those who fill a sheet. The place must have a row. */
static inline struct tally *sheet_row(const struct sheet *sheet, const struct place *place)
{
	return sheet->tallies + (size_t)place->row * (size_t)sheet->n_columns;
}

/* Empties the list of columns, and adds to it. */
void sheet_clear_columns(struct sheet *sheet);
struct column *sheet_add_column(struct sheet *sheet, enum metric_id id);

#endif
