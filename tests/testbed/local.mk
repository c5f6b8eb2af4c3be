# The modelled machines; see tests/testbed/README.md.
