#include "ui/map_layout.h"

#include <stdio.h>
#include <stdlib.h>

#include "base/array.h"
#include "ui/canvas.h"

#define VALUE_MARGIN 2 /* a space before the value, and its mark after it */

struct size {
	enum map_detail detail;
	int symbols; /* a cell's width, with MAP_SYMBOL */
	int core_gap;
	bool headed, spaced; /* spaced: an empty row between sockets */
	int row_gap;
};

static int compare_cells(const void *first, const void *second, void *context)
{
	const struct machine *machine = context;
	int a = ((const struct map_cell *)first)->cpu, b = ((const struct map_cell *)second)->cpu;
	static const enum scope scopes[] = { SCOPE_SOCKET, SCOPE_CORE };

	for (int i = 0; i < ARRAY_SIZE(scopes); i++) {
		unsigned in_a = (unsigned)machine->cpus[a].in[scopes[i]],
			 in_b = (unsigned)machine->cpus[b].in[scopes[i]];

		if (in_a != in_b)
			return in_a < in_b ? -1 : 1;
	}
	return a - b;
}

void map_order(const struct machine *machine, struct map_cell *cells, int count)
{
	qsort_r(cells, (size_t)count, sizeof *cells, compare_cells, (void *)machine);
}

static int threads_from(const struct machine *machine, const struct map_cell *cells, int count, int first)
{
	int core = machine->cpus[cells[first].cpu].in[SCOPE_CORE], end = first + 1;

	while (core >= 0 && end < count && machine->cpus[cells[end].cpu].in[SCOPE_CORE] == core)
		end++;
	return end - first;
}

/* Where the rows end, so that those of a socket are equally long. */
static int right_edge(const struct machine *machine, int count, const struct size *size,
		      const struct map_layout *layout, int width)
{
	int threads = larger(1, machine->threads_per_core),
	    core_width = threads * layout->cell_width + size->core_gap;
	int fit = larger(1, (width - layout->margin + size->core_gap) / core_width);
	int cores = (count - 1) / (threads * larger(1, machine->count[SCOPE_SOCKET])) + 1,
	    rows = (cores - 1) / fit + 1;

	if (count != machine->count[SCOPE_CORE] * threads)
		return width;
	return smaller(width, layout->margin + ((cores - 1) / rows + 1) * core_width);
}

/* Returns the height. */
static int place(const struct machine *machine, struct map_cell *cells, int count, const struct size *size,
		 const struct map_layout *layout, int width)
{
	int right = right_edge(machine, count, size, layout, width), x = 0, y = 0, bottom = 0;

	for (int i = 0; i < count; x += size->core_gap) {
		int threads = threads_from(machine, cells, count, i);

		if (!i || machine->cpus[cells[i].cpu].in[SCOPE_SOCKET] !=
				  machine->cpus[cells[i - 1].cpu].in[SCOPE_SOCKET]) {
			x = layout->margin;
			y = bottom + size->headed + (i && size->spaced);
		}
		for (; threads > 0; threads--, i++, x += layout->cell_width) {
			if (x > layout->margin && x + threads * layout->cell_width > right) {
				x = layout->margin;
				y = bottom + size->row_gap;
			}
			cells[i].x = x;
			cells[i].y = y;
			bottom = y + layout->cell_height;
		}
	}
	return bottom;
}

struct map_layout map_lay_out(const struct machine *machine, struct map_cell *cells, int count,
			      int value_width, int width, int height)
{
	static const struct size sizes[] = {
		{ MAP_NUMBER_AND_VALUE, 0, 2, true, true, 1 },
		{ MAP_NUMBER_AND_VALUE, 0, 1, true, true, 0 },
		{ MAP_VALUE, 0, 1, true, true, 0 },
		{ MAP_VALUE, 0, 1, true, false, 0 },
		{ MAP_SYMBOL, 2, 1, true, false, 0 },
		{ MAP_SYMBOL, 1, 1, true, false, 0 },
		{ MAP_SYMBOL, 1, 0, true, false, 0 },
		{ MAP_SYMBOL, 1, 0, false, false, 0 },
	};
	int number_width = snprintf(NULL, 0, "%d", machine->ids[SCOPE_CPU][machine->count[SCOPE_CPU] - 1]);
	int socket_width = snprintf(NULL, 0, "s%d ", machine->count[SCOPE_SOCKET] - 1);
	struct map_layout layout = { 0 };

	for (const struct size *size = sizes; size < sizes + ARRAY_SIZE(sizes); size++) {
		bool numbered = size->detail == MAP_NUMBER_AND_VALUE;

		layout = (struct map_layout){
			.detail = size->detail,
			.cell_width =
				size->symbols ? size->symbols : value_width + VALUE_MARGIN + size->row_gap,
			.cell_height = 1 + numbered,
			.margin =
				numbered || width < 30 ? 0 : number_width + 1 + !size->headed * socket_width,
			.headed = size->headed,
		};
		layout.height = place(machine, cells, count, size, &layout, width);
		if (layout.height <= height && layout.margin + layout.cell_width <= width)
			break;
	}
	return layout;
}
