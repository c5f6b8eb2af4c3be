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
PY_LOG_COMPILER = $(PYTHON) -B
AM_TESTS_ENVIRONMENT = export BUILD="$(abs_builddir)" SOURCE="$(abs_srcdir)" PYTHONPATH="$(abs_srcdir)/tests/support";
EXTRA_DIST += $(script_tests) tests/support/harness.py

include tests/faults.mk

unit_tests += tests/test_base tests/test_machine tests/test_options tests/test_tables
tests_test_tables_LDADD = $(LDADD) -lpfm
script_tests += tests/test_command.py tests/test_csv.py tests/test_events.py tests/test_logging.py \
	tests/test_outputs.py tests/test_recipes.py tests/test_reports.py
