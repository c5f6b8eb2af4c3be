/* A scripted host with a sampler and a frame on it. */
#ifndef PCMTOP_TESTS_RIG_H
#define PCMTOP_TESTS_RIG_H

#include "discover/discover.h"
#include "frame/frame.h"
#include "source/sampler.h"
#include "support/scripted_host.h"

struct rig {
	struct scripted *scripted;
	struct machine *machine;
	struct sampler *sampler;
	const struct plan *plan;
	struct frame *frame;
	const struct sheet *sheet;
	struct snapshot *before, *after;
	struct pcmtop_error error;
};

/* Two sockets of two cores of two threads, two channels each, with the watchdog on. */
extern const struct script small_server;

/* Takes the scripted host over, and the baseline. False with the rig's error; stop it either way. */
bool rig_start(struct rig *rig, struct scripted *scripted, const struct request *request);

/* Lets the time pass, takes a snapshot and computes the frame. */
void rig_step(struct rig *rig, int64_t duration_ns);

static inline struct cell rig_cell(const struct rig *rig, enum scope scope, int index, enum metric_id id)
{
	return sheet_cell(rig->sheet, plan_place(rig->plan, scope, index), id);
}

/* Leaves the scripted host to another rig. */
void rig_close(struct rig *rig);

/* Aborts if a handle has been left open. */
void rig_stop(struct rig *rig);

/* The default grid, without multiplexing; and everything, with it. */
struct request rig_grid(void);
struct request rig_everything(void);

#endif
