# Tests of the planner, the sampler and the frame, with and without faults.
tests_libsupport_a_SOURCES += \
	tests/support/chaos.c tests/support/chaos.h \
	tests/support/described.c tests/support/described.h \
	tests/support/figures.h \
	tests/support/truth.c tests/support/truth.h

unit_tests += \
	tests/test_changes \
	tests/test_designs \
	tests/test_frame \
	tests/test_hotplug \
	tests/test_injection \
	tests/test_planner \
	tests/test_properties \
	tests/test_sampler_faults \
	tests/test_targets

check_PROGRAMS += tests/pcmtop-chaos
tests_pcmtop_chaos_SOURCES = tests/support/chaos_main.c

script_tests += tests/test_chaos.py tests/test_guests.py tests/test_limits.py tests/test_processors.py \
	tests/test_silicon.py
EXTRA_DIST += tests/support/processors.py
dist_doc_DATA += docs/troubleshooting.md

.PHONY: soak
soak: tests/pcmtop-chaos$(EXEEXT)
	$(AM_TESTS_ENVIRONMENT) SOAK_SAMPLES=1000000 $(PYTHON) -B $(srcdir)/tests/test_chaos.py Soak
