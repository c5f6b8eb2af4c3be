/*
 * pcmtop on a scripted host, in real time. $SCRIPTED is the text for script_from_text, with any of the
 * further words below. $DESCRIBED may add what described.h says.
 */
#include <errno.h>
#include <stdlib.h>
#include <string.h>

#include "app/program.h"
#include "support/described.h"

#define BURST_READS 10

static double idle_rate(const struct scripted *scripted, const char *pmu, uint64_t config, int cpu,
			double usual)
{
	(void)scripted, (void)config, (void)cpu;
	return strcmp(pmu, "cpu") == 0 || strstr(pmu, "imc") ? usual / 1000 : usual;
}

/* Memory runs far above its supposed peak until its counters have been read a few times. */
static double burst_rate(const struct scripted *scripted, const char *pmu, uint64_t config, int cpu,
			 double usual)
{
	static long first_reads;

	(void)config, (void)cpu;
	if (!strstr(pmu, "imc"))
		return usual;
	if (!first_reads)
		first_reads = scripted->calls[CALL_READ_COUNTER];
	return scripted->calls[CALL_READ_COUNTER] < first_reads + BURST_READS ? 100 * usual : usual;
}

int main(int argc, char **argv)
{
	const char *given = getenv("SCRIPTED"), *words = given ? given : "2x2x2x2";
	const char *description = getenv("DESCRIBED");
	struct script script = script_from_text(words);
	struct scripted *scripted;
	int status;

	script.real_time = true;
	scripted = scripted_new(script);
	scripted->open_errno = strstr(words, "denied") ? EACCES : 0;
	scripted->rate = strstr(words, "idle") ? idle_rate : NULL;
	scripted->held_counters = strstr(words, "held") ? 4 : 0;
	if (strstr(words, "burst"))
		scripted->rate = burst_rate;
	if (strstr(words, "offline"))
		scripted_set_online(scripted, 1, false);
	if (description)
		scripted_describe(scripted, description);
	status = program_run(argc, argv, &scripted->host);
	if (scripted->open_handles)
		abort();
	scripted->host.destroy(&scripted->host);
	return status;
}
