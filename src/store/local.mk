libprogram_a_SOURCES += src/store/record.c src/run/playback.c src/run/playback.h
