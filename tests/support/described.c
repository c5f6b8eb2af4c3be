#include "support/described.h"

#include <stdlib.h>
#include <string.h>

#include "base/text.h"

#define RATE_LIMIT 512

static struct rate {
	char pmu[32];
	uint64_t config;
	double per_s;
} rates[RATE_LIMIT];
static int n_rates;

static double described_rate(const struct scripted *scripted, const char *pmu, uint64_t config, int cpu,
			     double usual)
{
	(void)scripted, (void)cpu;
	for (const struct rate *rate = rates; rate < rates + n_rates; rate++)
		if (rate->config == config && strcmp(rate->pmu, pmu) == 0)
			return rate->per_s;
	return strcmp(pmu, "software") == 0 ? usual : 0;
}

static char *next_field(char **line)
{
	char *field = strsep(line, "\t");

	if (!field)
		abort();
	return field;
}

static void take_line(struct scripted *scripted, char *line)
{
	const char *kind = next_field(&line);
	const char *name = next_field(&line);

	if (strcmp(kind, "pmu") == 0) {
		enum scripted_domain domain = strcmp(next_field(&line), "cpu") == 0 ? ON_CPU : ON_SOCKET;

		scripted_add_pmu(scripted, name, domain, (int)strtol(next_field(&line), NULL, 0), NULL);
	} else if (strcmp(kind, "file") == 0 && line) {
		for (char *at = line; *at; at++)
			if (*at == '|')
				*at = '\n';
		scripted_file(scripted, line, "%s", name);
	} else if (strcmp(kind, "rate") == 0 && n_rates < RATE_LIMIT) {
		struct rate *rate = &rates[n_rates++];

		TEXT_COPY(rate->pmu, name);
		rate->config = strtoull(next_field(&line), NULL, 0);
		rate->per_s = strtod(next_field(&line), NULL);
	} else {
		abort();
	}
}

void scripted_describe(struct scripted *scripted, const char *description)
{
	char *copy = strdup(description);
	char *rest = copy;

	while (rest)
		take_line(scripted, strsep(&rest, "\n"));
	free(copy);
	scripted->rate = described_rate;
}
