#include "app/options.h"

#include <getopt.h>
#include <limits.h>
#include <string.h>

#include "base/delay.h"
#include "base/suggest.h"
#include "base/text.h"

enum key {
	KEY_WORD = 1, /* getopt's code for a word that is no option */
	KEY_ALL = 256,
	KEY_ATTACH,
	KEY_BATCH,
	KEY_BY,
	KEY_CGROUP,
	KEY_COMMAND,
	KEY_CPUS,
	KEY_CSV,
	KEY_DEMO,
	KEY_DOCTOR,
	KEY_EVENT,
	KEY_HELP,
	KEY_JSON,
	KEY_LIST,
	KEY_LISTEN,
	KEY_MEMORY,
	KEY_NO_CPUS,
	KEY_NO_SOCKETS,
	KEY_NO_SYSTEM,
	KEY_PID,
	KEY_RECORD,
	KEY_REPLAY,
	KEY_SAMPLES,
	KEY_SELFTEST,
	KEY_SHOW,
	KEY_SHOWN_CPUS,
	KEY_SILENT,
	KEY_SYSROOT,
	KEY_TASKS,
	KEY_VERSION,
	KEY_RESET, /* the keys from here on are only accepted, and never suggested */
	KEY_NOTHING_TO_DO,
	KEY_CANNOT_MEASURE,
	KEY_CHANGES_SYSTEM,
	KEY_END
};

/* What the words so far mean for the next one. */
struct parser {
	struct options *options;
	const struct option *previous; /* NULL unless the last word was an option or its value */
	bool previous_has_value;
	bool given[KEY_END];
	const char *delay; /* as it was written */
	bool delay_may_be_repeats; /* it was written like perf's -r N */
};

/* clang-format off */
#define FLAG(name, key) { name, no_argument, NULL, key }
#define VALUE(name, key) { name, required_argument, NULL, key }
#define OPTIONAL(name, key) { name, optional_argument, NULL, key }

static const struct option known[] = {
	FLAG("all", KEY_ALL), FLAG("attach", KEY_ATTACH), FLAG("b", KEY_BATCH), VALUE("by", KEY_BY),
	VALUE("cgroup", KEY_CGROUP),
	VALUE("cpus", KEY_CPUS), OPTIONAL("csv", KEY_CSV), FLAG("demo", KEY_DEMO), FLAG("doctor", KEY_DOCTOR),
	VALUE("e", KEY_EVENT), FLAG("h", KEY_HELP), FLAG("help", KEY_HELP), VALUE("i", KEY_SAMPLES),
	OPTIONAL("json", KEY_JSON), OPTIONAL("list", KEY_LIST), VALUE("listen", KEY_LISTEN), FLAG("memory", KEY_MEMORY),
	VALUE("pid", KEY_PID), VALUE("record", KEY_RECORD), VALUE("replay", KEY_REPLAY), FLAG("selftest", KEY_SELFTEST),
	VALUE("show", KEY_SHOW), FLAG("silent", KEY_SILENT), VALUE("sysroot", KEY_SYSROOT), FLAG("tasks", KEY_TASKS),
	FLAG("version", KEY_VERSION),

	FLAG("nc", KEY_NO_CPUS), FLAG("nocores", KEY_NO_CPUS), FLAG("nochannel", KEY_NO_CPUS),
	FLAG("ns", KEY_NO_SOCKETS), FLAG("nosockets", KEY_NO_SOCKETS),
	FLAG("nsys", KEY_NO_SYSTEM), FLAG("nosystem", KEY_NO_SYSTEM),
	VALUE("yc", KEY_SHOWN_CPUS), VALUE("yescores", KEY_SHOWN_CPUS),
	FLAG("external_program", KEY_COMMAND), FLAG("external-program", KEY_COMMAND),

	/* The rest of pcm's and pcm-memory's */
	FLAG("r", KEY_RESET), FLAG("reset", KEY_NOTHING_TO_DO), FLAG("f", KEY_NOTHING_TO_DO),
	FLAG("color", KEY_NOTHING_TO_DO), FLAG("no-color", KEY_NOTHING_TO_DO), OPTIONAL("m", KEY_NOTHING_TO_DO),
	FLAG("noJKTWA", KEY_NOTHING_TO_DO), VALUE("columns", KEY_NOTHING_TO_DO), FLAG("u", KEY_NOTHING_TO_DO),
	FLAG("partial", KEY_NOTHING_TO_DO), FLAG("nocxl", KEY_NOTHING_TO_DO),
	FLAG("pmm", KEY_CANNOT_MEASURE), FLAG("pmem", KEY_CANNOT_MEASURE), FLAG("mm", KEY_CANNOT_MEASURE),
	FLAG("mixed", KEY_CANNOT_MEASURE), OPTIONAL("rank", KEY_CANNOT_MEASURE), FLAG("die", KEY_CANNOT_MEASURE),
	FLAG("force-rtm-abort-mode", KEY_CHANGES_SYSTEM),
	{ 0 },
};
/* clang-format on */

static const char *name_in(const char *word)
{
	return word + (word[0] == '-' && word[1] == '-' ? 2 : 1);
}

/* Only a whole name matches: a later option would change what an abbreviation means. */
static const struct option *find_option(const char *word)
{
	const char *name = name_in(word);
	size_t length = strcspn(name, "=");

	for (const struct option *option = known; option->name; option++)
		if (strlen(option->name) == length && strncmp(option->name, name, length) == 0)
			return option;
	return NULL;
}

static int refuse_word(const char *word, struct pcmtop_error *error)
{
	char name[SUGGESTION_SIZE], spelling[SUGGESTION_SIZE] = "-";
	struct suggestions suggestions = { .wrong = name };
	int64_t unused;

	if (word[1] && strchr("0123456789.", word[1]))
		return delay_parse(word, &unused, error);
	TEXT_COPY(name, name_in(word) - 1);
	name[strcspn(name, "=")] = '\0';
	for (const struct option *option = known; option->name; option++) {
		text_copy(spelling + 1, sizeof spelling - 1, option->name);
		if (option->val < KEY_RESET)
			suggestions_offer(&suggestions, spelling);
	}
	error_set(error, ERROR_USAGE, "unknown option '%s'", word);
	return suggestions_remedy(&suggestions, error, "see pcmtop -help");
}

/* pcm drops double quotes around a value. */
static char *unquote(char *value)
{
	size_t length = value ? strlen(value) : 0;

	if (length < 2 || value[0] != '"' || value[length - 1] != '"')
		return value;
	value[length - 1] = '\0';
	return value + 1;
}

static int take_cpus(struct idlist *list, const char *name, const char *value, struct pcmtop_error *error)
{
	if (idlist_parse(list, value) && value[strspn(value, " \t\r\n")])
		return 0;
	error_set(error, ERROR_USAGE, "-%s: '%s' is not a list of CPUs below %d", name, value, ID_LIMIT);
	return error_remedy(error, "write it like 0-3,8");
}

static int take_target(struct options *options, enum target_kind kind, char *value,
		       struct pcmtop_error *error)
{
	uint64_t pid = 0;

	if (options->target.kind != TARGET_MACHINE)
		return error_set(error, ERROR_USAGE,
				 "give only one of -pid, -cgroup and -attach, and only once");
	if (kind == TARGET_PROCESS &&
	    !(text_to_unsigned(text_trim(value), &pid) && pid > 0 && pid <= INT_MAX))
		return error_set(error, ERROR_USAGE, "-pid: '%s' is not a process id", value);
	if (kind == TARGET_CGROUP && !TEXT_COPY(options->target.cgroup, value))
		return error_set(error, ERROR_USAGE, "-cgroup: the path is longer than %zu bytes",
				 sizeof options->target.cgroup - 1);
	options->target.kind = kind;
	options->target.pid = (int)pid;
	return 0;
}

static int take_action(struct options *options, enum action action, struct pcmtop_error *error)
{
	if (options->action != ACTION_MONITOR && options->action != action)
		return error_set(error, ERROR_USAGE, "give only one of -list, -doctor and -selftest");
	options->action = action;
	return 0;
}

static bool *flag_of(struct options *options, int key)
{
	/* clang-format off */
	switch (key) {
	case KEY_ALL: return &options->choices.all;
	case KEY_BATCH: return &options->text;
	case KEY_CPUS: return &options->has_cpus;
	case KEY_CSV: return &options->csv;
	case KEY_DEMO: return &options->demo;
	case KEY_JSON: return &options->json;
	case KEY_MEMORY: return &options->choices.memory;
	case KEY_NO_CPUS: return &options->choices.hide_cpus;
	case KEY_NO_SOCKETS: return &options->choices.hide_sockets;
	case KEY_NO_SYSTEM: return &options->choices.hide_system;
	case KEY_RECORD: return &options->record;
	case KEY_SHOWN_CPUS: return &options->choices.has_shown_cpus;
	case KEY_SILENT: return &options->silent;
	case KEY_TASKS: return &options->choices.tasks;
	default: return NULL;
	}
	/* clang-format on */
}

static const char **text_of(struct options *options, int key)
{
	/* clang-format off */
	switch (key) {
	case KEY_BY: return &options->choices.by;
	case KEY_CSV: return &options->csv_path;
	case KEY_JSON: return &options->json_path;
	case KEY_LIST: return &options->list_pattern;
	case KEY_LISTEN: return &options->listen;
	case KEY_RECORD: return &options->record_path;
	case KEY_REPLAY: return &options->replay_path;
	case KEY_SYSROOT: return &options->sysroot;
	default: return NULL;
	}
	/* clang-format on */
}

static int take_value(struct options *options, const struct option *option, char *value,
		      struct pcmtop_error *error)
{
	switch (option->val) {
	case KEY_ATTACH:
		return take_target(options, TARGET_COMMAND, value, error);
	case KEY_CGROUP:
		return take_target(options, TARGET_CGROUP, value, error);
	case KEY_PID:
		return take_target(options, TARGET_PROCESS, value, error);
	case KEY_CPUS:
		return take_cpus(&options->cpus, option->name, value, error);
	case KEY_SHOWN_CPUS:
		return take_cpus(&options->choices.shown_cpus, option->name, value, error);
	case KEY_SHOW:
		return options_parse_show(options, value, error);
	case KEY_SAMPLES:
		if (!text_to_unsigned(text_trim(value), &options->samples))
			return error_set(error, ERROR_USAGE, "-i: '%s' is not a number of samples", value);
		return 0;
	case KEY_EVENT:
		if (options->n_events == NAMED_LIMIT)
			return error_set(error, ERROR_USAGE, "-e %s: at most %d events can be added", value,
					 NAMED_LIMIT);
		options->events[options->n_events++] = value;
		return 0;
	case KEY_LIST:
		return take_action(options, ACTION_LIST, error);
	case KEY_DOCTOR:
		return take_action(options, ACTION_DOCTOR, error);
	case KEY_SELFTEST:
		return take_action(options, ACTION_SELFTEST, error);
	case KEY_CANNOT_MEASURE:
		return error_set(error, ERROR_USAGE,
				 "-%s: pcmtop does not measure persistent memory, DIMM ranks or single dies",
				 option->name);
	case KEY_CHANGES_SYSTEM:
		return error_set(error, ERROR_USAGE, "-%s: pcmtop changes no setting of the system",
				 option->name);
	default:
		return 0;
	}
}

static bool is_standard_stream(int key, const char *value)
{
	bool takes_file = key == KEY_CSV || key == KEY_JSON || key == KEY_RECORD || key == KEY_REPLAY;

	return takes_file && strcmp(value, "-") == 0;
}

/* Lists and events add up when they are given again. These would have to forget their first value. */
static bool takes_one_value(struct options *options, int key)
{
	return key == KEY_SAMPLES || text_of(options, key);
}

static int take_option(struct parser *parser, int key, const char *word, struct pcmtop_error *error)
{
	struct options *options = parser->options;
	const struct option *option = find_option(word);
	char none[] = "", *value = optarg ? unquote(optarg) : none;

	if (!option)
		return refuse_word(word, error);
	if (key == '?')
		return error_set(error, ERROR_USAGE, "'%s': -%s takes no value", word, option->name);
	if (key == ':' || (optarg && !*value))
		return error_set(error, ERROR_USAGE, "-%s needs a value", option->name);
	/* Or a forgotten value would swallow the next option. */
	if (option->has_arg == required_argument && !strchr(word, '=') && value[0] == '-' &&
	    !is_standard_stream(key, value))
		return error_set(error, ERROR_USAGE, "-%s needs a value, but is followed by '%s'",
				 option->name, value);
	if (parser->given[key] && takes_one_value(options, key))
		return error_set(error, ERROR_USAGE, "'%s': -%s is given twice, and takes only one value",
				 word, option->name);
	if (key == KEY_BY)
		value = text_trim(value);
	parser->given[key] = true;
	parser->previous = option;
	parser->previous_has_value = optarg != NULL;
	if (flag_of(options, key))
		*flag_of(options, key) = true;
	if (text_of(options, key))
		*text_of(options, key) = *value ? value : NULL;
	if (is_standard_stream(key, value))
		*text_of(options, key) = key == KEY_REPLAY ? "/dev/stdin" : NULL;
	return take_value(options, option, value, error);
}

/* A number that was meant for the option before it must not pass for the delay unnoticed. */
static int take_delay(struct parser *parser, const char *word, struct pcmtop_error *error)
{
	const struct option *previous = parser->previous;
	int previous_key = previous ? previous->val : KEY_WORD;
	bool is_whole = *word && !word[strspn(word, "0123456789 \t\r\n")];
	struct options *options = parser->options;

	if (previous_key == KEY_PID && is_whole) {
		error_set(error, ERROR_USAGE, "'%s' follows -pid %d, which takes one process", word,
			  options->target.pid);
		return error_remedy(
			error, "for a delay, write %ss or put it first; for several processes, use -cgroup",
			word);
	}
	if (delay_parse(word, &options->delay_ns, error)) {
		if (previous && previous->has_arg == optional_argument && !parser->previous_has_value &&
		    !strchr("0123456789", word[0]))
			error_remedy(error, "to give it to -%s, write -%s=%s", previous->name, previous->name,
				     word);
		return -1;
	}
	if (parser->delay) {
		error_set(error, ERROR_USAGE, "'%s' would be a second delay, after '%s'", word,
			  parser->delay);
		return error_remedy(error, "give one delay; -i=N stops after N samples");
	}
	if (previous_key == KEY_CPUS || previous_key == KEY_SHOWN_CPUS)
		options->delay_follows = previous->name;
	parser->delay_may_be_repeats = previous_key == KEY_RESET && is_whole;
	parser->delay = word;
	parser->previous = NULL;
	return 0;
}

static int take_word(struct parser *parser, char *word, struct pcmtop_error *error)
{
	if (word[0] == '/' && find_option(word)) { /* pcm's spelling for Windows */
		word[0] = '-';
		optind--;
		return 0;
	}
	return take_delay(parser, word, error);
}

static bool named_for_memory(const char *program)
{
	const char *suffix = strrchr(program, '-');

	return suffix && (strcmp(suffix, "-memory") == 0 || strcmp(suffix, "-memory.x") == 0);
}

int options_parse(struct options *options, int argc, char **argv, bool on_terminal,
		  struct pcmtop_error *error)
{
	struct parser parser = { .options = options };
	bool has_command = false;

	*options = (struct options){ .choices.memory = argc > 0 && named_for_memory(argv[0]) };
	optind = 0;
	for (int at = 1; at < argc; at = optind) {
		int key = getopt_long_only(argc, argv, "-:", known, NULL);

		has_command = key == -1 || key == KEY_COMMAND;
		if (key == -1)
			break;
		if (key == KEY_WORD && take_word(&parser, argv[at], error))
			return -1;
		if (key != KEY_WORD && take_option(&parser, key, argv[at], error))
			return -1;
		if (has_command)
			break;
		if (key == KEY_HELP || key == KEY_VERSION) {
			options->action = key == KEY_HELP ? ACTION_HELP : ACTION_VERSION;
			return 0;
		}
	}
	if (has_command && optind >= argc)
		return error_set(error, ERROR_USAGE, "'%s' must be followed by a command", argv[argc - 1]);
	if (parser.delay_may_be_repeats && options->target.kind == TARGET_COMMAND) {
		error_set(error, ERROR_USAGE, "-r %s: pcmtop does not repeat a command; -r is pcm's reset",
			  parser.delay);
		return error_remedy(error, "leave out -r, and the number too unless it is the delay");
	}
	options->command = has_command ? argv + optind : NULL;
	return options_settle(options, on_terminal, error);
}
