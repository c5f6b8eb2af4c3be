#include "present/target_label.h"

#include <string.h>

#include "base/buffer.h"
#include "base/text.h"

struct wording {
	const char *separator;
	const char *escaped; /* in a cgroup's path, these are written as in a URL */
	const char *command, *host_only, *modelled, *machine_wide;
};

static const struct wording prose = {
	.separator = ", ",
	.escaped = "",
	.command = "the command, process",
	.host_only = "the host only, not its guests",
	.modelled = "on modelled hardware, not a real machine",
	.machine_wide = "; memory, power and temperature are machine-wide",
};

static const struct wording without_commas = {
	.separator = "; ",
	.escaped = ",;\"% ",
	.command = "the command in process",
	.host_only = "the host only (not its guests)",
	.modelled = "on modelled hardware (not a real machine)",
	.machine_wide = "; machine-wide: memory and power and temperature",
};

static void add_clause(struct buffer *text, const struct wording *wording, bool applies, const char *clause)
{
	if (applies)
		buffer_printf(text, "%s%s", text->length ? wording->separator : "", clause);
}

static void add_target(struct buffer *text, const struct wording *wording, const struct target *target)
{
	if (target->kind == TARGET_MACHINE)
		return;
	if (target->kind != TARGET_CGROUP) {
		buffer_printf(text, "%s %d", target->kind == TARGET_COMMAND ? wording->command : "process",
			      target->pid);
		return;
	}
	buffer_text(text, "cgroup ");
	for (const char *letter = target->cgroup; *letter; letter++)
		buffer_printf(text, strchr(wording->escaped, *letter) ? "%%%02X" : "%c", *letter);
}

static bool describe(const struct machine *machine, const struct plan *plan, const struct wording *wording,
		     char *label, int size)
{
	struct buffer text = { 0 };
	bool any_shared = false;
	int measured = 0;

	add_target(&text, wording, &plan->target);
	for (int cpu = 0; cpu < machine->count[SCOPE_CPU]; cpu++)
		measured += plan->measured[cpu];
	if (measured < machine->count[SCOPE_CPU])
		buffer_printf(&text, "%s%d of %d CPUs", text.length ? " on " : "", measured,
			      machine->count[SCOPE_CPU]);
	for (int shape = 0; shape < plan->n_shapes; shape++)
		any_shared |= !plan->shapes[shape].per_cpu;
	any_shared &= text.length > 0;
	add_clause(&text, wording, plan->user_only, "user mode only");
	add_clause(&text, wording, plan->host_only, wording->host_only);
	add_clause(&text, wording, machine->modelled, wording->modelled);
	if (any_shared)
		buffer_text(&text, plan->target.kind == TARGET_MACHINE ?
					   "; memory and power are those of whole sockets" :
					   wording->machine_wide);
	text_copy(label, (size_t)size, buffer_string(&text));
	text_make_printable(label);
	buffer_free(&text);
	return label[0];
}

bool target_label(const struct machine *machine, const struct plan *plan, char label[TARGET_LABEL_SIZE])
{
	return describe(machine, plan, &prose, label, TARGET_LABEL_SIZE);
}

bool target_cell(const struct machine *machine, const struct plan *plan, char cell[TARGET_CELL_SIZE])
{
	return describe(machine, plan, &without_commas, cell, TARGET_CELL_SIZE);
}
