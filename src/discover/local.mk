libcore_la_SOURCES += \
	src/discover/boxes.c \
	src/discover/candidates.c \
	src/discover/catalog.c src/discover/catalog.h \
	src/discover/discover.c src/discover/discover.h \
	src/discover/event_name.c src/discover/event_name.h \
	src/discover/formula_text.c src/discover/formula_text.h \
	src/discover/guest.c \
	src/discover/identity.c \
	src/discover/kinds.c \
	src/discover/libpfm.c src/discover/libpfm.h \
	src/discover/named.c src/discover/named.h \
	src/discover/powercap.c src/discover/powercap.h \
	src/discover/sensor_map.c src/discover/sensor_map.h \
	src/discover/sensor_offers.c \
	src/discover/sysfs_pmu.c src/discover/sysfs_pmu.h \
	src/discover/topology.c
