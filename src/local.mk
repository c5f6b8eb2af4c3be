libcore_la_SOURCES += \
	src/base/array.c src/base/array.h \
	src/base/buffer.c src/base/buffer.h \
	src/base/error.c src/base/error.h \
	src/base/idlist.c src/base/idlist.h \
	src/base/suggest.c src/base/suggest.h \
	src/base/text.c src/base/text.h \
	src/base/workloads.c src/base/workloads.h \
	src/frame/checks.c \
	src/frame/derive.c \
	src/frame/difference.c \
	src/frame/formula.h \
	src/frame/frame.c src/frame/frame.h \
	src/frame/layout.c \
	src/frame/tally.h \
	src/host/files.c \
	src/host/host.h \
	src/host/linux.c \
	src/host/sensor.h \
	src/host/sensors.c src/host/sensors.h \
	src/machine/discover.c src/machine/discover.h \
	src/machine/guest.c \
	src/machine/identity.c \
	src/machine/kinds.c \
	src/machine/machine.c src/machine/machine.h \
	src/machine/sensor_map.c src/machine/sensor_map.h \
	src/machine/sysfs_pmu.c src/machine/sysfs_pmu.h \
	src/machine/topology.c \
	src/metric/metric.c src/metric/metric.h \
	src/metric/reason.c src/metric/reason.h \
	src/metric/recipe.c src/metric/recipe.h \
	src/metric/recipe_text.c src/metric/recipe_text.h \
	src/metric/scope.h \
	src/metric/table.c \
	src/plan/access.c src/plan/access.h \
	src/plan/account.c src/plan/account.h \
	src/plan/boxes.c \
	src/plan/candidates.c \
	src/plan/catalog.c src/plan/catalog.h \
	src/plan/census.c src/plan/census.h \
	src/plan/counters.c src/plan/counters.h \
	src/plan/fit.c src/plan/fit.h \
	src/plan/gauges.c \
	src/plan/groups.c \
	src/plan/packing.c src/plan/packing.h \
	src/plan/plan.c src/plan/plan.h \
	src/plan/planner.c src/plan/planner.h \
	src/plan/powercap.c \
	src/plan/probe.c src/plan/probe.h \
	src/plan/recovery.c \
	src/plan/request.c src/plan/request.h \
	src/plan/sampler.c src/plan/sampler.h \
	src/plan/sampler_state.h \
	src/plan/scheduler.c \
	src/plan/sensor_offers.c \
	src/plan/snapshot.h \
	src/plan/startup.c \
	src/plan/target.c src/plan/target.h \
	src/plan/threads.c src/plan/threads.h \
	src/plan/trial.c src/plan/trial.h \
	src/pmu/amd.c \
	src/pmu/arm.c \
	src/pmu/core.h \
	src/pmu/event_name.c src/pmu/event_name.h \
	src/pmu/generic.c \
	src/pmu/intel.c \
	src/pmu/intel_atom.c \
	src/pmu/libpfm.c src/pmu/libpfm.h \
	src/pmu/named.c src/pmu/named.h \
	src/pmu/processor.c src/pmu/processor.h \
	src/uncore/amd.c \
	src/uncore/arm.c \
	src/uncore/intel_client.c \
	src/uncore/intel_server.c \
	src/uncore/power.c \
	src/uncore/uncore.h

libprogram_a_SOURCES += \
	src/option_values.c \
	src/options.c src/options.h \
	src/program.c src/program.h \
	src/report/doctor.c src/report/doctor.h \
	src/report/doctor_text.c \
	src/report/list.c \
	src/report/prose.c src/report/prose.h \
	src/report/report.h \
	src/report/selftest.c
