libcore_la_SOURCES += \
	src/pmu/amd.c \
	src/pmu/arm.c \
	src/pmu/common.c \
	src/pmu/core.h \
	src/pmu/generic.c \
	src/pmu/intel.c src/pmu/intel.h \
	src/pmu/intel_atom.c \
	src/pmu/intel_topdown.c \
	src/pmu/processor.c src/pmu/processor.h
