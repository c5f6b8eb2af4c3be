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

pcmtop.pc: src/api/pcmtop.pc.in Makefile
	$(AM_V_GEN)$(substitute) $(srcdir)/src/api/pcmtop.pc.in >$@

CLEANFILES += libpcmtop-whole.o pcmtop.pc
EXTRA_DIST += src/api/libpcmtop.map src/api/pcmtop.pc.in
