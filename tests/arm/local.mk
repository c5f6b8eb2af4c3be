# The arm64 build under emulation; see tests/arm/README.md.
EXTRA_DIST += tests/arm/README.md tests/arm/check tests/arm/init tests/arm/run tests/arm/setup

.PHONY: testbed-arm
testbed-arm:
	ARM_BUILD=$(abs_builddir)/build-arm64 $(srcdir)/tests/arm/run
