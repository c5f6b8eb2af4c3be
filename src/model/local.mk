libcore_la_SOURCES += \
	src/model/average.c src/model/average.h \
	src/model/catalog.h \
	src/model/cell.h \
	src/model/expression.c src/model/expression.h \
	src/model/expression_parse.c \
	src/model/formula.c src/model/formula.h \
	src/model/machine.c src/model/machine.h \
	src/model/metric.c src/model/metric.h \
	src/model/metric_table.c \
	src/model/place.c src/model/place.h \
	src/model/plan.c src/model/plan.h \
	src/model/reason.c src/model/reason.h \
	src/model/recipe.c src/model/recipe.h \
	src/model/request.c src/model/request.h \
	src/model/scope.c src/model/scope.h \
	src/model/sheet.c src/model/sheet.h \
	src/model/snapshot.h \
	src/model/task_sheet.c src/model/task_sheet.h \
	src/model/task_table.c src/model/task_table.h \
	src/model/unit.c src/model/unit.h
