#include "model/metric.h"

#include "base/array.h"

#define SCOPES_SYSTEM_ONLY SCOPE_BIT(SCOPE_SYSTEM)
#define SCOPES_CHANNELS (SCOPES_TOTALS | SCOPE_BIT(SCOPE_CHANNEL))
#define SCOPES_LINKS (SCOPES_TOTALS | SCOPE_BIT(SCOPE_LINK))
#define SCOPES_SENSORS (SCOPES_CPUS & ~SCOPES_SYSTEM_ONLY)

/* clang-format off */
const struct metric metrics[] = {
	[METRIC_LOST_CYCLES] = {
		.key = "lost_cycles_per_s", .heading = "LOST", .unit = UNIT_PER_S, .scopes = SCOPES_TASKS,
		.combine = COMBINE_RATE,
		.help = "Cycles stalled on loads that missed L2, whether they hit L3 or not",
	},
	[METRIC_IPC] = {
		.key = "ipc", .heading = "IPC", .unit = UNIT_RATIO, .scopes = SCOPES_CPUS,
		.never_zero = true, .never_stops = true,
		.priority = 680, .of_cycles = true, .nouns = { "instructions", "cycles" },
		.help = "Instructions retired per unhalted cycle",
	},
	[METRIC_L3_LOSS] = {
		.key = "l3_loss", .heading = "L3LOSS", .unit = UNIT_SHARE, .scopes = SCOPES_CPUS,
		.never_zero = true,
		.priority = 670, .of_cycles = true, .nouns = { "stalled_cycles", "cycles" },
		.help = "Share of cycles stalled on a load that missed L3",
	},
	[METRIC_L2_LOSS] = {
		.key = "l2_loss", .heading = "L2LOSS", .unit = UNIT_SHARE, .scopes = SCOPES_CPUS,
		.never_zero = true,
		.priority = 660, .of_cycles = true, .nouns = { "stalled_cycles", "cycles" },
		.help = "Share of cycles stalled on L3 hits, and in the first 55 cycles or so of each L3 miss",
	},
	[METRIC_UTIL] = {
		.key = "util", .heading = "BUSY", .unit = UNIT_SHARE, .scopes = SCOPES_CPUS,
		.never_zero = true, .never_stops = true,
		.priority = 650, .nouns = { "busy_seconds", "seconds" },
		.help = "Share of the time that the CPU was not halted",
	},
	[METRIC_ACTIVE_GHZ] = {
		.key = "active_ghz", .heading = "GHz", .unit = UNIT_GHZ, .scopes = SCOPES_CPUS,
		.priority = 640, .of_cycles = true,
		.inputs = { METRIC_CYCLES, METRIC_UTIL },
		.help = "Mean clock rate while not halted",
	},
	[METRIC_CPU_SHARE] = {
		.key = "cpu_share", .heading = "CPU", .unit = UNIT_CPUS, .scopes = SCOPES_TOTALS,
		.combine = COMBINE_RATE,
		.priority = 630, .series_help = "CPU time that the watched tasks used",
		.help = "CPU time that the watched tasks used each second; 1 is a whole CPU",
	},
	[METRIC_READ_BYTES] = {
		.key = "read_bytes_per_s", .heading = "READ", .unit = UNIT_BYTES_PER_S, .scopes = SCOPES_CHANNELS,
		.combine = COMBINE_RATE,
		.priority = 620,
		.help = "Bytes read from DRAM",
	},
	[METRIC_WRITE_BYTES] = {
		.key = "write_bytes_per_s", .heading = "WRITE", .unit = UNIT_BYTES_PER_S, .scopes = SCOPES_CHANNELS,
		.combine = COMBINE_RATE,
		.priority = 610,
		.help = "Bytes written to DRAM",
	},
	[METRIC_TOTAL_BYTES] = {
		.key = "total_bytes_per_s", .heading = "TOTAL", .unit = UNIT_BYTES_PER_S, .scopes = SCOPES_CHANNELS,
		.combine = COMBINE_RATE,
		.priority = 600,
		.help = "Bytes read from and written to DRAM",
	},
	[METRIC_PEAK_SHARE] = {
		.key = "peak_share", .heading = "PEAK", .unit = UNIT_SHARE, .scopes = SCOPES_CHANNELS,
		.priority = 590, .nouns = { "used_bytes", "capacity_bytes" },
		.help = "DRAM traffic as a share of what the channels in use could carry",
	},
	[METRIC_READ_SHARE] = {
		.key = "read_share", .heading = "READS", .unit = UNIT_SHARE, .scopes = SCOPES_CHANNELS,
		.priority = 580, .nouns = { "share_read_bytes", "share_bytes" },
		.help = "Share of DRAM accesses that were reads",
	},
	[METRIC_INSTRUCTIONS] = {
		.key = "instructions_per_s", .heading = "INSTR", .unit = UNIT_PER_S, .scopes = SCOPES_CPUS,
		.combine = COMBINE_RATE, .never_zero = true, .never_stops = true,
		.priority = 570,
		.help = "Instructions retired",
	},
	[METRIC_CYCLES] = {
		.key = "cycles_per_s", .heading = "CYCLES", .unit = UNIT_PER_S, .scopes = SCOPES_CPUS,
		.combine = COMBINE_RATE,
		.priority = 560,
		.help = "Unhalted cycles",
	},
	[METRIC_EXEC] = {
		.key = "exec", .heading = "EXEC", .unit = UNIT_RATIO, .scopes = SCOPES_CPUS,
		.never_zero = true, .never_stops = true,
		.priority = 550, .nouns = { "instructions", "nominal_cycles" },
		.help = "Instructions per cycle of the nominal clock, idle time included",
	},
	[METRIC_FREQ] = {
		.key = "freq", .heading = "FREQ", .unit = UNIT_RATIO, .scopes = SCOPES_CPUS,
		.priority = 540, .nouns = { "cycles", "nominal_cycles" },
		.help = "Unhalted cycles per cycle of the nominal clock, idle time included",
	},
	[METRIC_L3_HIT] = {
		.key = "l3_hit", .heading = "L3HIT", .unit = UNIT_SHARE, .scopes = SCOPES_CPUS,
		.needs_l3 = true,
		.priority = 530, .of_cycles = true, .nouns = { "hits", "lookups" },
		.help = "Share of L3 lookups that hit",
	},
	[METRIC_L3_MISSES] = {
		.key = "l3_misses_per_s", .heading = "L3MISS", .unit = UNIT_PER_S, .scopes = SCOPES_CPUS,
		.combine = COMBINE_RATE, .needs_l3 = true, .never_zero = true,
		.priority = 520,
		.help = "L3 misses",
	},
	[METRIC_L2_HIT] = {
		.key = "l2_hit", .heading = "L2HIT", .unit = UNIT_SHARE, .scopes = SCOPES_CPUS,
		.priority = 510, .of_cycles = true, .nouns = { "hits", "lookups" },
		.help = "Share of L2 lookups that hit",
	},
	[METRIC_L2_MISSES] = {
		.key = "l2_misses_per_s", .heading = "L2MISS", .unit = UNIT_PER_S, .scopes = SCOPES_CPUS,
		.combine = COMBINE_RATE, .never_zero = true,
		.priority = 500,
		.help = "L2 misses",
	},
	[METRIC_L3_MPI] = {
		.key = "l3_mpi", .heading = "L3MPI", .unit = UNIT_RATIO, .scopes = SCOPES_CPUS,
		.needs_l3 = true, .never_zero = true,
		.priority = 490, .of_cycles = true, .decimals = 4, .nouns = { "misses", "instructions" },
		.help = "L3 misses per instruction",
	},
	[METRIC_L2_MPI] = {
		.key = "l2_mpi", .heading = "L2MPI", .unit = UNIT_RATIO, .scopes = SCOPES_CPUS,
		.never_zero = true,
		.priority = 480, .of_cycles = true, .decimals = 4, .nouns = { "misses", "instructions" },
		.help = "L2 misses per instruction",
	},
	[METRIC_REMOTE_SHARE] = {
		.key = "remote_share", .heading = "REMOTE", .unit = UNIT_SHARE, .scopes = SCOPES_CPUS,
		.priority = 470, .of_cycles = true, .nouns = { "loads", "all_loads" },
		.help = "Share of the loads from DRAM that another node served",
	},
	[METRIC_RETIRING] = {
		.key = "retiring", .heading = "RETIRE", .unit = UNIT_SHARE, .scopes = SCOPES_CPUS,
		.never_zero = true, .never_stops = true,
		.priority = 460, .of_cycles = true, .nouns = { "slots", "all_slots" },
		.help = "Share of issue slots that did useful work",
	},
	[METRIC_FRONTEND] = {
		.key = "frontend", .heading = "FRONT", .unit = UNIT_SHARE, .scopes = SCOPES_CPUS,
		.priority = 450, .of_cycles = true, .nouns = { "slots", "all_slots" },
		.help = "Share of issue slots that waited for instructions",
	},
	[METRIC_BAD_SPEC] = {
		.key = "bad_spec", .heading = "BADSPEC", .unit = UNIT_SHARE, .scopes = SCOPES_CPUS,
		.priority = 440, .of_cycles = true, .nouns = { "slots", "all_slots" },
		.help = "Share of issue slots spent on work that was thrown away",
	},
	[METRIC_BACKEND] = {
		.key = "backend", .heading = "BACK", .unit = UNIT_SHARE, .scopes = SCOPES_CPUS,
		.priority = 430, .of_cycles = true, .nouns = { "slots", "all_slots" },
		.help = "Share of issue slots that waited for data or an execution unit",
	},
	[METRIC_FETCH_LATENCY] = {
		.key = "fetch_latency", .heading = "FETLAT", .unit = UNIT_SHARE, .scopes = SCOPES_CPUS,
		.priority = 420, .of_cycles = true, .nouns = { "slots", "all_slots" },
		.help = "The part of frontend in which nothing was delivered",
	},
	[METRIC_FETCH_BANDWIDTH] = {
		.key = "fetch_bandwidth", .heading = "FETBW", .unit = UNIT_SHARE, .scopes = SCOPES_CPUS,
		.priority = 410, .of_cycles = true, .nouns = { "slots", "all_slots" },
		.help = "The part of frontend in which too little was delivered",
	},
	[METRIC_MISPREDICTS] = {
		.key = "mispredicts", .heading = "MISPRED", .unit = UNIT_SHARE, .scopes = SCOPES_CPUS,
		.priority = 400, .of_cycles = true, .nouns = { "slots", "all_slots" },
		.help = "The part of bad_spec due to mispredicted branches",
	},
	[METRIC_MACHINE_CLEARS] = {
		.key = "machine_clears", .heading = "CLEARS", .unit = UNIT_SHARE, .scopes = SCOPES_CPUS,
		.priority = 390, .of_cycles = true, .nouns = { "slots", "all_slots" },
		.help = "The part of bad_spec due to pipeline flushes",
	},
	[METRIC_MEMORY_BOUND] = {
		.key = "memory_bound", .heading = "MEMBND", .unit = UNIT_SHARE, .scopes = SCOPES_CPUS,
		.priority = 380, .of_cycles = true, .nouns = { "slots", "all_slots" },
		.help = "The part of backend that waited for caches and memory",
	},
	[METRIC_CORE_BOUND] = {
		.key = "core_bound", .heading = "COREBND", .unit = UNIT_SHARE, .scopes = SCOPES_CPUS,
		.priority = 370, .of_cycles = true, .nouns = { "slots", "all_slots" },
		.help = "The part of backend that waited for an execution unit",
	},
	[METRIC_HEAVY_OPS] = {
		.key = "heavy_ops", .heading = "HEAVY", .unit = UNIT_SHARE, .scopes = SCOPES_CPUS,
		.priority = 360, .of_cycles = true, .nouns = { "slots", "all_slots" },
		.help = "The part of retiring from instructions of several operations",
	},
	[METRIC_LIGHT_OPS] = {
		.key = "light_ops", .heading = "LIGHT", .unit = UNIT_SHARE, .scopes = SCOPES_CPUS,
		.priority = 350, .of_cycles = true, .nouns = { "slots", "all_slots" },
		.help = "The part of retiring from instructions of one operation",
	},
	[METRIC_PAGE_HIT] = {
		.key = "page_hit", .heading = "PGHIT", .unit = UNIT_SHARE, .scopes = SCOPES_CHANNELS,
		.priority = 340, .nouns = { "accesses", "all_accesses" },
		.help = "Share of DRAM accesses that found their row open",
	},
	[METRIC_PAGE_EMPTY] = {
		.key = "page_empty", .heading = "PGEMPTY", .unit = UNIT_SHARE, .scopes = SCOPES_CHANNELS,
		.priority = 330, .nouns = { "accesses", "all_accesses" },
		.help = "Share of DRAM accesses that found no row open",
	},
	[METRIC_PAGE_MISS] = {
		.key = "page_miss", .heading = "PGMISS", .unit = UNIT_SHARE, .scopes = SCOPES_CHANNELS,
		.priority = 320, .nouns = { "accesses", "all_accesses" },
		.help = "Share of DRAM accesses that found another row open",
	},
	[METRIC_PARTIAL_WRITES] = {
		.key = "partial_writes_per_s", .heading = "PWRITE", .unit = UNIT_PER_S, .scopes = SCOPES_CHANNELS,
		.combine = COMBINE_RATE,
		.priority = 310,
		.help = "DRAM reads made to complete a partly written line",
	},
	[METRIC_IO_BYTES] = {
		.key = "io_bytes_per_s", .heading = "IO", .unit = UNIT_BYTES_PER_S, .scopes = SCOPES_TOTALS,
		.combine = COMBINE_RATE,
		.priority = 300,
		.help = "DRAM traffic of devices",
	},
	[METRIC_IA_BYTES] = {
		.key = "ia_bytes_per_s", .heading = "IA", .unit = UNIT_BYTES_PER_S, .scopes = SCOPES_TOTALS,
		.combine = COMBINE_RATE,
		.priority = 290,
		.help = "DRAM traffic of the cores",
	},
	[METRIC_GT_BYTES] = {
		.key = "gt_bytes_per_s", .heading = "GT", .unit = UNIT_BYTES_PER_S, .scopes = SCOPES_TOTALS,
		.combine = COMBINE_RATE,
		.priority = 280,
		.help = "DRAM traffic of the integrated graphics",
	},
	[METRIC_LOCAL_SHARE] = {
		.key = "local_share", .heading = "LOCAL", .unit = UNIT_SHARE, .scopes = SCOPES_TOTALS,
		.priority = 270, .nouns = { "requests", "all_requests" },
		.help = "Share of the requests to a socket's memory that came from that socket",
	},
	[METRIC_MISS_LATENCY] = {
		.key = "miss_latency_ns", .heading = "LATENCY", .unit = UNIT_NS, .scopes = SCOPES_TOTALS,
		.priority = 260, .nouns = { "seconds", "misses" },
		.inputs = { METRIC_UNCORE_GHZ },
		.help = "Mean wait for a load that missed L3",
	},
	[METRIC_UNCORE_GHZ] = {
		.key = "uncore_ghz", .heading = "UNCORE", .unit = UNIT_GHZ, .scopes = SCOPES_TOTALS,
		.never_zero = true, .never_stops = true,
		.priority = 250,
		.help = "Clock rate of the L3 cache and its interconnect",
	},
	[METRIC_LINK_OUT_BYTES] = {
		.key = "link_out_bytes_per_s", .heading = "LINKOUT", .unit = UNIT_BYTES_PER_S, .scopes = SCOPES_LINKS,
		.combine = COMBINE_RATE,
		.priority = 240,
		.help = "Data sent to other sockets",
	},
	[METRIC_LINK_IN_BYTES] = {
		.key = "link_in_bytes_per_s", .heading = "LINKIN", .unit = UNIT_BYTES_PER_S, .scopes = SCOPES_LINKS,
		.combine = COMBINE_RATE,
		.priority = 230,
		.help = "Data received from other sockets",
	},
	[METRIC_LINK_TRAFFIC_BYTES] = {
		.key = "link_traffic_bytes_per_s", .heading = "LINKALL", .unit = UNIT_BYTES_PER_S, .scopes = SCOPES_LINKS,
		.combine = COMBINE_RATE,
		.priority = 220,
		.help = "Data and protocol traffic sent to other sockets",
	},
	[METRIC_LINK_IN_SHARE] = {
		.key = "link_in_share", .heading = "INUSE", .unit = UNIT_SHARE, .scopes = SCOPES_LINKS,
		.priority = 210, .nouns = { "used_bytes", "capacity_bytes" },
		.help = "Data received, as a share of the links' capacity",
	},
	[METRIC_LINK_TRAFFIC_SHARE] = {
		.key = "link_traffic_share", .heading = "OUTUSE", .unit = UNIT_SHARE, .scopes = SCOPES_LINKS,
		.priority = 200, .nouns = { "used_bytes", "capacity_bytes" },
		.help = "Data and protocol traffic sent, as a share of the links' capacity",
	},
	[METRIC_PACKAGE_WATTS] = {
		.key = "package_watts", .heading = "PACKAGE", .unit = UNIT_WATTS, .scopes = SCOPES_TOTALS,
		.combine = COMBINE_RATE, .never_zero = true, .never_stops = true,
		.priority = 190,
		.help = "Power drawn by the processor package",
	},
	[METRIC_DRAM_WATTS] = {
		.key = "dram_watts", .heading = "DRAM", .unit = UNIT_WATTS, .scopes = SCOPES_TOTALS,
		.combine = COMBINE_RATE, .never_zero = true, .never_stops = true,
		.priority = 180,
		.help = "Power drawn by DRAM",
	},
	[METRIC_CORES_WATTS] = {
		.key = "cores_watts", .heading = "CORES", .unit = UNIT_WATTS, .scopes = SCOPES_TOTALS,
		.combine = COMBINE_RATE, .never_zero = true,
		.priority = 170,
		.help = "The cores' part of package_watts",
	},
	[METRIC_GRAPHICS_WATTS] = {
		.key = "graphics_watts", .heading = "GRAPHICS", .unit = UNIT_WATTS, .scopes = SCOPES_TOTALS,
		.combine = COMBINE_RATE, .never_zero = true,
		.priority = 160,
		.help = "The integrated graphics' part of package_watts",
	},
	[METRIC_PLATFORM_WATTS] = {
		.key = "platform_watts", .heading = "PLATFORM", .unit = UNIT_WATTS, .scopes = SCOPES_SYSTEM_ONLY,
		.combine = COMBINE_RATE, .never_zero = true, .never_stops = true,
		.priority = 150,
		.help = "Power drawn by the whole platform",
	},
	[METRIC_C1] = {
		.key = "c1", .heading = "C1", .unit = UNIT_SHARE, .scopes = SCOPES_CPUS,
		.priority = 140, .nouns = { "residency_seconds", "seconds" },
		.is_remainder = true, .inputs = { METRIC_UTIL, METRIC_C3, METRIC_C6, METRIC_C7 },
		.help = "Share of the time halted but in no deeper sleep state",
	},
	[METRIC_C3] = {
		.key = "c3", .heading = "C3", .unit = UNIT_SHARE, .scopes = SCOPES_CPUS,
		.priority = 130, .nouns = { "residency_seconds", "seconds" },
		.help = "Share of the time that the core slept in C3",
	},
	[METRIC_C6] = {
		.key = "c6", .heading = "C6", .unit = UNIT_SHARE, .scopes = SCOPES_CPUS,
		.priority = 120, .nouns = { "residency_seconds", "seconds" },
		.help = "Share of the time that the core slept in C6",
	},
	[METRIC_C7] = {
		.key = "c7", .heading = "C7", .unit = UNIT_SHARE, .scopes = SCOPES_CPUS,
		.priority = 110, .nouns = { "residency_seconds", "seconds" },
		.help = "Share of the time that the core slept in C7",
	},
	[METRIC_PACKAGE_C0] = {
		.key = "package_c0", .heading = "PC0", .unit = UNIT_SHARE, .scopes = SCOPES_TOTALS,
		.priority = 100, .nouns = { "residency_seconds", "seconds" },
		.is_remainder = true,
		.inputs = { METRIC_PACKAGE_C2, METRIC_PACKAGE_C3, METRIC_PACKAGE_C6, METRIC_PACKAGE_C7,
			    METRIC_PACKAGE_C8, METRIC_PACKAGE_C9, METRIC_PACKAGE_C10 },
		.help = "Share of the time that the package was awake",
	},
	[METRIC_PACKAGE_C2] = {
		.key = "package_c2", .heading = "PC2", .unit = UNIT_SHARE, .scopes = SCOPES_TOTALS,
		.priority = 90, .nouns = { "residency_seconds", "seconds" },
		.help = "Share of the time that the package slept in C2",
	},
	[METRIC_PACKAGE_C3] = {
		.key = "package_c3", .heading = "PC3", .unit = UNIT_SHARE, .scopes = SCOPES_TOTALS,
		.priority = 80, .nouns = { "residency_seconds", "seconds" },
		.help = "Share of the time that the package slept in C3",
	},
	[METRIC_PACKAGE_C6] = {
		.key = "package_c6", .heading = "PC6", .unit = UNIT_SHARE, .scopes = SCOPES_TOTALS,
		.priority = 70, .nouns = { "residency_seconds", "seconds" },
		.help = "Share of the time that the package slept in C6",
	},
	[METRIC_PACKAGE_C7] = {
		.key = "package_c7", .heading = "PC7", .unit = UNIT_SHARE, .scopes = SCOPES_TOTALS,
		.priority = 60, .nouns = { "residency_seconds", "seconds" },
		.help = "Share of the time that the package slept in C7",
	},
	[METRIC_PACKAGE_C8] = {
		.key = "package_c8", .heading = "PC8", .unit = UNIT_SHARE, .scopes = SCOPES_TOTALS,
		.priority = 50, .nouns = { "residency_seconds", "seconds" },
		.help = "Share of the time that the package slept in C8",
	},
	[METRIC_PACKAGE_C9] = {
		.key = "package_c9", .heading = "PC9", .unit = UNIT_SHARE, .scopes = SCOPES_TOTALS,
		.priority = 40, .nouns = { "residency_seconds", "seconds" },
		.help = "Share of the time that the package slept in C9",
	},
	[METRIC_PACKAGE_C10] = {
		.key = "package_c10", .heading = "PC10", .unit = UNIT_SHARE, .scopes = SCOPES_TOTALS,
		.priority = 30, .nouns = { "residency_seconds", "seconds" },
		.help = "Share of the time that the package slept in C10",
	},
	[METRIC_CELSIUS] = {
		.key = "celsius", .heading = "TEMP", .unit = UNIT_CELSIUS, .scopes = SCOPES_SENSORS,
		.combine = COMBINE_HIGHEST,
		.priority = 20, .from_sensor = true, .series = "temperature",
		.help = "Temperature of the core or package",
	},
	[METRIC_HEADROOM] = {
		.key = "headroom_celsius", .heading = "HEADROOM", .unit = UNIT_CELSIUS, .scopes = SCOPES_SENSORS,
		.combine = COMBINE_LOWEST,
		.priority = 10, .from_sensor = true,
		.help = "Degrees below the temperature at which the processor slows itself",
	},
};
/* clang-format on */

const int n_built_in_metrics = ARRAY_SIZE(metrics);

_Static_assert(ARRAY_SIZE(metrics) + NAMED_LIMIT <= METRIC_LIMIT, "no room for users' events");
