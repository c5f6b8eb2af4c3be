libcore_la_SOURCES += src/pcmtop.h
