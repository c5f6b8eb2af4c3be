libprogram_a_SOURCES += \
	src/output/csv.c src/output/csv.h \
	src/output/csv_memory.c \
	src/output/csv_pcm.c \
	src/output/json.c \
	src/output/json_place.c src/output/json_place.h \
	src/output/logs.h \
	src/output/text.c \
	src/output/text_tasks.c src/output/text_tasks.h
