libcore_la_SOURCES += \
	src/api/handle.c src/api/handle.h \
	src/api/names.c \
	src/api/opener.c src/api/opener.h \
	src/api/peak_watch.c src/api/peak_watch.h \
	src/api/private_host.c src/api/private_host.h \
	src/api/result.c
include_HEADERS = src/pcmtop.h

# The library is the objects that the program links too.
lib_LTLIBRARIES = libpcmtop.la
libpcmtop_la_SOURCES =
libpcmtop_la_LIBADD = libcore.la
libpcmtop_la_LIBTOOLFLAGS = --tag=disable-static
libpcmtop_la_LDFLAGS = $(AM_LDFLAGS) -version-info 0:0:0 -Wl,--version-script=$(srcdir)/src/api/libpcmtop.map
EXTRA_libpcmtop_la_DEPENDENCIES = src/api/libpcmtop.map

# In libtool's archive the inner names would be global, and clash with a caller's. In one object they can be local.
lib_LIBRARIES = libpcmtop.a
libpcmtop_a_SOURCES =
libpcmtop_a_LIBADD = libpcmtop-whole.o

libpcmtop-whole.o: libcore.la
	$(AM_V_GEN)$(LD) -r -o $@.tmp --whole-archive .libs/libcore.a && \
		"$$($(CC) -print-prog-name=objcopy)" --wildcard --keep-global-symbol='pcmtop_*' $@.tmp $@ && rm $@.tmp

# Under --disable-shared libtool installs its archive after all, and ours must replace it.
install_archive = install-libLIBRARIES
$(install_archive): install-libLTLIBRARIES

pkgconfigdir = $(libdir)/pkgconfig
pkgconfig_DATA = pcmtop.pc

# Fills in a template with the folders of this build.
substitute = sed -e 's|@prefix[@]|$(prefix)|; s|@bindir[@]|$(bindir)|; s|@libdir[@]|$(libdir)|' \
	-e 's|@includedir[@]|$(includedir)|; s|@version[@]|$(VERSION)|; s|@libs[@]|$(SENSORS_LIBS) $(LIBS)|'

pcmtop.pc: src/api/pcmtop.pc.in Makefile
	$(AM_V_GEN)$(substitute) $(srcdir)/src/api/pcmtop.pc.in >$@

CLEANFILES += libpcmtop-whole.o pcmtop.pc
EXTRA_DIST += src/api/libpcmtop.map src/api/pcmtop.pc.in

examplesdir = $(docdir)/examples
dist_examples_DATA = examples/ipc.c examples/region.c examples/ipc.py examples/Ipc.java examples/ipc_jni.c

unit_tests += tests/test_api tests/test_api_threads
script_tests += tests/test_library.py
EXTRA_DIST += tests/support/fleet.py

dist_man_MANS += man/pcmtop.3 man/pcmtop_count.3 man/pcmtop_get.3 man/pcmtop_open.3 man/pcmtop_take.3
dist_doc_DATA += docs/library.md

# ALIAS:PAGE, for the functions that share another's page.
man3_aliases = pcmtop_close:pcmtop_open pcmtop_locate:pcmtop_count pcmtop_metric:pcmtop_count \
	pcmtop_release:pcmtop_take pcmtop_version:pcmtop

install-data-local:
	$(MKDIR_P) "$(DESTDIR)$(man3dir)"
	for pair in $(man3_aliases); do \
		ln -sf "$${pair#*:}.3" "$(DESTDIR)$(man3dir)/$${pair%:*}.3" || exit; \
	done

uninstall-local:
	for pair in $(man3_aliases); do rm -f "$(DESTDIR)$(man3dir)/$${pair%:*}.3"; done
