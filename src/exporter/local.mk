libprogram_a_SOURCES += \
	src/exporter/address.c src/exporter/address.h \
	src/exporter/entries.c \
	src/exporter/exporter.c \
	src/exporter/ledger.c src/exporter/ledger.h \
	src/exporter/naming.c src/exporter/naming.h \
	src/exporter/server.c src/exporter/server.h

systemdunitdir = $(prefix)/lib/systemd/system
systemdunit_DATA = pcmtop.service
dist_pkgdata_DATA = contrib/pcmtop.rules.yml contrib/pcmtop.alerts.yml contrib/perfmon-only.conf

pcmtop.service: contrib/pcmtop.service.in Makefile
	$(AM_V_GEN)$(substitute) $(srcdir)/contrib/pcmtop.service.in >$@

completiondir = $(datadir)/bash-completion/completions
completion_DATA = completions/pcmtop completions/pcmtop-memory

# The keys come from the table's source, since a cross-built program cannot be asked.
completions/pcmtop: contrib/pcmtop.bash src/metric/table.c
	$(AM_V_GEN)$(MKDIR_P) completions && \
		keys=$$(sed -n 's/.*\.key = "\([a-z0-9_]*\)".*/\1/p' $(srcdir)/src/metric/table.c | tr '\n' ' ') && \
		sed "s/@keys[@]/$$keys/" $(srcdir)/contrib/pcmtop.bash >$@

completions/pcmtop-memory: completions/pcmtop
	$(AM_V_GEN)cp completions/pcmtop $@

CLEANFILES += pcmtop.service $(completion_DATA)
EXTRA_DIST += contrib/pcmtop.service.in contrib/pcmtop.bash tests/rules.test.yml

unit_tests += tests/test_ledger
script_tests += tests/test_exporter.py tests/test_contrib.py

dist_doc_DATA += docs/fleet.md
EXTRA_DIST += tests/packaging/run \
	debian/changelog debian/control debian/copyright debian/rules debian/source/format \
	debian/libpcmtop-dev.install debian/libpcmtop0.install debian/libpcmtop0.symbols debian/pcmtop.install
