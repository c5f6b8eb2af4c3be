# Records the demo again; see make-demo.
EXTRA_PROGRAMS += tests/demo/thin_demo
EXTRA_DIST += tests/demo/make-demo tests/demo/demo_task.c
