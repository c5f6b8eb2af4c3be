TESTS = $(unit_tests) $(script_tests)
TEST_EXTENSIONS = .py
run_test = $(PYTHON) -B $(srcdir)/tests/support/runner.py
LOG_COMPILER = $(run_test)
PY_LOG_COMPILER = $(run_test)
AM_TESTS_ENVIRONMENT = export BUILD="$(abs_builddir)" SOURCE="$(abs_srcdir)" PYTHONPATH="$(abs_srcdir)/tests/support";
EXTRA_DIST += $(script_tests) .ci/skips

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

include tests/arm/local.mk
include tests/cli/local.mk
include tests/data/local.mk
include tests/demo/local.mk
include tests/fuzz/local.mk
include tests/packaging/local.mk
include tests/support/local.mk
include tests/testbed/local.mk
include tests/unit/local.mk
