#include "support/rig.h"

const struct script small_server = {
	.sockets = 2, .cores = 2, .threads = 2, .channels = 2, .watchdog = true
};

bool rig_start(struct rig *rig, struct scripted *scripted, const struct request *request)
{
	*rig = (struct rig){ .scripted = scripted };
	rig->machine = machine_discover(&scripted->host, &rig->error);
	if (rig->machine)
		rig->sampler = sampler_open(&scripted->host, rig->machine, request, &rig->error);
	if (!rig->sampler)
		return false;
	rig->plan = sampler_plan(rig->sampler);
	rig->frame = frame_new(rig->machine, rig->plan);
	rig->sheet = frame_sheet(rig->frame);
	rig->before = snapshot_new(rig->plan);
	rig->after = snapshot_new(rig->plan);
	sampler_take(rig->sampler, rig->after);
	return true;
}

void rig_step(struct rig *rig, int64_t duration_ns)
{
	struct snapshot *spare = rig->before;

	rig->before = rig->after;
	rig->after = spare;
	scripted_advance(rig->scripted, duration_ns);
	sampler_take(rig->sampler, rig->after);
	frame_compute(rig->frame, rig->before, rig->after);
}

void rig_close(struct rig *rig)
{
	frame_free(rig->frame);
	free(rig->before);
	free(rig->after);
	sampler_close(rig->sampler);
	machine_free(rig->machine);
}

void rig_stop(struct rig *rig)
{
	rig_close(rig);
	if (rig->scripted->open_handles)
		abort();
	rig->scripted->host.destroy(&rig->scripted->host);
}

struct request rig_grid(void)
{
	struct request request = { 0 };

	request_want(&request, metric_grid, WANT_YES);
	return request;
}

struct request rig_everything(void)
{
	struct request request = { .may_multiplex = true, .chosen = true };

	request_want_all(&request, WANT_YES);
	return request;
}
