check_LIBRARIES = tests/libsupport.a
tests_libsupport_a_SOURCES = \
	tests/support/rig.c tests/support/rig.h \
	tests/support/scripted_counters.c \
	tests/support/scripted_host.c tests/support/scripted_host.h \
	tests/support/scripted_machine.c tests/support/scripted_state.h \
	tests/support/testing.h

check_PROGRAMS += tests/pcmtop-scripted
tests_pcmtop_scripted_SOURCES = tests/support/scripted_main.c

# A unit test NAME is built from NAME.c.
TESTS = $(unit_tests) $(script_tests)
TEST_EXTENSIONS = .py
run_test = $(PYTHON) -B $(srcdir)/tests/support/runner.py
LOG_COMPILER = $(run_test)
PY_LOG_COMPILER = $(run_test)
AM_TESTS_ENVIRONMENT = export BUILD="$(abs_builddir)" SOURCE="$(abs_srcdir)" PYTHONPATH="$(abs_srcdir)/tests/support";
EXTRA_DIST += $(script_tests) tests/support/harness.py tests/support/runner.py
EXTRA_DIST += .ci/skips tests/packaging/compilers tests/packaging/sysroot.sh tests/packaging/toolchains

# Through a variable, or automake would drop its own rule for `check`.
needs_cmocka = check
if !HAVE_CMOCKA
$(needs_cmocka): cmocka-is-missing
endif

.PHONY: cmocka-is-missing
cmocka-is-missing:
	@echo "The tests need cmocka. Install libcmocka-dev (Debian, Ubuntu) or libcmocka-devel (Fedora, RHEL)," >&2
	@echo "and run configure again." >&2
	@exit 1

include tests/faults.mk

unit_tests += tests/test_base tests/test_machine tests/test_options tests/test_tables
tests_test_tables_LDADD = $(LDADD) -lpfm
script_tests += tests/test_command.py tests/test_csv.py tests/test_events.py tests/test_logging.py \
	tests/test_outputs.py tests/test_recipes.py tests/test_reports.py
script_tests += tests/test_runner.py
