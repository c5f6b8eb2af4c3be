bench_programs = bench/cost bench/floor
EXTRA_PROGRAMS += $(bench_programs)
CLEANFILES += $(bench_programs)
bench_cost_LDADD =
bench_floor_LDADD = $(program_libs)
EXTRA_DIST += bench/measure.py bench/peers.py
