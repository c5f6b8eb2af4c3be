libprogram_a_SOURCES += \
	src/exporter/address.c src/exporter/address.h \
	src/exporter/entries.c \
	src/exporter/exporter.c \
	src/exporter/ledger.c src/exporter/ledger.h \
	src/exporter/naming.c src/exporter/naming.h \
	src/exporter/server.c src/exporter/server.h
