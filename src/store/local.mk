libprogram_a_SOURCES += \
	src/store/blocks.c src/store/blocks.h \
	src/store/coder.c src/store/coder.h \
	src/store/demo.h \
	src/store/document.c src/store/document.h \
	src/store/format.h \
	src/store/header.c src/store/header.h \
	src/store/header_machine.c \
	src/store/header_plan.c \
	src/store/header_rows.c \
	src/store/header_shapes.c \
	src/store/reader.c src/store/reader.h \
	src/store/readings.c src/store/readings.h \
	src/store/tasks.c src/store/tasks.h \
	src/store/version1.c src/store/version1.h \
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
