libprogram_a_SOURCES += src/run/tracking.c src/run/tracking.h src/output/task_lines.c src/output/task_lines.h
