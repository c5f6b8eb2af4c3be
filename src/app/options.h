/* The command line. */
#ifndef PCMTOP_APP_OPTIONS_H
#define PCMTOP_APP_OPTIONS_H

#include "present/selection.h"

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

	struct choices choices;
	bool has_cpus;
	struct idlist cpus;
	int n_events;
	const char *events[NAMED_LIMIT];
	struct target target;
};

/* `on_terminal`: stdout could show the full screen. It may rewrite argv's words. */
int options_parse(struct options *options, int argc, char **argv, bool on_terminal,
		  struct pcmtop_error *error);

/* The same for the value of -show. */
int options_parse_show(struct options *options, const char *keys, struct pcmtop_error *error);

/* Refuses options that contradict each other, and settles the default output. */
int options_settle(struct options *options, bool on_terminal, struct pcmtop_error *error);

extern const char options_help[];

#endif
