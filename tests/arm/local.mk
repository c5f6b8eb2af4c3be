# The arm64 build under emulation; see tests/arm/README.md.
