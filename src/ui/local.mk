libprogram_a_SOURCES += src/ui/screen.c
