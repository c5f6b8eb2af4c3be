#include "discover/libpfm.h"

#include <dlfcn.h>
#include <errno.h>
#include <perfmon/pfmlib_perf_event.h>
#include <pthread.h>

#include "base/text.h"

#define LIBRARY "libpfm.so.4"
#define EVERY_LEVEL (PFM_PLM0 | PFM_PLM3 | PFM_PLMH)
#define LATER_PMUS 2048 /* the installed library may know more than the header did */

static struct {
	__typeof__(pfm_initialize) *initialize;
	__typeof__(pfm_strerror) *strerror;
	__typeof__(pfm_get_pmu_info) *get_pmu_info;
	__typeof__(pfm_get_event_next) *get_event_next;
	__typeof__(pfm_find_event) *find_event;
	__typeof__(pfm_get_event_info) *get_event_info;
	__typeof__(pfm_get_event_attr_info) *get_event_attr_info;
	__typeof__(pfm_get_os_event_encoding) *get_os_event_encoding;
	bool ready;
	char trouble[256];
} pfm;

#define BIND(name) (pfm.name = (__typeof__(pfm.name))dlsym(library, "pfm_" #name))

static bool bind_all(void *library)
{
	BIND(initialize);
	BIND(strerror);
	BIND(get_pmu_info);
	BIND(get_event_next);
	BIND(find_event);
	BIND(get_event_info);
	BIND(get_event_attr_info);
	BIND(get_os_event_encoding);
	return pfm.initialize && pfm.strerror && pfm.get_pmu_info && pfm.get_event_next && pfm.find_event &&
	       pfm.get_event_info && pfm.get_event_attr_info && pfm.get_os_event_encoding;
}

static void load(void)
{
	void *library = dlopen(LIBRARY, RTLD_NOW | RTLD_LOCAL);
	int result;

	if (!library) {
		TEXT_COPY(pfm.trouble, dlerror());
		return;
	}
	if (!bind_all(library)) {
		TEXT_COPY(pfm.trouble, LIBRARY " lacks a function that pcmtop calls");
		return;
	}
	result = pfm.initialize();
	pfm.ready = result == PFM_SUCCESS;
	TEXT_COPY(pfm.trouble, pfm.strerror(result));
}

int libpfm_load(struct pcmtop_error *error)
{
	static pthread_once_t once = PTHREAD_ONCE_INIT;

	pthread_once(&once, load);
	if (pfm.ready)
		return 0;
	error_set(error, ELIBACC, "cannot load libpfm4, which has the event names: %s", pfm.trouble);
	return error_remedy(error, "install libpfm4 (Debian, Ubuntu) or libpfm (Fedora, RHEL)");
}

static bool describe(int index, pfm_event_info_t *event, pfm_pmu_info_t *table)
{
	*event = (pfm_event_info_t){ .size = PFM_EVENT_INFO_ABI0 };
	*table = (pfm_pmu_info_t){ .size = PFM_PMU_INFO_ABI0 };
	return index >= 0 && pfm.get_event_info(index, PFM_OS_PERF_EVENT, event) == PFM_SUCCESS &&
	       pfm.get_pmu_info(event->pmu, table) == PFM_SUCCESS;
}

enum libpfm_result libpfm_encode(const char *text, struct libpfm_event *event, const char **why)
{
	struct perf_event_attr attr = { .size = sizeof attr };
	pfm_perf_encode_arg_t argument = { .attr = &attr, .size = sizeof argument };
	int result = pfm.get_os_event_encoding(text, EVERY_LEVEL, PFM_OS_PERF_EVENT, &argument);
	pfm_event_info_t info;
	pfm_pmu_info_t table;

	*why = pfm.strerror(result);
	if (result == PFM_ERR_NOTFOUND || result == PFM_ERR_FEATCOMB)
		return result == PFM_ERR_NOTFOUND ? LIBPFM_UNKNOWN_EVENT : LIBPFM_EXCLUSIVE_MASKS;
	if (result != PFM_SUCCESS || !describe(argument.idx, &info, &table))
		return LIBPFM_REFUSED;
	/* Only these fields: libpfm also sets exclude_guest, which would hide the work of virtual machines.
	 */
	event->counted = (struct counted_event){
		.config = { attr.config, attr.config1, attr.config2 },
		.type = (int)attr.type,
		.exclude_user = attr.exclude_user,
		.exclude_kernel = attr.exclude_kernel,
	};
	TEXT_COPY(event->table, table.name);
	TEXT_COPY(event->name, info.name);
	return LIBPFM_OK;
}

void libpfm_each_event(libpfm_visitor *visit, void *context)
{
	for (int pmu = PFM_PMU_NONE; pmu < PFM_PMU_MAX + LATER_PMUS; pmu++) {
		pfm_pmu_info_t table = { .size = PFM_PMU_INFO_ABI0 };
		pfm_event_info_t event;

		if (pfm.get_pmu_info((pfm_pmu_t)pmu, &table) != PFM_SUCCESS || !table.is_present)
			continue;
		for (int index = table.first_event; describe(index, &event, &table);
		     index = pfm.get_event_next(index))
			visit(context, &(struct libpfm_entry){ table.name, event.name, event.desc, false });
	}
}

bool libpfm_each_attribute(const char *name, libpfm_visitor *visit, void *context)
{
	pfm_event_info_t event;
	pfm_pmu_info_t table;

	if (!describe(pfm.find_event(name), &event, &table))
		return false;
	for (int i = 0; i < event.nattrs; i++) {
		pfm_event_attr_info_t attribute = { .size = PFM_ATTR_INFO_ABI0 };

		if (pfm.get_event_attr_info(event.idx, i, PFM_OS_PERF_EVENT, &attribute) == PFM_SUCCESS &&
		    attribute.type != PFM_ATTR_RAW_UMASK)
			visit(context, &(struct libpfm_entry){ table.name, attribute.name, attribute.desc,
							       attribute.type == PFM_ATTR_UMASK });
	}
	return true;
}
