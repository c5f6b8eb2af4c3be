libcore_la_SOURCES += \
	src/source/access.c src/source/access.h \
	src/source/account.c src/source/account.h \
	src/source/census.c src/source/census.h \
	src/source/counters.c src/source/counters.h \
	src/source/groups.c \
	src/source/perf.c \
	src/source/powercap.c \
	src/source/probe.c src/source/probe.h \
	src/source/recovery.c \
	src/source/sampler.c src/source/sampler.h \
	src/source/sampler_state.h \
	src/source/scheduler.c \
	src/source/sensors.c \
	src/source/source.h \
	src/source/startup.c \
	src/source/target.c src/source/target.h \
	src/source/threads.c src/source/threads.h \
	src/source/trial.c src/source/trial.h
