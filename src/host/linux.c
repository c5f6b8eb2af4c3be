/* The real host. */
#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <pwd.h>
#include <stdlib.h>
#include <string.h>
#include <sys/ioctl.h>
#include <sys/mman.h>
#include <sys/syscall.h>
#include <time.h>
#include <unistd.h>

#include "base/text.h"
#include "host/host.h"
#include "host/sensors.h"

struct linux_host {
	struct host host;
	int root;
	time_t offset_minute; /* the zone's offset changes only on a whole minute */
	long utc_offset_s;
};

static struct linux_host *linux_of(struct host *host)
{
	return (struct linux_host *)host;
}

static long result_or_errno(long result)
{
	return result < 0 ? -errno : result;
}

static int open_file(struct host *host, const char *path)
{
	const char *relative = path + strspn(path, "/");

	/* O_NONBLOCK, so that a pipe in a saved tree cannot hang us. */
	return (int)result_or_errno(
		openat(linux_of(host)->root, relative, O_RDONLY | O_CLOEXEC | O_NONBLOCK | O_NOCTTY));
}

static ssize_t read_file(struct host *host, int handle, void *bytes, size_t size)
{
	(void)host;
	return result_or_errno(pread(handle, bytes, size, 0));
}

static int visit_folder(DIR *folder, host_name_visitor *visit, void *context)
{
	for (;;) {
		const struct dirent *entry;

		errno = 0;
		entry = readdir(folder);
		if (!entry)
			return -errno;
		if (entry->d_name[0] != '.')
			visit(context, entry->d_name);
	}
}

static int list(struct host *host, const char *path, host_name_visitor *visit, void *context)
{
	int handle = open_file(host, path), result;
	DIR *folder;

	if (handle < 0)
		return (int)host_note(host, handle, path);
	folder = fdopendir(handle);
	result = folder ? visit_folder(folder, visit, context) : -errno;
	if (folder)
		closedir(folder);
	else
		close(handle);
	return (int)host_note(host, result, path);
}

static int open_counter(struct host *host, struct perf_event_attr *attr, int pid, int cpu, int leader,
			unsigned long flags)
{
	(void)host;
	return (int)result_or_errno(
		syscall(SYS_perf_event_open, attr, pid, cpu, leader, flags | PERF_FLAG_FD_CLOEXEC));
}

static ssize_t read_counter(struct host *host, int handle, void *bytes, size_t size)
{
	(void)host;
	return result_or_errno(read(handle, bytes, size));
}

static int switch_counter(struct host *host, int handle, bool on)
{
	(void)host;
	return (int)result_or_errno(ioctl(handle, on ? PERF_EVENT_IOC_ENABLE : PERF_EVENT_IOC_DISABLE, 0));
}

static void close_handle(struct host *host, int handle)
{
	(void)host;
	if (handle >= 0)
		close(handle);
}

static int map_ring(struct host *host, int handle, size_t size, void **memory)
{
	(void)host;
	*memory = mmap(NULL, size, PROT_READ | PROT_WRITE, MAP_SHARED, handle, 0);
	return *memory == MAP_FAILED ? -errno : 0;
}

static void unmap_ring(struct host *host, void *memory, size_t size)
{
	(void)host;
	munmap(memory, size);
}

static int sample_once(struct host *host, int handle, int ring_handle)
{
	(void)host;
	if (ioctl(handle, PERF_EVENT_IOC_SET_OUTPUT, ring_handle) != 0)
		return -errno;
	return (int)result_or_errno(ioctl(handle, PERF_EVENT_IOC_REFRESH, 1));
}

static int stat_file(struct host *host, const char *path, struct stat *status)
{
	return (int)result_or_errno(fstatat(linux_of(host)->root, path + strspn(path, "/"), status, 0));
}

static bool find_user(struct host *host, uid_t uid, char *name, size_t size)
{
	const struct passwd *entry = getpwuid(uid);

	(void)host;
	if (entry)
		text_copy(name, size, entry->pw_name);
	return entry;
}

static void now(struct host *host, struct clocks *clocks)
{
	struct linux_host *self = linux_of(host);
	time_t seconds;
	struct tm local;

	clocks->monotonic_ns = clock_now_ns(CLOCK_MONOTONIC);
	clocks->boottime_ns = clock_now_ns(CLOCK_BOOTTIME);
	clocks->realtime_ns = clock_now_ns(CLOCK_REALTIME);
	seconds = (time_t)(clocks->realtime_ns / NS_PER_S);
	if (seconds / 60 != self->offset_minute && localtime_r(&seconds, &local)) {
		self->offset_minute = seconds / 60;
		self->utc_offset_s = local.tm_gmtoff;
	}
	clocks->utc_offset_s = self->utc_offset_s;
}

static void sleep_for(struct host *host, int64_t duration_ns)
{
	struct timespec duration = { (time_t)(duration_ns / NS_PER_S), (long)(duration_ns % NS_PER_S) };

	(void)host;
	nanosleep(&duration, NULL);
}

static void destroy(struct host *host)
{
	close(linux_of(host)->root);
	free(host);
}

static int open_no_counter(struct host *host, struct perf_event_attr *attr, int pid, int cpu, int leader,
			   unsigned long flags)
{
	(void)host, (void)attr, (void)pid, (void)cpu, (void)leader, (void)flags;
	return -ENOSYS;
}

static void list_no_sensors(struct host *host, host_sensor_visitor *visit, void *context)
{
	(void)host, (void)visit, (void)context;
}

struct host *host_open(const char *sysroot, struct pcmtop_error *error)
{
	const char *root = sysroot ? sysroot : "/";
	struct linux_host *self = calloc(1, sizeof *self);

	if (!self) {
		error_no_memory(error);
		return NULL;
	}
	self->root = open(root, O_PATH | O_DIRECTORY | O_CLOEXEC);
	if (self->root < 0) {
		error_set(error, errno, "cannot open the folder %s: %s", root, strerror(errno));
		free(self);
		return NULL;
	}
	self->offset_minute = -1;
	self->host = (struct host){
		.open_file = open_file,
		.read_file = read_file,
		.list = list,
		.open_counter = sysroot ? open_no_counter : open_counter,
		.read_counter = read_counter,
		.switch_counter = switch_counter,
		.map_ring = map_ring,
		.unmap_ring = unmap_ring,
		.sample_once = sample_once,
		.stat_file = stat_file,
		.find_user = find_user,
		.close = close_handle,
		.list_sensors = sysroot ? list_no_sensors : host_list_sensors,
		.now = now,
		.sleep = sleep_for,
		.destroy = destroy,
	};
	return &self->host;
}
