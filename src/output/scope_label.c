#include "output/scope_label.h"

#include "base/buffer.h"
#include "base/text.h"

static void add_clause(struct buffer *text, bool applies, const char *clause)
{
	if (applies)
		buffer_printf(text, "%s%s", text->length ? ", " : "", clause);
}

bool scope_label(const struct machine *machine, const struct plan *plan, char label[SCOPE_LABEL_SIZE])
{
	const struct target *target = &plan->target;
	struct buffer text = { 0 };
	bool any_shared = false;
	int measured = 0;

	if (target->kind == TARGET_CGROUP)
		buffer_printf(&text, "cgroup %s", target->cgroup);
	else if (target->kind != TARGET_MACHINE)
		buffer_printf(&text, "%s %d",
			      target->kind == TARGET_COMMAND ? "the command, process" : "process",
			      target->pid);
	for (int cpu = 0; cpu < machine->count[SCOPE_CPU]; cpu++)
		measured += plan->measured[cpu];
	if (measured < machine->count[SCOPE_CPU])
		buffer_printf(&text, "%s%d of %d CPUs", text.length ? " on " : "", measured,
			      machine->count[SCOPE_CPU]);
	for (int shape = 0; shape < plan->n_shapes; shape++)
		any_shared |= !plan->shapes[shape].per_cpu;
	any_shared &= text.length > 0;
	add_clause(&text, plan->user_only, "user mode only");
	add_clause(&text, plan->host_only, "the host only, not its guests");
	add_clause(&text, machine->modelled, "on modelled hardware, not a real machine");
	if (any_shared)
		buffer_text(&text, target->kind == TARGET_MACHINE ?
					   "; memory and power are those of whole sockets" :
					   "; memory, power and temperature are machine-wide");
	text_copy(label, SCOPE_LABEL_SIZE, buffer_string(&text));
	text_make_printable(label);
	buffer_free(&text);
	return label[0];
}
