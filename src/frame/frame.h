/* A frame turns two snapshots into a sheet. The result depends only on the machine, the plan and those two.
 */
#ifndef PCMTOP_FRAME_FRAME_H
#define PCMTOP_FRAME_FRAME_H

#include "model/sheet.h"

struct frame;

/* The machine and the plan must outlive it. NULL without memory. */
struct frame *frame_new(const struct machine *machine, const struct plan *plan);
void frame_free(struct frame *frame);

/* It lasts as long as the frame. Until the first frame_compute it has its layout, and no figures. */
struct sheet *frame_sheet(struct frame *frame);

/* Replaces the sheet's figures. It allocates nothing, and keeps no pointer to the snapshots. */
void frame_compute(struct frame *frame, const struct snapshot *before, const struct snapshot *after);

#endif
