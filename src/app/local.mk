libprogram_a_SOURCES += \
	src/app/command.c src/app/command.h \
	src/app/doctor.c src/app/doctor.h \
	src/app/doctor_text.c \
	src/app/feed.c src/app/feed.h \
	src/app/feed_live.c \
	src/app/feed_replay.c \
	src/app/history.c src/app/history.h \
	src/app/list.c \
	src/app/live.c src/app/live.h \
	src/app/option_values.c \
	src/app/options.c src/app/options.h \
	src/app/playback.c src/app/playback.h \
	src/app/process.c src/app/process.h \
	src/app/program.c src/app/program.h \
	src/app/prose.c src/app/prose.h \
	src/app/record.c \
	src/app/report.h \
	src/app/screen.c \
	src/app/selftest.c \
	src/app/session.c src/app/session.h \
	src/app/signals.c src/app/signals.h \
	src/app/wants.c src/app/wants.h

pcmtop_SOURCES = src/app/main.c
pcmtop_LDADD = $(program_libs)
