libcore_la_SOURCES += \
	src/uncore/amd.c \
	src/uncore/arm.c \
	src/uncore/common.c \
	src/uncore/intel_client.c \
	src/uncore/intel_server.c \
	src/uncore/power.c \
	src/uncore/uncore.h
