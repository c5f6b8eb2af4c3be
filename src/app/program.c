#include "app/program.h"

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "app/process.h"
#include "app/report.h"
#include "app/session.h"
#include "config.h"
#include "discover/discover.h"

int program_complain(const struct pcmtop_error *error)
{
	fprintf(stderr, "pcmtop: %s\n", error->cause);
	if (error->remedy[0])
		fprintf(stderr, "        %s\n", error->remedy);
	return error->code == ERROR_USAGE ? STATUS_USAGE : STATUS_FAILURE;
}

static bool can_show_screen(void)
{
	const char *terminal = getenv("TERM");

	return terminal && *terminal && strcmp(terminal, "dumb") != 0 && isatty(STDOUT_FILENO);
}

static int report(const struct options *options, struct host *host)
{
	struct pcmtop_error error;
	struct machine *machine = machine_discover(host, &error);
	int status = -1;

	process_raise_descriptor_limit();
	if (!machine && options->sysroot)
		error_remedy(&error, "%s should be a saved tree, with sys/ and proc/ in it",
			     options->sysroot);
	if (machine && options->action == ACTION_LIST)
		status = report_list(host, machine, options, &error);
	else if (machine && options->action == ACTION_DOCTOR)
		status = report_doctor(host, machine, options, &error);
	else if (machine)
		status = report_selftest(host, machine, &error);
	machine_free(machine);
	return status < 0 ? program_complain(&error) : status;
}

static int act(const struct options *options, struct host *host)
{
	if (options->action == ACTION_MONITOR)
		return session_run(options, host);
	if (options->action != ACTION_HELP && options->action != ACTION_VERSION)
		return report(options, host);
	fputs(options->action == ACTION_HELP ? options_help : PACKAGE_STRING "\n", stdout);
	return STATUS_OK;
}

int program_run(int argc, char **argv, struct host *host)
{
	struct pcmtop_error error;
	struct host *own = NULL;
	struct options options;
	int status;

	process_fill_standard_descriptors();
	if (options_parse(&options, argc, argv, can_show_screen(), &error))
		return program_complain(&error);
	if (!host || options.sysroot)
		host = own = host_open(options.sysroot, &error);
	if (!host)
		return program_complain(&error);
	status = act(&options, host);
	if (own)
		own->destroy(own);
	if (options.action != ACTION_MONITOR && (fflush(stdout) != 0 || ferror(stdout))) {
		error_set(&error, errno, "cannot write to stdout: %s", strerror(errno));
		return program_complain(&error);
	}
	return status;
}
