/* The layout of `pcm-memory -csv`, in MB/s, and then our own columns. Positions and names are frozen. */
#include <stdio.h>

#include "output/csv.h"

enum {
	SOCKET_WIDTH = 8,
	SYSTEM_WIDTH = 10
};

static bool add_traffic(struct csv_layout *layout, const char *name, enum metric_id id,
			const struct place *place)
{
	bool hides_idle = place->scope == SCOPE_CHANNEL && !layout->selection->choices->idle_parts;
	const struct csv_column column = {
		.kind = hides_idle ? CSV_UNLESS_IDLE : CSV_VALUE,
		.id = id,
		.place = place,
		.factor = 1e-6,
		.width = place->scope == SCOPE_SYSTEM ? SYSTEM_WIDTH : SOCKET_WIDTH,
	};

	return csv_add(layout, name, column);
}

static bool add_direction(struct csv_layout *layout, const char *direction, enum metric_id id,
			  const struct place *channel)
{
	char name[32];

	snprintf(name, sizeof name, "Ch%d%s", channel->number, direction);
	return add_traffic(layout, name, id, channel);
}

static void add_socket(struct csv_layout *layout, const struct place *socket)
{
	csv_group(layout, "SKT%d", socket->number);
	FOR_EACH_PLACE(channel, layout->selection->plan, SCOPE_CHANNEL) {
		if (channel->parent != socket || layout->selection->choices->hide_cpus)
			continue;
		/* Zen 1 to 3 cannot tell reads from writes. */
		if (!add_direction(layout, "Read", METRIC_READ_BYTES, channel))
			add_direction(layout, "Traffic", METRIC_TOTAL_BYTES, channel);
		add_direction(layout, "Write", METRIC_WRITE_BYTES, channel);
	}
	add_traffic(layout, "Mem Read (MB/s)", METRIC_READ_BYTES, socket);
	add_traffic(layout, "Mem Write (MB/s)", METRIC_WRITE_BYTES, socket);
	csv_add(layout, "P. Write (T/s)",
		(struct csv_column){ .kind = CSV_WHOLE,
				     .id = METRIC_PARTIAL_WRITES,
				     .place = socket,
				     .factor = 1,
				     .width = SYSTEM_WIDTH });
	add_traffic(layout, "Memory (MB/s)", METRIC_TOTAL_BYTES, socket);
}

void csv_lay_out_memory(struct csv_layout *layout)
{
	static const struct metric_set named = {
		.has = { [METRIC_READ_BYTES] = true,
			 [METRIC_WRITE_BYTES] = true,
			 [METRIC_TOTAL_BYTES] = true,
			 [METRIC_PARTIAL_WRITES] = true },
	};
	const struct selection *selection = layout->selection;
	const struct place *system = plan_system(selection->plan);

	csv_add(layout, "Date", (struct csv_column){ .kind = CSV_DATE });
	csv_add(layout, "Time", (struct csv_column){ .kind = CSV_TIME });
	FOR_EACH_PLACE(socket, selection->plan, SCOPE_SOCKET)
		if (selection_shows(selection, socket))
			add_socket(layout, socket);
	if (selection_shows(selection, system)) {
		csv_group(layout, "System");
		add_traffic(layout, "Read", METRIC_READ_BYTES, system);
		add_traffic(layout, "Write", METRIC_WRITE_BYTES, system);
		add_traffic(layout, "Memory", METRIC_TOTAL_BYTES, system);
		csv_add_rest(layout, &named, system);
	}
	FOR_EACH_PLACE(socket, selection->plan, SCOPE_SOCKET) {
		if (!selection_shows(selection, socket))
			continue;
		csv_group(layout, "SKT%d", socket->number);
		csv_add_rest(layout, &named, socket);
	}
	if (selection->grouping != SCOPE_CPU && selection->grouping != SCOPE_SOCKET)
		csv_add_grouping(layout);
}
