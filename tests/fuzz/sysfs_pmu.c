/* Formats, aliases and scales. The first line is an event's terms; the rest is a tree with the PMU "p". */
#include <math.h>

#include "fuzz/fuzz.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
	char *text = fuzz_text(data, size), *rest = text, *terms = strsep(&rest, "\n");
	struct host *host = fuzz_tree(rest);
	struct encoding encoding, alias;
	struct pcmtop_error error;

	if (pmu_encode(host, "p", terms, &encoding, &error))
		fuzz_check_error(&error);
	else
		REQUIRE(isfinite(encoding.scale) && encoding.scale > 0);
	if (pmu_alias(host, "p", terms, &alias))
		REQUIRE(isfinite(alias.scale) && alias.scale > 0);
	REQUIRE(pmu_box_number(terms, "p") < ID_LIMIT);
	host->destroy(host);
	free(text);
	return 0;
}
