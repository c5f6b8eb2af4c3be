libcore_la_SOURCES += \
	src/host/files.c \
	src/host/host.h \
	src/host/linux.c \
	src/host/sensor.h \
	src/host/sensors.c src/host/sensors.h
