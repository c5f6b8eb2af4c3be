libprogram_a_SOURCES += \
	src/run/command.c src/run/command.h \
	src/run/live.c src/run/live.h \
	src/run/process.c src/run/process.h \
	src/run/session.c src/run/session.h \
	src/run/signals.c src/run/signals.h \
	src/run/wants.c src/run/wants.h
