libprogram_a_SOURCES += \
	src/io/hurry.c src/io/hurry.h \
	src/io/outlets.c src/io/outlets.h \
	src/io/sink.c src/io/sink.h \
	src/io/sink_open.c \
	src/io/stream.c src/io/stream.h
