/* Every series that a run can export, with its value so far. */
#ifndef PCMTOP_EXPORTER_SERIES_H
#define PCMTOP_EXPORTER_SERIES_H

#include "base/buffer.h"
#include "present/selection.h"

/* What a series takes from each sample. */
enum entry_kind {
	ENTRY_NUMERATOR,
	ENTRY_DENOMINATOR,
	ENTRY_GAUGE,
	ENTRY_SCALED, /* the seconds that were not counted */
	ENTRY_PARTIAL,
	ENTRY_MISSING,
	ENTRY_SAMPLES,
	ENTRY_TIME,
	ENTRY_INFO,
};

struct span {
	uint32_t start, length; /* in the set's text */
};

struct entry {
	struct span heading; /* its family's HELP and TYPE lines */
	struct span name; /* with its labels and a space */
	enum entry_kind kind;
	const struct place *place;
	enum reason reason; /* for ENTRY_MISSING */
	enum metric_id id;
	double scale, total;
	bool is_energy; /* or the time that goes with it */
	bool counts_as_figure; /* one entry of each figure says whether that is missing */
};

struct series_set {
	struct buffer text;
	int count;
	struct entry *entries; /* a family's are adjacent */
	double *values; /* of each entry now; NaN while it has no series */
	int64_t energy_due_ns; /* when the values of energy may next advance */
	int never_measured[REASON_COUNT]; /* metrics that were asked for, by why the machine lacks them */
};

/* A scrape in progress. It has its own copy of the values, so all of them are from one sample. */
struct page;

/* entries.c. Free the set even after a failure. */
int series_open(struct series_set *set, const struct selection *selection, struct pcmtop_error *error);
void series_free(struct series_set *set);

/* It allocates nothing. */
void series_add(struct series_set *set, const struct sheet *sheet);

/* NULL without memory. Release it with free, before the set. */
struct page *page_new(const struct series_set *set);

/* Appends whole lines of Prometheus's text format until `out` has `size` bytes. False at the page's end. */
bool page_write(struct page *page, struct buffer *out, size_t size);

#endif
