libprogram_a_SOURCES += \
	src/run/playback.c src/run/playback.h \
	src/store/blocks.c src/store/blocks.h \
	src/store/coder.c src/store/coder.h \
	src/store/demo.h \
	src/store/document.c src/store/document.h \
	src/store/format.h \
	src/store/header.c src/store/header.h \
	src/store/header_machine.c \
	src/store/header_plan.c \
	src/store/header_shapes.c \
	src/store/reader.c src/store/reader.h \
	src/store/readings.c src/store/readings.h \
	src/store/record.c \
	src/store/tasks.c src/store/tasks.h \
	src/store/writer.c src/store/writer.h

nodist_libprogram_a_SOURCES = src/store/demo_bytes.c
CLEANFILES += src/store/demo_bytes.c
EXTRA_DIST += src/store/demo.pcmtop

src/store/demo_bytes.c: $(srcdir)/src/store/demo.pcmtop
	$(AM_V_GEN)$(MKDIR_P) src/store && od -An -v -tu1 $(srcdir)/src/store/demo.pcmtop >$@.od && { \
		echo '#include "store/demo.h"' && echo 'const unsigned char demo_bytes[] = {' && \
		sed 's/[0-9][0-9]*/&,/g' $@.od && \
		echo '};' && echo 'const size_t demo_size = sizeof demo_bytes;'; \
	} >$@.new && rm $@.od && mv $@.new $@
EXTRA_DIST += tests/store/make-demo tests/store/demo_task.c

unit_tests += tests/test_playback tests/test_store
script_tests += tests/test_replay.py
EXTRA_DIST += tests/support/recording.py
tests_test_playback_SOURCES = tests/test_playback.c tests/store/tape.c tests/store/tape.h
tests_test_store_SOURCES = tests/test_store.c tests/store/tape.c tests/store/tape.h
tests_test_store_LDFLAGS = $(AM_LDFLAGS) -Wl,--wrap=malloc,--wrap=calloc,--wrap=realloc,--wrap=fread

dist_doc_DATA += docs/recording.md
EXTRA_PROGRAMS += tests/store/thin_demo
EXTRA_DIST += \
	tests/store/v1-process.pcmtop tests/store/v1-process.csv tests/store/v1-process.json \
	tests/store/v1-tasks.pcmtop tests/store/v1-tasks.csv tests/store/v1-tasks.json

include tests/fuzz/local.mk
