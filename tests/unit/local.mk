unit_tests += \
	tests/unit/test_api \
	tests/unit/test_api_threads \
	tests/unit/test_base \
	tests/unit/test_changes \
	tests/unit/test_designs \
	tests/unit/test_expression \
	tests/unit/test_frame \
	tests/unit/test_headline \
	tests/unit/test_hotplug \
	tests/unit/test_injection \
	tests/unit/test_layout \
	tests/unit/test_machine \
	tests/unit/test_options \
	tests/unit/test_planner \
	tests/unit/test_playback \
	tests/unit/test_properties \
	tests/unit/test_sampler_faults \
	tests/unit/test_series \
	tests/unit/test_store \
	tests/unit/test_tables \
	tests/unit/test_targets \
	tests/unit/test_task_ledger \
	tests/unit/test_ui

# A unit test NAME is built from NAME.c.
tests_unit_test_store_LDFLAGS = $(AM_LDFLAGS) -Wl,--wrap=malloc,--wrap=calloc,--wrap=realloc,--wrap=fread
tests_unit_test_tables_LDADD = $(LDADD) -lpfm
