/* The command line. */
#ifndef PCMTOP_APP_OPTIONS_H
#define PCMTOP_APP_OPTIONS_H

#include "model/request.h"

/* An error with this code is the user's, and ends in status 2. It is no errno value. */
#define ERROR_USAGE 0x10000

#define SHORTEST_DELAY_NS NS_PER_MS
#define LONGEST_DELAY_NS (366LL * 24 * 3600 * NS_PER_S)

enum action {
	ACTION_MONITOR,
	ACTION_HELP,
	ACTION_VERSION,
	ACTION_LIST,
	ACTION_DOCTOR,
	ACTION_SELFTEST
};

/* Strings point into argv. */
struct options {
	enum action action;
	const char *list_pattern, *sysroot;

	int64_t delay_ns; /* 0 if none was given */
	const char *delay_follows; /* the option whose list of CPUs comes just before the delay, or NULL */
	uint64_t samples; /* 0 for no end */
	char **command;

	bool screen, text, csv, json, record;
	const char *csv_path, *json_path, *record_path; /* NULL for stdout */
	const char *replay_path, *listen;
	bool demo, silent;

	bool memory, tasks, all;
	bool hide_cpus, hide_sockets, hide_system; /* with -memory, hide_cpus hides channels */
	bool has_shown_cpus, has_cpus;
	struct idlist shown_cpus, cpus;
	enum metric_id show[METRIC_NAMED]; /* in the user's order, ending in METRIC_NONE */
	int n_events;
	const char *events[NAMED_LIMIT];
	struct target target;
};

/* `on_terminal`: stdout could show the full screen. It may rewrite argv's words. */
int options_parse(struct options *options, int argc, char **argv, bool on_terminal,
		  struct pcmtop_error *error);

/* The same for one value each. */
int options_parse_delay(const char *word, int64_t *delay_ns, struct pcmtop_error *error);
int options_parse_show(struct options *options, const char *keys, struct pcmtop_error *error);

/* Refuses options that contradict each other, and settles the default output. */
int options_settle(struct options *options, bool on_terminal, struct pcmtop_error *error);

extern const char options_help[];

#endif
