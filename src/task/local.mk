libprogram_a_SOURCES += \
	src/task/columns.c src/task/columns.h \
	src/task/drain.c src/task/drain.h \
	src/task/kernel.c src/task/kernel.h \
	src/task/ledger.c src/task/ledger.h \
	src/task/ledger_report.c \
	src/task/ledger_state.h \
	src/task/record.c src/task/record.h \
	src/task/registry.c src/task/registry.h \
	src/task/ring.c src/task/ring.h \
	src/task/tracking.c src/task/tracking.h
