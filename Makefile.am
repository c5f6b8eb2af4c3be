ACLOCAL_AMFLAGS = -I m4
# Large files are asked for here, since AC_SYS_LARGEFILE would reach only the sources that start with config.h.
AM_CPPFLAGS = -D_GNU_SOURCE -D_FILE_OFFSET_BITS=64 $(HARDEN_CPPFLAGS) -I$(srcdir)/src -I$(srcdir)/tests \
	$(NCURSES_CFLAGS) $(EVENT_CFLAGS) $(ZSTD_CFLAGS) $(JSON_CFLAGS)
AM_CFLAGS = -std=gnu11 -Wall -Wextra -Wshadow $(WERROR) $(HARDEN_CFLAGS) $(ATOMIC_CFLAGS) -fvisibility=hidden
AM_LDFLAGS = $(HARDEN_LDFLAGS) -Wl,--as-needed
ARFLAGS = cr
AR_FLAGS = cr

# Each folder's local.mk adds its own files to these.
bin_PROGRAMS = pcmtop
noinst_LTLIBRARIES = libcore.la
noinst_LIBRARIES = libprogram.a
check_PROGRAMS = $(unit_tests)
EXTRA_PROGRAMS =
libcore_la_SOURCES =
libprogram_a_SOURCES =
unit_tests =
script_tests =
dist_doc_DATA = README NEWS
BUILT_SOURCES =
CLEANFILES =
EXTRA_DIST = LICENSE quickstart .clang-format .clang-tidy .flake8 mypy.ini README.md

# Fills in a template with the folders of this build.
substitute = sed -e 's|@prefix[@]|$(prefix)|; s|@bindir[@]|$(bindir)|; s|@libdir[@]|$(libdir)|' \
	-e 's|@includedir[@]|$(includedir)|; s|@version[@]|$(VERSION)|; s|@libs[@]|$(SENSORS_LIBS) $(LIBS)|'

# libcore is all that the library needs. It never prints, exits, or changes limits or signals.
libcore_la_LIBADD = $(SENSORS_LIBS)
program_libs = libprogram.a libcore.la $(NCURSES_LIBS) $(EVENT_LIBS) $(ZSTD_LIBS) $(JSON_LIBS) $(ATOMIC_LIBS) -lm

# Tests and other helper programs link with this unless they say otherwise.
LDADD = tests/libsupport.a $(program_libs) $(CMOCKA_LIBS)

install-exec-hook:
	cd "$(DESTDIR)$(bindir)" && rm -f pcmtop-memory && $(LN_S) pcmtop pcmtop-memory

install-data-hook:
	cd "$(DESTDIR)$(man1dir)" && rm -f pcmtop-memory.1 && $(LN_S) pcmtop.1 pcmtop-memory.1

uninstall-hook:
	rm -f "$(DESTDIR)$(bindir)/pcmtop-memory" "$(DESTDIR)$(man1dir)/pcmtop-memory.1"

include bench/local.mk
include contrib/local.mk
include debian/local.mk
include docs/local.mk
include examples/local.mk
include man/local.mk
include src/api/local.mk
include src/app/local.mk
include src/base/local.mk
include src/discover/local.mk
include src/exporter/local.mk
include src/frame/local.mk
include src/host/local.mk
include src/io/local.mk
include src/model/local.mk
include src/output/local.mk
include src/planner/local.mk
include src/pmu/local.mk
include src/present/local.mk
include src/source/local.mk
include src/store/local.mk
include src/task/local.mk
include src/ui/local.mk
include src/uncore/local.mk
include tests/local.mk
