ACLOCAL_AMFLAGS = -I m4
# Large files are asked for here, since AC_SYS_LARGEFILE would reach only the sources that start with config.h.
AM_CPPFLAGS = -D_GNU_SOURCE -D_FILE_OFFSET_BITS=64 $(HARDEN_CPPFLAGS) -I$(srcdir)/src -I$(srcdir)/tests \
	$(NCURSES_CFLAGS) $(EVENT_CFLAGS) $(ZSTD_CFLAGS) $(JSON_CFLAGS)
AM_CFLAGS = -std=gnu11 -Wall -Wextra -Wshadow $(WERROR) $(HARDEN_CFLAGS) $(ATOMIC_CFLAGS) -fvisibility=hidden
AM_LDFLAGS = $(HARDEN_LDFLAGS) -Wl,--as-needed
ARFLAGS = cr
AR_FLAGS = cr

# Each part's local.mk adds to these.
bin_PROGRAMS = pcmtop
noinst_LTLIBRARIES = libcore.la
noinst_LIBRARIES = libprogram.a
check_PROGRAMS = $(unit_tests)
EXTRA_PROGRAMS =
libcore_la_SOURCES =
libprogram_a_SOURCES =
unit_tests =
script_tests =
dist_man_MANS = man/pcmtop.1
dist_doc_DATA = README NEWS docs/architecture.md docs/hardware.md docs/logging.md docs/performance.md
BUILT_SOURCES =
CLEANFILES =
EXTRA_DIST = LICENSE quickstart .clang-format .clang-tidy .flake8 mypy.ini README.md

EXTRA_DIST += docs/pictures/cores.png docs/pictures/map.png docs/pictures/memory.png \
	docs/pictures/power.png docs/pictures/tasks.png docs/pictures/make docs/pictures/render.py

# libcore is everything up to the frame. It never prints, exits, or changes limits or signals.
libcore_la_LIBADD = $(SENSORS_LIBS)
program_libs = libprogram.a libcore.la $(NCURSES_LIBS) $(EVENT_LIBS) $(ZSTD_LIBS) $(JSON_LIBS) $(ATOMIC_LIBS) -lm

pcmtop_SOURCES = src/main.c
pcmtop_LDADD = $(program_libs)

# Tests and other helper programs link with this unless they say otherwise.
LDADD = tests/libsupport.a $(program_libs) $(CMOCKA_LIBS)

install-exec-hook:
	cd "$(DESTDIR)$(bindir)" && rm -f pcmtop-memory && $(LN_S) pcmtop pcmtop-memory

install-data-hook:
	cd "$(DESTDIR)$(man1dir)" && rm -f pcmtop-memory.1 && $(LN_S) pcmtop.1 pcmtop-memory.1

uninstall-hook:
	rm -f "$(DESTDIR)$(bindir)/pcmtop-memory" "$(DESTDIR)$(man1dir)/pcmtop-memory.1"

include bench/local.mk
include src/local.mk
include src/api/local.mk
include src/exporter/local.mk
include src/output/local.mk
include src/run/local.mk
include src/store/local.mk
include src/task/local.mk
include src/ui/local.mk
include tests/local.mk
include tests/arm/local.mk
include tests/testbed/local.mk
include tools/local.mk
