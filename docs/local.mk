dist_doc_DATA += docs/architecture.md docs/fleet.md docs/hardware.md docs/library.md docs/logging.md \
	docs/performance.md docs/recording.md docs/tasks.md docs/troubleshooting.md
EXTRA_DIST += docs/pictures/cores.png docs/pictures/map.png docs/pictures/memory.png \
	docs/pictures/power.png docs/pictures/tasks.png docs/pictures/make docs/pictures/render.py

# The parts of the docs that come from the program's own tables.
check_PROGRAMS += docs/generate/tables
docs_generate_tables_LDADD = libcore.la
EXTRA_DIST += docs/generate/update-docs

.PHONY: update-docs
update-docs: docs/generate/tables$(EXEEXT)
	$(srcdir)/docs/generate/update-docs docs/generate/tables$(EXEEXT) $(srcdir)
