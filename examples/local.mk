examplesdir = $(docdir)/examples
dist_examples_DATA = examples/ipc.c examples/region.c examples/ipc.py examples/Ipc.java examples/ipc_jni.c
