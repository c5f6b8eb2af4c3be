/* Energy from the powercap files, as a count that does not wrap. */
#include "discover/powercap.h"
#include "base/text.h"
#include "source/sampler_state.h"

#define MOST_WATTS 1000

static bool read_microjoules(struct host *host, int handle, uint64_t *microjoules)
{
	char text[32];

	return host_reread_text(host, handle, text, sizeof text) > 0 && text_to_unsigned(text, microjoules);
}

static int open_zone(struct sampler *sampler, int group)
{
	struct group_state *state = &sampler->groups[group];
	struct host *host = sampler->host;
	int box = sampler->plan->groups[group].box;
	char path[POWERCAP_PATH_SIZE];
	int range_file = host->open_file(host, powercap_path(box, "max_energy_range_uj", path));

	if (read_microjoules(host, range_file, &state->zone.range_uj))
		state->handles[0] = (int)host_note(
			host, host->open_file(host, powercap_path(box, "energy_uj", path)), path);
	host_note(host, range_file, path);
	host->close(host, range_file);
	return 0;
}

/* Adds the energy since the last reading to the zone's total. The file wraps at the end of its range. */
static enum reason advance(struct powercap_zone *zone, uint64_t reading_uj, int64_t now_ns)
{
	double most_uj = (double)(now_ns - zone->read_ns) / NS_PER_S * MOST_WATTS * 1e6;
	bool had_reading = zone->read_ns != 0;

	zone->total_uj += reading_uj - zone->last_uj;
	if (reading_uj < zone->last_uj)
		zone->total_uj += zone->range_uj;
	zone->last_uj = reading_uj;
	zone->read_ns = now_ns;
	return had_reading && most_uj > (double)zone->range_uj ? REASON_TOO_LONG : REASON_NONE;
}

static void fill(struct sampler *sampler, int group, struct snapshot *snapshot)
{
	struct group_state *state = &sampler->groups[group];
	uint64_t *words = words_of(sampler, snapshot, group);
	int64_t now_ns = snapshot->clocks.monotonic_ns;
	enum reason status = REASON_UNREADABLE;
	uint64_t reading_uj;

	if (!sampler->shape_on[sampler->plan->groups[group].shape]) {
		status = REASON_STANDBY;
		state->zone.read_ns = 0;
	} else if (read_microjoules(sampler->host, state->handles[0], &reading_uj)) {
		/* What came before a first reading belongs to no interval. */
		if (!state->zone.read_ns)
			state->generation++;
		status = advance(&state->zone, reading_uj, now_ns);
	}
	words[WORD_HEADER] = header_of(status, state->generation);
	words[WORD_ENABLED_NS] = (uint64_t)now_ns;
	words[WORD_RUNNING_NS] = (uint64_t)now_ns;
	words[WORD_VALUES] = state->zone.total_uj;
}

const struct source_calls powercap_source = { .open_group = open_zone, .fill = fill };
