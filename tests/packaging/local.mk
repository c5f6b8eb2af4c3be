EXTRA_DIST += tests/packaging/compilers tests/packaging/run tests/packaging/sysroot.sh tests/packaging/toolchains
