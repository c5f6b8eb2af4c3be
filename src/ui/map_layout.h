/* Where each CPU goes on the map: by socket, then by core, with cells as large as the room allows. */
#ifndef PCMTOP_UI_MAP_LAYOUT_H
#define PCMTOP_UI_MAP_LAYOUT_H

#include "model/machine.h"

struct map_cell {
	int cpu;
	int x, y;
};

enum map_detail {
	MAP_NUMBER_AND_VALUE,
	MAP_VALUE,
	MAP_SYMBOL
};

struct map_layout {
	enum map_detail detail;
	int cell_width, cell_height;
	int margin; /* for the labels on the left */
	bool headed; /* each socket has a row above its cells */
	int height;
};

/* Puts the cells in the order in which they are placed. CPUs of no known socket come last. */
void map_order(const struct machine *machine, struct map_cell *cells, int count);

/* Sets each cell's x and y. The height exceeds `height` only if even the smallest cells need more. */
struct map_layout map_lay_out(const struct machine *machine, struct map_cell *cells, int count,
			      int value_width, int width, int height);

#endif
