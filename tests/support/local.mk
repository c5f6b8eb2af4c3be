EXTRA_DIST += \
	tests/support/fleet.py \
	tests/support/harness.py \
	tests/support/processors.py \
	tests/support/recording.py \
	tests/support/runner.py \
	tests/support/terminal.py

check_LIBRARIES = tests/libsupport.a
tests_libsupport_a_SOURCES =
tests_libsupport_a_SOURCES += \
	tests/support/chaos.c tests/support/chaos.h \
	tests/support/described.c tests/support/described.h \
	tests/support/figures.h \
	tests/support/rig.c tests/support/rig.h \
	tests/support/scripted_counters.c \
	tests/support/scripted_host.c tests/support/scripted_host.h \
	tests/support/scripted_machine.c \
	tests/support/scripted_state.h \
	tests/support/tape.c tests/support/tape.h \
	tests/support/task_world.h \
	tests/support/testing.h \
	tests/support/truth.c tests/support/truth.h

check_PROGRAMS += tests/pcmtop-chaos tests/pcmtop-scripted
tests_pcmtop_chaos_SOURCES = tests/support/chaos_main.c
tests_pcmtop_scripted_SOURCES = tests/support/scripted_main.c
