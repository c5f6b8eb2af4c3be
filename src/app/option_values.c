/* The meaning of option values, alone and together. */
#include <string.h>
#include <strings.h>

#include "app/options.h"
#include "base/suggest.h"
#include "base/text.h"

const char options_help[] =
	"Usage: pcmtop [DELAY] [OPTION...] [-- COMMAND...]\n"
	"Shows IPC, cycles lost to cache misses and memory bandwidth from hardware counters.\n"
	"DELAY is in seconds (1, .5, 500ms); the default is 1, or the whole run of a COMMAND.\n"
	"\n"
	"Output (the full screen by default; plain text without a terminal)\n"
	"  -b                   plain text\n"
	"  -csv[=FILE]          pcm's CSV; with -memory, pcm-memory's\n"
	"  -json[=FILE]         one JSON object for each sample\n"
	"  -listen=[ADDR:]PORT  serve /metrics for Prometheus, on loopback by default\n"
	"  -record=FILE         also save the raw samples\n"
	"  -replay=FILE, -demo  show a recording, or the bundled one\n"
	"  -i=N                 stop after N samples\n"
	"  -silent              no notes on stderr; errors are still shown\n"
	"\n"
	"What to show\n"
	"  -memory, -tasks      memory channels; processes\n"
	"  -all, -show=KEY,...  every metric; only these (see -list)\n"
	"  -e EVENT             add a column: NAME:MASK:..., an alias, or pmu/term=value/\n"
	"  -nc, -ns, -nsys      hide CPUs (with -memory: channels), sockets, the system\n"
	"  -by=PLACE            rows by node, l3, core or type, in place of CPUs\n"
	"  -yc LIST             show only these CPUs, such as 0-3,8\n"
	"\n"
	"What to count\n"
	"  -cpus=LIST           only these CPUs; the others are left untouched\n"
	"  -pid P, -cgroup=PATH only that process or cgroup\n"
	"  -attach -- COMMAND   only the command and its children\n"
	"\n"
	"About this machine\n"
	"  -doctor              what can be measured, what cannot, and the fix (also -json)\n"
	"  -sysroot=DIR         with -doctor or -list: read a saved /sys and /proc\n"
	"  -list[=PATTERN]      metrics with their formulas, and event names\n"
	"  -selftest            check the counters against work of known size\n"
	"  -help, -version\n";

static int show_metric(struct options *options, const char *key, struct pcmtop_error *error)
{
	struct suggestions suggestions = { .wrong = key };
	enum metric_id wanted = metric_find(key), *entry = options->choices.show;

	if (wanted) {
		while (*entry && *entry != wanted)
			entry++;
		*entry = wanted;
		return 0;
	}
	FOR_EACH_BUILT_IN(id)
		suggestions_offer(&suggestions, metrics[id].key);
	error_set(error, ERROR_USAGE, "-show: there is no metric '%s'", key);
	return suggestions_remedy(&suggestions, error, "see pcmtop -list");
}

int options_parse_show(struct options *options, const char *keys, struct pcmtop_error *error)
{
	char copy[4096], *rest = copy;

	if (!TEXT_COPY(copy, keys))
		return error_set(error, ERROR_USAGE, "-show: the list is longer than %zu characters",
				 sizeof copy - 1);
	while (rest) {
		const char *key = strsep(&rest, ", \t\r\n");

		if (*key && show_metric(options, key, error))
			return -1;
	}
	return options->choices.show[0] ? 0 :
					  error_set(error, ERROR_USAGE, "-show: '%s' names no metric", keys);
}

/* The first of the options that only a live run can honour, or NULL. */
static const char *live_option(const struct options *options)
{
	if (options->command)
		return "a command";
	if (options->target.kind != TARGET_MACHINE)
		return options->target.kind == TARGET_CGROUP ? "-cgroup" : "-pid";
	if (options->n_events)
		return "-e";
	return options->has_cpus ? "-cpus" : NULL;
}

/* Reports describe this machine on stdout, and run nothing. Only -doctor has a JSON form. */
static bool burdens_report(const struct options *options)
{
	bool json_log = options->json && (options->action != ACTION_DOCTOR || options->json_path);

	return options->csv || json_log || options->listen || options->record || options->replay_path ||
	       options->demo || options->command || options->n_events ||
	       options->target.kind != TARGET_MACHINE ||
	       (options->has_cpus && options->action == ACTION_SELFTEST);
}

static int outputs_on_stdout(const struct options *options)
{
	return options->text + (options->csv && !options->csv_path) + (options->json && !options->json_path) +
	       (options->record && !options->record_path);
}

static const char *contradiction(const struct options *options)
{
	bool memory_csv = options->choices.memory && options->csv;

	if (options->action != ACTION_MONITOR && burdens_report(options))
		return "-doctor, -list and -selftest go with no log, recording, target, event or command";
	if (options->choices.hide_system && target_is_tasks(&options->target))
		return "-nsys would hide all that -pid and -attach count, which is given for the system";
	if (outputs_on_stdout(options) > 1)
		return "only one of -b, -csv, -json and -record can go to stdout; give the others a file, as in -csv=FILE";
	if (options->target.kind == TARGET_COMMAND && !options->command)
		return "-attach needs a command after --";
	if (options->demo && options->replay_path)
		return "give -demo or -replay, not both";
	if (options->choices.all && options->choices.show[0] && !memory_csv)
		return "give -all or -show, not both";
	if (options->sysroot && options->action != ACTION_DOCTOR && options->action != ACTION_LIST)
		return "-sysroot goes only with -doctor or -list";
	if (options->has_cpus && target_is_tasks(&options->target))
		return "-cpus does not go with -pid or -attach, which follow a process to every CPU";
	if (options->choices.tasks && options->target.kind != TARGET_MACHINE)
		return "-tasks shows the whole machine's tasks, so it does not go with -pid, -cgroup or -attach";
	if (options->choices.tasks && (options->csv || options->listen) && !options->json && !options->text &&
	    !options->record)
		return "-tasks needs the screen, -b, -json or -record: -csv and -listen have fixed columns";
	return NULL;
}

int options_settle(struct options *options, bool on_terminal, struct pcmtop_error *error)
{
	const char *fault = contradiction(options);

	if (fault)
		return error_set(error, ERROR_USAGE, "%s", fault);
	if ((options->demo || options->replay_path) && live_option(options))
		return error_set(
			error, ERROR_USAGE,
			"%s does not go with -replay or -demo: a recording has only what was counted",
			live_option(options));
	/* With -memory -csv, -all is pcm-memory's option of that name. */
	options->choices.idle_parts = options->choices.all;
	if (options->choices.memory && options->csv)
		options->choices.all = false;
	if (!outputs_on_stdout(options) && !options->csv && !options->json && !options->listen) {
		/* A command keeps the terminal for itself. */
		options->screen = on_terminal && !options->command;
		options->text = !options->screen;
	}
	return 0;
}
