/*
 * pcmtop on a scripted host, in real time. $SCRIPTED is the text for script_from_text, with any of the
 * further words below.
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

int main(int argc, char **argv)
{
	const char *given = getenv("SCRIPTED"), *words = given ? given : "2x2x2x2";
	struct script script = script_from_text(words);
	struct scripted *scripted;
	int status;

	script.real_time = true;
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
