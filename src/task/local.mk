libprogram_a_SOURCES += \
	src/output/task_lines.c src/output/task_lines.h \
	src/run/tracking.c src/run/tracking.h \
	src/task/columns.c src/task/columns.h \
	src/task/drain.c src/task/drain.h \
	src/task/kernel.c src/task/kernel.h \
	src/task/ledger.c src/task/ledger.h src/task/ledger_report.c src/task/ledger_state.h \
	src/task/record.c src/task/record.h \
	src/task/registry.c src/task/registry.h \
	src/task/ring.c src/task/ring.h \
	src/task/summary.c src/task/summary.h \
	src/task/table.c src/task/table.h \
	src/ui/view_tasks.h src/ui/view_tasks_rows.c

unit_tests += tests/test_task_ledger
script_tests += tests/test_tasks.py
dist_doc_DATA += docs/tasks.md
EXTRA_DIST += tests/support/task_world.h
