libprogram_a_SOURCES += src/exporter/exporter.c
