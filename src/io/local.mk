libprogram_a_SOURCES += \
	src/io/sink.c src/io/sink.h \
	src/io/sink_open.c \
	src/io/stream.c src/io/stream.h
