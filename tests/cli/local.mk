script_tests += \
	tests/cli/test_chaos.py \
	tests/cli/test_command.py \
	tests/cli/test_contrib.py \
	tests/cli/test_csv.py \
	tests/cli/test_events.py \
	tests/cli/test_exporter.py \
	tests/cli/test_files.py \
	tests/cli/test_guests.py \
	tests/cli/test_library.py \
	tests/cli/test_limits.py \
	tests/cli/test_logging.py \
	tests/cli/test_new_rows.py \
	tests/cli/test_outputs.py \
	tests/cli/test_pinned.py \
	tests/cli/test_places.py \
	tests/cli/test_processors.py \
	tests/cli/test_readers.py \
	tests/cli/test_recipes.py \
	tests/cli/test_replay.py \
	tests/cli/test_reports.py \
	tests/cli/test_runner.py \
	tests/cli/test_silicon.py \
	tests/cli/test_tasks.py \
	tests/cli/test_terminal.py \
	tests/cli/test_views.py

.PHONY: soak
soak: tests/pcmtop-chaos$(EXEEXT)
	$(AM_TESTS_ENVIRONMENT) SOAK_SAMPLES=1000000 $(PYTHON) -B $(srcdir)/tests/cli/test_chaos.py Soak
