libprogram_a_SOURCES += \
	src/output/task_lines.c src/output/task_lines.h \
	src/run/tracking.c src/run/tracking.h \
	src/task/table.c src/task/table.h
