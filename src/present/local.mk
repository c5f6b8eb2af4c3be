libprogram_a_SOURCES += \
	src/present/display.c src/present/display.h \
	src/present/headline.c src/present/headline.h \
	src/present/output.h \
	src/present/selection.c src/present/selection.h \
	src/present/stamp.c src/present/stamp.h \
	src/present/target_label.c src/present/target_label.h
