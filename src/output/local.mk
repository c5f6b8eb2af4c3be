libprogram_a_SOURCES += \
	src/output/csv.c src/output/csv.h \
	src/output/csv_memory.c \
	src/output/csv_pcm.c \
	src/output/json.c src/output/json.h \
	src/output/json_cells.c \
	src/output/output.h \
	src/output/task_lines.c src/output/task_lines.h \
	src/output/text.c
