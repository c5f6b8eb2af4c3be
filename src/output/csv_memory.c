/* The layout of `pcm-memory -csv`, in MB/s, and then our own columns. Positions and names are frozen. */
#include <stdio.h>

#include "output/csv.h"

enum {
	SOCKET_WIDTH = 8,
	SYSTEM_WIDTH = 10
};

static bool add_traffic(struct csv_layout *layout, const char *name, enum metric_id id, enum scope scope,
			int index)
{
	bool hides_idle = scope == SCOPE_CHANNEL && !layout->session->options->all;

	return csv_add(layout, name,
		       (struct csv_column){ .kind = hides_idle ? CSV_UNLESS_IDLE : CSV_VALUE,
					    .id = id,
					    .scope = scope,
					    .index = index,
					    .factor = 1e-6,
					    .width = scope == SCOPE_SYSTEM ? SYSTEM_WIDTH : SOCKET_WIDTH });
}

static bool add_direction(struct csv_layout *layout, const char *direction, enum metric_id id, int channel)
{
	char name[32];

	snprintf(name, sizeof name, "Ch%d%s", layout->session->plan->channels[channel].number, direction);
	return add_traffic(layout, name, id, SCOPE_CHANNEL, channel);
}

static void add_socket(struct csv_layout *layout, int socket)
{
	const struct session *session = layout->session;

	csv_group(layout, "SKT%d", socket);
	for (int channel = 0; channel < session->plan->n_channels && !session->options->hide_cpus;
	     channel++) {
		if (session->plan->channels[channel].socket != socket)
			continue;
		/* Zen 1 to 3 cannot tell reads from writes. */
		if (!add_direction(layout, "Read", METRIC_READ_BYTES, channel))
			add_direction(layout, "Traffic", METRIC_TOTAL_BYTES, channel);
		add_direction(layout, "Write", METRIC_WRITE_BYTES, channel);
	}
	add_traffic(layout, "Mem Read (MB/s)", METRIC_READ_BYTES, SCOPE_SOCKET, socket);
	add_traffic(layout, "Mem Write (MB/s)", METRIC_WRITE_BYTES, SCOPE_SOCKET, socket);
	csv_add(layout, "P. Write (T/s)",
		(struct csv_column){ .kind = CSV_WHOLE,
				     .id = METRIC_PARTIAL_WRITES,
				     .scope = SCOPE_SOCKET,
				     .index = socket,
				     .factor = 1,
				     .width = SYSTEM_WIDTH });
	add_traffic(layout, "Memory (MB/s)", METRIC_TOTAL_BYTES, SCOPE_SOCKET, socket);
}

void csv_lay_out_memory(struct csv_layout *layout)
{
	static const struct metric_set named = {
		.has = { [METRIC_READ_BYTES] = true,
			 [METRIC_WRITE_BYTES] = true,
			 [METRIC_TOTAL_BYTES] = true,
			 [METRIC_PARTIAL_WRITES] = true },
	};
	const struct options *options = layout->session->options;
	int sockets = options->hide_sockets ? 0 : layout->session->machine->count[SCOPE_SOCKET];

	csv_add(layout, "Date", (struct csv_column){ .kind = CSV_DATE });
	csv_add(layout, "Time", (struct csv_column){ .kind = CSV_TIME });
	for (int socket = 0; socket < sockets; socket++)
		add_socket(layout, socket);
	if (!options->hide_system) {
		csv_group(layout, "System");
		add_traffic(layout, "Read", METRIC_READ_BYTES, SCOPE_SYSTEM, 0);
		add_traffic(layout, "Write", METRIC_WRITE_BYTES, SCOPE_SYSTEM, 0);
		add_traffic(layout, "Memory", METRIC_TOTAL_BYTES, SCOPE_SYSTEM, 0);
		csv_add_rest(layout, &named, SCOPE_SYSTEM, 0);
	}
	for (int socket = 0; socket < sockets; socket++) {
		csv_group(layout, "SKT%d", socket);
		csv_add_rest(layout, &named, SCOPE_SOCKET, socket);
	}
}
