# Only tests/fuzz/run builds these, since they need clang.
EXTRA_PROGRAMS += tests/fuzz/options tests/fuzz/cpu_list tests/fuzz/sysfs_pmu tests/fuzz/event \
	tests/fuzz/machine tests/fuzz/ring tests/fuzz/recording tests/fuzz/task_stat tests/fuzz/expression
EXTRA_DIST += tests/fuzz/run tests/fuzz/seeds.py

fuzz_shared = tests/fuzz/fuzz.h tests/fuzz/logs.c tests/fuzz/measure.c tests/fuzz/tree.c
fuzz_flags = $(AM_LDFLAGS) -fsanitize=fuzzer

tests_fuzz_options_SOURCES = tests/fuzz/options.c $(fuzz_shared)
tests_fuzz_options_LDFLAGS = $(fuzz_flags)
tests_fuzz_cpu_list_SOURCES = tests/fuzz/cpu_list.c $(fuzz_shared)
tests_fuzz_cpu_list_LDFLAGS = $(fuzz_flags)
tests_fuzz_sysfs_pmu_SOURCES = tests/fuzz/sysfs_pmu.c $(fuzz_shared)
tests_fuzz_sysfs_pmu_LDFLAGS = $(fuzz_flags)
tests_fuzz_event_SOURCES = tests/fuzz/event.c $(fuzz_shared)
tests_fuzz_event_LDFLAGS = $(fuzz_flags)
tests_fuzz_machine_SOURCES = tests/fuzz/machine.c $(fuzz_shared)
tests_fuzz_machine_LDFLAGS = $(fuzz_flags)
tests_fuzz_ring_SOURCES = tests/fuzz/ring.c $(fuzz_shared)
tests_fuzz_ring_LDFLAGS = $(fuzz_flags)
tests_fuzz_recording_SOURCES = tests/fuzz/recording.c $(fuzz_shared)
tests_fuzz_recording_LDFLAGS = $(fuzz_flags)
tests_fuzz_task_stat_SOURCES = tests/fuzz/task_stat.c $(fuzz_shared)
tests_fuzz_task_stat_LDFLAGS = $(fuzz_flags)
tests_fuzz_expression_SOURCES = tests/fuzz/expression.c $(fuzz_shared)
tests_fuzz_expression_LDFLAGS = $(fuzz_flags)
