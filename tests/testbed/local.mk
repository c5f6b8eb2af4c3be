# The modelled machines; see tests/testbed/README.md.
EXTRA_DIST += \
	tests/testbed/README.md tests/testbed/check tests/testbed/run tests/testbed/setup tests/testbed/debian.sh \
	tests/testbed/amd.py tests/testbed/describe.py tests/testbed/estimates.py tests/testbed/intel_core.py tests/testbed/intel_memory.py \
	tests/testbed/intel_socket.py tests/testbed/machines.py tests/testbed/rates.py tests/testbed/workload.py \
	tests/testbed/guest/init tests/testbed/guest/intel tests/testbed/guest/modelpmu.c \
	tests/testbed/guest/perfmon_leaf.c

# TESTBED_FLAGS takes machines and options for `check`, such as "zen4 --sockets=4".
.PHONY: testbed testbed-guest
testbed: pcmtop$(EXEEXT)
	$(srcdir)/tests/testbed/check ./pcmtop$(EXEEXT) $(TESTBED_FLAGS)

# The screen, faults, tasks, the exporter and the peers, each under a real kernel.
EXTRA_DIST += tests/guest

testbed-guest: all
	$(AM_TESTS_ENVIRONMENT) $(PYTHON) -B -m unittest discover -v -s $(srcdir)/tests/guest $(GUEST_FLAGS)
