/*
 * pcmtop on a scripted host, in real time. $SCRIPTED gives the machine as sockets x cores x threads x
 * channels, and then any of the words below: SCRIPTED=2x16x2x6,watchdog
 */
#include <errno.h>
#include <stdlib.h>
#include <string.h>

#include "program.h"
#include "support/scripted_host.h"

static double idle_rate(const struct scripted *scripted, const char *pmu, uint64_t config, int cpu,
			double usual)
{
	(void)scripted, (void)config, (void)cpu;
	return strcmp(pmu, "cpu") == 0 || strstr(pmu, "imc") ? usual / 1000 : usual;
}

static int next_number(char **text)
{
	int number = (int)strtol(*text, text, 10);

	*text += **text == 'x';
	return number;
}

int main(int argc, char **argv)
{
	char usual[] = "2x2x2x2", *words = getenv("SCRIPTED");
	struct script script = { .real_time = true };
	struct scripted *scripted;
	int status;

	words = words ? words : usual;
	script.sockets = next_number(&words);
	script.cores = next_number(&words);
	script.threads = next_number(&words);
	script.channels = next_number(&words);
	script.watchdog = strstr(words, "watchdog");
	script.is_virtual = strstr(words, "virtual");
	script.no_counters = strstr(words, "bare");
	script.model = strstr(words, "unknown") ? 0xfe : 0;
	scripted = scripted_new(script);
	scripted->open_errno = strstr(words, "denied") ? EACCES : 0;
	scripted->rate = strstr(words, "idle") ? idle_rate : NULL;
	if (strstr(words, "offline"))
		scripted_set_online(scripted, 1, false);
	status = program_run(argc, argv, &scripted->host);
	if (scripted->open_handles)
		abort();
	scripted->host.destroy(&scripted->host);
	return status;
}
