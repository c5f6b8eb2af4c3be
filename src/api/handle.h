/* The inside of the public library's two opaque types. */
#ifndef PCMTOP_API_HANDLE_H
#define PCMTOP_API_HANDLE_H

#include <pthread.h>

#include "api/opener.h"
#include "api/peak_watch.h"
#include "frame/frame.h"
#include "source/account.h"
#include "source/sampler.h"

/* An address alone would not do: a later handle can be given that of a closed one. */
struct handle_identity {
	uintptr_t address;
	int64_t opened_ns;
};

struct pcmtop {
	struct handle_identity identity;
	struct opener opener;
	struct host *host;
	struct machine *machine;
	const struct plan *plan;

	/* Two locks, so that asking for results never holds up a snapshot. */
	pthread_mutex_t sampler_lock;
	struct sampler *sampler;
	struct peak_watch peak_watch;
	uint64_t taken;

	pthread_mutex_t frame_lock;
	struct frame *frame;
	uint64_t frame_before, frame_after; /* the serials that it was computed from */
	struct snapshot *frame_end; /* room for a copy of the later one */
};

struct pcmtop_snapshot {
	struct handle_identity owner;
	uint64_t serial; /* from 1 */
	bool target_gone;
	struct account_totals account;
	struct snapshot *raw;
};

/* Where errors go when the caller has no use for them. */
#define ERROR_OR_SCRATCH(error) ((error) ? (error) : &(struct pcmtop_error){ 0 })

/* pcmtop_open on any host. It takes the host over, even when it fails. */
struct pcmtop *handle_open(struct host *host, enum pcmtop_target target, int pid, const char *list,
			   struct pcmtop_error *error);

/* Computes the handle's frame between any two of its snapshots. The caller holds frame_lock. */
void handle_compute_frame(struct pcmtop *handle, const struct pcmtop_snapshot *before,
			  const struct pcmtop_snapshot *after);

/* names.c: fills in what the request wants, from the list that pcmtop_open was given. */
int names_request(struct host *host, const struct machine *machine, const char *list, struct request *request,
		  struct pcmtop_error *error);

/* A built-in metric, or one of the plan's events. METRIC_NONE with an error. */
enum metric_id names_find(const struct plan *plan, const char *name, struct pcmtop_error *error);

#endif
