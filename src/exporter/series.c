/* Adding samples to the set, and writing it out. */
#include "exporter/series.h"

#include <math.h>
#include <string.h>

/* Power at a fine grain gives away secrets (CVE-2020-8694), which is why the kernel denies it to our clients.
 */
#define ENERGY_STEP_NS NS_PER_S

struct page {
	const struct series_set *set;
	int next;
	const struct entry *previous; /* the last that was written */
	double values[];
};

static double add_figure(struct entry *entry, const struct cell *cell)
{
	/* An idle CPU has no IPC, but its counters are right to stand still. */
	if (cell->missing)
		return cell->missing == REASON_IDLE ? entry->total : NAN;
	if (entry->kind == ENTRY_GAUGE)
		return cell->value;
	/* By way of the value, which is clamped: a bare numerator can be a little below zero. */
	entry->total += entry->scale * cell->denominator * (entry->kind == ENTRY_NUMERATOR ? cell->value : 1);
	return entry->total;
}

static double add_shortfall(struct entry *entry, const struct cell *cell, double seconds)
{
	/* A total that is both has one coverage, and the worse word. */
	enum entry_kind kind = cell->marks & MARK_PARTIAL ? ENTRY_PARTIAL : ENTRY_SCALED;

	if (cell->marks & (MARK_SCALED | MARK_PARTIAL) && entry->kind == kind)
		entry->total += seconds * (1 - cell_marked_coverage(cell));
	return entry->total > 0 && !cell->missing ? entry->total : NAN;
}

static double add_entry(struct entry *entry, const struct sheet *sheet, int missing[REASON_COUNT])
{
	struct cell cell;

	switch (entry->kind) {
	case ENTRY_INFO:
		return 1;
	case ENTRY_SAMPLES:
		return ++entry->total;
	case ENTRY_TIME:
		return (double)sheet->clocks.realtime_ns / NS_PER_S;
	case ENTRY_MISSING:
		return missing[entry->reason] ? (double)missing[entry->reason] : NAN;
	default:
		cell = sheet_cell(sheet, entry->place, entry->id);
		missing[cell.missing] += entry->counts_as_figure;
		if (entry->kind == ENTRY_SCALED || entry->kind == ENTRY_PARTIAL)
			return add_shortfall(entry, &cell, sheet->seconds);
		return add_figure(entry, &cell);
	}
}

void series_add(struct series_set *set, const struct sheet *sheet)
{
	int64_t now_ns = sheet->clocks.monotonic_ns;
	bool energy_is_due = now_ns >= set->energy_due_ns;
	int missing[REASON_COUNT];

	if (energy_is_due)
		set->energy_due_ns = now_ns + ENERGY_STEP_NS;
	/* The entries for reasons come after every figure's. */
	memcpy(missing, set->never_measured, sizeof missing);
	for (int i = 0; i < set->count; i++) {
		double value = add_entry(&set->entries[i], sheet, missing);

		if (!set->entries[i].is_energy || energy_is_due || isnan(value))
			set->values[i] = value;
	}
}

struct page *page_new(const struct series_set *set)
{
	size_t size = (size_t)set->count * sizeof *set->values;
	struct page *page = malloc(sizeof *page + size);

	if (page) {
		*page = (struct page){ .set = set };
		memcpy(page->values, set->values, size);
	}
	return page;
}

bool page_write(struct page *page, struct buffer *out, size_t size)
{
	const struct series_set *set = page->set;

	for (; page->next < set->count; page->next++) {
		const struct entry *entry = &set->entries[page->next];

		if (isnan(page->values[page->next]))
			continue;
		if (out->length >= size)
			return true;
		if (!page->previous || page->previous->heading.start != entry->heading.start)
			buffer_bytes(out, set->text.bytes + entry->heading.start, entry->heading.length);
		page->previous = entry;
		buffer_bytes(out, set->text.bytes + entry->name.start, entry->name.length);
		buffer_precise(out, page->values[page->next]);
		buffer_char(out, '\n');
	}
	return false;
}
