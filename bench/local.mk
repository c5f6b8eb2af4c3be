# See docs/performance.md.
bench_programs = bench/cost bench/floor bench/json_writers bench/seek bench/snapshots bench/switches
EXTRA_PROGRAMS += $(bench_programs)
CLEANFILES += $(bench_programs)
bench_cost_LDADD =
bench_switches_LDADD =
bench_floor_LDADD = $(program_libs)
EXTRA_DIST += bench/host.py bench/measure.py bench/peers.py bench/run bench/tasks.py

.PHONY: bench bench-programs
bench-programs: pcmtop$(EXEEXT) tests/pcmtop-scripted$(EXEEXT) $(bench_programs)

bench: bench-programs
	BUILD="$(abs_builddir)" $(srcdir)/bench/run
