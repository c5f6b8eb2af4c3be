libcore_la_SOURCES += \
	src/planner/fit.c src/planner/fit.h \
	src/planner/packing.c src/planner/packing.h \
	src/planner/planner.c src/planner/planner.h
