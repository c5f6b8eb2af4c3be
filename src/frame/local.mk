libcore_la_SOURCES += \
	src/frame/checks.c \
	src/frame/derive.c \
	src/frame/difference.c \
	src/frame/frame.c src/frame/frame.h \
	src/frame/layout.c \
	src/frame/state.h \
	src/frame/totals.c
