/* From the ledger's accounts to a table's rows. */
#include <stdio.h>

#include "base/text.h"
#include "model/formula.h"
#include "task/ledger_state.h"

static const struct formula *formula_in(const struct plan *plan, const struct shape *shape, enum metric_id id)
{
	if (!shape)
		return NULL;
	FOR_EACH_FORMULA(formula, plan, shape)
		if (formula->metric == id)
			return formula;
	return NULL;
}

static enum reason why_uncounted(const struct account *account, const struct shape *shape,
				 const struct formula *formula)
{
	if (shape && !formula)
		return REASON_NOT_PER_TASK;
	return account->covered_ns > 0 ? REASON_NONE : REASON_STANDBY;
}

static void fill_pairs(const struct account *account, const struct shape *shape, const struct sheet *sheet,
		       const struct task_table *table, struct task_row *row)
{
	const struct plan *plan = sheet->plan;
	bool has_gaps = account->kind != TASK_UNATTRIBUTED && account->covered_ns < account->time_ns;

	for (int i = 0; i < table->n_metrics; i++) {
		const struct formula *formula = formula_in(plan, shape, table->metrics[i]);
		enum reason reason =
			sheet_cell(sheet, plan_place(plan, SCOPE_CPU, account->cpu), table->metrics[i])
				.missing;

		if (!reason || reason == REASON_IDLE)
			reason = why_uncounted(account, shape, formula);
		row->missing[i] = (uint8_t)reason;
		if (reason || !formula)
			continue;
		row->pairs[i] = formula_apply(formula, account->counts);
		row->marks[i] = (formula->flags & RECIPE_ESTIMATE ? MARK_ESTIMATED : 0) |
				(account->counted_ns < account->covered_ns ? MARK_SCALED : 0) |
				(has_gaps ? MARK_PARTIAL : 0);
	}
}

static void report_account(struct task_ledger *ledger, struct account *account, const struct sheet *sheet,
			   struct task_table *table)
{
	const struct track *track = &ledger->tracks[account->cpu];
	struct task_row *row = task_table_add_row(table);
	/* CPUs are read one after another, so each one's interval is brought to the table's. */
	double seconds_per_ns = table->seconds / (double)(track->time_ns - track->opened_ns);

	ledger->overflowed |= !row;
	if (!row)
		return;
	row->kind = (uint8_t)account->kind;
	row->cpu = account->cpu;
	row->seconds = account->time_ns * seconds_per_ns;
	row->counted_seconds = account->counted_ns * seconds_per_ns;
	row->spanned_seconds = row->seconds;
	/* This row has counts whose time has gone to tasks. */
	if (account->kind == TASK_UNATTRIBUTED)
		row->spanned_seconds = account->covered_ns * seconds_per_ns;
	for (int slot = 0; slot < GROUP_EVENT_LIMIT; slot++)
		account->counts[slot] *= seconds_per_ns * NS_PER_S;
	account->counts[SLOT_MISS_CYCLES] = sheet_miss_cycles(sheet, account->cpu);
	fill_pairs(account, track->shape, sheet, table, row);
	if (account->kind == TASK_THREAD)
		task_registry_describe(ledger->registry, account->thread, account->process, track->time_ns,
				       table, row);
}

void task_ledger_report(struct task_ledger *ledger, const struct sheet *sheet, struct task_table *table)
{
	for (struct account *account = ledger->accounts + 1; account < ledger->accounts + ledger->n_accounts;
	     account++)
		if (account->time_ns > 0 || account->covered_ns > 0)
			report_account(ledger, account, sheet, table);
	table->switches = ledger->switches;
	table->lost_records = ledger->lost_records;
	if (ledger->overflowed)
		snprintf(table->note, sizeof table->note,
			 "more than %d pairs of a thread and a CPU ran; the rest are unattributed",
			 TASK_ROW_LIMIT);
	else if (ledger->lossy)
		TEXT_COPY(table->note, "records were lost; what ran meanwhile is unattributed");
	else if (ledger->multiplexed)
		TEXT_COPY(table->note, "counters are multiplexed; counts that span tasks are unattributed");
}
