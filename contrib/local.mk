systemdunitdir = $(prefix)/lib/systemd/system
systemdunit_DATA = pcmtop.service
dist_pkgdata_DATA = contrib/pcmtop.rules.yml contrib/pcmtop.alerts.yml contrib/perfmon-only.conf

pcmtop.service: contrib/pcmtop.service.in Makefile
	$(AM_V_GEN)$(substitute) $(srcdir)/contrib/pcmtop.service.in >$@

completiondir = $(datadir)/bash-completion/completions
completion_DATA = completions/pcmtop completions/pcmtop-memory

# The keys come from the table's source, since a cross-built program cannot be asked.
completions/pcmtop: contrib/pcmtop.bash src/model/metric_table.c
	$(AM_V_GEN)$(MKDIR_P) completions && \
		keys=$$(sed -n 's/.*\.key = "\([a-z0-9_]*\)".*/\1/p' $(srcdir)/src/model/metric_table.c | tr '\n' ' ') && \
		sed "s/@keys[@]/$$keys/" $(srcdir)/contrib/pcmtop.bash >$@

completions/pcmtop-memory: completions/pcmtop
	$(AM_V_GEN)cp completions/pcmtop $@

CLEANFILES += pcmtop.service $(completion_DATA)
EXTRA_DIST += contrib/pcmtop.service.in contrib/pcmtop.bash
