/* Assertions on a rig's cells. A place is SYSTEM, SOCKET(1), CPU(4) and so on. */
#ifndef PCMTOP_TESTS_FIGURES_H
#define PCMTOP_TESTS_FIGURES_H

#include "support/rig.h"
#include "support/testing.h"

struct spot {
	enum scope scope;
	int index;
};

#define SYSTEM ((struct spot){ SCOPE_SYSTEM, 0 })
#define SOCKET(index) ((struct spot){ SCOPE_SOCKET, index })
#define NODE(index) ((struct spot){ SCOPE_NODE, index })
#define KIND(index) ((struct spot){ SCOPE_KIND, index })
#define CORE(index) ((struct spot){ SCOPE_CORE, index })
#define CPU(index) ((struct spot){ SCOPE_CPU, index })
#define CHANNEL(index) ((struct spot){ SCOPE_CHANNEL, index })

#define CPU_FILE "/sys/devices/system/cpu/"
#define PMU_FILE "/sys/bus/event_source/devices/"

static inline struct cell cell_at(const struct rig *rig, struct spot place, enum metric_id id)
{
	return rig_cell(rig, place.scope, place.index, id);
}

#define assert_missing(rig, place, id, reason) \
	assert_string_equal(reason_key(cell_at(rig, place, id).missing), reason_key(reason))

#define assert_marked(rig, place, id, wanted, wanted_marks, wanted_coverage)            \
	do {                                                                            \
		assert_missing(rig, place, id, REASON_NONE);                            \
		assert_near(cell_at(rig, place, id).value, wanted);                     \
		assert_int_equal(cell_at(rig, place, id).marks, wanted_marks);          \
		assert_within(cell_at(rig, place, id).coverage, wanted_coverage, 1e-4); \
	} while (0)

#define assert_measured(rig, place, id, wanted) assert_marked(rig, place, id, wanted, 0, 1)

/* A request for just these metrics, as -show makes it. */
#define SHOW(...) request_for((const enum metric_id[]){ __VA_ARGS__, METRIC_NONE })

static inline struct request request_for(const enum metric_id *ids)
{
	struct request request = { .may_multiplex = true, .chosen = true };

	request_want(&request, ids, WANT_YES);
	return request;
}

/* Makes a cgroup on the host, and asks for its CPU share. */
static inline struct request show_cgroup(struct scripted *scripted)
{
	struct request request = SHOW(METRIC_CPU_SHARE);

	request.target = (struct target){ .kind = TARGET_CGROUP, .cgroup = "db" };
	scripted_file(scripted, "", "/sys/fs/cgroup/db");
	scripted_file(scripted, "1\n", "/sys/fs/cgroup/db/cgroup.procs");
	return request;
}

static inline void must_start(struct rig *rig, struct scripted *scripted, struct request request)
{
	if (!rig_start(rig, scripted, &request))
		fail_msg("%s", rig->error.cause);
}

static inline void one_second(struct rig *rig)
{
	rig_step(rig, NS_PER_S);
}

/* Starts, and computes the first second. */
static inline void must_run(struct rig *rig, struct scripted *scripted, struct request request)
{
	must_start(rig, scripted, request);
	one_second(rig);
}

static inline struct idlist ids_of(const char *text)
{
	struct idlist list = { 0 };

	assert_true(idlist_parse(&list, text));
	return list;
}

#endif
