libprogram_a_SOURCES += \
	src/exporter/address.c src/exporter/address.h \
	src/exporter/entries.c \
	src/exporter/exporter.c src/exporter/exporter.h \
	src/exporter/naming.c src/exporter/naming.h \
	src/exporter/series.c src/exporter/series.h \
	src/exporter/server.c src/exporter/server.h
