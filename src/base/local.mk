libcore_la_SOURCES += \
	src/base/array.c src/base/array.h \
	src/base/buffer.c src/base/buffer.h \
	src/base/clock.h \
	src/base/delay.c src/base/delay.h \
	src/base/error.c src/base/error.h \
	src/base/idlist.c src/base/idlist.h \
	src/base/json.c src/base/json.h \
	src/base/magic.h \
	src/base/suggest.c src/base/suggest.h \
	src/base/text.c src/base/text.h \
	src/base/workloads.c src/base/workloads.h
