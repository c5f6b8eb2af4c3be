check_PROGRAMS += tools/tables
tools_tables_LDADD = libcore.la
EXTRA_DIST += tools/update-docs

.PHONY: update-docs
update-docs: tools/tables$(EXEEXT)
	$(srcdir)/tools/update-docs tools/tables$(EXEEXT) $(srcdir)
