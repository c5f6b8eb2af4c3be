libprogram_a_SOURCES += \
	src/ui/canvas.c src/ui/canvas.h \
	src/ui/chart.c src/ui/chart.h \
	src/ui/feed.h \
	src/ui/grid.c src/ui/grid.h \
	src/ui/help.c \
	src/ui/keys.h \
	src/ui/layout.c src/ui/layout.h \
	src/ui/map_layout.c src/ui/map_layout.h \
	src/ui/scale.c src/ui/scale.h \
	src/ui/table.c src/ui/table.h \
	src/ui/table_draw.c \
	src/ui/terminal.c src/ui/terminal.h \
	src/ui/ui.c src/ui/ui.h \
	src/ui/ui_draw.c \
	src/ui/ui_keys.c \
	src/ui/ui_time.c \
	src/ui/view.h \
	src/ui/view_cores.c \
	src/ui/view_map.c \
	src/ui/view_memory.c \
	src/ui/view_power.c \
	src/ui/view_tasks.c src/ui/view_tasks.h \
	src/ui/view_tasks_rows.c
