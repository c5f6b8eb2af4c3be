libcore_la_SOURCES += \
	src/model/machine.c src/model/machine.h \
	src/model/metric.c src/model/metric.h \
	src/model/metric_table.c \
	src/model/plan.c src/model/plan.h \
	src/model/reason.c src/model/reason.h \
	src/model/recipe.c src/model/recipe.h \
	src/model/recipe_text.c src/model/recipe_text.h \
	src/model/request.c src/model/request.h \
	src/model/scope.h \
	src/model/snapshot.h \
	src/model/task_table.c src/model/task_table.h
