libprogram_a_SOURCES += \
	src/output/csv.c src/output/csv.h \
	src/output/csv_memory.c \
	src/output/csv_pcm.c \
	src/output/display.c src/output/display.h \
	src/output/json.c src/output/json.h \
	src/output/json_cells.c \
	src/output/output.h \
	src/output/scope_label.c src/output/scope_label.h \
	src/output/selection.c src/output/selection.h \
	src/output/sink.c src/output/sink.h \
	src/output/sink_open.c \
	src/output/stamp.c src/output/stamp.h \
	src/output/stream.c src/output/stream.h \
	src/output/text.c

script_tests += tests/test_files.py tests/test_readers.py
