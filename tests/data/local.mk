EXTRA_DIST += \
	tests/data/pinned/demo.logs.xz \
	tests/data/pinned/demo.pages.xz \
	tests/data/rules.test.yml \
	tests/data/v1-process.csv tests/data/v1-process.json tests/data/v1-process.pcmtop \
	tests/data/pinned/v1-process.logs.xz \
	tests/data/pinned/v1-process.pages.xz \
	tests/data/v1-tasks.csv tests/data/v1-tasks.json tests/data/v1-tasks.pcmtop tests/data/v2-tasks.pcmtop \
	tests/data/pinned/v1-tasks.logs.xz \
	tests/data/pinned/v1-tasks.pages.xz
