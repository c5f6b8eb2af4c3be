/* The event tables, with libpfm4 as a second opinion on every code that it knows. */
#include <errno.h>
#include <perfmon/pfmlib.h>
#include <stdio.h>
#include <stdlib.h>

#include "base/array.h"
#include "base/text.h"
#include "discover/formula_text.h"
#include "model/formula.h"
#include "pmu/processor.h"
#include "support/testing.h"

#define X86_CONTROL_BITS 0x530000ULL

/* How libpfm spells one of our events in the listed tables (all if NULL). */
struct spelling {
	const char *tables, *ours, *theirs;
	uint64_t their_code; /* where it differs from ours, for the reason in the comment */
};

/* clang-format off */
#define OLD_NAMES " nhm nhm_ex wsm wsm_dp snb snb_ep ivb ivb_ep "
static const struct spelling spellings[] = {
	{ NULL, "CPU_CLK_UNHALTED.THREAD_P", "UNHALTED_CORE_CYCLES", 0 },
	{ NULL, "INST_RETIRED.ANY_P", "INSTRUCTION_RETIRED", 0 },
	{ NULL, "CPU_CLK_UNHALTED.REF_TSC", "UNHALTED_REFERENCE_CYCLES", 0 },
	{ NULL, "CPU_CLK_UNHALTED.THREAD_P_ANY", "UNHALTED_CORE_CYCLES:t=1", 0 },
	{ " core ", "LONGEST_LAT_CACHE.REFERENCE", "L2_RQSTS:SELF:EXCL_PREFETCH:MESI", 0 },
	{ " core ", "LONGEST_LAT_CACHE.MISS", "L2_RQSTS:SELF:EXCL_PREFETCH:I_STATE", 0 },
	{ OLD_NAMES, "LONGEST_LAT_CACHE.REFERENCE", "LLC_REFERENCES", 0 },
	{ OLD_NAMES, "LONGEST_LAT_CACHE.MISS", "LLC_MISSES", 0 },
	{ " icl icx ", "LONGEST_LAT_CACHE.REFERENCE", "LONGEST_LAT_CACHE:REFERENCES", 0 },
	{ NULL, "TOPDOWN.BACKEND_BOUND_SLOTS", "TOPDOWN:BACKEND_BOUND_SLOTS", 0x0200 }, /* it drops Intel's event number, 0xa4 */
	{ NULL, "BUS_TRANS_MEM.SELF", "BUS_TRANS_MEM:SELF:THIS_AGENT", 0 },
	{ " snb snb_ep ivb ivb_ep ", "INT_MISC.RECOVERY_CYCLES_ANY", "INT_MISC:RECOVERY_CYCLES:t=1", 0 },
	{ " ivb_ep ", "MEM_LOAD_UOPS_LLC_MISS_RETIRED.LOCAL_DRAM", "MEM_LOAD_UOPS_LLC_MISS_RETIRED:LOCAL_DRAM", 0x01d3 }, /* Intel's list has mask 3 */

	{ NULL, "ex_ret_instr", "RETIRED_INSTRUCTIONS", 0 },
	{ NULL, "ls_not_halted_cyc", "CYCLES_NOT_IN_HALT", 0 },
#define ZEN2 "DATA_CACHE_REFILLS_FROM_SYSTEM:"
#define FILLS "DEMAND_DATA_CACHE_FILLS_FROM_SYSTEM:"
	{ " amd64_fam17h_zen2 ", "ls_dmnd_fills_from_sys.local_l2", ZEN2 "MABRESP_LCL_L2", 0 },
	{ " amd64_fam17h_zen2 ", "ls_dmnd_fills_from_sys.local_ccx", ZEN2 "LS_MABRESP_LCL_CACHE", 0 },
	{ " amd64_fam17h_zen2 ", "ls_dmnd_fills_from_sys.dram_io_near", ZEN2 "LS_MABRESP_LCL_DRAM", 0 },
	{ " amd64_fam17h_zen2 ", "ls_dmnd_fills_from_sys.dram_io_far", ZEN2 "LS_MABRESP_RMT_DRAM", 0 },
	{ NULL, "ls_refills_from_sys, sources beyond the CCX", ZEN2 "LS_MABRESP_LCL_DRAM:LS_MABRESP_RMT_CACHE:LS_MABRESP_RMT_DRAM", 0 },
	{ NULL, "ls_dmnd_fills_from_sys.local_l2", FILLS "LCL_L2", 0 },
	{ " amd64_fam19h_zen3 ", "ls_dmnd_fills_from_sys.local_ccx", FILLS "INT_CACHE", 0 },
	{ " amd64_fam19h_zen3 ", "ls_dmnd_fills_from_sys.dram_io_near", FILLS "MEM_IO_LCL", 0 },
	{ " amd64_fam19h_zen3 ", "ls_dmnd_fills_from_sys.dram_io_far", FILLS "MEM_IO_RMT", 0 },
	{ " amd64_fam19h_zen3 ", "ls_dmnd_fills_from_sys, sources beyond the CCX", FILLS "EXT_CACHE_LCL:MEM_IO_LCL:EXT_CACHE_RMT:MEM_IO_RMT", 0 },
	{ NULL, "ls_dmnd_fills_from_sys.local_ccx", FILLS "LOCAL_CCX", 0 },
	{ NULL, "ls_dmnd_fills_from_sys.dram_io_near", FILLS "DRAM_IO_NEAR", 0 },
	{ NULL, "ls_dmnd_fills_from_sys.dram_io_far", FILLS "DRAM_IO_FAR", 0 },
	{ NULL, "ls_dmnd_fills_from_sys, sources beyond the CCX",
	  FILLS "NEAR_CACHE_NEAR_FAR:DRAM_IO_NEAR:FAR_CACHE_NEAR_FAR:DRAM_IO_FAR:ALT_MEM_NEAR_FAR", 0 },
	{ NULL, "ex_no_retire.load_not_complete", "CYCLES_NO_RETIRE:NOT_COMPLETE_MISSING_LOAD", 0 },
	{ NULL, "ls_not_halted_p0_cyc.p0_freq_cyc", "P0_FREQ_CYCLES_NOT_IN_HALT", 0 },
	{ NULL, "ex_no_retire.not_complete", "CYCLES_NO_RETIRE:NOT_COMPLETE_LOAD_AND_ALU", 0 },
	{ NULL, "ex_ret_ucode_ops", "RETIRED_UCODE_OPS", 0 },
	{ NULL, "ex_ret_brn_misp", "RETIRED_BRANCH_INSTRUCTIONS_MISPREDICTED", 0 },
	{ NULL, "de_no_dispatch_per_slot.no_ops_from_frontend, in all 6 slots", "DISPATCH_STALLS_1:FE_NO_OPS:c=6", 0 },
	{ NULL, "ex_ret_ops", "RETIRED_OPS", 0 },
	{ NULL, "de_src_op_disp.all", "OPS_SOURCE_DISPATCHED_FROM_DECODER:DECODER:OPCACHE:LOOP_BUFFER", 0 },
	{ NULL, "de_no_dispatch_per_slot.no_ops_from_frontend", "DISPATCH_STALLS_1:FE_NO_OPS", 0 },
	{ NULL, "de_no_dispatch_per_slot.backend_stalls", "DISPATCH_STALLS_1:BE_STALLS", 0 },

	{ " snbep_unc_imc0 ", "UNC_M_ACT_COUNT.ALL", "UNC_M_ACT_COUNT", 0 },
	{ NULL, "UNC_M_ACT_COUNT.ALL", "UNC_M_ACT_COUNT:RD:WR:BYP", 0 },
	{ NULL, "UNC_C_TOR_INSERTS, read misses", "UNC_C_TOR_INSERTS:MISS_OPCODE:OPC_DRD", 0 },
	{ NULL, "UNC_C_TOR_OCCUPANCY, read misses", "UNC_C_TOR_OCCUPANCY:MISS_OPCODE:OPC_DRD", 0 },
	{ NULL, "UNC_H_REQUESTS, local reads and writes", "UNC_H_REQUESTS:READS_LOCAL+UNC_H_REQUESTS:WRITES_LOCAL", 0 },
	{ NULL, "UNC_H_REQUESTS, all reads and writes", "UNC_H_REQUESTS:READS+UNC_H_REQUESTS:WRITES", 0 },
	{ NULL, "UNC_CHA_CLOCKTICKS", "UNC_C_CLOCKTICKS", 0 },
	{ NULL, "UNC_CHA_TOR_INSERTS, read misses", "UNC_C_TOR_INSERTS:IA_MISS", 0 },
	{ NULL, "UNC_CHA_TOR_OCCUPANCY, read misses", "UNC_C_TOR_OCCUPANCY:IA_MISS", 0 },
	{ NULL, "UNC_CHA_REQUESTS, local reads and writes", "UNC_C_REQUESTS:READS_LOCAL:WRITES_LOCAL", 0 },
	{ NULL, "UNC_CHA_REQUESTS, all reads and writes", "UNC_C_REQUESTS:READS:WRITES", 0 },
};

/* libpfm's tables, and a model of each. Arm's events are the kernel's aliases, so we have no codes to compare. */
static const struct model {
	const char *table;
	enum vendor vendor;
	int family, model;
	const char *uncore; /* the prefix of its uncore tables */
} models[] = {
#define INTEL(table, model, uncore) { table, VENDOR_INTEL, 6, model, uncore }
	INTEL("core", 0x0f, NULL), INTEL("nhm", 0x1a, NULL), INTEL("nhm_ex", 0x2e, NULL), INTEL("wsm", 0x25, NULL),
	INTEL("wsm_dp", 0x2c, NULL), INTEL("snb", 0x2a, NULL), INTEL("snb_ep", 0x2d, "snbep"), INTEL("ivb", 0x3a, NULL),
	INTEL("ivb_ep", 0x3e, "ivbep"), INTEL("hsw", 0x3c, NULL), INTEL("hsw_ep", 0x3f, "hswep"), INTEL("bdw", 0x3d, NULL),
	INTEL("bdw_ep", 0x4f, "bdx"), INTEL("skl", 0x5e, NULL), INTEL("skx", 0x55, "skx"), INTEL("clx", 0x55, NULL),
	INTEL("icl", 0x7e, NULL), INTEL("icx", 0x6a, NULL), INTEL("spr", 0x8f, NULL),
	/* Its table for Zen 1 lacks the fills, which are all that we count there besides instructions and cycles. */
	{ "amd64_fam17h_zen2", VENDOR_AMD, 0x17, 0x31, NULL },
	{ "amd64_fam19h_zen3", VENDOR_AMD, 0x19, 0x01, NULL }, { "amd64_fam19h_zen4", VENDOR_AMD, 0x19, 0x11, NULL },
};
/* clang-format on */

static int compared, disagreements;

static struct spelling spelling_of(const char *table, const char *ours)
{
	char word[64];

	snprintf(word, sizeof word, " %s ", table);
	for (int i = 0; i < ARRAY_SIZE(spellings); i++)
		if (strcmp(spellings[i].ours, ours) == 0 &&
		    (!spellings[i].tables || strstr(spellings[i].tables, word)))
			return spellings[i];
	return (struct spelling){ NULL, ours, ours, 0 };
}

/* A plus joins masks that libpfm will not take together. */
static int encode(const char *table, const char *names, uint64_t *code)
{
	char copy[256], name[320], *rest = copy;
	int result = PFM_SUCCESS;

	TEXT_COPY(copy, names);
	for (const char *part; result == PFM_SUCCESS && (part = strsep(&rest, "+"));) {
		uint64_t codes[8] = { 0 };
		pfm_pmu_encode_arg_t argument = { .codes = codes,
						  .count = ARRAY_SIZE(codes),
						  .size = sizeof argument };

		snprintf(name, sizeof name, "%s::%s", table, part);
		result = pfm_get_os_event_encoding(name, PFM_PLM0 | PFM_PLM3, PFM_OS_NONE, &argument);
		*code |= codes[0] & ~X86_CONTROL_BITS;
	}
	return result;
}

static void compare(const char *table, const struct event *event)
{
	struct spelling spelling = spelling_of(table, event->name);
	uint64_t code = 0, wanted = spelling.their_code ? spelling.their_code : event->config;
	int result = encode(table, spelling.theirs, &code);

	/* libpfm 4.13 lacks this one, and docs/hardware.md says so. */
	if (strcmp(event->name, "resyncs_or_nc_redirects") == 0)
		return;
	compared++;
	if (result == PFM_SUCCESS && code == wanted)
		return;
	disagreements++;
	print_error("%s: %s is %#llx; libpfm says %#llx (%s)\n", table, event->name,
		    (unsigned long long)event->config, (unsigned long long)code, pfm_strerror(result));
}

static void compare_if_raw(void *table, const struct event *event)
{
	if (event->kind == EVENT_RAW)
		compare(table, event);
}

static void compare_lists(const char *table, const struct recipe *const *lists,
			  const struct event *const *events)
{
	recipes_each_event(lists, events, compare_if_raw, (void *)table);
}

static struct machine machine_of(enum vendor vendor, int family, int model)
{
	return (struct machine){ .vendor = vendor, .family = family, .model = model, .kinds[0].pmu = "cpu" };
}

TEST(built_in_codes_agree_with_libpfm)
{
#ifndef __x86_64__
	skip();
#endif
	setenv("LIBPFM_ENCODE_INACTIVE", "1", 1);
	assert_int_equal(pfm_initialize(), PFM_SUCCESS);
	for (const struct model *model = models; model < models + ARRAY_SIZE(models); model++) {
		struct machine machine = machine_of(model->vendor, model->family, model->model);
		const struct platform *platform = processor_find(&machine, 0)->platform;

		compare_lists(model->table, processor_core_table(&machine, 0)->recipes,
			      processor_core_table(&machine, 0)->events);
		compare_lists(model->table, processor_core_table(&machine, 0)->guest_recipes,
			      processor_core_table(&machine, 0)->events);
		for (int i = 0; model->uncore && i < PLATFORM_UNITS && platform->units[i]; i++) {
			const char *box = platform->units[i]->pmu + strlen("uncore_");
			bool only_one = strcmp(box, "ha") == 0 && strcmp(model->uncore, "snbep") == 0;
			char table[64];

			snprintf(table, sizeof table, "%s_unc_%s%s", model->uncore,
				 strcmp(box, "cbox") == 0 ? "cbo" : box, only_one ? "" : "0");
			compare_lists(table, platform->units[i]->recipes, platform->units[i]->events);
		}
	}
	pfm_terminate();
	assert_true(compared > 1000);
	assert_int_equal(disagreements, 0);
}

static const char *row_for(enum vendor vendor, int family, int model, uint32_t midr)
{
	struct machine machine = machine_of(vendor, family, model);

	machine.kinds[0].midr = midr;
	return processor_find(&machine, 0)->name;
}

TEST(models_find_their_rows)
{
	assert_string_equal(row_for(VENDOR_INTEL, 6, 0x16, 0), "Core 2");
	assert_string_equal(row_for(VENDOR_INTEL, 6, 0xcf, 0), "Sapphire, Emerald Rapids");
	assert_string_equal(row_for(VENDOR_INTEL, 6, 0xfe, 0), "Other Intel");
	assert_string_equal(row_for(VENDOR_INTEL, 19, 0x55, 0), "Other Intel");
	assert_string_equal(row_for(VENDOR_AMD, 0x19, 0x0f, 0), "Zen 3");
	assert_string_equal(row_for(VENDOR_AMD, 0x19, 0x10, 0), "Zen 4");
	assert_string_equal(row_for(VENDOR_AMD, 0x19, 0xa0, 0), "Zen 4");
	assert_string_equal(row_for(VENDOR_AMD, 0x1a, 0x50, 0), "Zen 6");
	assert_string_equal(row_for(VENDOR_AMD, 0x1a, 0xf0, 0), "Other AMD");
	assert_string_equal(row_for(VENDOR_ARM, 0, 0, 0x410fd492), "Neoverse N2 before r0p3");
	assert_string_equal(row_for(VENDOR_ARM, 0, 0, 0x410fd493), "Neoverse N2");
	assert_string_equal(row_for(VENDOR_ARM, 0, 0, 0x411fd490), "Neoverse N2");
	assert_string_equal(row_for(VENDOR_ARM, 0, 0, 0x6d0fd490), "Cobalt 100");
	assert_string_equal(row_for(VENDOR_ARM, 0, 0, 0xc00fac30), "AmpereOne");
	assert_string_equal(row_for(VENDOR_ARM, 0, 0, 0x480fd490), "Other Arm");
	assert_string_equal(row_for(VENDOR_OTHER, 7, 1, 0), "Any other");
}

TEST(a_kernel_older_than_the_processor_gets_only_architectural_events)
{
	struct machine machine = machine_of(VENDOR_INTEL, 6, 0xad);

	assert_ptr_equal(processor_core_table(&machine, 0), &intel_golden_cove_sp);
	machine.kinds[0].generic_driver = true;
	assert_ptr_equal(processor_core_table(&machine, 0), &intel_architectural);
}

TEST(every_metric_can_be_named_and_shown)
{
	FOR_EACH_BUILT_IN(id) {
		assert_non_null(metrics[id].help);
		assert_true(metrics[id].scopes);
		assert_in_range(strlen(metrics[id].heading), 1, 8);
		assert_int_equal(metric_find(metrics[id].key), id);
		assert_int_equal(metric_find(metrics[id].heading), id);
	}
}

/* A name must be in the table, or one of those that are always known. */
static int know_name(void *events, const char *name, struct expression *meaning, struct pcmtop_error *error)
{
	const struct event *event = event_find(events, name);
	char word[EXPRESSION_NAME_SIZE + 2];

	if (event && event->formula)
		return expression_parse(meaning, event->formula, know_name, events, error);
	if (event && event->leader)
		assert_non_null(event_find(events, event->leader));
	snprintf(word, sizeof word, " %s ", name);
	expression_of_value(meaning, 0, 1);
	if (event || strstr(" seconds width nominal_hz nominal_cycles peak_bytes timed_miss_cycles ", word))
		return 0;
	return error_set(error, EINVAL, "nothing is called %s", name);
}

static void check_text(const char *text, const struct event *const *events)
{
	struct expression expression;
	struct pcmtop_error error;

	if (expression_parse(&expression, text, know_name, (void *)events, &error))
		fail_msg("'%s' is wrong %s", text, error.cause);
}

static void check_recipes(const struct recipe *const *lists, const struct event *const *events)
{
	struct buffer text = { 0 };

	for (int list = 0; list < RECIPE_LISTS; list++)
		FOR_EACH_RECIPE(recipe, lists[list]) {
			assert_int_not_equal(recipe_metric(recipe), METRIC_NONE);
			assert_int_equal(recipe->denominator != NULL,
					 metrics[recipe_metric(recipe)].combine == COMBINE_RATIO);
			check_text(recipe->numerator, events);
			if (recipe->denominator)
				check_text(recipe->denominator, events);
			text.length = 0;
			formula_text(&text, recipe, events, 10);
			assert_in_range(text.length, 1, sizeof(struct formula){ 0 }.text - 1);
		}
	buffer_free(&text);
}

static void check_core(const struct core_table *core)
{
	if (!core)
		return;
	check_recipes(core->recipes, core->events);
	check_recipes(core->guest_recipes, core->events);
}

static void check_platform(const struct platform *platform)
{
	for (int i = 0; i < PLATFORM_UNITS && platform->units[i]; i++)
		check_recipes(platform->units[i]->recipes, platform->units[i]->events);
}

TEST(every_recipe_parses_and_only_ratios_have_denominators)
{
	for (const struct processor *row = processors; row < processors + n_processors; row++) {
		assert_non_null(event_find(row->core->events, "cycles"));
		check_core(row->core);
		check_core(row->small_core);
		check_core(row->low_power_core);
		check_platform(row->platform);
	}
	check_core(&msr_table);
	check_core(&task_clock_table);
	check_core(&cgroup_clock_table);
	check_platform(&intel_power);
	check_platform(&amd_power);
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(built_in_codes_agree_with_libpfm),
		cmocka_unit_test(models_find_their_rows),
		cmocka_unit_test(a_kernel_older_than_the_processor_gets_only_architectural_events),
		cmocka_unit_test(every_metric_can_be_named_and_shown),
		cmocka_unit_test(every_recipe_parses_and_only_ratios_have_denominators),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
