/* The layout of `pcm -csv`, as of its release 202604, and then our own columns. Positions and names are
 * frozen. */
#include <stdio.h>

#include "output/csv.h"

/* What a field's factor is multiplied by. */
enum scaling {
	AS_IS,
	PER_NOMINAL_GHZ,
	PER_CORE,
	PER_CORE_PERCENT,
	NOMINAL_MHZ
};

/* Lists end in a NULL name. */
struct field {
	const char *name;
	enum metric_id id;
	double factor;
	enum csv_kind kind;
	enum scaling scaling;
};

/* clang-format off */
#define VALUE(title, metric, times) { .name = (title), .id = (metric), .factor = (times) }
#define OF_KIND(title, metric, times, how) { .name = (title), .id = (metric), .factor = (times), .kind = (how) }
#define MILLIONS(title, metric) OF_KIND(title, metric, 1e-6, CSV_AMOUNT)
#define GIGABYTES(title, metric) OF_KIND(title, metric, 1e-9, CSV_AMOUNT)
#define JOULES(title, metric) OF_KIND(title " Energy (Joules)", metric, 1, CSV_AMOUNT)
#define SCALED(title, metric, by) { .name = (title), .id = (metric), .factor = 1, .scaling = (by) }
#define END { .name = NULL }

static const struct field basic[] = {
	VALUE("EXEC", METRIC_EXEC, 1), VALUE("IPC", METRIC_IPC, 1), VALUE("FREQ", METRIC_FREQ, 1),
	SCALED("AFREQ", METRIC_ACTIVE_GHZ, PER_NOMINAL_GHZ), VALUE("CFREQ", METRIC_ACTIVE_GHZ, 1),
	MILLIONS("L3MISS", METRIC_L3_MISSES), MILLIONS("L2MISS", METRIC_L2_MISSES),
	VALUE("L3HIT", METRIC_L3_HIT, 1), VALUE("L2HIT", METRIC_L2_HIT, 1),
	VALUE("L3MPI", METRIC_L3_MPI, 1), VALUE("L2MPI", METRIC_L2_MPI, 1), END,
};
static const struct field topdown[] = {
	VALUE("Frontend_bound(%)", METRIC_FRONTEND, 100), VALUE("Bad_Speculation(%)", METRIC_BAD_SPEC, 100),
	VALUE("Backend_Bound(%)", METRIC_BACKEND, 100), VALUE("Retiring(%)", METRIC_RETIRING, 100), END,
};
static const struct field topdown_parts[] = {
	VALUE("Fetch_latency_bound(%)", METRIC_FETCH_LATENCY, 100), VALUE("Fetch_bandwidth_bound(%)", METRIC_FETCH_BANDWIDTH, 100),
	VALUE("Branch_misprediction_bound(%)", METRIC_MISPREDICTS, 100), VALUE("Machine_clears_bound(%)", METRIC_MACHINE_CLEARS, 100),
	VALUE("Buffer_Cache_Memory_bound(%)", METRIC_MEMORY_BOUND, 100), VALUE("Core_bound(%)", METRIC_CORE_BOUND, 100),
	VALUE("Heavy_operations_bound(%)", METRIC_HEAVY_OPS, 100), VALUE("Light_operations_bound(%)", METRIC_LIGHT_OPS, 100), END,
};
static const struct field memory[] = {
	GIGABYTES("READ", METRIC_READ_BYTES), GIGABYTES("WRITE", METRIC_WRITE_BYTES), VALUE("LOCAL", METRIC_LOCAL_SHARE, 100), END,
};
static const struct field origins[] = {
	GIGABYTES("IO", METRIC_IO_BYTES), GIGABYTES("IA", METRIC_IA_BYTES), GIGABYTES("GT", METRIC_GT_BYTES), END,
};
static const struct field headroom[] = { OF_KIND("TEMP", METRIC_HEADROOM, 1, CSV_WHOLE), END };
static const struct field tail[] = {
	MILLIONS("INST", METRIC_INSTRUCTIONS), MILLIONS("ACYC", METRIC_CYCLES),
	{ .name = "TIME(ticks)", .factor = 1, .kind = CSV_SECONDS, .scaling = NOMINAL_MHZ },
	SCALED("PhysIPC", METRIC_IPC, PER_CORE), SCALED("PhysIPC%", METRIC_IPC, PER_CORE_PERCENT),
	SCALED("INSTnom", METRIC_EXEC, PER_CORE), SCALED("INSTnom%", METRIC_EXEC, PER_CORE_PERCENT), END,
};
static const struct field core_states[] = {
	VALUE("C0res%", METRIC_UTIL, 100), VALUE("C1res%", METRIC_C1, 100), VALUE("C3res%", METRIC_C3, 100),
	VALUE("C6res%", METRIC_C6, 100), VALUE("C7res%", METRIC_C7, 100), END,
};
static const struct field package_states[] = {
	VALUE("C0res%", METRIC_PACKAGE_C0, 100), VALUE("C2res%", METRIC_PACKAGE_C2, 100), VALUE("C3res%", METRIC_PACKAGE_C3, 100),
	VALUE("C6res%", METRIC_PACKAGE_C6, 100), VALUE("C7res%", METRIC_PACKAGE_C7, 100), VALUE("C8res%", METRIC_PACKAGE_C8, 100),
	VALUE("C9res%", METRIC_PACKAGE_C9, 100), VALUE("C10res%", METRIC_PACKAGE_C10, 100), END,
};
static const struct field energy[] = {
	JOULES("Proc", METRIC_PACKAGE_WATTS), JOULES("Power Plane 0", METRIC_CORES_WATTS),
	JOULES("Power Plane 1", METRIC_GRAPHICS_WATTS), JOULES("DRAM", METRIC_DRAM_WATTS), JOULES("SYSTEM", METRIC_PLATFORM_WATTS), END,
};
static const struct field latency[] = { VALUE("LLCRDMISSLAT (ns)", METRIC_MISS_LATENCY, 1), END };
static const struct field uncore_clock[] = { VALUE("UncFREQ (Ghz)", METRIC_UNCORE_GHZ, 1), END };

/* The totals' names are formats that take QPI or UPI. The others are groups, which follow SKT and a number. */
static const struct field link_totals[] = {
	MILLIONS("Total%sin", METRIC_LINK_IN_BYTES), OF_KIND("%stoMC", METRIC_LINK_IN_BYTES, 1, CSV_PER_MEMORY),
	MILLIONS("Total%sout", METRIC_LINK_TRAFFIC_BYTES), END,
};
static const struct field links_in[] = {
	MILLIONS("dataIn", METRIC_LINK_IN_BYTES), OF_KIND("dataIn (percent)", METRIC_LINK_IN_SHARE, 100, CSV_PERCENT), END,
};
static const struct field links_out[] = {
	MILLIONS("trafficOut", METRIC_LINK_TRAFFIC_BYTES),
	OF_KIND("trafficOut (percent)", METRIC_LINK_TRAFFIC_SHARE, 100, CSV_PERCENT), END,
};

static const struct field ours[] = {
	VALUE("L3CLK", METRIC_L3_LOSS, 1), VALUE("L2CLK", METRIC_L2_LOSS, 1), GIGABYTES("TRAFFIC", METRIC_TOTAL_BYTES),
	OF_KIND("DEGC", METRIC_CELSIUS, 1, CSV_WHOLE), VALUE("CPUS", METRIC_CPU_SHARE, 1), END,
};
static const struct field none[] = { END };
/* clang-format on */

/* The lists that differ by machine, as they do in pcm. */
struct variant {
	const struct field *topdown, *topdown_parts, *latency, *uncore_clock, *link_totals, *links_in,
		*links_out;
};

static struct variant variant_of(const struct machine *machine)
{
	enum {
		SKYLAKE_SP = 0x55,
		GRANITE_RAPIDS = 0xad,
		SIERRA_FOREST = 0xaf
	};
	bool intel = machine->vendor == VENDOR_INTEL, several = machine->count[SCOPE_SOCKET] > 1;
	bool slots = machine->count[SCOPE_KIND] == 1 && machine->kinds[0].has_slots;
	bool several_clocks = intel && machine->model >= GRANITE_RAPIDS && machine->model <= SIERRA_FOREST;

	return (struct variant){
		.topdown = slots ? topdown : none,
		.topdown_parts = slots ? topdown_parts : none,
		.latency = intel && several && machine->model == SKYLAKE_SP ? none : latency,
		.uncore_clock = several_clocks ? none : uncore_clock,
		.link_totals = several ? link_totals : none,
		.links_in = several ? links_in : none,
		.links_out = several ? links_out : none,
	};
}

static struct metric_set metrics_with_names(const struct machine *machine)
{
	struct variant variant = variant_of(machine);
	const struct field *const lists[] = {
		basic,
		variant.topdown,
		variant.topdown_parts,
		memory,
		origins,
		headroom,
		tail,
		core_states,
		package_states,
		energy,
		variant.latency,
		variant.uncore_clock,
		variant.links_in,
		variant.links_out,
		ours,
	};
	struct metric_set set = { 0 };

	for (size_t i = 0; i < sizeof lists / sizeof lists[0]; i++) /* NOLINT(bugprone-sizeof-expression) */
		for (const struct field *field = lists[i]; field->name; field++)
			set.has[field->id] = true;
	return set;
}

void csv_want_pcm(struct request *request, const struct machine *machine)
{
	struct metric_set set = metrics_with_names(machine);

	FOR_EACH_BUILT_IN(id)
		if (set.has[id])
			request->want[id] = WANT_YES;
}

/* 0 if the machine cannot give it. */
static double scale_of(const struct selection *selection, enum scaling scaling)
{
	const struct machine *machine = selection->machine;
	int width = selection->plan->issue_width;

	switch (scaling) {
	case PER_NOMINAL_GHZ:
		return machine->nominal_hz > 0 ? 1e9 / machine->nominal_hz : 0;
	case PER_CORE:
		return machine->threads_per_core;
	case PER_CORE_PERCENT:
		return width ? 100.0 * machine->threads_per_core / width : 0;
	case NOMINAL_MHZ:
		return (machine->nominal_hz > 0 ? machine->nominal_hz : machine->reference_hz) / 1e6;
	default:
		return 1;
	}
}

static void add_field(struct csv_layout *layout, const char *name, const struct field *field,
		      const struct place *place)
{
	const struct csv_column column = {
		.kind = field->kind,
		.id = field->id,
		.place = place,
		.factor = field->factor * scale_of(layout->selection, field->scaling),
		.per_core = field->scaling == PER_CORE || field->scaling == PER_CORE_PERCENT,
	};
	/* -show gives each figure once, and the interval. */
	bool restates =
		field->scaling != AS_IS && (field->kind != CSV_SECONDS || place->scope != SCOPE_SYSTEM);

	if (column.factor != 0 && !(layout->selection->narrow && restates))
		csv_add(layout, name, column);
}

static void add_fields(struct csv_layout *layout, const struct field *fields, const struct place *place)
{
	for (; fields->name; fields++)
		add_field(layout, fields->name, fields, place);
}

static void add_basic(struct csv_layout *layout, const struct variant *variant, const struct place *place)
{
	add_fields(layout, basic, place);
	add_fields(layout, variant->topdown, place);
	add_fields(layout, variant->topdown_parts, place);
}

/* Starts the place's group, unless the place is hidden. */
static bool enter(struct csv_layout *layout, const struct place *place)
{
	if (!selection_shows(layout->selection, place))
		return false;
	if (place->scope == SCOPE_CPU)
		csv_group(layout, "Core%d (Socket%2d)", place->number, place->socket);
	else
		csv_group(layout, "%s", place->name);
	return true;
}

static void add_system(struct csv_layout *layout, const struct variant *variant)
{
	const struct place *system = plan_system(layout->selection->plan);

	add_basic(layout, variant, system);
	add_fields(layout, memory, system);
	add_fields(layout, tail, system);
	for (const struct field *field = variant->link_totals; field->name; field++) {
		char name[32];

		snprintf(name, sizeof name, field->name, layout->selection->plan->link_name);
		add_field(layout, name, field, system);
	}
	csv_group(layout, "System Core C-States");
	add_fields(layout, core_states, system);
	csv_group(layout, "System Pack C-States");
	add_fields(layout, package_states, system);
	csv_group(layout, "System");
	add_fields(layout, energy, system);
	add_fields(layout, variant->latency, system);
	add_fields(layout, variant->uncore_clock, system);
}

static void add_links(struct csv_layout *layout, const struct field *fields, const struct place *socket)
{
	const struct plan *plan = layout->selection->plan;

	for (; fields->name; fields++) {
		csv_group(layout, "SKT%d%s", socket->number, fields->name);
		FOR_EACH_PLACE(link, plan, SCOPE_LINK) {
			char name[32];

			if (link->parent != socket)
				continue;
			snprintf(name, sizeof name, "%s%d", plan->link_name, link->number);
			add_field(layout, name, fields, link);
		}
	}
}

/* Here pcm puts the metric in the first row, and the socket in the second. */
static void add_across_sockets(struct csv_layout *layout, const struct field *fields)
{
	for (; fields->name; fields++) {
		csv_group(layout, "%s", fields->name);
		FOR_EACH_PLACE(socket, layout->selection->plan, SCOPE_SOCKET) {
			char name[32];

			snprintf(name, sizeof name, "SKT%d", socket->number);
			add_field(layout, name, fields, socket);
		}
	}
}

static void add_sockets(struct csv_layout *layout, const struct variant *variant)
{
	const struct plan *plan = layout->selection->plan;

	FOR_EACH_PLACE(socket, plan, SCOPE_SOCKET) {
		if (!enter(layout, socket))
			continue;
		add_basic(layout, variant, socket);
		add_fields(layout, memory, socket);
		add_fields(layout, origins, socket);
		add_fields(layout, headroom, socket);
		add_fields(layout, tail, socket);
	}
	FOR_EACH_PLACE(socket, plan, SCOPE_SOCKET)
		add_links(layout, variant->links_in, socket);
	FOR_EACH_PLACE(socket, plan, SCOPE_SOCKET)
		add_links(layout, variant->links_out, socket);
	FOR_EACH_PLACE(socket, plan, SCOPE_SOCKET) {
		csv_group(layout, "SKT%d Core C-State", socket->number);
		add_fields(layout, core_states, socket);
		csv_group(layout, "SKT%d Package C-State", socket->number);
		add_fields(layout, package_states, socket);
	}
	add_across_sockets(layout, energy);
	add_across_sockets(layout, variant->latency);
	add_across_sockets(layout, variant->uncore_clock);
}

static void add_cpus(struct csv_layout *layout, const struct variant *variant)
{
	FOR_EACH_PLACE(cpu, layout->selection->plan, SCOPE_CPU) {
		if (!enter(layout, cpu))
			continue;
		add_basic(layout, variant, cpu);
		add_fields(layout, core_states, cpu);
		add_fields(layout, headroom, cpu);
		add_fields(layout, tail, cpu);
	}
}

/* A place that pcm has no block for gets pcm's main columns here too. */
static void add_ours(struct csv_layout *layout, const struct variant *variant, enum scope scope)
{
	struct metric_set named = metrics_with_names(layout->selection->machine);

	FOR_EACH_PLACE(place, layout->selection->plan, scope) {
		if (!enter(layout, place))
			continue;
		if (scope_types[scope].summed_on_demand) {
			add_basic(layout, variant, place);
			add_fields(layout, core_states, place);
		}
		add_fields(layout, ours, place);
		csv_add_rest(layout, &named, place);
	}
}

void csv_lay_out_pcm(struct csv_layout *layout)
{
	const struct selection *selection = layout->selection;
	const struct variant variant = variant_of(selection->machine);
	enum scope grouping = selection->grouping;

	layout->trailing_comma = true;
	csv_group(layout, "System");
	csv_add(layout, "Date", (struct csv_column){ .kind = CSV_DATE });
	csv_add(layout, "Time", (struct csv_column){ .kind = CSV_TIME });
	if (!selection->choices->hide_system)
		add_system(layout, &variant);
	if (!selection->choices->hide_sockets)
		add_sockets(layout, &variant);
	if (grouping == SCOPE_CPU)
		add_cpus(layout, &variant);
	add_ours(layout, &variant, SCOPE_SYSTEM);
	add_ours(layout, &variant, SCOPE_SOCKET);
	add_ours(layout, &variant, SCOPE_KIND);
	if (plan_is_of_parts(selection->plan, grouping))
		csv_add_grouping(layout);
	else if (grouping != SCOPE_SOCKET && grouping != SCOPE_KIND)
		add_ours(layout, &variant, grouping);
	if (grouping == SCOPE_CPU)
		add_ours(layout, &variant, SCOPE_CORE);
}
