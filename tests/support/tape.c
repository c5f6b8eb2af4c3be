#include "support/tape.h"

#include "support/testing.h"

static void keep(struct tape *tape, const struct snapshot *snapshot, const struct task_table *tasks)
{
	assert_true(tape->samples < TAPE_LIMIT);
	assert_int_equal(writer_add(tape->writer, snapshot, tasks, &tape->file, &tape->rig.error), 0);
	tape->snapshots[tape->samples] =
		memcpy(snapshot_new(tape->rig.plan), snapshot, snapshot_size(tape->rig.plan));
	tape->ends[tape->samples] = tape->file.length;
}

void tape_start(struct tape *tape, struct script script, struct request request)
{
	struct header header;

	memset(tape, 0, sizeof *tape);
	assert_true(rig_start(&tape->rig, scripted_new(script), &request));
	header_describe(&header, tape->rig.machine, tape->rig.plan, NULL);
	tape->writer = writer_new(&header, &tape->file, &tape->rig.error);
	if (!tape->writer)
		fail_msg("%s", tape->rig.error.cause);
	keep(tape, tape->rig.after, NULL);
}

void tape_add(struct tape *tape, const struct snapshot *snapshot, const struct task_table *tasks)
{
	tape->samples++;
	keep(tape, snapshot, tasks);
}

void tape_run(struct tape *tape, int samples, int64_t each_ns)
{
	while (samples-- > 0) {
		rig_step(&tape->rig, each_ns);
		tape_add(tape, tape->rig.after, NULL);
	}
}

void tape_end(struct tape *tape)
{
	assert_int_equal(writer_end(tape->writer, &tape->file, &tape->rig.error), 0);
}

void tape_free(struct tape *tape)
{
	for (int i = 0; i <= tape->samples; i++)
		free(tape->snapshots[i]);
	writer_free(tape->writer);
	buffer_free(&tape->file);
	rig_stop(&tape->rig);
}
